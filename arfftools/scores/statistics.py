"""Weka's statistics for many folds at once: each is an array with a value for each fold."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, TypeVar

import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.learning import predictions_of
from arfftools.scores.truth import Truth
from arfftools_native.arrays import Flags, Floats, Indices
from arfftools_native.weka.evaluation import ABSOLUTE, Answers, curve_areas, tallied
from arfftools_native.weka.sums import sums_in_order

T = TypeVar("T")

_CHEAP_CELLS = 10_000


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
        folds = int(truth.folds.max(initial=0)) + 1
        self._count = 1 if pooled else folds
        self.predicted = predictions_of(self._distributions, truth.class_attribute)
        priors = np.full((folds, wanted[1]), np.nan) if truth.priors is None else truth.priors
        rows = truth.actual, self.predicted, self._distributions, truth.weights, self._parts
        self._tally = tallied(Answers(*rows, priors, truth.folds), self._count, self._labels)
        sums = self._tally.sums
        self.total, self.missing_class, self.unclassified, self.correct, self.incorrect = sums[:ABSOLUTE]

    @_figure
    def total_cost(self) -> Floats:
        if (costs := self.truth.costs) is None:
            return np.full(self._count, np.nan)
        # An unclassified row costs as much as the worst answer would.
        with_worst = np.column_stack([costs, costs.max(axis=1)])
        has_class = ~np.isnan(self.truth.actual)
        actual = np.where(has_class, self.truth.actual, 0).astype(np.intp)
        answers = np.where(self._scored, self.predicted, -1).astype(np.intp)
        return self._weighed(with_worst[actual, answers] * has_class)

    @_figure
    def confusion(self) -> Floats:
        """Shaped (folds, actual, predicted)."""
        matrices = np.zeros((self._count, self._labels, self._labels))
        matrices.put(*self._filled_cells)
        return matrices

    @_figure
    def kappa(self) -> Floats:
        """Summed cell by cell of the confusion matrix, as Weka does: rounding gives a zero its sign."""
        size, count, (cells, weights) = self._labels, self._count, self._filled_cells
        rows, column = np.divmod(cells, size)
        parts, row = np.divmod(rows, size)
        total, correct = (np.bincount(parts, each, count) for each in (weights, weights * (row == column)))
        actual, predicted = (
            np.bincount(each, weights, count * size) for each in (rows, parts * size + column)
        )
        products = np.multiply(actual, predicted, dtype=float).reshape(count, size)
        chance = sums_in_order(products, 1) / (total * total)
        return np.where(chance < 1, (correct / total - chance) / (1 - chance), 1.0)

    @_figure
    def correlation(self) -> Floats:
        scored, parts = self._scored, self._parts
        weight, counted = self._weighed(scored), scored & (self.truth.weights > 0)
        centred, is_constant = [], np.zeros(self._count, dtype=bool)
        for column in (self.truth.actual, self.predicted):
            means = self._weighed(np.where(scored, column, 0)) / weight
            centred.append(np.where(scored, column - means[parts], 0))
            sample = np.zeros(self._count)
            sample[parts[counted]] = column[counted]
            is_constant |= np.bincount(parts[counted & (column != sample[parts])], None, self._count) == 0
        x, y = centred
        pearson = self._weighed(x * y) / np.sqrt(self._weighed(x * x) * self._weighed(y * y))
        return np.where(is_constant & (weight > 0), 0.0, pearson)

    @_figure
    def errors(self) -> dict[str, Floats]:
        """`mae` and `rmse`, and as percentages of the priors' errors `rae` and `rrse`."""
        sums = self._tally.sums[ABSOLUTE:]
        (mae, mse), prior = sums[:2] / (self.total - self.unclassified), sums[2:] / self.total
        rmse = np.sqrt(mse)
        return {"mae": mae, "rmse": rmse, "rae": 100 * mae / prior[0], "rrse": 100 * rmse / np.sqrt(prior[1])}

    @_figure
    def by_class(self) -> dict[str, Floats]:
        """The figures of `ClassScores`, each shaped (folds, labels)."""
        tp, fn, fp, tn = self._tally.outcomes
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
            return sums_in_order(np.where(support > 0, by_class * shares, 0), -1) / sums_in_order(shares, -1)

    @_figure
    def _scored(self) -> Flags:
        return ~(np.isnan(self.truth.actual) | np.isnan(self.predicted))

    @_figure
    def _filled_cells(self) -> tuple[Indices, Floats]:
        """The places and weights of the confusion matrices' cells that are not 0."""
        cells, size = self._tally.cells, self._count * self._labels**2
        if size > len(cells) + _CHEAP_CELLS:  # Whole matrices of thousands of labels would not fit in memory.
            places, cells = np.unique(cells, return_inverse=True)
        else:
            places = np.arange(size + 1)
        weights = np.bincount(cells, self.truth.weights, len(places)).astype(np.float64)
        is_filled = (weights != 0) & (places < size)
        return places[is_filled], weights[is_filled]

    def _weighed(self, values: Floats | Flags) -> Floats:
        """Summed from first to last, as Weka sums, so that a figure on a rounding edge falls the same way."""
        return np.bincount(self._parts, values * self.truth.weights, self._count).astype(np.float64)
