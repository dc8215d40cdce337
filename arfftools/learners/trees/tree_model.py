"""What fitted native trees share: one flat form, one predictor and one walk. Each has its own printer."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from arfftools.core.table import Table
from arfftools.learners.native import NativeLearner, NativeModel, in_dense_blocks
from arfftools.learners.weka_graph import Outline
from arfftools_native.arrays import Floats
from arfftools_native.trees.flat import LEAF, FlatTree
from arfftools_native.trees.predict import predict


class Visit(NamedTuple):
    """A node, with the name of the attribute and the text of the branch above it. The root's parent is -1."""

    node: int
    parent: int
    depth: int
    attribute: str
    branch: str


class TreeModel(NativeModel):
    """`tree` holds the nodes as arrays. Its features are positions in the header."""

    def __init__(self, learner: NativeLearner, header: Table, tree: FlatTree) -> None:
        super().__init__(learner, header)
        self.tree = tree

    @abstractmethod
    def branch_texts(self, node: int) -> list[str]:
        """What follows the attribute's name on each branch of an inner node, such as "<= 2.5"."""

    @abstractmethod
    def leaf_text(self, node: int) -> str: ...

    def outputs(self, table: Table) -> Floats:
        return in_dense_blocks(partial(predict, self.tree), table)

    def indented_lines(self, before_leaf: str) -> str:
        """Weka's listing, in which each branch starts a line."""
        parts = []
        for visit in self.walk():
            if visit.node:
                parts.append(f"\n{'|   ' * (visit.depth - 1)}{visit.attribute} {visit.branch}")
            if self.tree.test[visit.node] == LEAF:
                parts.append(before_leaf + self.leaf_text(visit.node))
        return "".join(parts)

    def outline(self) -> Outline:
        """Each node's parent (-1 for the root), label and incoming branch, in the order of the text."""
        places, parents, labels, branches = {-1: -1}, [], [], []
        for place, (node, parent, _, _, branch) in enumerate(self.walk()):
            places[node] = place
            parents.append(places[parent])
            labels.append(self.leaf_text(node) if self.tree.test[node] == LEAF else self._tested(node))
            branches.append(branch)
        return parents, labels, branches

    def walk(self) -> Iterator[Visit]:
        """Each node before its children."""
        waiting = [Visit(0, -1, 0, "", "")]
        while waiting:
            yield (visit := waiting.pop())
            if self.tree.test[node := visit.node] != LEAF:
                name, first = self._tested(node), int(self.tree.first_child[node])
                children = enumerate(self.branch_texts(node), first)
                waiting += reversed(
                    [Visit(child, node, visit.depth + 1, name, text) for child, text in children]
                )

    def _tested(self, node: int) -> str:
        return self.header.attributes[int(self.tree.feature[node])].name
