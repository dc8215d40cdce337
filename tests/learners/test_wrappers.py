"""What is particular to the wrappers. tests/schemes compares each with Weka on awkward tables."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

from arfftools import ArffToolsError, Attribute, Note, Table, estimators, learner, load_model, save_model
from arfftools.core.scheme import FILTER, Scheme
from arfftools.filters.factory import make_filter
from tests.learners.tables import parity_table, random_folds
from tests.schemes.walking import assert_twins, variants

COSTS = "3 3\n0 1 2\n5 0 1\n1 3 0\n"


def three_classes(rows=60):
    rng = np.random.default_rng(0)
    kinds = rng.integers(3, size=rows)
    attributes = [
        Attribute("size"),
        Attribute.nominal("it's", ["a b", "50%", "c"]),
        Attribute("when", "date", date_format="yyyy-MM-dd HH"),
        Attribute.nominal("kind", "xyz"),
    ]
    columns = [np.round(kinds + rng.normal(size=rows), 1), rng.integers(3, size=rows), kinds * 36e5, kinds]
    columns[2] = columns[2] + 36e5 * rng.integers(4, size=rows)
    return Table(attributes, np.column_stack(columns), relation="my data")


def texts(rows=40):
    rng = np.random.default_rng(0)
    kinds = rng.integers(2, size=rows)
    words = [" ".join(rng.choice(list("abcdefgh"[2 * kind :][:6]), 4)) for kind in kinds]
    attributes = [Attribute("text", "string", tuple(words)), Attribute.nominal("kind", "xy")]
    return Table(attributes, np.column_stack([np.arange(rows), kinds]))


def behind(step, member):
    name, *options = member.split()
    return str(Scheme("FilteredClassifier", ("-F", step, "-W", name, "--", *options)))


@pytest.mark.parametrize("step", variants(FILTER))
def test_every_native_filter_gives_wekas_text_and_predictions_inside_filtered_classifier(step):
    table = texts() if step.startswith("String") else three_classes()
    scheme = behind(step, "J48" if step.startswith("StringToWord") else "ZeroR")
    try:
        learner(scheme, "weka").fit(table)
    except ArffToolsError:  # These options remove or change the class, or name what this table lacks.
        with pytest.raises(ArffToolsError):
            learner(scheme).fit(table)
        return
    if make_filter(step).differs_from_weka:
        with pytest.warns(Note, match="opposite sign"):
            assert learner(scheme).fit(table).engine == "weka"
    else:
        assert_twins(scheme, table, random_folds(len(table)))


def test_seeds_reach_the_filters_of_a_multi_filter_and_a_seeded_classifier():
    table = parity_table(2, learner("J48").takes(), rows=60)
    scheme = behind('MultiFilter -F "Resample -Z 70" -F Randomize', "RandomTree -K 1")

    assert_twins(str(Scheme("Vote", ("-B", scheme, "-B", "ZeroR"))), table, random_folds(60))


def test_text_goes_through_a_chain_of_filters_and_comes_back_from_a_file(tmp_path):
    table = texts()
    scheme = behind('MultiFilter -F Randomize -F "StringToWordVector -V -R 2" -F RemoveUseless', "PART")
    assert_twins(scheme, table, random_folds(len(table)))
    save_model(model := learner(scheme).fit(table), tmp_path / "model")
    loaded = load_model(tmp_path / "model")

    assert loaded.describe() == model.describe()
    np.testing.assert_array_equal(loaded.distribution(table), model.distribution(table))


def test_a_filter_that_only_we_have_runs_inside_filtered_classifier():
    model = learner(behind("SMOTE -P 200", "JRip")).fit(table := three_classes())
    rarest = np.bincount(table.class_values().astype(int)).min()

    assert model.members[0].arrays.weight.sum() == len(table) + 2 * rarest


@pytest.mark.parametrize(
    "scheme",
    [
        "Vote -B J48 -B KStar",
        "Stacking -M KStar",
        "FilteredClassifier -F AddID",
        'CVParameterSelection -P "N 2 4 3" -W PART',
        'CostSensitiveClassifier -cost-matrix "[0 a1; 1 0]"',
    ],
)
def test_a_wrapper_goes_to_weka_with_any_part_that_is_not_native(scheme):
    assert learner(scheme).engine == "weka"


def test_a_wrapper_around_one_tree_is_drawn_as_in_weka():
    ours, theirs = (
        learner("FilteredClassifier -F Normalize", e).fit(three_classes()) for e in (None, "weka")
    )

    assert ours.outline() == theirs.outline()
    assert learner("FilteredClassifier -W OneR").fit(three_classes()).outline() is None


def test_attribute_weights_are_left_to_wekas_filtered_classifier():
    table = three_classes()
    table = table.replace(attributes=[replace(table.attributes[0], weight=3.0), *table.attributes[1:]])

    with pytest.warns(Note, match="by their weights"):
        assert learner("FilteredClassifier").fit(table).engine == "weka"


@pytest.mark.parametrize("option", ["-C", "-N"])
def test_a_cost_file_gives_wekas_answers_and_a_saved_model_does_without_it(option, tmp_path):
    table, path = three_classes(), tmp_path / "my data.cost"
    path.write_text(COSTS)
    source = (path if option == "-C" else tmp_path).as_posix()
    scheme = str(Scheme("CostSensitiveClassifier", (option, source, "-M", "-W", "J48")))
    assert_twins(scheme, table, random_folds(len(table)))
    model = learner(scheme, "native").fit(table)
    save_model(model, tmp_path / "model")
    path.unlink()
    loaded = load_model(tmp_path / "model")

    assert loaded.describe() == model.describe()
    np.testing.assert_array_equal(loaded.distribution(table), model.distribution(table))


def test_scikit_learns_checks_pass_with_costs_that_suit_each_ones_classes(monkeypatch):
    made = estimators.CostSensitiveClassifier
    fit = made._fit

    def fit_with_equal_costs(self, features, target, *rest):
        self.cost_matrix = 1 - np.eye(len(target.labels))
        try:
            return fit(self, features, target, *rest)
        finally:
            self.cost_matrix = None

    monkeypatch.setattr(made, "_fit", fit_with_equal_costs)
    outcomes = check_estimator(made(classifier="J48", minimizes_cost=True), on_skip=None)

    assert sum(outcome["status"] == "passed" for outcome in outcomes) > 40


def test_parameter_selection_loses_the_last_value_as_weka_does():
    scheme = 'CVParameterSelection -P "C 0.1 0.4 4" -X 2 -W J48'
    (steps,) = learner(scheme).ranges

    assert steps.words(0.4) == ["0.1", "0.2", "0.30000000000000004"]
    assert_twins(scheme, three_classes(), random_folds(60))


@pytest.mark.parametrize(
    ("scheme", "message"),
    [
        ("CostSensitiveClassifier -W J48", "no file 'my data.cost'"),
        ('CostSensitiveClassifier -cost-matrix "[0 1; 1 0]"', "for 2 classes, but 'kind' has 3"),
        ('CostSensitiveClassifier -cost-matrix "[2 1 1; 1 0 1; 1 1 0]"', "or add -M"),
        ('CostSensitiveClassifier -cost-matrix "[0 0 0; 0 0 0; 0 0 0]"', "costs anything"),
        ('CVParameterSelection -P "C 0.1 0.5" -W J48', "cannot read -P"),
        ('CVParameterSelection -P "C 0.5 0.1 3" -W J48', "from a number up to a number"),
        ('CVParameterSelection -P "M 1 4 3" -W J48', "-M must be a whole number, not '2.5'"),
        ('CVParameterSelection -P "M 1 9 999 R" -P "C 0.1 0.5 999" -W J48', "at most 100,000"),
        ('CVParameterSelection -P "M 9 A 2 R" -W J48', "no value to try"),
        ("Stacking -X 61", "needs 61 or more training rows"),
        ("Vote -R MED -B J48", "MED needs a numeric class"),
        ('FilteredClassifier -F "Remove -R last"', "removes the class"),
    ],
)
def test_a_wrong_wrapper_is_explained(scheme, message):
    with pytest.raises(ArffToolsError, match=message):
        learner(scheme).fit(three_classes())
