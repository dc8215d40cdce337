"""Predictions, saved models, costs, thresholds, groups, curves and McNemar's test."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from sklearn.calibration import calibration_curve

import arfftools
from arfftools import classify, compare, learner
from tests.evaluation.samples import sample_table, with_labels_reversed

TRAIN, TEST = sample_table(1, classes=2, rows=120), sample_table(2, classes=2, rows=80)
NATIVE = {"engines": ["native"]}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arfftools.write(TRAIN, "train.arff")
    arfftools.write(TEST, "test.arff")
    for name, table in {"visits": TRAIN, "others": TEST}.items():
        frame = arfftools.to_pandas(table)
        frame.insert(0, "id", [f"{row:03}" for row in range(len(table))])
        frame.assign(patient=[f"{name[0]}{row // 6}" for row in range(len(table))]).to_csv(
            f"{name}.csv", index=False
        )


def rows_of(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def results(outcome):
    assert outcome.code == 0, outcome.stderr
    return json.loads(outcome.stdout)


def test_predictions_are_the_held_out_ones_in_the_inputs_order_with_its_columns(cli):
    words = ["classify", "NaiveBayes", "-t", "visits.csv", "--ignore", "id", "--ignore", "patient"]

    found = results(cli(*words, "--predictions", "out.csv", "--json"))

    table = arfftools.read("visits.csv").without(["id", "patient"]).with_class("kind")
    held_out = arfftools.cross_validation(table).evaluate(learner("NaiveBayes"))
    rows, label = rows_of("out.csv"), held_out.labels[0]
    assert list(rows[0])[6:] == ["predicted", *(f"probability_{each}" for each in held_out.labels)]
    assert [dict(list(row.items())[:6]) for row in rows] == rows_of("visits.csv")
    assert [float(rows[at][f"probability_{label}"]) for at in held_out.truth.rows] == list(
        held_out.distributions[:, 0]
    )
    assert np.mean([row["predicted"] == row["kind"] for row in rows]) == found["accuracy"]


def test_a_split_gives_its_test_rows_and_compare_a_set_of_columns_for_each_scheme():
    options = {"split": 75, "ignore": ["id"], "group": "patient", "predictions": "out.csv"}

    compare(["J48", "ZeroR"], "visits.csv", **options, **NATIVE)

    rows = rows_of("out.csv")
    assert (len(rows), len({row["patient"] for row in rows})) == (30, 5)
    assert [row["id"] for row in rows] == sorted(row["id"] for row in rows)
    assert {"predicted_J48", "probability_k0_ZeroR"} < set(rows[0])


def test_groups_stop_a_model_from_scoring_by_knowing_the_patient():
    rng = np.random.default_rng(0)
    looks, ill = rng.normal(size=60), rng.integers(0, 2, 60)
    lines = [f"{at},{looks[at]},{'ny'[ill[at]]}" for at in range(60) for _ in range(5)]
    Path("photos.csv").write_text("\n".join(["patient,looks,ill", *lines]))

    leaky = classify("IBk", "photos.csv", ignore=["patient"])
    grouped = classify("IBk", "photos.csv", group="patient", save="ibk.model")

    assert grouped.results["accuracy"] < 0.7 < 0.99 < leaky.results["accuracy"]
    assert arfftools.load_model("ibk.model").header.names == ["looks", "ill"]


def test_test_data_that_shares_a_group_is_refused(cli):
    words = ["classify", "J48", "-t", "visits.csv", "--ignore", "id", "--group", "patient", "-T"]

    assert cli(*words, "others.csv").code == 0
    assert "share 20 of the values of 'patient'" in cli(*words, "visits.csv").stderr


@pytest.mark.parametrize("engine", ["native", "weka"])
def test_a_saved_model_prints_and_scores_as_it_did(cli, engine):
    trained = classify("J48", TRAIN, TEST, save="j48.model", engine=engine, costs="[0 1; 5 0]").results
    arfftools.write(with_labels_reversed(TEST), "reversed.arff")

    printed = cli("classify", "-l", "j48.model")
    scored = results(cli("classify", "-l", "j48.model", "-T", "reversed.arff", "-m", "[0 1; 5 0]", "--json"))

    assert trained["model"].strip() in printed.stdout
    assert all(scored[key] == trained[key] for key in ("accuracy", "confusion", "rmse", "total_cost"))
    assert scored["total_cost"] == trained["confusion"][0][1] + 5 * trained["confusion"][1][0]
    assert scored["rae"] is None


def test_a_saved_model_needs_no_column_that_it_drops(cli):
    classify("J48", "visits.csv", ignore=["patient"], filters=["Remove -R 1"], save="j48.model")

    found = results(cli("classify", "-l", "j48.model", "-T", "test.arff", "--predictions", "p.csv", "--json"))

    assert np.mean([row["predicted"] == row["kind"] for row in rows_of("p.csv")]) == found["accuracy"]


def test_mcnemar_counts_the_rows_that_only_one_model_got_right(cli):
    classify("J48", TRAIN, no_cv=True, save="tree.model")
    arfftools.save_model(learner("NaiveBayes").fit(with_labels_reversed(TRAIN)), "bayes.model")

    (trained,) = compare(["J48", "NaiveBayes"], TRAIN, TEST, **NATIVE).results["mcnemar"]
    (saved,) = results(cli("compare", "-l", "tree.model", "-l", "bayes.model", "-T", "test.arff", "--json"))[
        "mcnemar"
    ]

    tree, bayes = (learner(s).fit(TRAIN).predict(TEST) == TEST.class_values() for s in ("J48", "NaiveBayes"))
    assert (trained["only_first"], trained["only_second"]) == ((tree & ~bayes).sum(), (bayes & ~tree).sum())
    assert trained["p"] == pytest.approx(stats.binomtest(trained["only_first"], (tree != bayes).sum()).pvalue)
    assert saved == trained | {"first": "tree", "second": "bayes"}


@pytest.mark.parametrize("scheme", ["NaiveBayes", "J48", "ZeroR"])
@pytest.mark.parametrize("costs", [[[0, 1], [4, 0]], [[0, 500], [1, 0]], [[-1, 0.01], [9, 0]]])
def test_the_best_thresholds_are_those_of_trying_every_one(scheme, costs):
    test = sample_table(2, classes=2, rows=80, weighted=True, missing_class=True)

    found = classify(scheme, TRAIN, test, costs=costs, positive="k1").results["thresholds"]

    test = test.take(~np.isnan(test.class_values()))
    shares, actual = learner(scheme).fit(TRAIN).distribution(test)[:, 1], test.class_values().astype(int)

    def figures(threshold):
        called = (shares >= threshold).astype(int)
        f_measure = 2 * test.weights @ (called * actual) / (test.weights @ (called + actual))
        return f_measure, test.weights @ np.array(costs)[actual, called]

    every = np.array([figures(threshold) for threshold in [*shares, 2]])
    assert found["best_f"]["f_measure"] == pytest.approx(every[:, 0].max())
    assert found["cheapest"]["total_cost"] == pytest.approx(every[:, 1].min())
    for row in found["table"]:
        assert (row["f_measure"], row["total_cost"]) == pytest.approx(figures(row["threshold"]))


def test_calibration_is_scikit_learns():
    found = classify("NaiveBayes", TRAIN, TEST, positive="k1").results["calibration"]

    shares = learner("NaiveBayes").fit(TRAIN).distribution(TEST)[:, 1]
    observed, predicted = calibration_curve(TEST.class_values(), shares, n_bins=10)
    assert [each["observed"] for each in found] == pytest.approx(observed.tolist())
    assert [each["predicted"] for each in found] == pytest.approx(predicted.tolist())


@pytest.mark.parametrize("test", [None, TEST], ids=["folds", "test data"])
def test_a_learning_curve_ends_at_the_usual_score(test):
    found = classify(learner("NaiveBayes"), TRAIN, test, learning_curve=[5, 50]).results

    small, half, whole = found["learning_curve"]
    assert small["rows"] < half["rows"] == pytest.approx(whole["rows"] / 2, abs=1)
    assert small["rmse"] > whole["rmse"] == found["rmse"]


def test_no_cv_scores_the_training_rows_and_says_so(cli):
    found = results(cli("classify", "J48", "-t", "train.arff", "--no-cv", "--json"))

    assert found["accuracy"] == np.mean(learner("J48").fit(TRAIN).predict(TRAIN) == TRAIN.class_values())
    assert "training rows themselves" in found["tested_by"]


def test_baselines_are_offered_and_not_added():
    report = compare(["NaiveBayes", "DecisionTreeClassifier"], TRAIN, TEST)

    assert [run["scheme"] for run in report.results["runs"]] == [
        *["NaiveBayes"] * 2,
        "DecisionTreeClassifier",
    ]
    assert "--baselines" in str(report)


def test_a_pasted_configuration_is_not_a_title():
    search = 'weka.core.neighboursearch.LinearNNSearch -A \\"weka.core.EuclideanDistance -R first-last\\"'
    scheme = f'weka.classifiers.lazy.IBk -K 3 -W 0 -A "{search}"'

    alone, beside = classify(scheme, TRAIN, TEST), compare([scheme, "IBk"], TRAIN, TEST, **NATIVE)

    assert (alone.title, beside.subtitle) == ("IBk on sample", "IBk -K 3 -W 0 ... and IBk")
    assert str(alone).count(scheme) == str(beside).count(scheme) == 1


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("classify", "needs a scheme"),
        ("classify J48 -l j48.model", "cannot go with a scheme"),
        ("classify J48 -t train.arff --no-cv -x 3", "holds no rows out"),
        ("classify J48 -t train.arff --positive K1", "did you mean 'k1'"),
        ("classify J48 -t train.arff --predictions train.arff", "overwrite an input"),
        ("classify J48 -t visits.csv --group patent", "did you mean 'patient'"),
        ("classify J48 -t visits.csv --group patient -x 21", "20 groups cannot"),
        ("classify J48 -t visits.csv --group kind -c kind", "both the group and the class"),
        ("compare -l j48.model", "-T"),
    ],
)
def test_a_mistake_is_named(cli, words, message):
    outcome = cli(*words.split())

    assert outcome.code == 2
    assert message in outcome.stderr
