"""What holds for every native clusterer: Weka's answers and text, saving, and sparse rows."""

from dataclasses import replace

import numpy as np
import pytest

import arfftools
from arfftools import ArffToolsError, DataError, clusterer, load_model, save_model
from arfftools.clusterers.saved import KIND, VERSION
from arfftools.core.archive import Archive, write_archive
from arfftools.core.scheme import CLUSTERER, Scheme
from arfftools.evaluation.cluster_evaluation import clustering_text, evaluate_clustering
from arfftools.schemes.capabilities import ANY_TYPE
from arfftools.schemes.storage import packed
from tests.learners.tables import parity_table
from tests.oracles.weka_capabilities import weka_capabilities
from tests.oracles.weka_explorer import cluster_command
from tests.schemes.test_every_classifier import damaged
from tests.schemes.walking import declared, variants

NAMES = [each.name() for each in declared(CLUSTERER)]


def table_for(scheme, seed, rows):
    """Every fifth is sparse. Weights are above 0, since Weka takes over for any others."""
    table = parity_table(seed, clusterer(scheme, engine="native").capabilities, rows=rows)
    return table.replace(weights=np.where(table.weights > 0, table.weights, 1))


@pytest.mark.parametrize("scheme", variants(CLUSTERER))
def test_awkward_tables_give_wekas_text_and_memberships(scheme):
    compared = 0
    for seed in range(12 if scheme == "EM" else 20):
        table = table_for(scheme, seed, [8, 25, 60][seed % 3])
        train = table.take(range(len(table) - 2))
        try:
            theirs = clusterer(scheme, engine="weka").fit(train)
        except ArffToolsError:
            continue  # Weka throws on some of these, and then there is nothing to agree with.
        ours = clusterer(scheme, engine="native").fit(train)
        assert ours.text == theirs.text, f"seed {seed}"
        assert ours.assignments.tolist() == theirs.assignments.tolist(), f"seed {seed}"
        np.testing.assert_allclose(ours.memberships(train), theirs.memberships(train), atol=1e-7)
        if theirs.has_densities:
            assert ours.log_likelihood(table) == pytest.approx(theirs.log_likelihood(table), rel=1e-7)
        compared += 1
    assert compared >= 10


@pytest.mark.parametrize("scheme", ["EM -N 3", "SimpleKMeans -N 11"])
@pytest.mark.parametrize("has_class", [False, True])
def test_the_whole_text_is_that_of_wekas_command_line(scheme, has_class, tmp_path):
    table = arfftools.sample("wine")
    table.values[::9, -1] = np.nan
    arfftools.write(table, train := tmp_path / "train.arff")
    arfftools.write(test := table.take(range(100)).with_class(None), tmp_path / "test.arff")
    table = table if has_class else table.with_class(None)
    found = clusterer(scheme, engine="native").fit(table.select(table.feature_indices))
    tested = None if has_class else evaluate_clustering(found, test)
    theirs = cluster_command(
        scheme, "-t", train, *(["-c", "last"] if has_class else ["-T", tmp_path / "test.arff"])
    )

    assert clustering_text(found, evaluate_clustering(found, table, is_training=True), tested) == theirs


@pytest.mark.parametrize("name", NAMES)
def test_a_clusterers_capabilities_are_wekas(name):
    takes, theirs = clusterer(name).capabilities, weka_capabilities(Scheme(name), CLUSTERER)

    assert set(takes.attributes) == {kind for kind in ANY_TYPE if f"{kind.upper()}_ATTRIBUTES" in theirs}
    assert takes.weka_takes_weights == ("WEIGHTS" in theirs)


@pytest.mark.parametrize("name", NAMES)
def test_answers_do_not_depend_on_compiling(name, monkeypatch):
    scheme, table = f"{name} -N 2 -I 4", table_for(name, 1, 20)
    expected = clusterer(scheme).fit(table).text
    monkeypatch.setenv("ARFFTOOLS_JIT", "never")

    assert clusterer(scheme).fit(table).text == expected


@pytest.mark.parametrize("scheme", variants(CLUSTERER))
@pytest.mark.parametrize("seed", [0, 4], ids=["dense", "sparse"])
def test_a_saved_clustering_comes_back_the_same(scheme, seed, tmp_path):
    table = table_for(scheme, seed, 40)
    save_model(found := clusterer(scheme).fit(table), tmp_path / "model")
    loaded = load_model(tmp_path / "model")

    assert (loaded.scheme, loaded.engine, loaded.text) == (scheme, "native", found.text)
    np.testing.assert_array_equal(loaded.assign(table), found.assignments)
    np.testing.assert_array_equal(loaded.memberships(table), found.memberships(table))
    assert loaded.memberships(table.header()).shape == (0, found.cluster_count)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_damaged_array_is_refused_or_harmless(name, tmp_path, monkeypatch):
    table = table_for(name, 4, 60)
    archive = Archive(KIND, VERSION, *packed(clusterer(f"{name} -N 2").fit(table).state()))
    monkeypatch.setenv("ARFFTOOLS_JIT", "never")  # Uncompiled, an index out of range raises.
    refused = 0
    for entry, array in archive.arrays.items():
        for changed in damaged(array):
            write_archive(replace(archive, arrays={**archive.arrays, entry: changed}), tmp_path / "model")
            try:
                loaded = load_model(tmp_path / "model")
                assert loaded.text
                assert len(loaded.memberships(table.take(range(4)))) == 4
            except DataError:
                refused += 1
    assert refused >= 2 * len(archive.arrays)
