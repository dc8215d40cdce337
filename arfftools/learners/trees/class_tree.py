"""A tree of class shares that prints as J48 does."""

from __future__ import annotations

import itertools
import math
from typing import Self

import numpy as np

from arfftools.core.fitted import State
from arfftools.core.numbers import hundredths, weka_number
from arfftools.core.table import Table
from arfftools.learners.native import NativeLearner
from arfftools.learners.training import columns_of
from arfftools.learners.trees.tree_model import TreeModel
from arfftools_native.trees.flat import AT_MOST, BY_LABEL, EQUALS, LEAF, ClassTree, checked_tree
from arfftools_native.weka.tolerance import TOLERANCE

_DECIMALS = 6


class ClassTreeModel(TreeModel):
    """Leaves print as `label (weight/errors)`."""

    def __init__(self, learner: NativeLearner, header: Table, nodes: ClassTree) -> None:
        super().__init__(learner, header, nodes.tree)
        self._nodes = nodes

    @property
    def title(self) -> str:
        return self.learner.name()

    def describe(self) -> str:
        leaves, size = np.count_nonzero(self.tree.test == LEAF), len(self.tree.test)
        return (
            f"{self.title}\n{'-' * 18}\n{self.indented_lines(': ')}\n\n"
            f"Number of Leaves  : \t{leaves}\n\nSize of the tree : \t{size}\n"
        )

    def state(self) -> State:
        nodes = self._nodes
        arrays = {**self.tree._asdict(), "weight": nodes.weight, "label": nodes.label, "errors": nodes.errors}
        return self.state_with(arrays=arrays)

    @classmethod
    def from_state(cls, learner: NativeLearner, state: State) -> Self:
        header = state.header
        arity, classes = columns_of(header)[0], len(header.class_attribute.labels)
        tree = checked_tree(state.arrays, features=len(arity), outputs=classes)
        weight, errors = (state.array(name, np.float64, len(tree.test)) for name in ("weight", "errors"))
        label = state.array("label", np.intp, len(tree.test))
        by_label, equals = tree.test == BY_LABEL, tree.test == EQUALS
        if not (
            np.all((label >= 0) & (label < classes))
            and np.isfinite([weight, errors, tree.share, tree.output.sum(axis=1)]).all()
            and np.all(tree.branches[by_label] == arity[tree.feature[by_label]])
            and np.all((tree.threshold[equals] >= 0) & (tree.threshold[equals] < arity[tree.feature[equals]]))
        ):
            raise ValueError("the tree does not fit its attributes")
        return cls(learner, header, ClassTree(tree, weight, label, errors))

    def threshold_text(self, threshold: float) -> str:
        return weka_number(threshold, _DECIMALS)

    def branch_texts(self, node: int) -> list[str]:
        tree = self.tree
        labels, threshold = self.header.attributes[tree.feature[node]].labels, float(tree.threshold[node])
        if tree.test[node] == AT_MOST:
            text = self.threshold_text(threshold)
            return [f"<= {text}", f"> {text}"]
        if tree.test[node] == EQUALS:
            return [f"= {labels[int(threshold)]}", f"!= {labels[int(threshold)]}"]
        if tree.test[node] == BY_LABEL:
            return [f"= {label}" for label in labels]
        return _bin_branches(threshold, float(tree.span[node]), int(tree.branches[node]))

    def leaf_text(self, node: int) -> str:
        label = self.header.class_attribute.labels[self._nodes.label[node]]
        weight, errors = float(self._nodes.weight[node]), float(self._nodes.errors[node])
        return counted_label(label, weight, errors)


def counted_label(label: str, weight: float, errors: float) -> str:
    """A leaf as J48 prints it."""
    return f"{label} ({hundredths(weight)}" + (f"/{hundredths(errors)})" if errors > TOLERANCE else ")")


def _bin_branches(low: float, span: float, bins: int) -> list[str]:
    # Narrow bins get more decimals, so that their edges never read the same.
    decimals = (
        max(_DECIMALS, 2 - math.floor(math.log10(span) - math.log10(bins))) if 0 < span < 1 else _DECIMALS
    )
    edges = [weka_number(low + span * edge / bins, decimals) for edge in range(1, bins)]
    inner = [f"in [{lower}, {upper})" for lower, upper in itertools.pairwise(edges)]
    return [f"< {edges[0]}", *inner, f">= {edges[-1]}"]
