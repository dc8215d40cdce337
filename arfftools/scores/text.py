"""An evaluation as the text that Weka prints, character for character."""

from __future__ import annotations

import math
from decimal import ROUND_HALF_UP, Decimal
from string import ascii_lowercase

import numpy as np

from arfftools.core.numbers import aligned_number
from arfftools.scores.information import information_of
from arfftools.scores.metrics import ClassScores, Scores, ratio

ENGINE_NAMES = {"native": "native", "weka": "Weka", "sklearn": "scikit-learn"}
# Heading, field of ClassScores, column width.
_CLASS_COLUMNS = (
    ("TP Rate", "recall", 9),
    ("FP Rate", "false_positive_rate", 9),
    ("Precision", "precision", 11),
    ("Recall", "recall", 9),
    ("F-Measure", "f_measure", 11),
    ("MCC", "mcc", 9),
    ("ROC Area", "roc_area", 10),
    ("PRC Area", "prc_area", 10),
)
_CLASS_MARGIN = 17


def evaluation_text(evaluation: Scores) -> str:
    """The summary and, for a nominal class, the figures by class and the confusion matrix."""
    parts = {"Summary": summary_text(evaluation)}
    if evaluation.is_nominal:
        parts["Detailed Accuracy By Class"] = class_details_text(evaluation)
        parts["Confusion Matrix"] = confusion_text(evaluation)
    return "\n".join(f"=== {title} ===\n\n{text}" for title, text in parts.items())


def summary_text(evaluation: Scores, *, with_information: bool = False) -> str:
    def figure(name: str, value: float, unit: str = "") -> str:
        return f"{name:<35}{aligned_number(value, 12, 4)}{unit}\n"

    def count(name: str, weight: float) -> str:
        return figure(name, weight, f"     {aligned_number(100 * weight / evaluation.total, 12, 4)} %")

    lines = []
    if evaluation.total > 0:
        if evaluation.is_nominal:
            lines.append(count("Correctly Classified Instances", evaluation.correct))
            lines.append(count("Incorrectly Classified Instances", evaluation.incorrect))
            lines.append(figure("Kappa statistic", evaluation.kappa))
            if evaluation.truth.costs is not None:
                lines.append(figure("Total Cost", evaluation.total_cost))
                lines.append(figure("Average Cost", evaluation.average_cost))
            if with_information:
                lines += _information_lines(evaluation)
        else:
            lines.append(figure("Correlation coefficient", evaluation.correlation))
        lines.append(figure("Mean absolute error", evaluation.mae))
        lines.append(figure("Root mean squared error", evaluation.rmse))
        if evaluation.truth.priors is not None:
            lines.append(figure("Relative absolute error", evaluation.rae, " %"))
            lines.append(figure("Root relative squared error", evaluation.rrse, " %"))
    if evaluation.unclassified > 0:
        lines.append(count("UnClassified Instances", evaluation.unclassified))
    lines.append(figure("Total Number of Instances", evaluation.total))
    if evaluation.missing_class > 0:
        lines.append(figure("Ignored Class Unknown Instances".ljust(43), evaluation.missing_class))
    return "".join(lines)


def _information_lines(evaluation: Scores) -> list[str]:
    found = information_of(evaluation)
    sums = {
        "K&B Information Score": found.score,
        "Class complexity | order 0": found.prior_bits,
        "Class complexity | scheme": found.model_bits,
        "Complexity improvement     (Sf)": found.prior_bits - found.model_bits,
    }
    relative = aligned_number(100 * ratio(found.score, found.prior_bits), 12, 4)
    return [
        f"{'K&B Relative Info Score':<35}{relative} %\n",
        *(
            f"{name:<35}{aligned_number(bits, 12, 4)} bits"
            f"{aligned_number(ratio(bits, found.weight), 12, 4)} bits/instance\n"
            for name, bits in sums.items()
        ),
    ]


def class_details_text(evaluation: Scores) -> str:
    def cells(scores: ClassScores) -> str:
        return "".join(fixed(getattr(scores, field), 3).ljust(width) for _, field, width in _CLASS_COLUMNS)

    margin, average = " " * _CLASS_MARGIN, evaluation.weighted_average
    lines = [margin + "".join(heading.ljust(width) for heading, _, width in _CLASS_COLUMNS) + "Class"]
    lines += [margin + cells(scores) + scores.label for scores in evaluation.per_class]
    lines.append(average.label.ljust(_CLASS_MARGIN) + cells(average))
    return "\n".join(lines) + "\n"


def confusion_text(evaluation: Scores) -> str:
    matrix, labels = evaluation.confusion, evaluation.labels
    decimals = 2 if (matrix - np.rint(matrix) >= 0.01).any() else 0
    tail = " " * (decimals + 1) if decimals else ""
    # Not log10: Weka's quotient falls just short at 1,000, and its columns are then narrower.
    digits = int(math.log(matrix.max()) / math.log(10) + len(tail)) if matrix.any() else 0
    width = 1 + max(digits, int(math.log(len(labels)) / math.log(len(ascii_lowercase))))
    heading = "".join(f" {_letters(index, width - len(tail))}{tail}" for index in range(len(labels)))
    lines = [f"{heading}   <-- classified as"]
    for index, (row, label) in enumerate(zip(matrix.tolist(), labels, strict=True)):
        counts = "".join(f" {aligned_number(count, width, decimals)}" for count in row)
        lines.append(f"{counts} | {_letters(index, width)} = {label}")
    return "\n".join(lines) + "\n"


def fixed(value: float, decimals: int) -> str:
    """Java's `%.3f` and the like, which rounds the shortest digits half up; `?` if undefined."""
    if not math.isfinite(value):
        return "?"
    is_clear_of_half = abs(value) < 10.0 ** (9 - decimals) and abs(value * 10**decimals % 1 - 0.5) > 1e-5
    if is_clear_of_half or abs(value) >= 1e15:
        return f"{value:.{decimals}f}"
    return f"{Decimal(repr(float(value))).quantize(Decimal(1).scaleb(-decimals), ROUND_HALF_UP):f}"


def _letters(index: int, width: int) -> str:
    """a to z, then aa, ab and so on, set right in `width` characters."""
    text = ""
    while index >= 0 and len(text) < width:
        index, letter = divmod(index, len(ascii_lowercase))
        text, index = ascii_lowercase[letter] + text, index - 1
    return text.rjust(width)
