"""The function learners, on data and options that the walk over all schemes does not reach."""

import os
import pickle
import signal
import threading
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from arfftools.core.errors import DataError, Note, UsageError
from arfftools.core.progress import listening
from arfftools.core.sparse import SparseRows, as_sparse
from arfftools.core.table import Attribute, Table
from arfftools.learners.factory import learner
from arfftools.learners.saved import load_model
from arfftools_native.functions.smo import machine
from tests.learners.tables import awkward_table, random_folds
from tests.oracles.java_math import needs_x86_java
from tests.schemes.walking import assert_twins

FIXTURES = Path(__file__).parent / "fixtures"


def numeric_table(inputs, target, classes=0):
    last = Attribute.nominal("class", map(str, range(classes))) if classes else Attribute("y")
    attributes = [Attribute(f"x{at}") for at in range(inputs.shape[1])]
    return Table([*attributes, last], np.column_stack([inputs, target]))


def clouds(rows, width, classes=2):
    rng = np.random.default_rng(0)
    labels = rng.integers(classes, size=rows)
    return numeric_table(
        rng.normal(size=(rows, width)) + labels[:, None] * rng.random(width), labels, classes
    )


def assert_same_bits(scheme, table):
    ours, theirs = (learner(scheme, engine).fit(table) for engine in ("native", "weka"))
    assert ours.describe() == theirs.describe()
    np.testing.assert_array_equal(ours.distribution(table), theirs.distribution(table))


@pytest.mark.parametrize("seed", range(6))
def test_greedy_regression_drops_what_weka_drops(seed):
    table = awkward_table(seed, rows=60, numeric_class=True)

    assert_twins("LinearRegression -S 2", table, random_folds(len(table)))


def test_rounding_chooses_among_equal_columns_as_in_weka_also_past_one_block_of_the_solver():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(200, 70))

    assert_same_bits(
        "LinearRegression", numeric_table(np.hstack([inputs, inputs[:, :9]]), inputs.sum(axis=1))
    )


def test_a_regression_on_one_row_is_its_class_and_on_too_little_weight_is_nothing():
    table = numeric_table(np.arange(4.0)[:, None], [5, 6, 7, 9])

    assert learner("LinearRegression").fit(table.take([1])).predict(table).tolist() == [6] * 4
    with pytest.warns(Note, match="weigh more than 1"):
        model = learner("LinearRegression").fit(table.replace(weights=[0.25] * 4))
    assert np.isnan(model.predict(table)).all()


@needs_x86_java
@pytest.mark.parametrize("options", ["", "-M", "-K RBFKernel", '-N 2 -K "PolyKernel -E 2"'])
def test_smo_on_sparse_words_is_wekas(options):
    rng = np.random.default_rng(0)
    labels = rng.integers(3, size=150)
    counts = rng.poisson(0.02 + 0.2 * (np.arange(400) % 40 == labels[:, None])).astype(float)
    counts[:, 1], counts[::9, 2] = (
        counts[:, 1] - 1,
        np.nan,
    )  # Scaling and filling each turn zeros into values.
    table = numeric_table(counts, labels, 3)

    assert_twins(f"SMO {options}", table.replace(values=as_sparse(table.values)), random_folds(150)[:1])


def test_smo_takes_sparse_rows_that_could_never_be_filled_in():
    rows, width = 6_000, 50_000
    labels, rng = np.arange(rows) % 2, np.random.default_rng(0)
    columns = np.column_stack([labels, rng.integers(2, width, rows), np.full(rows, width)]).astype(np.int32)
    cells = np.column_stack([np.ones((rows, 2)), labels])
    values = SparseRows(cells.ravel(), columns.ravel(), np.arange(rows + 1) * 3, width + 1)
    table = numeric_table(np.empty((0, width)), [], 2).replace(values=values, weights=None)

    model = learner("SMO", "native").fit(table)

    np.testing.assert_array_equal(model.predict(table.take(range(100))), labels[:100])


