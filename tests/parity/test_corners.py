"""Corners of Weka's behaviour that neither the public data nor the schemes' examples reach."""

import re

import numpy as np
import pytest

import arfftools
from arfftools import Attribute, DataError, Note, Table, UsageError, clusterer, learner, select_attributes
from arfftools.bridge.java import java
from arfftools.bridge.worker import in_worker
from arfftools.core.scheme import NotNativeError, Scheme
from arfftools.core.sparse import as_sparse
from arfftools_native.weka.normal import normal_below
from tests.filters.tables import plain_table
from tests.learners.tables import random_folds
from tests.oracles.java_math import needs_x86_java
from tests.oracles.weka_evaluation import weka_command_line
from tests.oracles.weka_explorer import cross_validated_selection
from tests.schemes.walking import assert_twins

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

WRAPPER = "WrapperSubsetEval -B NaiveBayes -F 2 -T -1"


def numbers(values, **more):
    values = np.array(values, float)
    return Table([Attribute(f"a{at}") for at in range(values.shape[1])], values, **more)


def weighted(table):
    return table.replace(weights=np.resize([0.3, 1, 2.5, 1.1], len(table)))


def assert_same_clusters(scheme, table):
    ours, theirs = (clusterer(scheme, engine=each).fit(table).text for each in ("native", "weka"))
    assert ours == theirs


@pytest.mark.parametrize(
    "scheme",
    [
        'Vote -B RandomTree -B "RandomTree -K 20"',
        r'Vote -B "CVParameterSelection -X 2 -P \"M 3 5 2\" -W J48"',
        'Vote -B "AttributeSelectedClassifier -W RandomTree"',
        *(f"FilteredClassifier -S {seed} -F Normalize -W MultilayerPerceptron -- -N 3" for seed in range(4)),
    ],
)
def test_wrappers_show_the_options_that_fitting_settled(scheme):
    assert_twins(scheme, plain_table(0, 30), random_folds(30))


@pytest.mark.parametrize("member", ["J48", "OneR"])
def test_an_attribute_selected_classifier_draws_weighted_rows(member):
    scheme = f'AttributeSelectedClassifier -E "{WRAPPER}" -W {member}'

    assert_twins(scheme, weighted(plain_table(1, 40)), random_folds(40))
    assert_twins(f"AdaBoostM1 -I 3 -W {scheme.replace(' ', ' -- ', 1)}", plain_table(1, 40), [])


def test_a_wrapper_evaluator_passes_weights_on():
    table = weighted(plain_table(1, 40))
    ours, theirs = (select_attributes(table, WRAPPER, engine=each).text for each in ("native", "weka"))

    assert ours == theirs


@pytest.mark.parametrize("scheme", ["AdaBoostM1 -W M5P", "AdaBoostM1 -W Bagging -- -W LinearRegression"])
def test_a_wrapper_that_shares_no_class_with_its_member_is_refused(scheme):
    with pytest.raises(UsageError, match="no type of class suits both"):
        learner(scheme).fit(plain_table(0).with_class("smooth"))


@pytest.mark.parametrize(
    "scheme", ["Bagging -O -W IBk", "AdaBoostM1 -Q -W IBk", "AdaBoostM1 -W Bagging -- -W IBk"]
)
def test_weka_runs_a_wrapper_that_would_widen_ibks_ranges(scheme):
    with pytest.warns(Note, match="widen IBk's ranges"):
        assert learner(scheme).fit(plain_table(0, 20)).engine == "weka"
    assert learner("AdaBoostM1 -W IBk").fit(plain_table(0, 20)).engine == "native"


def test_weka_runs_weighted_votes_without_attributes():
    with pytest.raises(NotNativeError):
        learner("IBk -F", "native").fit(plain_table(0, 20).select(["class"]))


def test_smo_says_which_pairs_have_no_calibrator():
    table = plain_table(0, 40)

    assert_twins("SMO -M", table.take(table.class_values() == 1), [])


def test_weights_that_add_up_to_one_in_order_leave_no_line():
    table = numbers(np.random.default_rng(0).normal(size=(300, 2)), weights=np.full(300, 1 / 300))
    with pytest.warns(Note, match="predicts nothing"):
        assert_twins("LinearRegression", table, [])


@in_worker
def weka_normal(values):
    return [float(java("weka.core.Statistics").normalProbability(each)) for each in values]


@needs_x86_java
def test_the_normal_distribution_is_wekas_to_the_bit():
    values = (np.random.default_rng(0).normal(size=(300, 1)) * [0.5, 3, 20]).ravel().tolist()

    assert [normal_below(each) for each in values] == weka_normal(values)


@needs_x86_java
def test_naive_bayes_breaks_the_ties_of_symmetric_data_as_weka_does():
    grid = 1 + np.indices([5] * 4).reshape(4, -1).T
    tilt = 1 + np.sign(grid[:, 0] * grid[:, 1] - grid[:, 2] * grid[:, 3])
    table = Table([*map(Attribute, "abcd"), Attribute.nominal("tilt", "RBL")], np.column_stack([grid, tilt]))
    ours, theirs = (learner("NaiveBayes", each).fit(table).distribution(table) for each in ("native", "weka"))

    np.testing.assert_array_equal(ours, theirs)


