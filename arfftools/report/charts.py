"""Charts and trees as SVG. Their text stays text, so the browser or Typst finds fonts for any script."""

import io
import re
import textwrap
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter

from arfftools.core.tree_shape import children_of
from arfftools.report.blocks import Chart, Series, TreeDrawing
from arfftools.report.cells import printable
from arfftools.report.short_labels import all_shortened, shortened

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#555555", "#8c6d31"]
_MARKERS = "osD^vP*X<"  # For print without colour. One more than the colours, so that the pairs differ.
_STYLE: Any = {
    "axes.edgecolor": "#8a949e",
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.axisbelow": True,
    "font.size": 7.5,
    "grid.color": "#e4e8ec",
    "legend.frameon": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "arfftools",
    "text.parse_math": False,
    "text.usetex": False,
}
_LINE_STYLES: dict[str, dict[str, Any]] = {
    "line": {"linewidth": 1.4},
    "dashed": {"linewidth": 1.4, "linestyle": "--"},
    "marked": {"linewidth": 1.4, "marker": "o", "markersize": 3},
    "points": {"linestyle": "none", "marker": "D", "markersize": 4},
    "scatter": {
        "linestyle": "none",
        "marker": ".",
        "markersize": 3,
        "mew": 0,
        "alpha": 0.45,
        "rasterized": True,
    },
}
_FEW_POINTS = 400
_MAX_DRAWN_LEAVES = 12
_MAX_DRAWN_LEVELS = 7
_FIGURES = re.compile(r" (?=\([^()]*\d%?\)( \[[^][]*\])?$)")  # The space before a leaf's counts.


