"""A model's predictions beside the truth, and the statistics that Weka's Evaluation derives from them."""

from __future__ import annotations

import math
from dataclasses import asdict, dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from arfftools.core.errors import UsageError
from arfftools.core.table import Attribute
from arfftools.scores.curves import ThresholdCurve
from arfftools.scores.truth import Truth
from arfftools_native.arrays import Flags, Floats, Indices


@dataclass(frozen=True)
class ClassScores:
    """One class against the rest. A figure with a zero denominator is NaN, which Weka prints as `?`."""

    label: str
    support: float
    recall: float
    false_positive_rate: float
    precision: float
    f_measure: float
    mcc: float
    roc_area: float
    prc_area: float


@dataclass(frozen=True, eq=False, repr=False)
class Scores:
    """Every count is a sum of row weights, and rows whose class is missing are left out, as in Weka."""

    truth: Truth
    distributions: Floats

    @property
    def is_nominal(self) -> bool:
        return self.truth.class_attribute.is_nominal

    @property
    def labels(self) -> tuple[str, ...]:
        return self.truth.class_attribute.labels

    @cached_property
    def predicted(self) -> Floats:
        """Each row's class index or number, and NaN where the model gave no answer."""
        return predictions_of(self.distributions, self.truth.class_attribute)

    @property
    def total(self) -> float:
        return self._weight_of(~np.isnan(self.truth.actual))

    @property
    def missing_class(self) -> float:
        return self._weight_of(np.isnan(self.truth.actual))

    @property
    def unclassified(self) -> float:
        return self._weight_of(~np.isnan(self.truth.actual) & np.isnan(self.predicted))

    @property
    def correct(self) -> float:
        self._require_nominal()
        return self._weight_of(self.predicted == self.truth.actual)

    @property
    def incorrect(self) -> float:
        self._require_nominal()
        return self._weight_of(self._scored & (self.predicted != self.truth.actual))

    @property
    def accuracy(self) -> float:
        """The share that is correct, from 0 to 1. Unclassified rows count against it."""
        return ratio(self.correct, self.total)

    @cached_property
    def confusion(self) -> Floats:
        """`confusion[actual, predicted]`."""
        self._require_nominal()
        size, scored = len(self.labels), self._scored
        cells = (self.truth.actual[scored] * size + self.predicted[scored]).astype(np.intp)
        return np.bincount(cells, self.truth.weights[scored], size * size).astype(float).reshape(size, size)

    @property
    def kappa(self) -> float:
        matrix, total = self.confusion, _ordered_sum(self.confusion.ravel())
        chance = ratio(_ordered_sum(matrix.sum(axis=1) * matrix.sum(axis=0)), total * total)
        return (_ordered_sum(matrix.diagonal()) / total - chance) / (1 - chance) if chance < 1 else 1.0

    @property
    def correlation(self) -> float:
        """Pearson's, between the predicted and actual numbers; 0 if either is constant."""
        if self.is_nominal:
            raise UsageError("a correlation needs a numeric class, and this one is nominal")
        scored = self._scored
        weights, columns = self.truth.weights[scored], (self.truth.actual[scored], self.predicted[scored])
        if not weights.any():
            return math.nan
        if any(np.ptp(column) == 0 for column in columns):
            return 0.0
        x, y = (column - np.average(column, weights=weights) for column in columns)
        return ratio(float(weights @ (x * y)), math.sqrt((weights @ (x * x)) * (weights @ (y * y))))

    @property
    def mae(self) -> float:
        """Mean absolute error. With a nominal class it is that of the probabilities, over all classes."""
        return ratio(self._errors[0], self.total - self.unclassified)

    @property
    def rmse(self) -> float:
        """Root mean squared error, likewise."""
        return math.sqrt(ratio(self._errors[1], self.total - self.unclassified))

    @property
    def rae(self) -> float:
        """Relative absolute error: `mae` as a percentage of the priors'."""
        return ratio(100 * self.mae, ratio(self._prior_errors[0], self.total))

    @property
    def rrse(self) -> float:
        """Root relative squared error: `rmse` as a percentage of the priors'."""
        return ratio(100 * self.rmse, math.sqrt(ratio(self._prior_errors[1], self.total)))

    def curve(self, label: int) -> ThresholdCurve:
        """The curve of the class at this index. Weka counts a row without a class as a negative here."""
        self._require_nominal()
        return ThresholdCurve.of(self.distributions[:, label], self.truth.actual == label, self.truth.weights)

    @cached_property
    def per_class(self) -> tuple[ClassScores, ...]:
        matrix = self.confusion
        errors = matrix - np.diag(matrix.diagonal())
        # Row by row, so that no rounding is left over where there are no true negatives.
        elsewhere = matrix.sum(axis=1, keepdims=True) - matrix
        np.fill_diagonal(elsewhere, 0)
        counts = np.array([matrix.diagonal(), errors.sum(axis=0), errors.sum(axis=1), elsewhere.sum(axis=0)])
        return tuple(self._class_scores(label, *cells) for label, cells in enumerate(counts.T.tolist()))

    @cached_property
    def weighted_average(self) -> ClassScores:
        """The mean of `per_class`, weighted by the classes' true sizes."""
        present = [scores for scores in self.per_class if scores.support > 0]
        total, means = sum(scores.support for scores in present), {}
        for name in (field.name for field in fields(ClassScores)[2:]):
            terms = np.array([getattr(scores, name) * scores.support for scores in present])
            means[name] = ratio(_ordered_sum(terms), total)
        return ClassScores("Weighted Avg.", total, **means)

    def to_dict(self) -> dict[str, Any]:
        """The statistics as plain data."""
        names = ["mae", "rmse", "rae", "rrse", "total", "unclassified", "missing_class"]
        if not self.is_nominal:
            return {name: getattr(self, name) for name in ("correlation", *names)}
        whole = bool((self.confusion % 1 == 0).all())
        return {
            **{name: getattr(self, name) for name in ("accuracy", "kappa", "correct", "incorrect", *names)},
            "labels": list(self.labels),
            "confusion": (self.confusion.astype(np.int64) if whole else self.confusion).tolist(),
            "per_class": [asdict(scores) for scores in self.per_class],
            "weighted_average": asdict(self.weighted_average),
        }

    @cached_property
    def _scored(self) -> Flags:
        return ~np.isnan(self.truth.actual + self.predicted)

    @cached_property
    def _errors(self) -> tuple[float, float]:
        return self._error_sums(self.distributions, np.flatnonzero(self._scored))

    @cached_property
    def _prior_errors(self) -> tuple[float, float]:
        return self._error_sums(self.truth.priors, self.truth.folds[self._scored])

    def _error_sums(self, guesses: Floats, rows: Indices) -> tuple[float, float]:
        """The absolute and squared errors of giving `guesses[rows]` for the scored rows."""
        actual, weights = self.truth.actual[self._scored], self.truth.weights[self._scored]
        absolute, squared, width = np.zeros(len(rows)), np.zeros(len(rows)), guesses.shape[1]
        for label in range(width):
            error = guesses[rows, label] - (actual == label if self.is_nominal else actual)
            absolute += np.abs(error)
            squared += error * error
        return _ordered_sum(weights * absolute / width), _ordered_sum(weights * squared / width)

    def _class_scores(self, label: int, tp: float, fp: float, fn: float, tn: float) -> ClassScores:
        recall, precision, curve = ratio(tp, tp + fn), ratio(tp, tp + fp), self.curve(label)
        return ClassScores(
            label=self.labels[label],
            support=tp + fn,
            recall=recall,
            false_positive_rate=ratio(fp, fp + tn),
            precision=precision,
            f_measure=0.0 if precision + recall == 0 else 2 * precision * recall / (precision + recall),
            mcc=ratio(tp * tn - fp * fn, math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))),
            roc_area=curve.roc_area,
            prc_area=curve.prc_area,
        )

    def _weight_of(self, rows: Flags) -> float:
        return _ordered_sum(self.truth.weights[rows])

    def _require_nominal(self) -> None:
        if not self.is_nominal:
            raise UsageError("this figure needs a nominal class", hint="use correlation, mae or rmse")


def predictions_of(distributions: Floats, class_attribute: Attribute) -> Floats:
    """Each row's likeliest class, the first on ties, or its number. All zeros is no answer, and so NaN."""
    if not class_attribute.is_nominal:
        return distributions[:, 0]
    shares = np.fmax(distributions, 0)
    return np.where(shares.any(axis=1), shares.argmax(axis=1), np.nan)


def ratio(numerator: float, denominator: float) -> float:
    """Division as Java does it: NaN or infinity in place of an exception."""
    return numerator / denominator if denominator else numerator * math.inf


def _ordered_sum(values: Floats) -> float:
    """Summed from first to last, as Weka sums, so that a figure on a rounding edge falls the same way."""
    return float(values.cumsum()[-1]) if len(values) else 0.0
