"""What predictions are scored against."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from arfftools.core.learning import Fold
from arfftools.core.table import Attribute, Table
from arfftools_native.arrays import Floats, Indices


@dataclass(frozen=True, eq=False)
class Truth:
    """The rows that are tested, fold after fold.

    `rows` are their positions in the table that they came from. `priors[fold]` is what that fold's training
    set alone would predict: smoothed class shares, or the mean. Relative errors are measured against it.
    """

    class_attribute: Attribute
    actual: Floats
    weights: Floats
    rows: Indices
    folds: Indices
    priors: Floats

    def of_fold(self, fold: int) -> Truth:
        """The part that one fold tests."""
        part = slice(*np.searchsorted(self.folds, [fold, fold + 1]))
        columns = {name: getattr(self, name)[part] for name in ("actual", "weights", "rows", "folds")}
        return replace(self, **columns)


def truth_of(train: Table, test: Table, folds: Iterable[Fold]) -> Truth:
    """What `folds` test, when they take training rows from `train` and test rows from `test`."""
    attribute, classes = train.class_attribute, np.ascontiguousarray(train.class_values())
    tests, priors = [], []
    for fold in folds:
        tests.append(fold.test)
        priors.append(_prior(classes[fold.train], train.weights[fold.train], len(attribute.labels)))
    rows, fold_of_row = np.concatenate(tests), np.repeat(np.arange(len(tests)), list(map(len, tests)))
    return Truth(
        attribute, test.class_values()[rows], test.weights[rows], rows, fold_of_row, np.array(priors)
    )


def _prior(classes: Floats, weights: Floats, label_count: int) -> Floats:
    """Class shares with one row added to each class, or without labels the mean."""
    known = ~np.isnan(classes)
    classes, weights = classes[known], weights[known]
    if label_count == 0:
        return np.array([classes @ weights / weights.sum() if weights.any() else np.nan])
    counts = 1.0 + np.bincount(classes.astype(np.intp), weights, label_count)
    shares: Floats = counts / counts.sum()
    return shares
