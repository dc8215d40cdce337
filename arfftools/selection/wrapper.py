"""The native twin of Weka's WrapperSubsetEval."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from arfftools.core.errors import UsageError
from arfftools.core.scheme import CLASSIFIER
from arfftools.core.table import Table
from arfftools.prepare.folds import repeated_cross_validations
from arfftools.schemes.capabilities import ANY_TYPE, Capabilities
from arfftools.schemes.options import choice, value, wrapped
from arfftools.scores.metrics import Scores, ratio
from arfftools.scores.truth import truth_of
from arfftools.selection.base import NO_CHANGE, Judge, Subset, SubsetEvaluator
from arfftools.selection.results import as_removed
from arfftools_native.weka.sums import in_order

_MOST_REPEATS = 5
# Each measure's name in Weka's text, the class that it needs, and what is averaged over the repeats.
_MEASURES: dict[str, tuple[str, str, Callable[[Scores], float]]] = {
    "ACC": ("classification accuracy", "nominal", lambda scores: ratio(scores.incorrect, scores.total)),
    "RMSE": ("RMSE", "", lambda scores: scores.rmse),
    "MAE": ("MAE", "", lambda scores: scores.mae),
    "F-MEAS": ("F-measure ", "nominal", lambda scores: scores.weighted_average.f_measure),
    "AUC": ("area under the ROC curve ", "nominal", lambda scores: scores.weighted_average.roc_area),
    "AUPRC": (
        "area under the precision-recall curve ",
        "nominal",
        lambda scores: scores.weighted_average.prc_area,
    ),
    "CORR-COEFF": ("correlation coefficient", "numeric", lambda scores: scores.correlation),
}


class WrapperSubsetEval(SubsetEvaluator):
    """Scores a subset by cross-validating a classifier on it."""

    capabilities = Capabilities(
        classes=("nominal", "numeric", "date"), attributes=ANY_TYPE, weights="refused", sparse=True
    )
    examples = ("-B NaiveBayes -F 3 -R 2", "-B IBk -T -1 -E MAE -- -K 3", "-B J48 -F 2 -E AUC")

    classifier: Any = wrapped("-B", CLASSIFIER, "ZeroR", "The classifier")
    folds: int = value("-F", 5, "The folds", at_least=2)
    threshold: float = value(
        "-T", 0.01, "Repeat, up to 5 times, while the deviation is above this share of the mean; -1 for never"
    )
    seed: int = value("-R", 1, "The seed")
    measure: str = choice(
        "-E",
        {name: name for name in ("DEFAULT", *_MEASURES)},
        "DEFAULT",
        "The measure; by default accuracy, or RMSE for a numeric class",
    )

    def takes(self) -> Capabilities:
        inner: Capabilities = self.classifier.takes()
        # Weka's passes weights on to its classifier, but tells the schemes around it that it takes none.
        weights: Any = "unlike Weka" if inner.weka_takes_weights else "refused"
        return replace(inner, weights=weights, fewest_rows=self.folds)

    def judge(self, table: Table) -> Judge:
        measure, kind = self._measure(table), "nominal" if table.class_attribute.is_nominal else "numeric"
        if (needed := _MEASURES[measure][1]) not in ("", kind):
            raise UsageError(f"{self.name()} -E {measure} needs a {needed} class", hint="leave out -E")
        return _Judge(self, table, measure)

    def describe(self, header: Table) -> str:
        spelled, measure = self.classifier.spelled_out(), _MEASURES[self._measure(header)][0]
        if measure in ("RMSE", "MAE") and header.class_attribute.is_nominal:
            measure += " (probability estimates)"
        return (
            f"\tWrapper Subset Evaluator\n\tLearning scheme: {spelled.name}\n"
            f"\tScheme options: {''.join(f'{word} ' for word in spelled.options)}\n"
            f"\tSubset evaluation: {measure}\n"
            f"\tNumber of folds for accuracy estimation: {self.folds}\n"
        )

    def _words(self, *, everything: bool) -> tuple[str, ...]:
        """Weka writes the `--` even if the classifier has no options."""
        words = super()._words(everything=everything)
        return (*words, "--") if everything and "--" not in words else words

    def _measure(self, header: Table) -> str:
        default = "ACC" if header.class_attribute.is_nominal else "RMSE"
        return default if self.measure == "DEFAULT" else self.measure


class _Judge(Judge):
    """Every subset gets the same folds, and is tried only once."""

    def __init__(self, scheme: WrapperSubsetEval, table: Table, measure: str) -> None:
        self._scheme, self._table, self._measure = scheme, table, measure
        repeats = repeated_cross_validations(table, scheme.folds, seed=scheme.seed)
        self._repeats = [
            (folds, truth_of(None, table, folds))
            for folds in islice(repeats, 1 if scheme.threshold < 0 else _MOST_REPEATS)
        ]
        self._known: dict[Subset, float] = {}

    def merits(self, subset: Subset, changes: Sequence[int]) -> list[float]:
        subsets = [subset if change == NO_CHANGE else subset ^ {change} for change in changes]
        self._known.update({each: self._merit(each) for each in subsets if each not in self._known})
        return [self._known[each] for each in subsets]

    def _merit(self, subset: Subset) -> float:
        table, found, mean = as_removed(self._table, sorted(subset)), np.empty(0), 0.0
        for folds, truth in self._repeats:
            outputs = np.concatenate([*self._scheme.classifier.fold_distributions(table, folds)])
            found = np.append(found, _MEASURES[self._measure][2](Scores(truth, outputs)))
            with np.errstate(all="ignore"):  # An error may be infinite.
                mean = in_order(found) / len(found)
                deviation = float(np.sqrt(in_order((found - mean) ** 2) / len(found)))
            if len(found) > 1 and not ratio(deviation, mean) > self._scheme.threshold:
                break
        return {"ACC": 1 - mean, "RMSE": -mean, "MAE": -mean}.get(self._measure, mean)
