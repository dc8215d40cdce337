"""Measures, positive classes, groups, costs, curves, sweeps, labels and saved results."""

import json

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

import arfftools
from arfftools import Attribute, DataError, Learner, Table, UsageError, analyze_experiment, experiment
from arfftools.evaluation.experiment.sweeps import swept
from arfftools.evaluation.labels import short_labels
from arfftools.report.blocks import Grid
from tests.evaluation.samples import sample_table, with_labels_reversed

SETS = {name: sample_table(seed) for seed, name in enumerate(["007", "NA", "=c", "d"])}


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


class Spy(Learner):
    """ZeroR, which notes the rows of every fold."""

    def __init__(self):
        super().__init__("Spy", "native")
        self.folds, self.names = [], None

    def fit(self, table):
        return arfftools.learner("ZeroR").fit(table)

    def fold_distributions(self, table, folds):
        self.folds += (folds := list(folds))
        self.names = table.names
        return super().fold_distributions(table, folds)


def means(report):
    return {
        name: [cell["mean"] for cell in found["cells"]] for name, found in report.results["measures"].items()
    }


def prose(report):
    return " ".join(str(report).split())


@pytest.mark.parametrize("scheme", ["NaiveBayes", "ZeroR"])
def test_everyday_measures_equal_scikit_learns(scheme):
    table = sample_table(rows=150)
    zero = {"zero_division": 0}
    references = {
        "auc": lambda y, p, d: metrics.roc_auc_score(y == 1, d[:, 1]),
        "prc": lambda y, p, d: metrics.average_precision_score(y == 1, d[:, 1]),
        "F1": lambda y, p, d: metrics.f1_score(y == 1, p == 1, **zero),
        "mcc": lambda y, p, d: metrics.matthews_corrcoef(y == 1, p == 1),
        "specificity": lambda y, p, d: metrics.recall_score(y != 1, p != 1),
        "f1-macro": lambda y, p, d: metrics.f1_score(y, p, average="macro", **zero),
        "weighted_f1": lambda y, p, d: metrics.f1_score(y, p, average="weighted", **zero),
        "macro precision": lambda y, p, d: metrics.precision_score(y, p, average="macro", **zero),
        "balanced_accuracy": lambda y, p, d: metrics.balanced_accuracy_score(y, p),
        "macro_auc": lambda y, p, d: metrics.roc_auc_score(y, d, multi_class="ovr"),
        "cost": lambda y, p, d: np.mean(np.abs(y - p) * (1 + (y == 2))),
    }
    costs = "[0 1 2; 1 0 1; 4 2 0]"

    report = experiment(scheme, table, runs=1, folds=3, measure=references, positive="k1", costs=costs)

    found = arfftools.cross_validation(table, 3).evaluate(arfftools.learner(scheme))
    columns = found.truth.actual, found.predicted, found.distributions
    folds = [[column[found.truth.folds == fold] for column in columns] for fold in range(3)]
    expected = [np.mean([score(*fold) for fold in folds]) for score in references.values()]
    assert [mean for (mean,) in means(report).values()] == pytest.approx(expected)


def test_the_positive_class_is_named_and_the_minority_does_not_hang_on_the_order_of_labels():
    table = sample_table(classes=2, rows=91)
    rare = table.class_attribute.labels[np.bincount(table.class_values().astype(int)).argmin()]
    data = {"plain": table, "reversed": with_labels_reversed(table)}

    first = experiment("NaiveBayes", data, runs=1, measure="F_measure")
    minority = experiment("NaiveBayes", data, runs=1, measure="F_measure", positive="minority")

    assert [cell["positive"] for cell in first.results["cells"]] == ["k0", "k1"]
    assert [row[1] for row in first.sections[1].blocks[0].rows] == ["k0", "k1"]
    assert f"positive class \u201c{rare}\u201d" in prose(minority)
    assert minority.results["cells"][0]["mean"] == pytest.approx(minority.results["cells"][1]["mean"])


