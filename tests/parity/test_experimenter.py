"""An experiment against Weka's own Experimenter and PairedCorrectedTTester."""

import numpy as np
import pytest

from arfftools.core.scheme import Scheme
from arfftools.evaluation.measures import AS_IN_WEKA
from arfftools.formats.files import read, write
from arfftools.studies.experiment import analyze_experiment, experiment
from tests.evaluation.samples import sample_table
from tests.oracles.weka_evaluation import weka_experiment, weka_t_tests

MARKS = {1: "v", 0: "", -1: "*"}


def assert_same_folds(ours, theirs):
    # Weka goes through the schemes outermost, and we through the data sets.
    order = np.argsort(theirs.column("Key_Dataset"), kind="stable")
    for name in {*ours.names} & {*theirs.names} - {name for name in ours.names if name.startswith("Key_")}:
        np.testing.assert_allclose(ours.column(name), theirs.column(name)[order], atol=1e-5, err_msg=name)


def assert_same_table(cells, weka_tests):
    tests = [test for row in weka_tests for test in row]
    assert [cell["mark"] for cell in cells] == [MARKS[test.sign] for test in tests]
    # The Experimenter stores each fold's figures with six decimals.
    for name in ("mean", "deviation", "p"):
        found = [1.0 if cell[name] is None else cell[name] for cell in cells]
        np.testing.assert_allclose(found, [getattr(test, name) for test in tests], atol=1e-4)


@pytest.mark.parametrize(
    ("schemes", "classes", "measure", "runs"),
    [
        (["J48", "NaiveBayes", "ZeroR"], 3, "Percent_correct", 10),
        (["ZeroR", "LinearRegression"], 0, "Root_mean_squared_error", 2),
    ],
)
def test_every_fold_and_the_table_equal_the_experimenters(schemes, classes, measure, runs, tmp_path):
    paths = [tmp_path / "plain.arff", tmp_path / "awkward.arff"]
    write(sample_table(1, classes=classes, relation="plain"), paths[0])
    write(sample_table(2, classes=classes, weighted=True, missing_class=True, relation="awkward"), paths[1])
    output = tmp_path / "folds.arff"

    report = experiment(schemes, paths, runs=runs, output=output, checkpoint=tmp_path / "done")

    theirs, ours = weka_experiment(list(map(Scheme.parse, schemes)), paths, runs=runs, folds=10), read(output)
    assert_same_folds(ours, theirs)
    suited = [each.name for each in AS_IN_WEKA if not np.isnan(ours.column(each.name)).all()]
    assert set(suited) <= set(theirs.names)
    assert report.results["measure"] == measure
    assert_same_table(report.results["cells"], weka_t_tests(theirs, measure))
    assert_same_table(report.results["cells"], weka_t_tests(ours, measure))  # Weka can analyse our file.
    assert {cell["mark"] for cell in report.results["cells"]} > {""}
    write(theirs, tmp_path / "from_weka.arff")  # And we can analyse Weka's.
    again = analyze_experiment(tmp_path / "from_weka.arff", measure=measure)
    cells = sorted(again.results["cells"], key=lambda cell: cell["data_set"] != "plain")
    assert_same_table(cells, weka_t_tests(theirs, measure))


@pytest.mark.parametrize(("scheme", "classes"), [("RandomTree", 3), ("REPTree", 0)])
def test_random_splits_are_the_experimenters(scheme, classes, tmp_path):
    write(sample_table(3, classes=classes, missing_class=True), path := tmp_path / "data.arff")

    experiment(
        scheme, path, runs=4, split=62.5, output=tmp_path / "splits.arff", checkpoint=tmp_path / "done"
    )

    theirs = weka_experiment([Scheme(scheme)], [path], runs=4, split=62.5)
    assert_same_folds(read(tmp_path / "splits.arff"), theirs)