def chart_svg(chart: Chart, *, wide: bool) -> bytes:
    """A chart at the full or half width of a page."""
    categories = list(dict.fromkeys(x for series in chart.series for x in series.x if isinstance(x, str)))
    only_bars = bool(categories) and all(series.style in ("bars", "dots") for series in chart.series)
    legend_columns = 1 if max((len(s.name) for s in chart.series), default=0) > 20 else 2
    if wide:
        legend_columns *= 3 if all(len(series.name) <= 13 for series in chart.series) else 2
    pitch = 0.12 if any(series.style == "bars" for series in chart.series) else 0.07
    height = max(1.3, 0.6 + len(categories) * (0.1 + pitch * len(chart.series))) if only_bars else 2.4

    def draw(axes: Axes) -> None:
        handles = _draw_bars(axes, chart, categories) if only_bars else _draw_lines(axes, chart)
        if len(handles) > 1:
            names = [textwrap.fill(name, 44) for name in all_shortened((s.name for s in chart.series), 88)]
            legend = axes.figure.legend(handles, names, loc="outside lower center", ncols=legend_columns)
            for handle in filter(None, legend.legend_handles):
                handle.set_alpha(1)
                if isinstance(handle, Line2D) and handle.get_marker() == ".":
                    handle.set_markersize(10)

    legend_height = 0.16 * -(-len(chart.series) // legend_columns) if len(chart.series) > 1 else 0
    return drawn_svg(draw, 6.7 if wide else 3.3, min(height + legend_height, 8))


def tree_svg(tree: TreeDrawing) -> bytes:
    """As much of a tree, from the root down, as fits the width of a page."""
    children = children_of(tree.parents)
    depths, opened = _visible_nodes(children)
    across: dict[int, float] = {}
    stack, leaves = [0], 0
    while stack:
        if (node := stack.pop()) in opened:
            stack += reversed(children[node][:_MAX_DRAWN_LEAVES])
        else:
            across[node], leaves = leaves, leaves + 1
    for node in reversed(opened):
        across[node] = float(np.mean([across[child] for child in children[node][:_MAX_DRAWN_LEAVES]]))
    size, letters = (7, 100 // leaves) if leaves <= 7 else (5.5, 135 // leaves)
    names = [_FIGURES.split(label)[0] for label in tree.labels]
    all_names, all_edges = set(names), set(tree.edges)

    def wrapped(text: str, among: set[str]) -> str:
        lines = shortened(text, 3 * letters, among).split("\n")
        return "\n".join(textwrap.fill(line, letters) for line in lines)

    edges, labels = {node: wrapped(tree.edges[node], all_edges) for node in depths}, {}
    for node in depths:
        hidden = len(children[node]) - (_MAX_DRAWN_LEAVES if node in opened else 0)
        figures = textwrap.fill(printable(tree.labels[node][len(names[node]) + 1 :]), letters + 3)
        lines = [wrapped(names[node], all_names), figures, f"+{hidden} branches" * (hidden > 0)]
        labels[node] = "\n".join(filter(None, lines))
    label_lines, edge_lines = (1 + max(t.count("\n") for t in texts.values()) for texts in (labels, edges))
    level = max(0.62, size / 60 * (label_lines + edge_lines) + 0.25)  # Inches from one to the next.
    half_box = (size / 120 * label_lines + 0.05) / level
    bend = 1 - half_box - 0.03

    def draw(axes: Axes) -> None:
        for node, depth in depths.items():
            box = {"boxstyle": "round,pad=0.35", "fc": "#e3eef7" if children[node] else "#f3f4f5", "lw": 0.5}
            axes.text(across[node], -depth, labels[node], ha="center", va="center", size=size, bbox=box)
            if node:
                start, end = across[tree.parents[node]], across[node]
                path = [start, start, end, end], np.array([1, bend, bend, 0]) - depth
                axes.plot(*path, color="#8a949e", linewidth=0.6)
                edge, backing = edges[node], {"fc": "white", "lw": 0, "pad": 0.6}
                axes.text(end, 0.485 - depth, edge, ha="center", va="center", size=size - 0.5, bbox=backing)
        axes.set(xlim=(-0.55, leaves - 0.45), ylim=(-max(depths.values()) - 0.45, 0.45))
        axes.set_axis_off()

    return drawn_svg(draw, 6.7, min(8.5, level * (0.9 + max(depths.values()))))


def _visible_nodes(children: list[list[int]]) -> tuple[dict[int, int], list[int]]:
    """Each drawn node's depth, and the nodes whose children are drawn, breadth first."""
    depths, opened, queue, leaves = {0: 0}, [], [0], 1
    for node in queue:
        shown = children[node][:_MAX_DRAWN_LEAVES]
        if shown and leaves + len(shown) - 1 <= _MAX_DRAWN_LEAVES and depths[node] < _MAX_DRAWN_LEVELS:
            opened.append(node)
            leaves += len(shown) - 1
            depths |= dict.fromkeys(shown, depths[node] + 1)
            queue += shown
    return depths, opened


def _draw_bars(axes: Axes, chart: Chart, categories: Sequence[str]) -> list[Any]:
    """Bars lie flat, so that long names stay legible."""
    thickness, handles = 0.8 / len(chart.series), []
    for index, series in enumerate(chart.series):
        places = [categories.index(str(name)) - 0.4 + (index + 0.5) * thickness for name in series.x]
        colour, errors = COLOURS[index % len(COLOURS)], series.errors or None
        if series.style == "dots":
            look: Any = {"fmt": _MARKERS[index % len(_MARKERS)], "markersize": 3.2, "linewidth": 0.9}
            handles.append(axes.errorbar(series.y, places, xerr=errors, color=colour, **look)[0])
            continue
        handles.append(axes.barh(places, series.y, 0.9 * thickness, color=colour, xerr=errors))
        axes.bar_label(
            handles[-1], fmt=lambda y: f"{y:,.0f}" if abs(y) >= 1e3 else f"{y:.4g}", padding=2, size=6.5
        )
    axes.set_yticks(range(len(categories)), all_shortened(categories, 30))
    axes.set_ylim(len(categories) - 0.5, -0.5)
    if chart.series[0].style == "dots":
        for shaded in range(1, len(categories), 2):
            axes.axhspan(shaded - 0.5, shaded + 0.5, color="#f4f6f8", linewidth=0, zorder=0)
    else:
        axes.margins(x=0.14)
    axes.set(xlabel=printable(chart.y_label), xlim=chart.y_range)
    axes.grid(axis="x")
    return handles


def _draw_lines(axes: Axes, chart: Chart) -> list[Artist]:
    handles = [_draw_series(axes, series, index) for index, series in enumerate(chart.series)]
    # Each curve is thinner than the one beneath it, so that both show where they coincide.
    curves = [line for line in axes.lines if line.get_linestyle() != "None"]
    if len(curves) > 1:
        for line, width in zip(
            curves, np.linspace(min(1 + 0.7 * len(curves), 3.6), 0.9, len(curves)), strict=True
        ):
            line.set_linewidth(width)
    axes.set(xlabel=printable(chart.x_label), ylabel=printable(chart.y_label))
    if chart.y_range:
        margin = 0.02 * (chart.y_range[1] - chart.y_range[0])
        axes.set_ylim(chart.y_range[0] - margin, chart.y_range[1] + margin)
    if chart.log_x:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter(FuncFormatter(lambda x, _: f"{x:g}"))
        axes.xaxis.set_minor_formatter(NullFormatter())
    elif all(isinstance(x, int) for series in chart.series for x in series.x):
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True))
    if not chart.log_x and max(map(abs, axes.get_xlim())) >= 1e4:
        axes.locator_params("x", nbins=5)  # Long numbers would run into each other.
    axes.grid()
    return handles


def _draw_series(axes: Axes, series: Series, index: int) -> Artist:
    across: Any = [printable(x) if isinstance(x, str) else x for x in series.x]
    colour = COLOURS[index % len(COLOURS)]
    if series.style == "bars":
        return axes.bar(across, series.y, color=colour)[0]  # type: ignore[no-any-return]
    style = _LINE_STYLES["points" if series.style == "dots" else series.style]
    if series.errors:
        axes.errorbar(across, series.y, series.errors, fmt="none", color=colour, linewidth=0.7, capsize=1.5)
        style = {**style, "marker": _MARKERS[index % len(_MARKERS)]}
    if series.style == "scatter" and len(series.y) < _FEW_POINTS:
        style = {**style, "markersize": 8, "alpha": 0.8, "rasterized": False}
    return axes.plot(across, series.y, color=colour, **style)[0]


def drawn_svg(draw: Callable[[Axes], None], width: float, height: float) -> bytes:
    """What `draw` puts on axes of this size in inches."""
    stream = io.BytesIO()
    with mpl.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure = Figure((width, height), layout="constrained")
        draw(figure.add_subplot())
        figure.savefig(
            stream, format="svg", dpi=200, metadata=dict.fromkeys(["Date", "Creator", "Format", "Type"])
        )
    return stream.getvalue()
