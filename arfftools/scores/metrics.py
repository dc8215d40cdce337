"""A model's predictions beside the truth, and the statistics that Weka's Evaluation derives from them."""

from __future__ import annotations

import math
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np

from arfftools.core.errors import UsageError
from arfftools.scores.curves import ThresholdCurve
from arfftools.scores.statistics import Statistics
from arfftools.scores.truth import Truth
from arfftools_native.arrays import Floats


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
        """True if the class has labels, and False if it is a number."""
        return self.truth.class_attribute.is_nominal

    @property
    def labels(self) -> tuple[str, ...]:
        """The class's labels, in the order of `confusion` and `per_class`."""
        return self.truth.class_attribute.labels

    @property
    def predicted(self) -> Floats:
        """Each row's class index or number, and NaN where the model gave no answer."""
        return self._pooled.predicted

    @property
    def total(self) -> float:
        """The weight of the rows that have a class."""
        return float(self._pooled.total[0])

    @property
    def missing_class(self) -> float:
        """The weight of the rows that were left out because they have no class."""
        return float(self._pooled.missing_class[0])

    @property
    def unclassified(self) -> float:
        """The weight of the rows for which the model gave no answer."""
        return float(self._pooled.unclassified[0])

    @property
    def correct(self) -> float:
        """The weight of the rows that got the right label."""
        self._require_nominal()
        return float(self._pooled.correct[0])

    @property
    def incorrect(self) -> float:
        """The weight of the rows that got a wrong label."""
        self._require_nominal()
        return float(self._pooled.incorrect[0])

    @property
    def total_cost(self) -> float:
        """The sum of each answer's cost; NaN without costs. No answer costs as much as the worst one."""
        return float(self._pooled.total_cost[0])

    @property
    def average_cost(self) -> float:
        """`total_cost` divided by `total`."""
        return ratio(self.total_cost, self.total)

    @property
    def accuracy(self) -> float:
        """The share that is correct, from 0 to 1. Unclassified rows count against it."""
        return ratio(self.correct, self.total)

    @property
    def confusion(self) -> Floats:
        """`confusion[actual, predicted]`."""
        self._require_nominal()
        matrix: Floats = self._pooled.confusion[0]
        return matrix

    @property
    def kappa(self) -> float:
        """Cohen's kappa: 1 if every answer is right, and 0 if no more are than by chance."""
        self._require_nominal()
        return float(self._pooled.kappa[0])

    @property
    def correlation(self) -> float:
        """Pearson's, between the predicted and actual numbers; 0 if either is constant."""
        if self.is_nominal:
            raise UsageError("a correlation needs a numeric class, and this one is nominal")
        return float(self._pooled.correlation[0])

    @property
    def mae(self) -> float:
        """Mean absolute error. With a nominal class it is that of the probabilities, over all classes."""
        return float(self._pooled.errors["mae"][0])

    @property
    def rmse(self) -> float:
        """Root mean squared error, likewise."""
        return float(self._pooled.errors["rmse"][0])

    @property
    def rae(self) -> float:
        """Relative absolute error: `mae` as a percentage of the priors'."""
        return float(self._pooled.errors["rae"][0])

    @property
    def rrse(self) -> float:
        """Root relative squared error: `rmse` as a percentage of the priors'."""
        return float(self._pooled.errors["rrse"][0])

    def curve(self, label: int) -> ThresholdCurve:
        """One class's hits and false alarms at every threshold, for ROC and precision-recall curves.

        Parameters
        ----------
        label
            The class's position in `labels`.

        Returns
        -------
        ThresholdCurve
            As in Weka, a row without a class counts as a negative here.
        """
        self._require_nominal()
        return ThresholdCurve.of(self.distributions[:, label], self.truth.actual == label, self.truth.weights)

    @cached_property
    def per_class(self) -> tuple[ClassScores, ...]:
        """For each label, its `precision`, `recall`, `f_measure`, `mcc`, `roc_area` and so on."""
        self._require_nominal()
        figures = {name: values[0].tolist() for name, values in self._pooled.by_class.items()}
        return tuple(
            ClassScores(label, **{name: values[index] for name, values in figures.items()})
            for index, label in enumerate(self.labels)
        )

    @cached_property
    def weighted_average(self) -> ClassScores:
        """The mean of `per_class`, weighted by the classes' true sizes."""
        total, figures = sum(scores.support for scores in self.per_class), self._pooled.by_class
        means = self._pooled.average(np.array(list(figures.values())), weighted=True)[:, 0].tolist()
        return ClassScores("Weighted Avg.", **dict(zip(figures, means, strict=True), support=total))

    def to_dict(self) -> dict[str, Any]:
        """The statistics as plain data."""
        names = ["mae", "rmse", "rae", "rrse", "total", "unclassified", "missing_class"]
        if not self.is_nominal:
            return {name: getattr(self, name) for name in ("correlation", *names)}
        names += [] if self.truth.costs is None else ["total_cost", "average_cost"]
        whole = bool((self.confusion % 1 == 0).all())
        return {
            **{name: getattr(self, name) for name in ("accuracy", "kappa", "correct", "incorrect", *names)},
            "labels": list(self.labels),
            "confusion": (self.confusion.astype(np.int64) if whole else self.confusion).tolist(),
            "per_class": [asdict(scores) for scores in self.per_class],
            "weighted_average": asdict(self.weighted_average),
        }

    @cached_property
    def _pooled(self) -> Statistics:
        return Statistics(self.truth, self.distributions, pooled=True)

    def _require_nominal(self) -> None:
        if not self.is_nominal:
            raise UsageError("this figure needs a nominal class", hint="use correlation, mae or rmse")


def ratio(numerator: float, denominator: float) -> float:
    """Division as Java does it: NaN or infinity in place of an exception."""
    return numerator / denominator if denominator else numerator * math.inf
