"""Verification thresholds, their errors and ROC curves."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np

from arfftools.core.atomic import PathLike
from arfftools.core.plurals import counted
from arfftools.report.blocks import Block, Chart, Grid, Paragraph, Series
from arfftools.report.content import Section
from arfftools.report.model import Report
from arfftools.report.provenance import provenance
from arfftools.vision.listing import source_paths
from arfftools.vision.recognition.gallery import FaceGallery, GalleryLike
from arfftools.vision.recognition.signatures import face_statistics
from arfftools.vision.recognition.users import UserBase
from arfftools.vision.recognition.verification import (
    FOLDS,
    OperatingPoint,
    ThresholdChoice,
    choose_threshold,
    error_counts,
)

_SAFE = 0.01  # The share of impostors that the default threshold is set to stay under.
_CURVE_POINTS = 80


def threshold_report(users: UserBase, probes: GalleryLike, *, model: PathLike | None = None) -> Report:
    """`choose_threshold` as a report, whose results hold the `threshold`. `model` is `users`' file."""
    choice = choose_threshold(users, probes)
    blocks = [*threshold_blocks({users.method: choice}), error_chart(choice, users.method)]
    inputs = [] if isinstance(probes, FaceGallery) else source_paths(probes)
    return Report(
        "Verification threshold",
        [Section("Thresholds", blocks)],
        provenance({"method": users.method}, filter(None, [model, *inputs])),
        threshold_figures(choice),
        f"{counted(len(choice.distances), 'probe')} against "
        f"{counted(len(users.people), 'person', 'people')}; "
        f"recommended threshold {choice.recommended.threshold:.5g}",
    )


def threshold_figures(choice: ThresholdChoice) -> dict[str, Any]:
    false_accept_rates, true_accept_rates = choice.curve.roc_points()
    return {
        "threshold": choice.recommended.threshold,
        "fewest_errors": _figures(choice.fewest_errors),
        "balanced": _figures(choice.balanced),
        "lopsided": choice.is_lopsided,
        "equal_error_rate": choice.equal_error_rate,
        "roc_area": choice.curve.roc_area,
        "roc": {"false_accept_rate": false_accept_rates, "true_accept_rate": true_accept_rates},
    }


def threshold_blocks(choices: Mapping[str, ThresholdChoice]) -> list[Block]:
    """A table of thresholds, a warning for each that needs one, and the error curves, by method."""
    rows = [
        [
            method,
            rule,
            f"{point.threshold:.5g}",
            f"{point.false_accepts} of {point.impostor_pairs} ({point.false_accept_rate:.2%})",
            f"{point.false_rejects} of {point.true_pairs} ({point.false_reject_rate:.1%})",
            f"{expected.false_accept_rate:.2%}, {expected.false_reject_rate:.1%}",
        ]
        for method, choice in choices.items()
        for rule, point in _rules(method, choice).items()
        for expected in [point.expected or point]
    ]
    equal_rates = ", ".join(f"{method} {choice.equal_error_rate:.2%}" for method, choice in choices.items())
    caption = (
        "The errors are those of these probes at the threshold shown. Fewest errors minimises false accepts "
        "plus false rejects; balanced, the sum of their rates. The last column estimates both rates on new "
        f"probes, by counting each probe at a threshold set without it ({FOLDS} folds). Equal error rate: "
        f"{equal_rates}."
    )
    columns = ["Method", "Rule", "Threshold", "False accepts", "False rejects", "Expected"]
    curves = [_roc_curve(method, choice) for method, choice in choices.items()]
    return [
        Grid(columns, rows, caption),
        *(_lopsided(method, choice) for method, choice in choices.items() if choice.is_lopsided),
        *_lenient(choices),
        Chart(curves, "False accept rate", "True accept rate", "ROC curve", log_x=True),
    ]


def _rules(method: str, choice: ThresholdChoice) -> dict[str, OperatingPoint]:
    rules = {"fewest errors": choice.fewest_errors, "balanced": choice.balanced}
    if method == "aligned":
        limit = face_statistics().threshold
        rules["default"] = OperatingPoint.of(limit, choice.distances <= limit, choice.is_true)
    return rules


def _roc_curve(method: str, choice: ThresholdChoice) -> Series:
    """On a logarithmic axis, since good methods differ only where false accepts are rare."""
    impostors = np.append(np.sort(choice.distances[~choice.is_true]), np.inf)
    pairs = len(impostors) - 1
    allowed = np.unique(np.geomspace(1, pairs, _CURVE_POINTS).round().astype(int))
    accepted = np.searchsorted(np.sort(choice.distances[choice.is_true]), impostors[allowed])
    return Series(method, (allowed / pairs).tolist(), (accepted / choice.is_true.sum()).tolist())


def error_chart(choice: ThresholdChoice, method: str) -> Chart:
    """Both error rates as the threshold rises."""
    distances, is_true = choice.distances, choice.is_true
    levels = np.linspace(distances.min(), max(distances[is_true].max(), np.median(distances)), 100)
    accepts, rejects = error_counts(distances, is_true, levels)
    is_large = levels[-1] >= 1000  # Long numbers on the axis would run into each other.
    shown = (levels / 1000 if is_large else levels).tolist()
    series = [
        Series("false accepts", shown, (accepts / (~is_true).sum()).tolist()),
        Series("false rejects", shown, (rejects / is_true.sum()).tolist()),
    ]
    return Chart(
        series,
        "Threshold, in thousands" if is_large else "Threshold",
        "Rate",
        f"Errors of the {method} method",
    )


def _lopsided(method: str, choice: ThresholdChoice) -> Paragraph:
    point = choice.fewest_errors
    return Paragraph(
        f"With {point.impostor_pairs / point.true_pairs:.0f} impostor pairs to each true one, the {method} "
        f"method makes the fewest errors by rejecting {point.false_reject_rate:.0%} of true claims. The "
        f"balanced threshold, {choice.balanced.threshold:.5g}, is recommended instead.",
        "bad",
    )


def _lenient(choices: Mapping[str, ThresholdChoice]) -> list[Paragraph]:
    rates = {method: choice.recommended.false_accept_rate for method, choice in choices.items()}
    unsafe = ", ".join(f"{method} {rate:.1%}" for method, rate in rates.items() if rate > _SAFE)
    warning = (
        f"The recommended threshold accepts over {_SAFE:.0%} of impostors: {unsafe}. Choose a lower one if "
        "strangers must be kept out."
    )
    return [Paragraph(warning, "bad")] if unsafe else []


def _figures(point: OperatingPoint) -> dict[str, Any]:
    rates = {"false_accept_rate": point.false_accept_rate, "false_reject_rate": point.false_reject_rate}
    return asdict(point) | rates | {"expected": point.expected and _figures(point.expected)}
