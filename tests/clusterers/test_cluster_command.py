import json
from pathlib import Path

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage

import arfftools
from arfftools import UsageError, clusterer, load_model
from arfftools.report.blocks import Chart, Dendrogram
from tests.oracles.weka_explorer import cluster_command

FIXTURES = Path(__file__).parent / "fixtures"
IRIS = arfftools.sample("iris")
FLOWERS = IRIS.select(IRIS.feature_indices)


@pytest.fixture
def files(tmp_path):
    arfftools.write(IRIS, tmp_path / "train.arff")
    arfftools.write(IRIS.take(range(0, 150, 5)), tmp_path / "test.csv")
    return tmp_path / "train.arff", tmp_path / "test.csv", tmp_path / "clusters.model"


def blocks_of(report, kind):
    return [block for section in report.sections for block in section.blocks if isinstance(block, kind)]


@pytest.mark.parametrize("engine", ["native", "weka"])
def test_a_saved_clusterer_predicts_what_the_test_file_got(engine, files, cli, tmp_path):
    train, test, model = files
    options = ["-c", "last", "-d", model, "-o", tmp_path / "tested.csv", "--engine", engine, "--json"]
    found = json.loads(cli("cluster", "EM -N 3", "-t", train, "-T", test, *options).stdout)
    assert cli("predict", "-l", model, test, "-o", tmp_path / "new.arff").code == 0
    new, expected = arfftools.read(tmp_path / "new.arff"), clusterer("EM -N 3").fit(FLOWERS)

    assert new.names == [*IRIS.names, "cluster", *(f"probability_cluster{at}" for at in range(3))]
    np.testing.assert_allclose(new.to_numpy()[:, -3:], expected.memberships(FLOWERS)[::5], atol=1e-9)
    assert np.bincount(new.column("cluster").astype(int)).tolist() == found["test"]["sizes"]
    assert len(arfftools.read(tmp_path / "tested.csv")) == 30
    assert found["log_likelihood"] == pytest.approx(expected.log_likelihood(FLOWERS))
    assert found["test"]["log_likelihood"] == pytest.approx(expected.log_likelihood(arfftools.read(test)))


def test_wekas_own_file_is_loaded(files):
    train, _, model = files
    cluster_command("EM -N 3", "-t", train, "-d", model)
    expected = clusterer("EM -N 3").fit(IRIS)

    np.testing.assert_array_equal(load_model(model).assign(IRIS), expected.assignments)


def test_weka_loads_what_it_fitted_for_us(files):
    train, _, model = files
    arfftools.cluster("FarthestFirst -N 3", train, save=model)

    assert "2       50 ( 33%)" in cluster_command("FarthestFirst", "-l", model, "-T", train)


@pytest.mark.parametrize(("name", "scheme"), [("em", "EM -N 3"), ("k-means", "SimpleKMeans -N 3")])
def test_version_1_of_the_format_still_opens(name, scheme):
    loaded, fresh = load_model(FIXTURES / f"{name}-v1.model"), clusterer(scheme).fit(FLOWERS)

    assert loaded.text == fresh.text
    np.testing.assert_allclose(loaded.memberships(FLOWERS), fresh.memberships(FLOWERS), atol=1e-9)


def test_a_clusterer_is_not_taken_for_a_classifier(files, cli):
    outcome = cli("classify", "-l", FIXTURES / "em-v1.model", "-T", files[0])

    assert (outcome.code, "this is a clusterer, but a classifier is needed" in outcome.stderr) == (1, True)


def test_hard_clusters_have_memberships_but_no_likelihood():
    found = clusterer("SimpleKMeans -N 3").fit(FLOWERS)

    np.testing.assert_array_equal(found.memberships(FLOWERS), np.eye(3)[found.assignments])
    assert arfftools.predict(found, IRIS).names == [*IRIS.names, "cluster"]
    with pytest.raises(UsageError, match="EM"):
        found.log_likelihood(FLOWERS)


def test_the_plots_hold_every_row_in_its_cluster():
    report = arfftools.cluster("EM -max 3", IRIS, class_attribute="last")
    pair, projected, trials = blocks_of(report, Chart)

    assert {pair.x_label, pair.y_label} == set(IRIS.names[2:4])
    assert [len(each.x) for each in pair.series] == report.results["sizes"]
    assert [len(each.x) for each in projected.series] == report.results["sizes"]
    assert trials.series[0].x == [1, 2, 3]


def test_the_dendrogram_has_scipys_heights_and_all_the_rows(tmp_path):
    report = arfftools.cluster("HierarchicalClusterer -N 3 -L SINGLE", IRIS, class_attribute="last")
    (tree,), values = blocks_of(report, Dendrogram), FLOWERS.to_numpy()
    heights = linkage((values - values.min(axis=0)) / np.ptp(values, axis=0), "single")[:-2, 2]
    forks = sorted(tree.heights[node] for node in set(tree.parents) - {-1})

    np.testing.assert_allclose(forks, heights[-len(forks) :])
    assert (
        sum(1 if label.startswith("row") else int(label.split()[0]) for label in tree.labels if label) == 150
    )
    assert tree.names == ["Cluster 0", "Cluster 1", "Cluster 2"]
    report.save(tmp_path / "run.json")
    arfftools.load_report(tmp_path / "run.json").save(tmp_path / "run.html")
    assert "The order in which rows were merged" in (tmp_path / "run.html").read_text()


def test_a_test_sheet_without_the_class_is_written_with_its_clusters(cli, tmp_path):
    arfftools.write(IRIS, train := tmp_path / "train.csv")
    arfftools.write(FLOWERS.take(range(5)), test := tmp_path / "new.csv")
    outcome = cli(
        "cluster", "EM -N 3", "-t", train, "-c", "last", "-T", test, "-o", tmp_path / "out.csv", "--json"
    )

    assert "incorrect" not in json.loads(outcome.stdout)["test"]
    assert arfftools.read(tmp_path / "out.csv").names == [*FLOWERS.names, "cluster"]
