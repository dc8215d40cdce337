"""compare and its check."""

import json
import time

import numpy as np
import pytest

from arfftools.core.learning import Learner
from arfftools.evaluation import comparison
from arfftools.evaluation.agreement import first_parting
from arfftools.evaluation.protocols import holdout
from arfftools.formats.files import write
from arfftools.learners.factory import learner
from arfftools.report.blocks import Chart, TreeDrawing
from arfftools.studies.compare import compare
from tests.evaluation.samples import sample_table

TRAIN, TEST = sample_table(1), sample_table(2, rows=40)
FILES = ["-t", "train.arff", "-T", "test.arff"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(TRAIN, "train.arff")
    write(TEST, "test.arff")


def break_native(monkeypatch, wrong):
    """Make the native engine run another scheme than the one that is named. Weka is left alone."""
    monkeypatch.setattr(comparison, "filtered_learner", lambda *_, engine: wrong)


def test_twins_agree_and_other_methods_are_not_mismatches(cli, tmp_path):
    outcome = cli(
        "compare",
        "J48",
        "NaiveBayes",
        "InfoGainTree",
        *FILES,
        "--baselines",
        "--check",
        "--json",
        "--report",
        "r.html",
    )

    found = json.loads(outcome.stdout)
    assert (outcome.code, found["agrees"]) == (0, True)
    assert [(run["scheme"], run["engine"]) for run in found["runs"]] == [
        *[(scheme, engine) for scheme in ("J48", "NaiveBayes") for engine in ("native", "weka")],
        ("InfoGainTree", "native"),
        ("DecisionTreeClassifier", "sklearn"),
        ("GaussianNB", "sklearn"),
    ]
    assert [twin["rows_differing"] for twin in found["agreements"]] == [0, 0]
    assert "ROC curves" in (tmp_path / "r.html").read_text(encoding="utf-8")


def test_the_check_fails_and_shows_where_the_engines_part(cli, monkeypatch):
    break_native(monkeypatch, learner("J48 -M 12"))
    differ = learner("J48 -M 12").fit(TRAIN).predict(TEST) != learner("J48").fit(TRAIN).predict(TEST)
    engines = ["--engine", "native", "--engine", "weka"]

    outcome = cli("compare", "J48", *FILES, *engines, "--check")

    assert outcome.code == 1
    assert "disagree on J48" in outcome.stdout
    assert "the models first part on line" in outcome.stdout
    (twin,) = json.loads(cli("compare", "J48", *FILES, *engines, "--json").stdout)["agreements"]
    assert twin["first_differing_rows"] == (np.flatnonzero(differ) + 1).tolist() != []


def test_probabilities_alone_can_fail_the_check(monkeypatch):
    break_native(monkeypatch, learner("J48 -A"))

    found = compare("J48", TRAIN, TEST, engines=["native", "weka"]).results

    assert found["agreements"][0]["same_model_text"]
    assert found["agrees"] is False


def test_a_parting_gives_the_path_to_the_node():
    first = "a <= 1\n|   b <= 2: x\n|   b > 2\n|   |   c <= 3: x\n"

    parting = first_parting(first, first.replace("c <= 3", "d <= 4"))

    assert (parting.line, parting.path, parting.second) == (4, ("a <= 1", "b > 2"), "d <= 4: x")


@pytest.mark.parametrize(
    ("scheme", "words"),
    [("InfoGainTree", "method of its own"), ("J48 -R", "throws"), ("KStar", "Weka alone")],
)
def test_a_missing_twin_is_explained(cli, scheme, words):
    outcome = cli("compare", scheme, *FILES, "--check")

    assert (outcome.code, "Nothing was checked" in outcome.stderr) == (0, True)
    assert words in " ".join(outcome.stdout.split())


def test_a_check_with_one_engine_is_refused(cli):
    assert cli("compare", "J48", *FILES, "--check", "--engine", "native").code == 2


def test_info_gain_tree_stands_beside_wekas_j48():
    report = compare("InfoGainTree", TRAIN, folds=3, engines=["native", "weka"])

    blocks = [type(block) for section in report.sections for block in section.blocks]
    assert [run["scheme"] for run in report.results["runs"]] == ["InfoGainTree", "J48"]
    assert {Chart, TreeDrawing} <= set(blocks)


def test_regressors_can_be_compared():
    report = compare(["ZeroR", "LinearRegression"], sample_table(classes=0), split=70)

    assert report.results["agrees"] is True
    assert report.results["runs"][2]["correlation"] > 0.6
    assert "RMSE" in str(report)


def test_clusterers_can_be_compared(cli):
    assert cli("compare", "SimpleKMeans -N 3", "-t", "train.arff", "--check").code == 0
    assert cli("compare", "SimpleKMeans", "J48", "-t", "train.arff").code == 2


def test_a_slow_start_is_not_charged_to_the_learner(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(time, "perf_counter", lambda: clock[0])

    class SlowStarter(Learner):
        def fit(self, table):
            clock[0] += 1 if clock[0] else 100
            return learner("ZeroR").fit(table)

    run = comparison.run_learner(SlowStarter("ZeroR", "native"), holdout(TRAIN, TEST))

    assert run.train_seconds == 1
