"""What predictions are scored against."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from arfftools.core.learning import Fold
from arfftools.core.table import Attribute, Table
from arfftools_native.arrays import Floats, Indices


@dataclass(frozen=True, eq=False)
class Truth:
    """The rows that are tested, fold after fold.

    `rows` are their positions in the table that they came from. `priors[fold]` is what that fold's training
    set alone would predict: smoothed class shares, or the mean. Relative errors are measured against it, so
    there are none if the training data is not at hand. `costs[actual, predicted]` prices each answer.
    """

    class_attribute: Attribute
    actual: Floats
    weights: Floats
    rows: Indices
    folds: Indices
    priors: Floats | None
    costs: Floats | None = None


def truth_of(train: Table | None, test: Table, folds: Iterable[Fold]) -> Truth:
    """What `folds` test, when they take training rows from `train` and test rows from `test`."""
    tests, sums = [], []
    for fold in folds:
        tests.append(fold.test)
        if train is not None:
            sums.append(_class_sums(_tested(train, [fold.train]), 1)[0])
    tested = _tested(test, tests)
    return tested if train is None else _with_priors(tested, np.array(sums))


def truth_of_parts(table: Table, tests: Sequence[Indices]) -> Truth:
    """What a cross-validation tests, when each of `tests` is held out from all the others."""
    tested = _tested(table, tests)
    own = _class_sums(tested, len(tests))
    # Those before plus those after. Taking a part from the whole would lose small sums beside a huge one.
    others = np.zeros_like(own)
    with np.errstate(all="ignore"):
        others[1:] += own.cumsum(axis=0)[:-1]
        others[:-1] += own[::-1].cumsum(axis=0)[-2::-1]
    return _with_priors(tested, others)


def _tested(table: Table, tests: Sequence[Indices]) -> Truth:
    rows, folds = np.concatenate(tests), np.repeat(np.arange(len(tests)), list(map(len, tests)))
    classes = np.ascontiguousarray(table.class_values())
    is_unweighted = len(rows) <= len(table) and (table.weights == 1).all()
    weights = table.weights[: len(rows)] if is_unweighted else table.weights[rows]
    return Truth(table.class_attribute, classes.take(rows), weights, rows, folds, None)


def _class_sums(truth: Truth, count: int) -> Floats:
    """For each fold, the weight of each class, or else the sums of weighted numbers and of weights."""
    actual, weights, labels = truth.actual, truth.weights, len(truth.class_attribute.labels)
    if (is_missing := np.isnan(actual)).any():
        actual, weights = np.where(is_missing, 0, actual), np.where(is_missing, 0, weights)
    if labels == 0:
        with np.errstate(all="ignore"):
            terms = actual * weights, weights
        return np.column_stack([np.bincount(truth.folds, each, count) for each in terms])
    cells = truth.folds * labels
    np.add(cells, actual, out=cells, casting="unsafe")
    return np.bincount(cells, weights, count * labels).astype(np.float64).reshape(count, labels)


def _with_priors(truth: Truth, sums: Floats) -> Truth:
    """Class shares with one row added to each class, or without labels the mean."""
    if truth.class_attribute.labels:
        return replace(truth, priors=(1 + sums) / (1 + sums).sum(axis=1, keepdims=True))
    with np.errstate(all="ignore"):
        return replace(truth, priors=sums[:, :1] / sums[:, 1:])
