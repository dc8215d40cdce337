"""Weka's classifiers and regressors. A fitted one travels as the bytes of a .model file."""

from collections.abc import Iterator, Sequence

import numpy as np

from arfftools.bridge.bulk import java_map, joined, method
from arfftools.bridge.instances import INSTANCE, instances_in_blocks, rows_of, take, to_instances, to_table
from arfftools.bridge.java import JavaObject, java, timed
from arfftools.bridge.schemes import make, scheme_of
from arfftools.bridge.serialization import freeze, thaw, thaw_foreign
from arfftools.bridge.worker import in_worker, streamed_from_worker
from arfftools.core.errors import DataError
from arfftools.core.learning import Fold
from arfftools.core.scheme import CLASSIFIER, Scheme
from arfftools.core.table import Table
from arfftools_native.arrays import Floats


@in_worker
def fit_classifier(scheme: Scheme, table: Table) -> bytes:
    instances = to_instances(table)
    header = instances.stringFreeStructure()
    return freeze(_fitted(scheme, instances), header)


@in_worker
def distributions(model: bytes, table: Table) -> Floats:
    # Thawed anew each time: IBk and others change as they predict, and no call may affect the next.
    classifier = thaw(model)
    return np.concatenate([_distributions(classifier, block) for block in instances_in_blocks(table)])


@streamed_from_worker
def fold_distributions(scheme: Scheme, table: Table, folds: Sequence[Fold]) -> Iterator[Floats]:
    instances = to_instances(table)
    for fold in folds:
        yield _distributions(_fitted(scheme, take(instances, fold.train)), take(instances, fold.test))


@in_worker
def admit_model(foreign: bytes, like: Table | None) -> tuple[Table, Scheme, bytes]:
    """The header, scheme and vetted bytes of a .model file. `like` serves if the file has no header."""
    classifier, *rest = thaw_foreign(foreign, most=2)
    if not isinstance(classifier, java(CLASSIFIER.base)):
        raise DataError("this Java object is not a Weka classifier")
    if rest and isinstance(rest[0], java("weka.core.Instances")):
        header = to_table(rest[0].stringFreeStructure())
    elif like is not None:
        header = like.header()
    else:
        raise DataError(
            "this model was saved without its attributes, so data cannot be matched to it",
            hint="name its training data, as in predict --like train.arff, or load_model(path, like=train)",
        )
    if header.class_index is None:
        header = header.with_class("last")
    return header, scheme_of(classifier), freeze(classifier, to_instances(header))


@in_worker
def class_types(scheme: Scheme) -> list[str]:
    """Which of "nominal" and "numeric" a classifier's class may be."""
    able, known = make(scheme, CLASSIFIER).getCapabilities(), java("weka.core.Capabilities$Capability")
    kinds = {"nominal": known.BINARY_CLASS, "numeric": known.NUMERIC_CLASS}
    return [kind for kind, capability in kinds.items() if able.handles(capability)]


@in_worker
def model_text(model: bytes) -> str:
    return str(thaw(model).toString())


@in_worker
def tree_graph(model: bytes) -> str | None:
    """The model in the dot language, if it is a tree."""
    classifier, drawable = thaw(model), java("weka.core.Drawable")
    is_tree = isinstance(classifier, drawable) and classifier.graphType() == drawable.TREE
    return str(classifier.graph()) if is_tree else None


def _fitted(scheme: Scheme, instances: JavaObject) -> JavaObject:
    classifier = make(scheme, CLASSIFIER)
    with timed("fit"):
        classifier.buildClassifier(instances)
    return classifier


def _distributions(classifier: JavaObject, instances: JavaObject) -> Floats:
    """As Weka's Evaluation gets them: with the class hidden, and as one batch if the scheme prefers that."""
    rows, classes = rows_of(instances), instances.numClasses()
    java_map(method(INSTANCE, "setClassMissing"), rows)
    predict = method(CLASSIFIER.base, "distributionForInstance", INSTANCE).of(classifier)
    can_batch = isinstance(classifier, java("weka.core.BatchPredictor"))
    with timed("predict"):
        if len(rows) and can_batch and classifier.implementsMoreEfficientBatchPrediction():
            predicted = classifier.distributionsForInstances(instances)
        else:
            predicted = java_map(predict, rows)
    return joined(predicted, len(rows) * classes).reshape(len(rows), classes)
