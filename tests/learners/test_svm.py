import numpy as np
import pytest
from sklearn.svm import LinearSVC

from arfftools.core.errors import DataError, UsageError
from arfftools.core.table import Attribute, Table
from arfftools.learners.factory import learner
from arfftools.learners.saved import load_model, save_model
from arfftools_native.functions.linear_svm import fit_linear_svm


@pytest.mark.parametrize("regularisation", [1e-4, 1e-2])
@pytest.mark.parametrize("seed", range(3))
def test_the_objective_reaches_scikit_learns(seed, regularisation):
    random = np.random.default_rng(seed)
    rows, shares = random.normal(size=(400, 12)) / 4, random.integers(1, 4, 400).astype(float)
    signs = np.sign(rows @ random.normal(size=12) + random.normal(0.2, 0.3, 400))

    def objective(weights, bias):
        losses = np.maximum(0, 1 - signs * (rows @ weights + bias))
        return regularisation / 2 * (weights @ weights + bias**2) + np.average(losses, weights=shares)

    ours = fit_linear_svm(rows, signs > 0, regularisation=regularisation, row_weights=shares)
    peer = LinearSVC(
        C=1 / (regularisation * shares.sum()), loss="hinge", tol=1e-7, max_iter=10**6, random_state=0
    )
    peer.fit(rows, signs, sample_weight=shares)

    assert ours.converged
    assert objective(ours.weights, ours.bias) == pytest.approx(
        objective(peer.coef_[0], peer.intercept_[0]), rel=1e-3
    )


def test_it_converges_on_separable_data_with_more_columns_than_rows():
    rows = np.random.default_rng(0).random((60, 2000)) - 0.5

    plane = fit_linear_svm(rows, np.arange(60) < 30)

    assert plane.converged
    np.testing.assert_allclose(rows @ plane.weights + plane.bias, np.repeat([1, -1], 30), atol=1e-3)


def mixed_table(classes):
    """The class follows a large-valued number and a label, and a few of each are missing."""
    random = np.random.default_rng(0)
    size, colour = random.choice([1e6, 1e6 + 50], 300) + random.random(300), random.integers(0, 3, 300)
    labels = np.where(colour == 1, classes - 1, size > 1e6 + 25)
    values = np.column_stack([size, colour, np.ones(300), labels])
    values[:3, 0] = values[3:6, 1] = values[6, 3] = np.nan
    attributes = [Attribute("size"), Attribute.nominal("colour", "rgb"), Attribute("constant")]
    return Table([*attributes, Attribute.nominal("class", "abc"[:classes])], values)


@pytest.mark.parametrize("classes", [2, 3])
def test_it_learns_from_mixed_attributes_and_survives_saving(classes, tmp_path):
    table = mixed_table(classes)

    model = learner("LinearSVM").fit(table)
    save_model(model, tmp_path / "svm.model")

    np.testing.assert_array_equal(model.predict(table)[7:], table.class_values()[7:])
    np.testing.assert_allclose(model.distribution(table).sum(axis=1), 1)
    np.testing.assert_array_equal(
        load_model(tmp_path / "svm.model").distribution(table), model.distribution(table)
    )
    assert "* colour=g" in model.describe()


def test_bad_options_and_data_are_named():
    table = mixed_table(2)
    with pytest.raises(UsageError, match="above 0"):
        learner("LinearSVM -L 0")
    with pytest.raises(DataError, match="at least one row"):
        learner("LinearSVM").fit(table.header())
    table.values[9, 0] = np.inf
    with pytest.raises(DataError, match="'size'"):
        learner("LinearSVM").fit(table)
