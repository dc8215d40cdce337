"""Charts of several attributes at once, as SVG: histograms, a scatter matrix and correlations."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import FigureBase
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from arfftools.report.blocks import Correlations, Histograms, Scale, ScatterMatrix
from arfftools.report.charts import COLOURS, drawn_svg
from arfftools.report.short_labels import all_shortened

_WIDTH = 6.7  # Like all lengths here, in inches.
_PANELS_IN_A_ROW, _PANEL_HEIGHT = 3, 1.55
_LEGEND_COLUMNS, _LEGEND_ROW = 3, 0.2


def histograms_svg(block: Histograms) -> bytes:
    """Each bar is stacked by group. Labels' bars lie flat, so that the labels can be read."""
    columns = min(_PANELS_IN_A_ROW, len(block.scales))
    rows = math.ceil(len(block.scales) / columns)

    def draw(whole: Axes) -> None:
        figure = _emptied(whole, block.groups)
        titles = _wrapped([scale.name for scale in block.scales], 24)
        for at, (scale, counts) in enumerate(zip(block.scales, block.counts, strict=True)):
            axes, tops = figure.add_subplot(rows, columns, at + 1), np.cumsum(counts, axis=0)
            edges, gap = np.linspace(0, 1, tops.shape[1] + 1), 0.1 / tops.shape[1] * scale.is_nominal
            # One outline for each group, with a step down to nothing between its bars.
            steps = np.column_stack([edges[:-1] + gap, edges[1:] - gap]).ravel()
            look: Any = {"fill": True, "orientation": "horizontal" if scale.is_nominal else "vertical"}
            for group in reversed(range(len(tops))):
                heights = np.column_stack([tops[group], np.zeros(tops.shape[1])]).ravel()[:-1]
                axes.stairs(heights, steps, color=_colour(group), linewidth=0, **look)
            if scale.is_nominal:
                axes.set_yticks(scale.places, all_shortened(scale.marks, 20))
                axes.set_ylim(1, 0)
            else:
                axes.set_xticks(scale.places, scale.marks)
                axes.set_xlim(0, 1)
                _keep_marks_inside(axes, scale)
            counted = axes.xaxis if scale.is_nominal else axes.yaxis
            counted.set_major_formatter(lambda rows, _: f"{rows:,.0f}")
            counted.set_major_locator(MaxNLocator(2 if scale.is_nominal else 3, integer=True))
            axes.tick_params(labelsize=6, length=2)
            axes.set_title(titles[at], size=7.5, weight="bold")

    return drawn_svg(draw, _WIDTH, rows * _PANEL_HEIGHT + _legend_height(block.groups))


def scatter_matrix_svg(block: ScatterMatrix) -> bytes:
    """Each pair is drawn once, below the diagonal."""
    size, members = len(block.scales) - 1, block.members
    dot = float(np.clip(7000 / max(1, len(members)) / size, 1.8, 12))
    colours = np.array([_colour(group) for group in range(max(members, default=0) + 1)])[list(members)]

    def draw(whole: Axes) -> None:
        figure = _emptied(whole, block.groups)
        names = _wrapped([scale.name for scale in block.scales], 16)
        for row in range(1, size + 1):
            for column in range(row):
                axes = figure.add_subplot(size, size, (row - 1) * size + column + 1)
                points = block.places[column], block.places[row]
                axes.scatter(*points, dot, colours, linewidths=0, alpha=0.7, rasterized=True)
                axes.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04), xticks=[], yticks=[])
                axes.spines[:].set_visible(True)
                axes.tick_params(labelsize=5.5, length=2)
                if row == size:
                    scale = block.scales[column]
                    axes.set_xticks(scale.places, all_shortened(scale.marks, 20), rotation=90)
                    axes.set_xlabel(names[column])
                if column == 0:
                    axes.set_yticks(block.scales[row].places, all_shortened(block.scales[row].marks, 20))
                    axes.set_ylabel(names[row])
        figure.align_labels()

    return drawn_svg(draw, _WIDTH, min(6.4, 2.4 + size) + _legend_height(block.groups))


def correlations_svg(block: Correlations) -> bytes:
    count, names = len(block.names), all_shortened(block.names, 26)
    values = np.where(np.tri(count, k=-1, dtype=bool), np.array(block.values, float), np.nan)[1:, :-1]

    def draw(axes: Axes) -> None:
        axes.pcolormesh(values, cmap="RdBu", vmin=-1, vmax=1, edgecolors="white", linewidth=0.5)
        for row, column in zip(*np.tril_indices(count - 1), strict=True):
            value = values[row, column]
            text = "?" if math.isnan(value) else f"{value:z.2f}"
            look: Any = {"color": "white" if abs(value) > 0.6 else "black", "size": 6 if count > 12 else 7.5}
            axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", in_layout=False, **look)
        middles = np.arange(count - 1) + 0.5
        axes.set_xticks(middles, names[:-1], rotation=35, ha="right", rotation_mode="anchor")
        axes.set_yticks(middles, names[1:])
        axes.set(ylim=(count - 1, 0), xlim=(0, max(count - 1, 7)))
        axes.tick_params(length=0)
        axes.spines[:].set_visible(False)

    return drawn_svg(draw, _WIDTH, 0.26 * count + 0.04 * max(map(len, names)))


def _keep_marks_inside(axes: Axes, scale: Scale) -> None:
    for place, mark in zip(scale.places, axes.get_xticklabels(), strict=True):
        mark.set_horizontalalignment("left" if place == 0 else "right" if place == 1 else "center")


def _emptied(whole: Axes, groups: Sequence[str]) -> FigureBase:
    """The figure, with a legend, and without these axes, for which panels will stand in."""
    figure = whole.figure
    whole.remove()
    if groups:
        patches = [Patch(color=_colour(group)) for group in range(len(groups))]
        figure.legend(patches, _wrapped(groups, 30), loc="outside upper center", ncols=_LEGEND_COLUMNS)
    return figure


def _legend_height(groups: Sequence[str]) -> float:
    return _LEGEND_ROW * math.ceil(len(groups) / _LEGEND_COLUMNS)


def _colour(group: int) -> str:
    return COLOURS[group % len(COLOURS)]


def _wrapped(names: Sequence[str], letters: int) -> list[str]:
    return [textwrap.fill(name, letters) for name in all_shortened(names, 2 * letters - 6)]
