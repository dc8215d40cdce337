import numpy as np
import pytest

import arfftools
from arfftools import DataError, make_filter
from arfftools.core.sparse import as_sparse
from arfftools_native.lazy.smote import Space, nearest_rows
from tests.filters.tables import plain_table


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("diabetes", ""),
        ("weather.numeric", ""),
        ("glass.P150", "-P 150"),
        ("labor.P250-K3-S2", "-P 250 -K 3 -S 2"),
    ],
)
def test_the_new_rows_are_those_of_wekas_add_on(name, options, public_data):
    train = arfftools.read(public_data / f"arff/real/weka/{name.partition('.P')[0]}.arff")
    output = make_filter(f"SMOTE {options}").fit(train).output.to_numpy()

    np.testing.assert_array_equal(output[: len(train)], train.to_numpy())
    expected = arfftools.read(public_data / f"smote/{name}.arff").to_numpy()
    np.testing.assert_allclose(
        output[len(train) :], expected, rtol=0, atol=1e-17
    )  # The files have 17 decimals.


@pytest.mark.usefixtures("both_jit_modes")
def test_each_new_row_lies_between_a_row_and_its_nearest_neighbour():
    rng = np.random.default_rng(0)
    points, labels = rng.normal(size=(60, 3)), np.arange(60) % 3 == 0
    attributes = [arfftools.Attribute.nominal("class", "pq"), *map(arfftools.Attribute, "xyz")]
    train = arfftools.Table(attributes, as_sparse(np.column_stack([labels, points])), class_index=0)
    own = points[labels]
    nearest = own[np.argsort(((own[:, None] - own) ** 2).sum(axis=2), axis=1)[:, 1]]

    fitted = make_filter("SMOTE -K 1").fit(train)
    added = fitted.output.to_numpy()[60:]

    assert fitted.output.is_sparse
    assert added[:, 0].tolist() == [1] * 20
    assert np.all((np.minimum(own, nearest) <= added[:, 1:]) & (added[:, 1:] <= np.maximum(own, nearest)))
    assert len(fitted.apply(train)) == 60


@pytest.mark.usefixtures("both_jit_modes")
@pytest.mark.parametrize("k", [1, 5, 90])
def test_neighbours_are_those_of_a_full_search_with_ties_and_missing_numbers(k):
    rng = np.random.default_rng(k)
    values = rng.integers(0, 5, (100, 3)) * [1.0, 30.0, 1.0]  # The middle one rules out most rows.
    values[rng.random(values.shape) < 0.05] = np.nan
    distances = np.nan_to_num(((values[:, None] - values) ** 2).sum(axis=2), nan=1e9)
    np.fill_diagonal(distances, np.inf)

    found = nearest_rows(Space(values, np.zeros(4, np.intp), np.empty((0, 2))), k)
    np.testing.assert_array_equal(found, distances.argsort(axis=1, kind="stable")[:, :k])


def test_inside_folds_only_real_rows_are_tested():
    report = arfftools.classify("NaiveBayes", plain_table(0), folds=3, filters=["SMOTE -P 300"])

    assert np.sum(report.results["confusion"]) == 90


def test_a_class_of_one_row_is_explained():
    with pytest.raises(DataError, match="needs two rows"):
        make_filter("SMOTE").fit(plain_table(0, rows=1))
