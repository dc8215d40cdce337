"""Several trees in one set of arrays, whose leaves share their outputs. Forests are made of these."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arfftools_native.arrays import Floats, Indices
from arfftools_native.trees.flat import BY_LABEL, LEAF, FlatTree, checked_tree


class Grove(NamedTuple):
    """Tree t is the nodes from `roots[t]` to `roots[t + 1]`. A leaf's `first_child` is its row of `output`.

    So the pure leaves of one class cost one row between them. No test needs a `span`. A row that lacks a
    value gets its branches' outputs times their shares. `figures` holds what is printed of each leaf.
    """

    trees: FlatTree
    roots: Indices
    figures: Floats

    def trimmed(self, outputs: int) -> Grove:
        """Without the room that is left over, if only this many outputs are used."""
        count, output = self.roots[-1], self.trees.output[:outputs].copy()
        if count == len(self.figures):
            return Grove(FlatTree(*self.trees[:-1], output), self.roots, self.figures)
        columns = [column[:count].copy() for column in self.trees[:-1]]
        return Grove(FlatTree._make([*columns, output]), self.roots, self.figures[:count].copy())

    def member(self, index: int) -> Grove:
        """One of the trees alone."""
        if len(self.roots) == 2:
            return self
        start, stop = self.roots[index : index + 2]
        tree = FlatTree._make([*(column[start:stop] for column in self.trees[:-1]), self.trees.output])
        links, is_leaf = tree.first_child - np.uint32(start), tree.test == LEAF
        used, links[is_leaf] = np.unique(tree.first_child[is_leaf], return_inverse=True)
        tree = tree._replace(first_child=links, output=tree.output[used])
        return Grove(tree, np.array([0, stop - start]), self.figures[start:stop])

    def flat(self) -> FlatTree:
        """A lone tree with an output for each node, which is zeros for the inner ones."""
        tree, is_leaf = self.trees, self.trees.test == LEAF
        output = np.zeros((len(is_leaf), tree.output.shape[1]))
        output[is_leaf] = tree.output[tree.first_child[is_leaf]]
        return tree._replace(first_child=tree.first_child * ~is_leaf, output=output)

    def arrays(self) -> dict[str, NDArray[Any]]:
        """A lone tree, for `checked_grove`."""
        return {name: array for name, array in self.trees._asdict().items() if name != "span"} | {
            "figures": self.figures
        }


def blank_grove(trees: int, nodes: int, outputs: int, figures: int) -> Grove:
    """Room for this many nodes, all leaves so far."""
    (feature, first_child, branches), (threshold, share) = (
        np.zeros((3, nodes), np.uint32),
        np.zeros((2, nodes)),
    )
    output = np.empty((nodes, outputs))
    tree = FlatTree(
        np.zeros(nodes, np.uint8), feature, threshold, threshold, first_child, branches, share, output
    )
    return Grove(tree, np.zeros(trees + 1, np.intp), np.zeros((nodes, figures)))


def checked_grove(arrays: Mapping[str, NDArray[Any]], arity: Indices, *, outputs: int, figures: int) -> Grove:
    """The lone tree that gave these `arrays`. Raises ValueError for one that does not fit its attributes."""
    output, shown = (
        np.ascontiguousarray(arrays[name]).astype(float, casting="equiv") for name in ("output", "figures")
    )
    unpooled = {"span": arrays["threshold"], "output": np.empty((len(arrays["test"]), 0))}
    tree = checked_tree({**arrays, **unpooled}, features=len(arity), outputs=0)
    by_label = tree.test == BY_LABEL
    if (
        output.shape[1:] != (outputs,)
        or shown.shape != (len(tree.test), figures)
        or np.any(tree.first_child[tree.test == LEAF] >= len(output))
        or np.any(tree.branches[by_label] != arity[tree.feature[by_label]])
        or np.any(tree.test > BY_LABEL)
    ):
        raise ValueError("the tree does not fit its attributes")
    return Grove(tree._replace(span=tree.threshold, output=output), np.array([0, len(tree.test)]), shown)
