"""An experiment against Weka's own Experimenter and PairedCorrectedTTester."""

import numpy as np
import pytest

from arfftools.core.scheme import Scheme
from arfftools.evaluation.experiment.measures import MEASURES
from arfftools.formats.files import read, write
from arfftools.studies.experiment import experiment
from tests.evaluation.samples import sample_table
from tests.oracles.weka_evaluation import weka_experiment, weka_t_tests

MARKS = {1: "v", 0: "", -1: "*"}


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
    # Weka goes through the schemes outermost, and we through the data sets.
    order = np.argsort(theirs.column("Key_Dataset"), kind="stable")
    for name in {*ours.names} & {*theirs.names} - {name for name in ours.names if name.startswith("Key_")}:
        np.testing.assert_allclose(ours.column(name), theirs.column(name)[order], atol=1e-5, err_msg=name)
    suited = [each.name for each in MEASURES if each.needs in (None, "nominal" if classes else "numeric")]
    assert set(suited) <= set(theirs.names)
    assert report.results["measure"] == measure
    assert_same_table(report.results["cells"], weka_t_tests(theirs, measure))
    assert_same_table(report.results["cells"], weka_t_tests(ours, measure))  # Weka can analyse our file.
    assert {cell["mark"] for cell in report.results["cells"]} > {""}
