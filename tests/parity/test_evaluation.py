"""Folds, statistics and their text against Weka's own Evaluation."""

import numpy as np
import pytest

from arfftools.core.scheme import Scheme
from arfftools.evaluation.protocols import cross_validation, holdout, percentage_split
from arfftools.formats.files import read, write
from arfftools.learners.filtered import filtered_learner
from arfftools.scores.text import class_details_text, confusion_text, summary_text
from tests.evaluation.samples import sample_table
from tests.oracles.weka_evaluation import WekaTexts, weka_command_line, weka_cross_validation, weka_holdout


def texts(protocol, scheme, filters=()):
    # Weka's learners on both sides, so that only the evaluation can differ.
    found = protocol.evaluate(filtered_learner(scheme, filters, engine="weka"))
    details = (class_details_text(found), confusion_text(found)) if found.is_nominal else ("", "")
    return WekaTexts(summary_text(found), *details)


@pytest.mark.parametrize("missing_class", [False, True])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(
    ("scheme", "classes"),
    # The random trees depend on the order of the training rows, and ZeroR never predicts some classes.
    [("J48", 3), ("ZeroR", 4), ("NaiveBayes", 30), ("RandomTree", 2), ("REPTree", 0), ("ZeroR", 0)],
)
def test_cross_validation_prints_what_weka_prints(scheme, classes, weighted, missing_class):
    table = sample_table(classes, classes=classes, weighted=weighted, missing_class=missing_class)

    ours = texts(cross_validation(table, 7, seed=classes - 2), scheme)

    assert ours == weka_cross_validation(Scheme(scheme), table, folds=7, seed=classes - 2)


def test_leave_one_out_uncompiled_or_compiled(both_jit_modes):
    table = sample_table(rows=25, missing_class=True)

    assert texts(cross_validation(table, 25), "J48") == weka_cross_validation(Scheme("J48"), table, folds=25)


@pytest.mark.parametrize(("scheme", "classes"), [("NaiveBayes", 3), ("LinearRegression", 0)])
def test_test_data_is_scored_against_the_training_priors(scheme, classes):
    train, test = sample_table(1, classes=classes), sample_table(2, rows=40, classes=classes, weighted=True)

    assert texts(holdout(train, test), scheme) == weka_holdout(Scheme(scheme), train, test)


@pytest.mark.parametrize("weight", [0.001, 40, 1000, 1e9])
def test_columns_widen_as_weka_widens_them(weight):
    table = sample_table(rows=25, classes=2).replace(weights=np.full(25, weight))
    test = table.take([0])

    assert texts(holdout(table, test), "J48") == weka_holdout(Scheme("J48"), table, test)


def test_unclassified_rows_are_counted_as_weka_counts_them():
    # Where the two rules differ, the product of their probabilities is zero for every class.
    table, scheme = sample_table(rows=60), 'Vote -R PROD -B OneR -B "OneR -B 1"'

    ours = texts(cross_validation(table, 3), scheme)

    assert "UnClassified" in ours.summary
    assert ours == weka_cross_validation(Scheme.parse(scheme), table, folds=3)


@pytest.mark.parametrize(("percent", "preserve_order"), [(66, False), (35, True), (12.5, False)])
def test_percentage_split_equals_the_command_line(percent, preserve_order, tmp_path):
    write(table := sample_table(rows=100), path := tmp_path / "data.arff")
    arguments = ["-t", str(path), "-s", "5", "-split-percentage", str(percent), "-v"]

    printed = weka_command_line(Scheme("NaiveBayes"), arguments + ["-preserve-order"] * preserve_order)

    ours = texts(percentage_split(table, percent, seed=5, preserve_order=preserve_order), "NaiveBayes")
    assert all(part in printed for part in vars(ours).values())


@pytest.mark.parametrize(
    "text", ["supervised.attribute.Discretize", "AttributeSelection", "SpreadSubsample -M 1"]
)
def test_filters_are_refitted_in_each_fold_as_filtered_classifier_does(text):
    table = sample_table(rows=150)
    wrapped = Scheme("FilteredClassifier", ("-F", text, "-W", "ZeroR" if "Spread" in text else "NaiveBayes"))

    ours = texts(cross_validation(table, 5), wrapped.options[-1], [text])

    assert ours == weka_cross_validation(wrapped, table, folds=5)


@pytest.mark.parametrize("name", ["glass", "soybean", "unbalanced", "cpu.with.vendor"])
def test_wekas_samples(name, public_data):
    table = read(public_data / f"arff/real/weka/{name}.arff")
    scheme = "J48" if table.class_attribute.is_nominal else "LinearRegression"

    assert texts(cross_validation(table), scheme) == weka_cross_validation(Scheme(scheme), table)


@pytest.mark.parametrize("scheme", ["NaiveBayes", "Vote -R PROD -B OneR -B ZeroR -B RandomTree"])
def test_costs_equal_the_command_lines(scheme, tmp_path):
    write(table := sample_table(weighted=True, missing_class=True), path := tmp_path / "data.arff")
    (costs := tmp_path / "data.cost").write_text("% Rows Columns\n3 3\n0 1 2.5\n7 -1 1\n4 0.25 0\n")
    name, *options = scheme.split()

    ours = texts(cross_validation(table, 3).with_costs(costs), scheme).summary

    printed = weka_command_line(Scheme(name), [*options, "-t", str(path), "-x", "3", "-m", str(costs)])
    assert "Average Cost" in ours
    assert ("UnClassified" in ours) == (name == "Vote")
    assert ours in printed
