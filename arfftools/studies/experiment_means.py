"""One measure's means on each data set: the Experimenter's table, error bars and learning curves."""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from arfftools.core.plurals import counted
from arfftools.evaluation.experiment.analysis import MARKS, Analysis
from arfftools.evaluation.experiment.columns import TRAINING_SIZE
from arfftools.evaluation.experiment.contenders import Contender
from arfftools.evaluation.experiment.results import WHOLE, Place
from arfftools.report.blocks import Block, Chart, Grid, Series
from arfftools.scores.text import fixed

_MOST_SCHEMES_ACROSS = 6  # With more, and fewer data sets than schemes, each scheme gets a row instead.
_DOTS_PER_CHART = 64
_MOST_IN_A_LEGEND = 12


def means_table(analysis: Analysis) -> Grid:
    """Always one table, whose caption says all that is needed to read it."""
    results = analysis.results
    names, contenders = results.data_sets, results.contenders
    rows = [["Data set", *(each.label for each in contenders)]]
    rows += [[name, *(_cell(analysis, Place(name, each)) for each in contenders)] for name in names]
    found = [[analysis.mark(name, each) for each in contenders[1:]] for name in names]
    marks = [[""] * len(rows[0])] + [["", "", *(mark or " " for mark in row)] for row in found]
    bold = [(1 + row, 1 + at) for row, name in enumerate(names) for at in _best(analysis, name)]
    if len(contenders) > 1:
        counts = [
            "/".join(str(column.count(mark)) for mark in MARKS.values())
            for column in zip(*found, strict=True)
        ]
        rows.append(["(v/ /*)", "", *(f"({count})" for count in counts)])
        marks.append([""] * len(rows[0]))
    if len(contenders) > max(_MOST_SCHEMES_ACROSS, len(names)):
        rows, marks = ([list(column) for column in zip(*each, strict=True)] for each in (rows, marks))
        rows[0][0], bold = "Scheme", [(column, row) for row, column in bold]
        if _positives_differ(analysis):
            rows[0][1 : 1 + len(names)] = [f"{name} ({results.positives.get(name, '-')})" for name in names]
    elif _positives_differ(analysis):
        for row, own, label in zip(
            rows, marks, ["Positive class", *map(results.positives.get, names), ""], strict=False
        ):
            row.insert(1, label or "")
            own.insert(1, "")
        bold = [(row, column + 1) for row, column in bold]
    bold = [(row - 1, column) for row, column in bold]
    bold_means = "The best mean on each data set is bold." if bold else ""
    return Grid(rows[0], rows[1:], _caption(analysis), marks[1:], bold, bold_means)


def means_charts(analysis: Analysis) -> Iterator[Block]:
    names, contenders = analysis.results.data_sets, analysis.results.contenders
    confidence = 100 - 100 * analysis.level
    caption = f"{subject(analysis)}: the means, with corrected {confidence:g}% confidence intervals."
    if len(contenders) > _MOST_IN_A_LEGEND:
        for name in names:
            dots = _series(analysis, name, {each.label: Place(name, each) for each in contenders})
            if dots.y:
                yield _chart(analysis, [dots], f"{name}. {caption}")
        return
    step = _DOTS_PER_CHART // len(contenders)
    for some in (names[start : start + step] for start in range(0, len(names), step)):
        series = [
            _series(analysis, each.label, {name: Place(name, each) for name in some}) for each in contenders
        ]
        if series := [each for each in series if each.y]:
            yield _chart(analysis, series, caption)


def curve_blocks(analysis: Analysis) -> list[Block]:
    """The learning curves as one table, and as a chart for each data set."""
    results, sizes = analysis.results, analysis.results.sizes
    if len(sizes) < 2:
        return []
    rows = [
        [name, each.label, *(_cell(analysis, Place(name, each, size)) for size in sizes)]
        for name in results.data_sets
        for each in results.contenders
    ]
    caption = f"{subject(analysis)}, after training on a share of each fold's training rows."
    blocks: list[Block] = [Grid(["Data set", "Scheme", *(f"{size:g}%" for size in sizes)], rows, caption)]
    for name in results.data_sets:
        if curves := [curve for each in results.contenders if (curve := _curve(analysis, name, each)).y]:
            blocks.append(_chart(analysis, curves, f"Learning curves on {name}.", "Training rows"))
    return blocks


