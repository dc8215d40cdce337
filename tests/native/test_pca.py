import numpy as np
import pytest

from arfftools_native.columns.eigenpairs import largest_eigenpairs
from arfftools_native.columns.pca import principal_components


@pytest.mark.parametrize("shape", [(12, 2500), (2500, 12), (30, 30), (2, 5)])
@pytest.mark.parametrize("dtype", [np.uint8, np.float64])
def test_components_equal_the_singular_value_decomposition(shape, dtype):
    rows = np.random.default_rng(0).integers(0, 256, shape).astype(dtype)
    _, singular, expected = np.linalg.svd(rows - rows.mean(axis=0), full_matrices=False)
    rank = min(shape[0] - 1, shape[1])

    found = principal_components(rows)

    np.testing.assert_allclose(found.variances, singular[:rank] ** 2 / (shape[0] - 1), rtol=1e-9)
    np.testing.assert_allclose(np.abs(found.axes @ expected[:rank].T), np.eye(rank), atol=1e-8)
    np.testing.assert_allclose(found.reconstruct(found.project(rows)), rows, atol=1e-7)
    assert found.total_variance == pytest.approx(rows.var(axis=0, ddof=1).sum())
    assert (found.axes.max(axis=1) >= -found.axes.min(axis=1)).all()


def test_single_precision_loses_nothing_on_the_most_extreme_bytes():
    rows = np.random.default_rng(1).choice(np.array([0, 0, 0, 1], np.uint8), (6, 5000))

    exact = principal_components(rows.astype(float)).variances

    np.testing.assert_allclose(principal_components(rows).variances, exact, rtol=1e-9)


@pytest.mark.parametrize("width", [3, 3000])
@pytest.mark.parametrize(("picks", "rank"), [([0, 0, 0], 0), ([0, 0, 0, 1, 1, 2, 2], 2), ([0], 0)])
def test_repeated_rows_add_no_axes(width, picks, rank):
    rows = np.random.default_rng(2).integers(0, 256, (3, width), np.uint8)[picks]

    assert len(principal_components(rows, count=5).axes) == rank


@pytest.mark.parametrize(
    "spectrum",
    [
        1 / np.arange(1, 401) ** 2,
        np.linspace(2, 1, 400),
        np.r_[np.full(12, 5.0), 1 / np.arange(1, 389) ** 2],
        np.r_[3.0, 2.0, 1.0, np.zeros(397)],
        np.zeros(400),
    ],
    ids=["falling", "flat", "repeated", "low rank", "zero"],
)
@pytest.mark.parametrize("count", [1, 5, 15])
def test_a_few_eigenpairs_of_a_large_matrix_are_exact(spectrum, count):
    rotation = np.linalg.qr(np.random.default_rng(3).normal(size=(400, 400)))[0]
    matrix = (rotation * spectrum) @ rotation.T

    values, vectors = largest_eigenpairs(matrix, count)

    np.testing.assert_allclose(values, spectrum[:count], atol=1e-12)
    np.testing.assert_allclose(vectors @ matrix, values[:, None] * vectors, atol=1e-12)
    np.testing.assert_allclose(vectors @ vectors.T, np.eye(count), atol=1e-12)