@pytest.mark.parametrize("scheme", ["SimpleKMeans -N 3", "EM -N 2 -K 1 -I 1"])
@pytest.mark.parametrize("seed", range(6))
def test_sparse_rows_are_measured_after_they_are_shuffled(scheme, seed):
    table = numbers([[1, 0], [2, 5], [3, 6], [4, 9], [5, 5], [7, 8]], class_index=None)

    assert_same_clusters(f"{scheme} -S {seed}", table.replace(values=as_sparse(table.values)))


@pytest.mark.parametrize("power", [3, 6, 9, 12, 15])
def test_centroids_at_powers_of_ten_get_wekas_width(power):
    assert_same_clusters("SimpleKMeans", numbers([[0], [10**power]], class_index=None))


def test_a_long_total_weight_reaches_into_the_names():
    assert_same_clusters("SimpleKMeans", numbers([[0], [1]], weights=[0.1, 0.2], class_index=None))


def test_weka_runs_em_on_rows_too_light_for_a_deviation():
    with pytest.raises(NotNativeError, match="weigh too little"):
        clusterer("EM", engine="native").fit(numbers(np.eye(12), weights=[0.05] * 12, class_index=None))


@pytest.mark.parametrize("evaluator", ["CorrelationAttributeEval", "GainRatioAttributeEval"])
def test_a_constant_class_is_ranked_as_in_weka(evaluator):
    attributes = [Attribute("x"), Attribute.nominal("y", "ab"), Attribute.nominal("class", "ab")]
    table = Table(attributes, [[-7.3, row % 2, 1] for row in range(21)])

    ours = select_attributes(table, evaluator, "Ranker", folds=3, engine="native").text

    assert ours == cross_validated_selection(evaluator, "Ranker", table, 3, 1)


def test_weka_copies_an_attribute_that_reorder_lists_twice():
    with pytest.warns(Note, match="Weka runs"):
        assert len(set(arfftools.make_filter("Reorder -R 1,1,last").fit(plain_table(0)).output.names)) == 3


@pytest.mark.parametrize("huge", [1.7e308, np.inf])
@pytest.mark.parametrize("kind", [np.array, as_sparse])
@pytest.mark.parametrize(
    "scheme", ["SimpleKMeans", "EM", "CorrelationAttributeEval", "CfsSubsetEval", "ReliefFAttributeEval"]
)
def test_values_that_would_overflow_are_named(scheme, kind, huge):
    table = numbers([[1, huge, 1], [2, huge, 0], [3, -huge, 5], [4, np.nan, 2]])
    table = table.replace(values=kind(table.values))

    with pytest.raises(DataError, match="'a1', whose values are infinite or too large"):
        select_attributes(table, scheme) if "Eval" in scheme else clusterer(scheme).fit(table)


def test_an_infinite_class_gives_no_numpy_warning():
    table = numbers([[1, np.inf], [2, -np.inf], [3, 1e308], [4, 1e308]], weights=[1, 1, 2, 2])

    assert np.isinf(arfftools.cross_validation(table, 4).evaluate(learner("ZeroR")).mae)


@pytest.mark.parametrize("position", [20, -21])
def test_a_row_that_is_not_there_is_named(position):
    with pytest.raises(UsageError, match=f"no row at position {position}: the data has 20"):
        plain_table(0, 20).take([0, position])


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("rules.ZeroR", "-t train.arff -p 0 -m costs.txt"),
        ("rules.ZeroR", "-t train.arff -no-cv -v -m costs.txt"),
        ("rules.ZeroR", "-t train.arff -p last"),
        ("rules.ZeroR", "-t train.arff -classifications|{output}.CSV -p last"),
        ("lazy.IBk", "-t train.arff -c 2 -p 0"),  # Some predictions are exactly 0.
        ("meta.Bagging", "-t train.arff -T test.arff -P 20 -I 2 -W weka.classifiers.lazy.IBk -- -F"),
        ("meta.Vote", '-t train.arff -x 2 -B|{meta}.Vote -B "weka.classifiers.trees.J48 -U"'),
    ],
)
def test_command_lines_print_what_weka_prints(name, line, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    arfftools.write(plain_table(0, 40), "train.arff")
    arfftools.write(plain_table(1, 10), "test.arff")
    (tmp_path / "costs.txt").write_text("3 3\n0 1 2\n3 0 1\n1 1 0\n")
    packages = {"output": "weka.classifiers.evaluation.output.prediction", "meta": "weka.classifiers.meta"}
    plain, *last = line.format(**packages).split("|")
    words = [str(tmp_path / word) if word.endswith((".arff", ".txt")) else word for word in plain.split()]
    name = f"weka.classifiers.{name}"

    texts = arfftools.run_weka([name, *words, *last]), weka_command_line(Scheme(name), [*words, *last]) + "\n"

    ours, theirs = (re.sub(r"[\d.]+ seconds", "", text) for text in texts)
    assert ours == theirs


@needs_x86_java
def test_multinomial_ties_between_classes_fall_as_in_weka():
    attributes = [Attribute("word"), Attribute.nominal("class", "xyz")]
    for rng in map(np.random.default_rng, range(20)):
        table = Table(attributes, np.column_stack([rng.random(11).round(3), rng.integers(3, size=11)]))
        ours, theirs = (learner("NaiveBayesMultinomial", each).fit(table) for each in ("native", "weka"))
        np.testing.assert_array_equal(ours.distribution(table), theirs.distribution(table))
