"""The measures that schemes are compared by, under the Experimenter's names and under everyday ones."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from arfftools.core.arguments import as_texts
from arfftools.core.errors import UsageError, suggestion
from arfftools.scores.statistics import Statistics
from arfftools_native.arrays import Floats


@dataclass(frozen=True)
class Measure:
    """A `figure` of all the rows, or else `of` the positive class or of an average of the classes.

    `better` is 1 if more is better and -1 if less is. `aliases` are its everyday names.
    """

    name: str
    title: str
    figure: str
    of: Literal["all", "positive", "weighted", "macro"] = "all"
    aliases: str = ""
    better: int = 1
    decimals: int = 3

    @property
    def counts_silence_as_zero(self) -> bool:
        """Whether a class that is never predicted scores 0, where Weka has no value."""
        return self.figure.endswith("_or_zero")


AS_IN_WEKA = (
    Measure("Number_correct", "Number correct", "correct", decimals=2),
    Measure("Number_incorrect", "Number incorrect", "incorrect", better=-1, decimals=2),
    Measure("Number_unclassified", "Number unclassified", "unclassified", better=-1, decimals=2),
    Measure("Percent_correct", "Percent correct", "percent_correct", aliases="accuracy", decimals=2),
    Measure("Percent_incorrect", "Percent incorrect", "percent_incorrect", "all", "error", -1, 2),
    Measure("Kappa_statistic", "Kappa", "kappa", aliases="kappa", decimals=4),
    Measure("Correlation_coefficient", "Correlation", "correlation", aliases="correlation", decimals=4),
    Measure("Mean_absolute_error", "Mean absolute error", "mae", "all", "mae", -1, 4),
    Measure("Root_mean_squared_error", "Root mean squared error", "rmse", "all", "rmse", -1, 4),
    Measure("Relative_absolute_error", "Relative absolute error", "rae", "all", "rae", -1, 2),
    Measure("Root_relative_squared_error", "Root relative squared error", "rrse", "all", "rrse", -1, 2),
    Measure("IR_precision", "Precision", "precision", "positive", "precision"),
    Measure("IR_recall", "Recall", "recall", "positive", "recall sensitivity tpr"),
    Measure("F_measure", "F-measure", "f_measure", "positive"),
    Measure("Matthews_correlation", "Matthews correlation", "mcc", "positive"),
    Measure("Area_under_ROC", "AUC", "roc_area", "positive", "auc roc_auc auroc roc"),
    Measure("Area_under_PRC", "Area under the PR curve", "prc_area", "positive", "prc auprc pr_auc"),
    Measure("Weighted_avg_F_measure", "Weighted F-measure", "f_measure", "weighted"),
    Measure("Weighted_avg_area_under_ROC", "Weighted AUC", "roc_area", "weighted", "weighted_auc"),
    Measure("Weighted_avg_area_under_PRC", "Weighted PR area", "prc_area", "weighted", "weighted_prc"),
    Measure("Weighted_avg_IR_precision", "Weighted precision", "precision", "weighted", "weighted_precision"),
    Measure("Weighted_avg_IR_recall", "Weighted recall", "recall", "weighted", "weighted_recall"),
    Measure("True_negative_rate", "Specificity", "specificity", "positive", "specificity tnr"),
    Measure("False_positive_rate", "False positive rate", "false_positive_rate", "positive", "fpr", -1),
)
OUR_OWN = (
    Measure("F1", "F1", "f_measure_or_zero", "positive", "f1_score"),
    Measure("MCC", "MCC", "mcc_or_zero", "positive"),
    Measure("G_mean", "G-mean", "g_mean", "positive", "gmean"),
    Measure("Weighted_avg_F1", "Weighted F1", "f_measure_or_zero", "weighted", "weighted_f1"),
    Measure("Weighted_avg_MCC", "Weighted MCC", "mcc_or_zero", "weighted", "weighted_mcc"),
    Measure("Macro_avg_precision", "Macro precision", "precision_or_zero", "macro", "macro_precision"),
    Measure("Macro_avg_recall", "Balanced accuracy", "recall", "macro", "balanced_accuracy macro_recall"),
    Measure("Macro_avg_F1", "Macro F1", "f_measure_or_zero", "macro", "macro_f1"),
    Measure("Macro_avg_MCC", "Macro MCC", "mcc_or_zero", "macro", "macro_mcc"),
    Measure("Macro_avg_area_under_ROC", "Macro AUC", "roc_area", "macro", "macro_auc"),
    Measure("Macro_avg_area_under_PRC", "Macro PR area", "prc_area", "macro", "macro_prc"),
)
OF_COSTS = (
    Measure("Total_cost", "Total cost", "total_cost", better=-1, decimals=2),
    Measure("Average_cost", "Average cost", "average_cost", "all", "cost", -1, 4),
)
MEASURES = (*AS_IN_WEKA, *OUR_OWN, *OF_COSTS)


def measures_named(names: str | Iterable[str]) -> list[Measure]:
    """Each name may be several with commas between them. Letter case and the order of words are free."""
    known = {_words(name): each for each in MEASURES for name in (each.name, *each.aliases.split())}
    found = []
    for name in (part.strip() for text in as_texts(names) for part in text.split(",") if part.strip()):
        if _words(name) not in known:
            everyday = [(each.aliases or each.name).split()[0] for each in MEASURES]
            hint = suggestion(name, [*(each.name for each in MEASURES), "f1", *everyday])
            raise UsageError(
                f"there is no measure {name!r}", hint=hint or f"choose among {', '.join(everyday)}"
            )
        found.append(known[_words(name)])
    return list(dict.fromkeys(found))


def measured(statistics: Statistics, positive: int) -> Floats:
    """Each fold's value of each of `MEASURES`, shaped (folds, measures); NaN where one does not apply."""
    figures: dict[str, dict[str, Floats]] = {
        "all": {**statistics.errors, "unclassified": statistics.unclassified}
    }
    if statistics.truth.class_attribute.is_nominal:
        with np.errstate(all="ignore"):
            figures["all"] |= _of_all_rows(statistics)
            by_class = _by_class(statistics)
        stacked = np.array(list(by_class.values()))
        figures["positive"] = dict(zip(by_class, stacked[:, :, positive], strict=True))
        for kind in ("weighted", "macro"):
            averages = statistics.average(stacked, weighted=kind == "weighted")
            figures[kind] = dict(zip(by_class, averages, strict=True))
    else:
        figures["all"]["correlation"] = statistics.correlation
    lacking = np.full_like(statistics.total, np.nan)
    return np.array([figures.get(each.of, {}).get(each.figure, lacking) for each in MEASURES]).T


def _of_all_rows(statistics: Statistics) -> dict[str, Floats]:
    return {
        "correct": statistics.correct,
        "incorrect": statistics.incorrect,
        "percent_correct": 100 * statistics.correct / statistics.total,
        "percent_incorrect": 100 * statistics.incorrect / statistics.total,
        "kappa": statistics.kappa,
        "total_cost": statistics.total_cost,
        "average_cost": statistics.total_cost / statistics.total,
    }


def _by_class(statistics: Statistics) -> dict[str, Floats]:
    figures = dict(statistics.by_class)
    figures["specificity"] = 1 - figures["false_positive_rate"]
    figures["g_mean"] = np.sqrt(figures["recall"] * figures["specificity"])
    # Leaving out the folds in which a scheme missed a class altogether would reward it for missing.
    for name in ("precision", "f_measure", "mcc"):
        figures[f"{name}_or_zero"] = np.where(
            np.isnan(figures[name]) & (figures["support"] > 0), 0, figures[name]
        )
    return figures


def _words(name: str) -> frozenset[str]:
    return frozenset(name.casefold().replace("-", " ").replace("_", " ").split())
