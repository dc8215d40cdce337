"""The tables and pictures that the skin reports share."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from arfftools.core.table import Table
from arfftools.report.blocks import Block, Chart, Gallery, Grid, Matrix, Picture, Series
from arfftools.report.short_labels import shortened
from arfftools.studies.skin.survey import Finding, Survey, scores_of
from arfftools.vision.skin.overlays import LEGEND
from arfftools.vision.skin.scoring import SkinScore, mean_percentages

POOLED_COLUMNS = ("F1", "Precision", "Recall", "Accuracy")
RATE_COLUMNS = ("TP", "FN", "FP", "TN")
RATES_EXPLAINED = "TP and FN are percentages of a photo's skin pixels, FP and TN of its other pixels."

MOST_OVERLAYS = 30
_MOST_FAILURES = 4
_MOST_POINTS = 2000
_LONGEST_NAME = 20


def pooled_cells(score: SkinScore) -> list[str]:
    return [*(cell(ratio, 3) for ratio in (score.f1, score.precision, score.recall)), percent(score.accuracy)]


def rate_cells(percentages: Sequence[float]) -> list[str]:
    return [cell(percentage, 1) for percentage in percentages]


def cell(value: float, decimals: int) -> str:
    return "-" if math.isnan(value) else f"{value:.{decimals}f}"


def percent(share: float) -> str:
    return "-" if math.isnan(share) else f"{share:.1%}"


def pooled_grid(scores: Mapping[str, SkinScore], heading: str, caption: str) -> Grid:
    return Grid([heading, *POOLED_COLUMNS], [[name, *pooled_cells(s)] for name, s in scores.items()], caption)


def per_photo_grid(findings: Sequence[Finding], caption: str) -> Grid:
    """Each photo's four rates and F1, and the rates' means."""
    scores = scores_of(findings)
    rows = [[name, *rate_cells(score.percentages), cell(score.f1, 3)] for name, score in scores.items()]
    rows.append(["Mean over photos", *rate_cells(mean_percentages(scores.values())), ""])
    return Grid(["Photo", *RATE_COLUMNS, "F1"], rows, f"{caption} {RATES_EXPLAINED}")


def mean_confusion(findings: Sequence[Finding], caption: str) -> Matrix:
    """The confusion matrix in percentages, averaged over photos so that each counts the same."""
    rates = np.reshape(mean_percentages(scores_of(findings).values()), (2, 2)).round(2)
    return Matrix(rates.tolist(), ["skin", "other"], ["skin", "other"], caption=caption)


def overlay_gallery(findings: Sequence[Finding], caption: str) -> Gallery:
    pictures = [captioned(finding, short(finding, findings)) for finding in findings[:MOST_OVERLAYS]]
    return Gallery(pictures, 5, caption + overlay_key(findings))


def overlay_key(findings: Sequence[Finding]) -> str:
    """The end of a caption: how many of the photos are shown, and what the tints mean."""
    key = f" The first {MOST_OVERLAYS} of {len(findings):,}." if len(findings) > MOST_OVERLAYS else ""
    if scores_of(findings):
        key += f" {LEGEND}"
    if not all(finding.score for finding in findings):
        key += " In a photo without a mask, all that was taken for skin is green."
    return key


def worst_failures(found: Survey, caption: str) -> list[Block]:
    """The photos with the greatest share of wrong pixels, in a row for each model."""
    by_photo = [findings for findings in zip(*found.values(), strict=True) if findings[0].score]
    by_photo.sort(key=lambda findings: sum(f.score.accuracy for f in findings if f.score))
    worst = by_photo[:_MOST_FAILURES]
    pictures = [
        captioned(
            findings[row], short(findings[row], found[model]) + (f", {model}" if len(found) > 1 else "")
        )
        for row, model in enumerate(found)
        for findings in worst
    ]
    return [Gallery(pictures, len(worst), f"{caption} {LEGEND}")] if worst else []


def class_scatter(table: Table, x: str, y: str, caption: str) -> Chart:
    """Two features of the first rows, coloured by class."""
    shown = table.take(np.arange(min(len(table), _MOST_POINTS)))
    parts = {name: shown.take(shown.class_values() == code) for code, name in enumerate(("other", "skin"))}
    style: Literal["points", "scatter"] = "points" if len(shown) < _MOST_POINTS / 4 else "scatter"
    series = [Series(name, p.column(x).tolist(), p.column(y).tolist(), style) for name, p in parts.items()]
    return Chart(series, x, y, caption)


def captioned(finding: Finding, caption: str) -> Picture:
    wrong = f": {1 - finding.score.accuracy:.1%} wrong" if finding.score else ""
    return replace(finding.overlay, caption=caption + wrong)


def short(finding: Finding, among: Sequence[Finding]) -> str:
    return shortened(finding.name, _LONGEST_NAME, (each.name for each in among))
