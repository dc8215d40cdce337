"""Weka's statistics for many folds at once: each is an array with a value for each fold."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, TypeVar

import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.table import Attribute
from arfftools.scores.truth import Truth
from arfftools_native.arrays import Flags, Floats
from arfftools_native.weka.evaluation import curve_areas, error_sums, outcome_counts

T = TypeVar("T")


class _figure(Generic[T]):
    """A property that is worked out once. A zero denominator gives NaN or infinity in silence, as in Java.

    `cached_property` has one lock for all objects in Python 3.11, at which threads would queue.
    """

    def __init__(self, compute: Callable[[Statistics], T]) -> None:
        self._compute = compute

    def __get__(self, owner: Statistics, _: object) -> T:
        with np.errstate(all="ignore"):
            value = vars(owner)[self._compute.__name__] = self._compute(owner)
        return value


class Statistics:
    """With `pooled`, all rows count as one fold. `Scores` explains the figures."""

    def __init__(self, truth: Truth, distributions: Floats, *, pooled: bool = False) -> None:
        self.truth, self._labels = truth, len(truth.class_attribute.labels)
        self._distributions = np.ascontiguousarray(distributions, dtype=np.float64)
        if self._distributions.shape != (wanted := (len(truth.actual), max(1, self._labels))):
            raise DataError(f"the predictions must have the shape {wanted}, not {self._distributions.shape}")
        self._parts = np.zeros_like(truth.folds) if pooled else truth.folds
        self._count = 1 if pooled else int(truth.folds.max(initial=0)) + 1
        self.predicted = predictions_of(self._distributions, truth.class_attribute)
        self._has_class = ~np.isnan(truth.actual)
        self.scored: Flags = self._has_class & ~np.isnan(self.predicted)

    @_figure
    def total(self) -> Floats:
        return self._weighed(self._has_class)

    @_figure
    def missing_class(self) -> Floats:
        return self._weighed(~self._has_class)

    @_figure
    def unclassified(self) -> Floats:
        return self._weighed(self._has_class & ~self.scored)

    @_figure
    def correct(self) -> Floats:
        return self._weighed(self.predicted == self.truth.actual)

    @_figure
    def incorrect(self) -> Floats:
        return self._weighed(self.scored & (self.predicted != self.truth.actual))

    @_figure
    def total_cost(self) -> Floats:
        if (costs := self.truth.costs) is None:
            return np.full(self._count, np.nan)
        # An unclassified row costs as much as the worst answer would.
        with_worst = np.column_stack([costs, costs.max(axis=1)])
        actual = np.where(self._has_class, self.truth.actual, 0).astype(np.intp)
        answers = np.where(self.scored, self.predicted, -1).astype(np.intp)
        return self._weighed(with_worst[actual, answers] * self._has_class)

    @_figure
    def kappa(self) -> Floats:
        """Summed cell by cell of the confusion matrix, as Weka does: rounding gives a zero its sign."""
        scored, size, count = self.scored, self._labels, self._count
        codes = (self._parts[scored] * size + self.truth.actual[scored]) * size + self.predicted[scored]
        cells, cell_of_row = np.unique(codes.astype(np.intp), return_inverse=True)
        weights, (rows, column) = np.bincount(cell_of_row, self.truth.weights[scored]), np.divmod(cells, size)
        parts, row = np.divmod(rows, size)
        total, correct = (np.bincount(parts, each, count) for each in (weights, weights * (row == column)))
        actual, predicted = (
            np.bincount(each, weights, count * size) for each in (rows, parts * size + column)
        )
        chance = _across(np.multiply(actual, predicted, dtype=float).reshape(count, size)) / (total * total)
        return np.where(chance < 1, (correct / total - chance) / (1 - chance), 1.0)

    @_figure
    def correlation(self) -> Floats:
        weight, parts = self._weighed(self.scored), self._parts
        counted = self.scored & (self.truth.weights > 0)
        centred, is_constant = [], np.zeros(self._count, dtype=bool)
        for column in (self.truth.actual, self.predicted):
            means = self._weighed(np.where(self.scored, column, 0)) / weight
            centred.append(np.where(self.scored, column - means[parts], 0))
            sample = np.zeros(self._count)
            sample[parts[counted]] = column[counted]
            is_constant |= self._weighed(self.scored & (column != sample[parts])) == 0
        x, y = centred
        pearson = self._weighed(x * y) / np.sqrt(self._weighed(x * x) * self._weighed(y * y))
        return np.where(is_constant & (weight > 0), 0.0, pearson)

    @_figure
    def errors(self) -> dict[str, Floats]:
        """`mae` and `rmse`, and as percentages of the priors' errors `rae` and `rrse`."""
        truth, actual = self.truth, np.where(self.scored, self.truth.actual, np.nan)
        rest = actual, truth.weights, self._parts, self._count, self._labels
        mae, mse = error_sums(self._distributions, np.arange(len(actual)), *rest) / (
            self.total - self.unclassified
        )
        prior = np.full(2, np.nan)
        if truth.priors is not None:
            prior = error_sums(truth.priors, truth.folds, *rest) / self.total
        rmse = np.sqrt(mse)
        return {"mae": mae, "rmse": rmse, "rae": 100 * mae / prior[0], "rrse": 100 * rmse / np.sqrt(prior[1])}

    @_figure
    def by_class(self) -> dict[str, Floats]:
        """The figures of `ClassScores`, each shaped (folds, labels)."""
        tp, fn, fp, tn = self._outcomes
        recall, precision, truth = tp / (tp + fn), tp / (tp + fp), self.truth
        roc, prc = curve_areas(self._distributions, truth.actual, truth.weights, self._parts, self._count)
        return {
            "support": tp + fn,
            "recall": recall,
            "false_positive_rate": fp / (fp + tn),
            "precision": precision,
            "f_measure": np.where(precision + recall == 0, 0, 2 * precision * recall / (precision + recall)),
            "mcc": (tp * tn - fp * fn) / np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)),
            "roc_area": roc,
            "prc_area": prc,
        }

    def average(self, by_class: Floats, *, weighted: bool) -> Floats:
        """The mean of figures shaped (..., folds, labels), over the classes that each fold has."""
        support = self.by_class["support"]
        shares = support if weighted else (support > 0).astype(np.float64)
        with np.errstate(all="ignore"):
            return _across(np.where(support > 0, by_class * shares, 0)) / _across(shares)

    @_figure
    def _outcomes(self) -> Floats:
        actual, weights = self.truth.actual, self.truth.weights
        return outcome_counts(actual, self.predicted, weights, self._parts, self._count, self._labels)

    def _weighed(self, values: Floats | Flags) -> Floats:
        """Summed from first to last, as Weka sums, so that a figure on a rounding edge falls the same way."""
        return np.bincount(self._parts, values * self.truth.weights, self._count).astype(np.float64)


def predictions_of(distributions: Floats, class_attribute: Attribute) -> Floats:
    """Each row's likeliest class, the first on ties, or its number. All zeros is no answer, and so NaN."""
    if not class_attribute.is_nominal:
        return distributions[:, 0]
    shares = np.fmax(distributions, 0)
    likeliest = shares.argmax(axis=1)
    return np.where((likeliest > 0) | (shares[:, 0] > 0), likeliest, np.nan)


def _across(by_class: Floats) -> Floats:
    return by_class.cumsum(axis=-1)[..., -1]