def test_a_measure_that_some_folds_lack_shows_its_count():
    table = sample_table(classes=2)
    rare = table.take(
        np.append(*(np.flatnonzero(table.class_values() == at)[: 4 + 40 * at] for at in (0, 1)))
    )

    report = experiment("NaiveBayes", rare, runs=1, measure="auc")

    assert report.results["cells"][0]["count"] == 4
    assert ") n=4" in prose(report)
    assert "mean of 10" not in prose(report)


def test_the_default_engine_hands_data_over_to_weka_and_says_so():
    dated = Table([Attribute("x"), Attribute("day", "date")], np.arange(16.0).reshape(8, 2) * [1, 1000])

    report = experiment("IBk", dated, runs=1, folds=2)

    assert [cell["engine"] for cell in report.results["cells"]] == ["weka"]
    assert "Weka ran IBk on data" in prose(report)
    assert "Weka" in report.provenance.versions
    assert experiment("IBk", dated, runs=1, folds=2, engines=["native"]).results["failures"]


@pytest.mark.parametrize("design", [{"folds": 4}, {"split": 60}])
def test_a_group_is_no_feature_and_never_lands_on_both_sides(design):
    frame = arfftools.to_pandas(sample_table()).assign(patient=[f"p{row % 17}" for row in range(90)])
    frame.to_csv("visits.csv", index=False)

    experiment(spy := Spy(), "visits.csv", runs=2, group="patient", **design)

    assert spy.names == ["x", "y", "colour", "kind"]
    assert len({tuple(sorted(fold.test)) for fold in spy.folds}) > design.get("folds", 1)
    for fold in spy.folds:
        assert not set(fold.train % 17) & set(fold.test % 17)
        assert len(fold.train) + len(fold.test) == 90


def test_a_learning_curve_trains_on_nested_shares_and_tests_the_same_rows(monkeypatch):
    monkeypatch.setenv("ARFFTOOLS_THREADS", "1")

    report = experiment([spy := Spy(), "J48"], SETS["d"], runs=1, folds=2, learning_curve=[50, 20])

    small, middle, whole = spy.folds[::2]
    assert set(small.train) < set(middle.train) < set(whole.train)
    assert [len(fold.train) for fold in (small, middle, whole)] == pytest.approx([9, 22.5, 45], abs=2.5)
    assert list(small.test) == list(whole.test)
    assert [point["percent"] for point in report.results["learning_curve"]] == [20, 50, 100] * 2
    plain = experiment("J48", SETS["d"], runs=1, folds=2)
    assert report.results["learning_curve"][-1]["mean"] == plain.results["cells"][0]["mean"]


def test_tuning_chooses_by_a_cross_validation_of_the_training_rows_alone():
    table, candidates = SETS["d"], [arfftools.learner(f"IBk -K {k}") for k in (1, 5, 15)]

    experiment("IBk -K {1,5,15}", table, runs=1, folds=4, tune=True, output="folds.arff")

    choices, scores = [], []
    for fold in arfftools.cross_validation(table, 4).folds:
        train, test = table.take(fold.train), table.take(fold.test)
        choices.append(
            np.argmax([arfftools.cross_validation(train, 5).evaluate(c).accuracy for c in candidates])
        )
        scores.append(100 * arfftools.holdout(train, test).evaluate(candidates[choices[-1]]).accuracy)
    folds = arfftools.read("folds.arff")
    assert (folds.column("Tuned_choice") - 1).tolist() == choices
    assert folds.column("Percent_correct").tolist() == pytest.approx(scores)


def test_sweeps_take_lists_ranges_and_switches_but_not_regular_expressions():
    assert swept("J48 -M {2..6..4} {,-U}") == ["J48 -M 2", "J48 -M 2 -U", "J48 -M 6", "J48 -M 6 -U"]
    assert swept('SMO -K "RBFKernel -G {1, 0.1}"') == ['SMO -K "RBFKernel -G 1"', 'SMO -K "RBFKernel -G 0.1"']
    assert swept("X -E a{1,2}") == ["X -E a{1,2}"]


