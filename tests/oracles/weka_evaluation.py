"""Weka's own Evaluation and Experimenter, to check ours against and to time. Nothing else calls them."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from arfftools.bridge.instances import to_instances, to_table
from arfftools.bridge.java import JavaObject, java, java_strings, timed
from arfftools.bridge.schemes import make
from arfftools.bridge.worker import in_worker
from arfftools.core.scheme import CLASSIFIER, Scheme
from arfftools.core.table import Table


@dataclass(frozen=True)
class WekaTexts:
    """The three parts of Weka's report. The last two are empty for a numeric class."""

    summary: str
    class_details: str
    confusion: str


@dataclass(frozen=True)
class WekaTest:
    """One scheme against the baseline on one data set. `sign` is 1 for Weka's v and -1 for its *."""

    mean: float
    deviation: float
    p: float
    sign: int


@in_worker
def weka_cross_validation(scheme: Scheme, table: Table, *, folds: int = 10, seed: int = 1) -> WekaTexts:
    """Under a `stopwatch` this counts as "fit", with the text, for which Weka works out the curves."""
    instances, classifier = to_instances(table), make(scheme, CLASSIFIER)
    evaluation = java("weka.classifiers.Evaluation")(instances)
    with timed("fit"):
        evaluation.crossValidateModel(classifier, instances, folds, java("java.util.Random")(seed))
        return _texts(evaluation, table)


@in_worker
def weka_holdout(scheme: Scheme, train: Table, test: Table) -> WekaTexts:
    instances, classifier = to_instances(train), make(scheme, CLASSIFIER)
    evaluation = java("weka.classifiers.Evaluation")(instances)
    classifier.buildClassifier(instances)
    evaluation.evaluateModel(classifier, to_instances(test))
    return _texts(evaluation, train)


@in_worker
def weka_command_line(scheme: Scheme, arguments: Sequence[str]) -> str:
    """What `java SCHEME ARGUMENTS` prints. The scheme's own options go among the arguments."""
    evaluation = java("weka.classifiers.Evaluation")
    return str(evaluation.evaluateModel(make(scheme, CLASSIFIER), java_strings(arguments)))


@in_worker
def weka_experiment(
    schemes: Sequence[Scheme],
    paths: Sequence[Path],
    *,
    runs: int,
    folds: int = 10,
    split: float | None = None,
) -> Table:
    """The Experimenter's row for each fold. Under a `stopwatch` this counts as "fit"."""
    if split is None:
        producer = java("weka.experiment.CrossValidationResultProducer")()
        producer.setNumFolds(folds)
    else:
        producer = java("weka.experiment.RandomSplitResultProducer")()
        producer.setTrainPercent(split)
    is_nominal = _loaded(paths[0]).classAttribute().isNominal()
    evaluator = java(f"weka.experiment.{'Classifier' if is_nominal else 'Regression'}SplitEvaluator")()
    producer.setSplitEvaluator(evaluator)
    experiment, listener = (
        java("weka.experiment.Experiment")(),
        java("weka.experiment.InstancesResultListener")(),
    )
    experiment.setResultProducer(producer)
    experiment.setResultListener(listener)
    experiment.setRunUpper(runs)
    experiment.setUsePropertyIterator(True)
    experiment.setPropertyPath([_property(producer, "splitEvaluator"), _property(evaluator, "classifier")])
    experiment.setPropertyArray(java(CLASSIFIER.base)[:]([make(scheme, CLASSIFIER) for scheme in schemes]))
    for path in paths:
        experiment.getDatasets().addElement(java("java.io.File")(str(path.absolute())))
    with tempfile.TemporaryDirectory() as folder:
        listener.setOutputFile(java("java.io.File")(folder, "results.arff"))
        with timed("fit"):
            experiment.initialize()
            experiment.runExperiment(False)
            experiment.postProcess()
        return to_table(_loaded(Path(folder, "results.arff")))


@in_worker
def weka_t_tests(results: Table, measure: str, *, level: float = 0.05) -> list[list[WekaTest]]:
    """PairedCorrectedTTester on an experiment's rows: by data set, then by scheme against the first."""
    tester, instances = java("weka.experiment.PairedCorrectedTTester")(), to_instances(results)
    scheme_keys = [str(at + 1) for at, name in enumerate(results.names) if name.startswith("Key_Scheme")]
    tester.setInstances(instances)
    tester.setDatasetKeyColumns(java("weka.core.Range")(str(results.index_of("Key_Dataset") + 1)))
    tester.setResultsetKeyColumns(java("weka.core.Range")(",".join(scheme_keys)))
    tester.setRunColumn(results.index_of("Key_Run"))
    tester.setFoldColumn(results.index_of("Key_Fold"))
    tester.setSignificanceLevel(level)
    data_sets = results.column("Key_Dataset").tolist()
    tests = []
    for data_set in dict.fromkeys(data_sets):
        row = instances.instance(data_sets.index(data_set))
        found = [
            tester.calculateStatistics(row, scheme, 0, results.index_of(measure))
            for scheme in range(tester.getNumResultsets())
        ]
        tests.append([_test(statistics) for statistics in found])
    return tests


def _test(statistics: JavaObject) -> WekaTest:
    mean, deviation, p = map(
        float, (statistics.xStats.mean, statistics.xStats.stdDev, statistics.differencesProbability)
    )
    return WekaTest(mean, deviation, p, int(statistics.differencesSignificance))


def _texts(evaluation: JavaObject, table: Table) -> WekaTexts:
    summary = evaluation.toSummaryString("", False).removeprefix("\n")
    if not table.class_attribute.is_nominal:
        return WekaTexts(summary, "", "")
    parts = evaluation.toClassDetailsString(""), evaluation.toMatrixString("")
    return WekaTexts(summary, *(part.removeprefix("\n") for part in parts))


def _property(owner: JavaObject, name: str) -> JavaObject:
    descriptor = java("java.beans.PropertyDescriptor")(name, owner.getClass())
    return java("weka.experiment.PropertyNode")(owner, descriptor, owner.getClass())


def _loaded(path: Path) -> JavaObject:
    instances = java("weka.core.converters.ConverterUtils$DataSource").read(str(path))
    instances.setClassIndex(instances.numAttributes() - 1)
    return instances
