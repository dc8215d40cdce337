"""SimpleKMeans against live Weka."""

import json

import numpy as np
import pytest

import arfftools
from arfftools.clusterers.factory import clusterer, is_clusterer
from arfftools.core.scheme import NotNativeError
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute, Table


def awkward_table(seed, rows=60):
    """A coarse grid forces ties; there are missing values, a constant column and, often, weights."""
    rng = np.random.default_rng(seed)
    values = np.column_stack(
        [
            rng.integers(0, 4, rows),
            rng.integers(-3, 3, rows) * 10.0 ** rng.integers(-3, 7),
            rng.integers(0, 3, rows),
            np.full(rows, 7.0),
            rng.integers(0, 2, rows),
        ]
    )
    values[rng.random(values.shape) < 0.08] = np.nan
    attributes = [
        Attribute("a"),
        Attribute("a longer name"[: 2 + seed % 12]),
        Attribute.nominal("c", ["x", "it's a long label", "z", "an unused label that is longer"]),
        Attribute("constant"),
        Attribute.nominal("e", ["no", "yes"]),
    ]
    return Table(attributes, values, weights=rng.integers(1, 8, rows) / 3 if seed % 2 else None)


def assert_twins(scheme, table, test=None):
    ours, theirs = (clusterer(scheme, engine=engine).fit(table) for engine in ("native", "weka"))
    assert ours.describe() == theirs.describe()
    assert ours.sse == theirs.sse
    np.testing.assert_array_equal(ours.assignments, theirs.assignments)
    if test is not None:
        np.testing.assert_array_equal(ours.assign(test), theirs.assign(test))


@pytest.mark.parametrize("init", [0, 1, 3])
@pytest.mark.parametrize("seed", range(12))
def test_equals_weka_with_ties_missing_values_and_weights(seed, init):
    table = awkward_table(2 * seed if init == 3 else seed)  # Weka's -init 3 refuses weights.
    test = table.replace(values=table.to_numpy()[::-1] * [1.5, 0.7, 1, 2, 1])
    assert_twins(
        f"SimpleKMeans -N {2 + seed} -S {seed} -init {init} -I {(500, 500, 2)[seed % 3]}", table, test
    )


@pytest.mark.usefixtures("both_jit_modes")
def test_equals_weka_compiled_or_not():
    assert_twins("SimpleKMeans -N 4", awkward_table(1))


@pytest.mark.parametrize("init", [0, 1, 3])
def test_equals_weka_on_sparse_rows_and_on_tied_starts(init):
    for seed in range(0, 40, 2):
        table = awkward_table(seed, rows=25)
        sparse = table.replace(values=SparseRows.from_dense(table.to_numpy()))
        assert_twins(f"SimpleKMeans -N {3 + seed % 12} -init {init} -S {seed}", sparse, sparse)


def test_equals_weka_when_a_cluster_runs_empty():
    # Starting from 0, 1 and 9.1, the middle cluster loses 1 to the left and then its 5s to the right.
    table = Table([Attribute("x")], np.array([[0, 1, 9.1, 5, 5, 5.2, 5.2, 5.2, 5.2, 5.2]]).T)
    schemes = [f"SimpleKMeans -N 3 -S {seed}" for seed in range(200)]
    emptied = [scheme for scheme in schemes if clusterer(scheme).fit(table).cluster_count < 3]
    assert emptied
    assert_twins(emptied[0], table)


@pytest.mark.parametrize("init", [0, 3])
def test_too_few_distinct_rows_lower_k(init):
    assert_twins(f"SimpleKMeans -N 5 -init {init}", Table([Attribute("x")], [[1], [2], [1], [2], [2], [1]]))


@pytest.mark.parametrize(
    "name", ["iris", "labor", "cpu.with.vendor", "glass", "vote", "soybean", "credit-g", "hypothyroid"]
)
@pytest.mark.parametrize("options", ["-N 3", "-N 7 -init 1 -S 3", "-N 5 -init 3"])
def test_equals_weka_on_its_own_samples(public_data, name, options):
    assert_twins(f"SimpleKMeans {options}", arfftools.read(public_data / f"arff/real/weka/{name}.arff"))


def test_an_option_that_native_lacks_goes_to_weka_or_is_refused():
    scheme = "SimpleKMeans -N 3 -A weka.core.ManhattanDistance"
    assert clusterer(scheme).fit(awkward_table(0)).engine == "weka"
    with pytest.raises(NotNativeError, match="ManhattanDistance"):
        clusterer(scheme, engine="native")


def test_clusterers_are_told_from_classifiers():
    assert [is_clusterer(scheme) for scheme in ("EM", "SimpleKMeans -N 2", "J48")] == [True, True, False]


def test_cluster_command_scores_classes_and_writes_assignments(cli, tmp_path):
    table = Table([Attribute("x"), Attribute.nominal("c", "ab")], [[0, 0], [1, 0], [2, 1], [10, 1], [11, 1]])
    arfftools.write(table, data := tmp_path / "data.arff")

    done = cli(
        "cluster", "SimpleKMeans -N 2", "-t", data, "-c", "last", "-o", tmp_path / "out.arff", "--json"
    )

    results = json.loads(done.stdout)
    assert (sorted(results["sizes"]), results["incorrect"], results["engine"]) == ([2, 3], 1, "native")
    assert results["sse"] == pytest.approx(2.5 / 121)
    clusters = arfftools.read(tmp_path / "out.arff").column("cluster")
    assert list(clusters == clusters[0]) == [True, True, True, False, False]


def test_compare_checks_clusterers(cli, tmp_path):
    arfftools.write(awkward_table(4), data := tmp_path / "data.arff")

    done = cli("compare", "SimpleKMeans -N 3", "FarthestFirst", "-t", data, "--check", "--json")

    results = json.loads(done.stdout)
    assert (done.code, results["agrees"]) == (0, True)
    assert [len(entry["runs"]) for entry in results["schemes"]] == [2, 1]