def test_long_schemes_get_short_labels_that_tell_them_apart():
    smo = (
        'weka.classifiers.functions.SMO -C {} -L 0.001 -N 0 -K "weka.classifiers.functions.PolyKernel -E 1.0"'
    )
    bagging = "weka.classifiers.meta.Bagging -P 100 -S 1 -I 10 -W weka.classifiers.trees.J48 -- -C 0.25"

    labels = short_labels(["weka.classifiers.trees.J48 -U", smo.format(1), smo.format(5), bagging])

    assert labels == ["J48 -U", "SMO -C 1", "SMO -C 5", "Bagging -W J48"]


def test_a_scheme_may_be_longer_than_any_files_name(cli):
    arfftools.write(SETS["d"], "d.arff")

    done = cli("experiment", f"J48 {' ' * 300} -U", "-t", "d.arff", "--runs", 1, "--json")

    assert json.loads(done.stdout)["cells"][0]["label"] == "J48 -U"


def test_learners_and_labels_of_ones_own():
    binned = arfftools.filtered_learner("NaiveBayes", ["Discretize"])

    report = experiment([arfftools.learner("NaiveBayes"), binned, "My tree=J48 -M 3"], SETS["d"], runs=1)

    cells = report.results["cells"]
    assert [cell["label"] for cell in cells] == ["NaiveBayes", "Discretize + NaiveBayes", "My tree"]
    same = experiment({"NB": "NaiveBayes"}, SETS["d"], runs=1, filters=["Discretize"]).results["cells"][0]
    assert cells[0]["mean"] != cells[1]["mean"] == same["mean"]
    assert same["label"] == "NB"


def test_many_schemes_stay_in_one_table():
    report = experiment("IBk -K {1..9}", SETS, runs=1, folds=2, measure="auc")

    (table,) = [b for b in report.sections[1].blocks if isinstance(b, Grid) and "mean of" in b.caption]
    assert [row[0] for row in table.rows] == [f"IBk -K {k}" for k in range(1, 10)]


@pytest.mark.parametrize("measure", ["accuracy", "rmse"])
def test_friedman_ranks_the_best_first(cli, measure):
    for name, table in SETS.items():
        arfftools.write(table, f"sets/{name}.arff")

    done = cli(
        "experiment", "ZeroR", "J48", "NaiveBayes", "-t", "sets", "--runs", 1, "--measure", measure, "--json"
    )

    found = json.loads(done.stdout)
    scores = np.reshape([cell["mean"] for cell in found["cells"]], (4, 3))
    assert found["friedman"]["p"] == pytest.approx(stats.friedmanchisquare(*scores.T).pvalue)
    assert found["friedman"]["ranks"]["ZeroR"] == 3
    assert found["friedman"]["critical_difference"] == pytest.approx(2.343 * np.sqrt(12 / 24), abs=1e-3)


@pytest.mark.parametrize("name", ["folds.csv", "folds.arff"])
def test_saved_results_give_the_same_report(name, cli):
    schemes = ["J48 -C 0.1", "1=ZeroR", "IBk -K {1,3}", arfftools.filtered_learner("ZeroR", ["Normalize"])]
    design = {"runs": 2, "folds": 2, "positive": "minority", "learning_curve": [50], "tune": True}
    report = experiment(schemes, SETS, measure="f1,kappa", output=name, **design)

    again = analyze_experiment(name, measure=["f1", "kappa"])

    assert str(again) == str(report)
    assert means(again) == means(report)
    chosen = json.loads(cli("experiment", "1", "J48 -C 0.1", "--results", name, "--json").stdout)
    assert list(chosen["friedman"]["ranks"]) == ["1", "J48 -C 0.1"]
    assert cli("experiment", "--results", name, "--positive", "k1").code == 2
    with pytest.raises(UsageError, match="no column Average_cost"):
        analyze_experiment(name, measure="cost")


def test_a_file_that_is_not_one_experiments_results_is_refused():
    experiment("ZeroR", SETS["d"], runs=1, folds=2, output="folds.arff")
    arfftools.write(arfftools.read("folds.arff").take([0, 1, 1]), "twice.arff")
    arfftools.write(SETS["d"], "data.arff")

    with pytest.raises(DataError, match="not one for each"):
        analyze_experiment("twice.arff")
    with pytest.raises(DataError, match="no column Key_Dataset"):
        analyze_experiment("data.arff")