@needs_x86_java
@pytest.mark.parametrize(("rows", "cache"), [(80, 0), (80, -1), (80, 1), (1100, 250_007)])
def test_the_radial_kernel_follows_every_kind_of_cache(rows, cache):
    assert_same_bits(f'SMO -K "RBFKernel -G 0.5 -C {cache}"', clouds(rows, 4))


def test_smo_gives_the_same_when_its_free_rows_outgrow_their_store(monkeypatch):
    table, smo = clouds(150, 60), learner("SMO -C 10")
    expected = smo.fit(table).describe()
    monkeypatch.setattr(machine, "_MOST_KEPT_SLOTS", 32)

    assert smo.fit(table).describe() == expected


def test_a_copy_of_a_linear_machine_has_its_text_but_not_its_rows():
    table = clouds(2000, 5)
    model = learner("SMO").fit(table)
    copy = pickle.dumps(model)

    assert len(copy) < table.values.nbytes / 4
    assert pickle.loads(copy).describe() == model.describe()


@needs_x86_java
def test_a_network_that_diverges_starts_again_at_half_the_rate():
    table = clouds(40, 3)
    table = numeric_table(3 * table.values[:, :3], table.values[:, 0])

    assert_same_bits("MultilayerPerceptron -H 0 -I -L 1 -N 50", table)
    with pytest.raises(DataError, match="diverges"):
        learner("MultilayerPerceptron -H 0 -I -L 1 -N 50 -R").fit(table)


@pytest.mark.usefixtures("ctrl_c_works")
@pytest.mark.parametrize(
    ("scheme", "shape"),
    [
        ("MultilayerPerceptron -N 2000000000", (50, 3)),
        ("SMO -K RBFKernel", (400_000, 2, 3)),
        ("Logistic", (50_000, 20, 200)),
    ],
)
def test_ctrl_c_ends_a_fit_that_would_take_very_long(scheme, shape, monkeypatch):
    monkeypatch.setenv("ARFFTOOLS_THREADS", "2")
    learner(scheme.split()[0]).fit(clouds(20, 2))  # So that the signal meets training, and not compiling.
    table = clouds(*shape)
    threading.Timer(0.4, os.kill, (os.getpid(), signal.SIGINT)).start()

    with pytest.raises(KeyboardInterrupt):
        learner(scheme).fit(table)


@pytest.mark.parametrize(("scheme", "total"), [("MultilayerPerceptron -N 7", 7), ("SMO", 6)])
def test_progress_counts_epochs_and_pairs_of_classes(scheme, total):
    done = {}

    @contextmanager
    def listen(description, total):
        yield done.setdefault(total, []).append

    with listening(listen):
        learner(scheme).fit(clouds(40, 2, 4))

    assert sum(done[total]) == total


@pytest.mark.parametrize("scheme", ["Logistic -C", 'SMO -K "PolyKernel -E 3"', "SMO -K Puk"])
def test_what_cannot_be_matched_to_the_bit_runs_in_weka(scheme):
    assert learner(scheme).engine == "weka"


@pytest.mark.parametrize(
    "scheme", ["MultilayerPerceptron -H 3,0", "MultilayerPerceptron -H x", "SMO -M -V 1"]
)
def test_senseless_options_are_refused(scheme):
    with pytest.raises(UsageError, match=r"-H must|-V needs"):
        learner(scheme)


@pytest.mark.parametrize("scheme", ["LinearRegression", "Logistic", "MultilayerPerceptron", "SMO"])
def test_an_infinite_value_is_named(scheme):
    table = clouds(20, 3)
    table.values[4, 1] = np.inf

    with pytest.raises(DataError, match="'x1'"):
        learner(scheme).fit(table.with_class(0) if scheme == "LinearRegression" else table)


@pytest.mark.parametrize(
    "name",
    ["LinearSVM.v1", "LinearRegression.v2", "Logistic.v2", "MultilayerPerceptron.v2", "SMO.v2", "SMO-RBF.v2"],
)
def test_saved_models_keep_their_answers(name):
    model = load_model(FIXTURES / f"{name}.model")
    with np.load(FIXTURES / "function-answers.npz") as kept:
        table = model.header.replace(values=kept["rows"], weights=None)
        np.testing.assert_allclose(model.distribution(table), kept[name], rtol=1e-12)