def subject(analysis: Analysis) -> str:
    """The measure, and the class that it is about."""
    title, labels = analysis.measure.title, set(analysis.results.positives.values())
    if analysis.measure.of != "positive":
        return title
    if len(labels) == 1:
        return f"{title} for the positive class \u201c{labels.pop()}\u201d"
    return f"{title} for each data set's {'positive' if labels else 'first'} class"


def _positives_differ(analysis: Analysis) -> bool:
    return analysis.measure.of == "positive" and len(set(analysis.results.positives.values())) > 1


def _caption(analysis: Analysis) -> str:
    results, measure = analysis.results, analysis.measure
    folds = len(results.runs) * results.folds
    counts = {each.count for place, each in analysis.summaries.items() if place.size == WHOLE}
    whole = counted(folds, "fold" if results.folds > 1 else "split")
    if counts <= {0, folds}:
        text = f"{subject(analysis)}: the mean of {whole}, with the standard deviation in brackets."
    else:
        text = (
            f"{subject(analysis)}: the mean, with the standard deviation in brackets. Where the measure has "
            f"a value in only some of the {whole}, n counts them."
        )
    if len(results.contenders) > 1:
        text += (
            f" v marks a mean significantly higher than that of {results.contenders[0].label}, and * one "
            f"significantly lower (corrected resampled t-test, two-sided, p \u2264 {analysis.level:g})."
        )
    if measure.counts_silence_as_zero:
        text += " A class that is never predicted scores 0."
    if 0 in counts:
        text += (
            " Undefined: the measure has no value there, as with accuracy for a numeric class, or precision "
            "for a class that is never predicted."
        )
    return text + (" Lower is better." if measure.better < 0 else "")


def _cell(analysis: Analysis, place: Place) -> str:
    if (found := analysis.summaries.get(place)) is None:
        return "? (failed)"
    if not found.count:
        return "? (undefined)"
    decimals, folds = analysis.measure.decimals, len(analysis.results.runs) * analysis.results.folds
    count = "" if found.count == folds else f" n={found.count}"
    return f"{fixed(found.mean, decimals)} ({fixed(found.deviation, decimals)}){count}"


def _shown_mean(analysis: Analysis, place: Place) -> float:
    """Rounded as in the table, so that a chart shows the same figure and equal figures are equally bold."""
    found = analysis.summaries.get(place)
    return float(fixed(found.mean, analysis.measure.decimals)) if found and found.count else math.nan


def _best(analysis: Analysis, name: str) -> list[int]:
    merits = [
        analysis.measure.better * _shown_mean(analysis, Place(name, c)) for c in analysis.results.contenders
    ]
    best = np.fmax.reduce(merits)
    return [at for at, merit in enumerate(merits) if merit == best and len(merits) > 1]


def _series(analysis: Analysis, name: str, places: dict[str, Place]) -> Series:
    shown = {text: place for text, place in places.items() if not math.isnan(_shown_mean(analysis, place))}
    means = [_shown_mean(analysis, place) for place in shown.values()]
    return Series(
        name, list(shown), means, "dots", [analysis.summaries[place].margin for place in shown.values()]
    )


def _chart(analysis: Analysis, series: list[Series], caption: str, x_label: str = "") -> Chart:
    """The axis stops at the most that a rate can be, though an interval may reach further."""
    measure, span = analysis.measure, None
    most = 1 if measure.of != "all" else 100 if measure.figure.startswith("percent") else math.inf
    means = np.concatenate([each.y for each in series])
    margins = np.nan_to_num(np.concatenate([each.errors for each in series]))
    if (means + margins).max() > most:
        room = most - float((means - margins).min())
        span = (most - 1.03 * room, most + 0.02 * room)
    return Chart(series, x_label, measure.title, caption, y_range=span)


def _curve(analysis: Analysis, name: str, contender: Contender) -> Series:
    results = analysis.results
    places = [Place(name, contender, size) for size in results.sizes]
    places = [place for place in places if not math.isnan(_shown_mean(analysis, place))]
    rows = [round(float(np.nanmean(results.values(place, TRAINING_SIZE))), 1) for place in places]
    points = [analysis.summaries[place] for place in places]
    return Series(contender.label, rows, [p.mean for p in points], "marked", [p.margin for p in points])
