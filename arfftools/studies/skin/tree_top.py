"""Drawings of the top of a tree of pixels, whose nodes have too many branches for one drawing."""

import re
from collections import Counter

from arfftools.core.learning import Model
from arfftools.report.blocks import TreeDrawing
from arfftools.studies.classify_blocks import tree_drawing

_LEAF = re.compile(r"([01]) \((\d+).*")
_BIN = re.compile(r"in \[.*, (.*)\)")  # Both of its bounds would not fit under a branch.
_KEY = (
    "The top of the tree. A pixel takes the first branch from the left that fits it. Each leaf gives its "
    "class and its number of training pixels."
)


def tree_top(model: Model) -> list[TreeDrawing]:
    """The root with its branches, and then the branch that holds the most nodes with its own."""
    (tree,) = tree_drawing(model)
    labels = [
        _LEAF.sub(lambda leaf: f"{('other', 'skin')[int(leaf[1])]} ({leaf[2]})", text) for text in tree.labels
    ]
    branch_of = list(range(len(labels)))
    for node, parent in enumerate(tree.parents):
        if parent > 0:
            branch_of[node] = branch_of[parent]

    def drawing(top: int, caption: str) -> TreeDrawing:
        children = [node for node, parent in enumerate(tree.parents) if parent == top]
        nodes = [top, *children]
        texts = [f"split on\n{labels[node]}" if node in inner else labels[node] for node in nodes]
        return TreeDrawing(
            [-1, *[0] * len(children)],
            texts,
            [_BIN.sub(r"< \1", tree.edges[node]) for node in nodes],
            caption,
        )

    inner, ((largest, size),) = set(tree.parents), Counter(branch_of).most_common(1)
    drawings = [drawing(0, _KEY)]
    if size > 1:
        drawings.append(
            drawing(largest, f"One level down its largest branch, {labels[0]} {tree.edges[largest]}.")
        )
    return drawings
