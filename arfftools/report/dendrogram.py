"""A dendrogram, lying on its side so that the leaves' names stay legible."""

from typing import Any

from matplotlib.axes import Axes

from arfftools.core.tree_shape import children_of
from arfftools.report.blocks import Dendrogram
from arfftools.report.cells import printable
from arfftools.report.charts import COLOURS, drawn_svg
from arfftools.report.short_labels import all_shortened

_LEAF_PITCH = 0.125  # In inches.


def dendrogram_svg(tree: Dendrogram) -> bytes:
    """Each tree is a cluster, in a colour of its own."""
    children = children_of(tree.parents)
    leaves = [node for node, own in enumerate(children) if not own]
    places = {node: float(place) for place, node in enumerate(leaves)}
    for node in reversed(range(len(children))):
        if own := children[node]:
            places[node] = (places[own[0]] + places[own[-1]]) / 2

    def draw(axes: Axes) -> None:
        colour, roots = COLOURS[0], 0
        for node, parent in enumerate(tree.parents):
            height, place = tree.heights[node], places[node]
            if parent < 0:
                colour, roots = COLOURS[roots % len(COLOURS)], roots + 1
                look: Any = {"textcoords": "offset points", "va": "center", "color": colour, "weight": "bold"}
                axes.annotate(printable(tree.names[roots - 1]), (height, place), (4, 0), **look)
            else:
                corner = tree.heights[parent]
                axes.plot([height, corner, corner], [place, place, places[parent]], color=colour, linewidth=1)
            if not children[node] and height > 0:  # It stands for the merges below it.
                axes.fill([0, height, 0], [place - 0.4, place, place + 0.4], color=colour, alpha=0.3, lw=0)
        axes.set_yticks(range(len(leaves)), all_shortened((tree.labels[at] for at in leaves), 48), size=6.5)
        axes.tick_params(axis="y", length=0)
        axes.set(xlabel="Distance", xlim=(0, 1.14 * max(tree.heights) or 1), ylim=(len(leaves) - 0.3, -0.7))
        axes.grid(axis="x")

    return drawn_svg(draw, 6.7, 0.7 + _LEAF_PITCH * len(leaves))
