"""A fitted native tree, and its text."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from arfftools.core.numbers import java_double, weka_number
from arfftools.core.table import Table
from arfftools.learners.native import NativeModel, columns_of
from arfftools.learners.stored import Arrays, Fields, stored_array
from arfftools.learners.weka_graph import Outline
from arfftools_native.arrays import Floats
from arfftools_native.trees.flat import AT_MOST, BY_LABEL, EQUALS, LEAF, ClassTree, FlatTree, checked_tree
from arfftools_native.trees.predict import predict
from arfftools_native.weka.tolerance import TOLERANCE

_DECIMALS = 6


class TreeModel(NativeModel):
    """J48's or InfoGainTree's model. With `full_thresholds`, they print with every digit, as under J48 -B."""

    def __init__(
        self, header: Table, scheme: str, nodes: ClassTree, title: str, *, full_thresholds: bool = False
    ) -> None:
        super().__init__(header, scheme)
        self._nodes, self._title, self._full_thresholds = nodes, title, full_thresholds

    @property
    def tree(self) -> FlatTree:
        """The nodes as arrays. Features are positions in the header."""
        return self._nodes.tree

    def predictor(self) -> Callable[[Floats], Floats]:
        return partial(predict, self.tree)

    def describe(self) -> str:
        lines = []
        for node, _, depth, test, branch in self._walk():
            if node:
                lines.append(f"\n{'|   ' * (depth - 1)}{test} {branch}")
            if self.tree.test[node] == LEAF:
                lines.append(f": {self._leaf_text(node)}")
        leaves, size = np.count_nonzero(self.tree.test == LEAF), len(self.tree.test)
        return (
            f"{self._title}\n{'-' * 18}\n{''.join(lines)}\n\n"
            f"Number of Leaves  : \t{leaves}\n\nSize of the tree : \t{size}\n"
        )

    def outline(self) -> Outline:
        """Each node's parent (-1 for the root), label and incoming branch, in the order of the text."""
        places, parents, labels, branches = {-1: -1}, [], [], []
        for place, (node, parent, _, _, branch) in enumerate(self._walk()):
            places[node] = place
            parents.append(places[parent])
            labels.append(self._leaf_text(node) if self.tree.test[node] == LEAF else self._tested(node))
            branches.append(branch)
        return parents, labels, branches

    def state(self) -> tuple[Fields, Arrays]:
        nodes = self._nodes
        arrays = {**self.tree._asdict(), "weight": nodes.weight, "label": nodes.label, "errors": nodes.errors}
        return {"title": self._title, "full_thresholds": self._full_thresholds}, arrays

    @classmethod
    def from_state(cls, header: Table, scheme: str, fields: Fields, arrays: Arrays) -> TreeModel:
        arity, classes = columns_of(header)[0], len(header.class_attribute.labels)
        tree = checked_tree(arrays, features=len(arity), outputs=classes)
        weight, errors = (
            stored_array(arrays, name, np.float64, len(tree.test)) for name in ("weight", "errors")
        )
        label = stored_array(arrays, "label", np.intp, len(tree.test))
        by_label, equals = tree.test == BY_LABEL, tree.test == EQUALS
        if not (
            np.all((label >= 0) & (label < classes))
            and np.isfinite([weight, errors, tree.share, tree.output.sum(axis=1)]).all()
            and np.all(tree.branches[by_label] == arity[tree.feature[by_label]])
            and np.all((tree.threshold[equals] >= 0) & (tree.threshold[equals] < arity[tree.feature[equals]]))
        ):
            raise ValueError("the tree does not fit its attributes")
        nodes = ClassTree(tree, weight, label, errors)
        return cls(
            header, scheme, nodes, str(fields["title"]), full_thresholds=bool(fields["full_thresholds"])
        )

    def _walk(self) -> Iterator[tuple[int, int, int, str, str]]:
        """Each node before its children, with its parent and depth, and the attribute and branch above it."""
        waiting = [(0, -1, 0, "", "")]
        while waiting:
            yield (visit := waiting.pop())
            node, _, depth, _, _ = visit
            if self.tree.test[node] != LEAF:
                name, branches = (
                    self._tested(node),
                    enumerate(self._branches(node), int(self.tree.first_child[node])),
                )
                waiting += reversed([(child, node, depth + 1, name, branch) for child, branch in branches])

    def _tested(self, node: int) -> str:
        return self.header.attributes[int(self.tree.feature[node])].name

    def _branches(self, node: int) -> list[str]:
        tree = self.tree
        labels, threshold = self.header.attributes[tree.feature[node]].labels, float(tree.threshold[node])
        if tree.test[node] == AT_MOST:
            text = java_double(threshold) if self._full_thresholds else weka_number(threshold, _DECIMALS)
            return [f"<= {text}", f"> {text}"]
        if tree.test[node] == EQUALS:
            return [f"= {labels[int(threshold)]}", f"!= {labels[int(threshold)]}"]
        if tree.test[node] == BY_LABEL:
            return [f"= {label}" for label in labels]
        return _bin_branches(threshold, float(tree.span[node]), int(tree.branches[node]))

    def _leaf_text(self, node: int) -> str:
        label = self.header.class_attribute.labels[self._nodes.label[node]]
        weight, errors = float(self._nodes.weight[node]), float(self._nodes.errors[node])
        return f"{label} ({_hundredths(weight)}" + (f"/{_hundredths(errors)})" if errors > TOLERANCE else ")")


def _bin_branches(low: float, span: float, bins: int) -> list[str]:
    # Narrow bins get more decimals, so that their edges never read the same.
    decimals = (
        max(_DECIMALS, 2 - math.floor(math.log10(span) - math.log10(bins))) if 0 < span < 1 else _DECIMALS
    )
    edges = [weka_number(low + span * edge / bins, decimals) for edge in range(1, bins)]
    inner = [f"in [{lower}, {upper})" for lower, upper in itertools.pairwise(edges)]
    return [f"< {edges[0]}", *inner, f">= {edges[-1]}"]


def _hundredths(weight: float) -> str:
    scaled = min(weight * 100, 2.0**63)
    return java_double((math.floor(scaled) + (scaled % 1 >= 0.5)) / 100)
