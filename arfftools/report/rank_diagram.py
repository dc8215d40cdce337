"""The critical-difference diagram of Demšar (Journal of Machine Learning Research 7, 2006)."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes

from arfftools.report.blocks import RankDiagram
from arfftools.report.charts import drawn_svg
from arfftools.report.short_labels import shortened
from arfftools.scores.text import fixed

_INK: Any = {"color": "#1c232a", "linewidth": 0.7, "clip_on": False}
_WIDTH = 6.7  # Like all lengths here, in inches.
_NAME_PITCH, _BAR_PITCH, _LETTER = 0.2, 0.09, 0.072


def rank_diagram_svg(diagram: RankDiagram) -> bytes:
    """The best rank is at the left. The better half is named on the left, and the rest on the right."""
    ranked = sorted(zip(diagram.ranks, diagram.names, strict=False), key=lambda pair: pair[0])
    ranks, names = [rank for rank, _ in ranked], [shortened(name, 26, diagram.names) for _, name in ranked]
    count, bars = len(ranks), inseparable_runs(ranks, diagram.critical_difference)
    margin = 0.65 + _LETTER * max(10, *map(len, [*names, ""]))
    unit = (_WIDTH - 2 * margin) / max(1, count - 1, diagram.critical_difference)
    left = (_WIDTH - unit * (count - 1)) / 2
    first_name = 0.22 + _BAR_PITCH * len(bars)
    depth = first_name + _NAME_PITCH * ((count + 1) // 2 - 0.3)

    def place(rank: float) -> float:
        return left + (rank - 1) * unit

    def draw(axes: Axes) -> None:
        axes.plot([place(1), place(count)], [0, 0], **_INK)
        for tick in range(1, count + 1):
            axes.plot([place(tick)] * 2, [0, 0.06], **_INK)
            if (tick - 1) % (1 + count // 20) == 0:
                axes.text(place(tick), 0.09, str(tick), ha="center", va="bottom", size=8.5)
        ends = [margin, margin + diagram.critical_difference * unit]
        axes.plot(ends, [0.38, 0.38], marker="|", markersize=5, **_INK)
        axes.text(sum(ends) / 2, 0.43, f"CD = {diagram.critical_difference:.2f}", ha="center", size=8.5)
        for at, (rank, name) in enumerate(zip(ranks, names, strict=True)):
            side, level = (-1, at) if at < count / 2 else (1, count - 1 - at)
            height, edge = -first_name - _NAME_PITCH * level, _WIDTH / 2 + side * (_WIDTH / 2 - margin + 0.4)
            outwards, inwards = ("left", "right")[::side]
            axes.plot([place(rank), place(rank), edge], [0, height, height], **_INK)
            axes.text(edge + side * 0.05, height, name, ha=outwards, va="center", size=9)
            axes.text(edge, height + 0.02, fixed(rank, 2), ha=inwards, va="bottom", size=7)
        for level, (first, last) in enumerate(bars):
            span = [place(ranks[first]) - 0.04, place(ranks[last]) + 0.04]
            axes.plot(span, [-0.12 - _BAR_PITCH * level] * 2, color="#0b5a8a", linewidth=3)
        axes.set(xlim=(0, _WIDTH), ylim=(-depth, 0.6))
        axes.set_axis_off()

    return drawn_svg(draw, _WIDTH, depth + 0.7)


def inseparable_runs(ranks: Sequence[float], critical_difference: float) -> list[tuple[int, int]]:
    """The first and last position of each longest run of sorted ranks that the test cannot tell apart."""
    runs: list[tuple[int, int]] = []
    for first, rank in enumerate(ranks):
        last = sum(other - rank < critical_difference for other in ranks) - 1
        if last > first and not (runs and runs[-1][1] == last):
            runs.append((first, last))
    return runs
