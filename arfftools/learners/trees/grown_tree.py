"""What RandomTree and REPTree share: one grower, which can grow a forest's trees together, and one model."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, ClassVar, overload

import numpy as np

from arfftools.core.fitted import State
from arfftools.core.numbers import weka_number
from arfftools.core.table import Table
from arfftools.learners.native import Fitter, NativeLearner, NativeModel, in_dense_blocks
from arfftools.learners.training import Bag, TrainingData, columns_of
from arfftools.learners.trees.ranked_data import ranked_columns, too_few_rows
from arfftools.learners.trees.tree_model import TreeModel
from arfftools_native.arrays import Floats, Indices
from arfftools_native.trees.flat import BY_LABEL, FlatTree
from arfftools_native.trees.grove import Grove, checked_grove
from arfftools_native.trees.predict import summed_outputs
from arfftools_native.trees.ranked.grower import Grower, Grown, Growth
from arfftools_native.weka.bags import Bags
from arfftools_native.weka.java_random import RandomState

# Given bags, a seed for each, and the number of trees in the whole job.
BatchFitter = Callable[[Bags, Indices, int], Grown]


class GrownTree(NativeLearner):
    """A subclass says how its trees grow, where their random numbers come from, and how they are headed."""

    is_seeded = True
    cells_worth_threads = 10_000
    leaf_figures: ClassVar[int]
    if TYPE_CHECKING:  # Each subclass declares this option in its own place.
        seed: int = 1

    @abstractmethod
    def growth(self, header: Table) -> Growth: ...

    @abstractmethod
    def generators(self, data: TrainingData, bags: Bags, seeds: Indices) -> RandomState: ...

    @abstractmethod
    def text(self, branches: str, size: int) -> str:
        """The model's text around the listing of its branches."""

    def settled(self, header: Table) -> GrownTree:
        """With the options that Weka fills in once it has seen the data."""
        return self

    def batch_fitter(self, data: TrainingData) -> BatchFitter:
        """`fitter` for many bags at once, which saves Python's time on each."""
        growth, all_have_class = self.growth(data.header), data.has_class.all()
        grower = Grower(ranked_columns(self.name(), data), growth)
        needed = growth.folds if growth.held_fold >= 0 else 1

        def fit(bags: Bags, seeds: Indices, job_trees: int) -> Grown:
            bags = bags if all_have_class else bags.keeping(data.has_class[bags.rows])
            if (fewest := min(bags.sizes())) < needed:
                raise too_few_rows(self.name(), needed, fewest)
            return grower.grown(bags, self.generators(data, bags, seeds), job_trees=job_trees)

        return fit

    def fitter(self, data: TrainingData) -> Fitter:
        fit_batch = self.batch_fitter(data)

        def fit(bag: Bag) -> GrownTreeModel:
            bags, seeds = (
                Bags(bag.rows, bag.weights, np.array([0, len(bag)])),
                np.array([bag.seed_or(self.seed)]),
            )
            return GrownTreeModel(self, data.header, fit_batch(bags, seeds, 1).grove)

        return fit

    def restored(self, state: State) -> GrownTreeModel:
        classes = len(state.header.class_attribute.labels)
        arity = columns_of(state.header)[0]
        grove = checked_grove(state.arrays, arity, outputs=max(1, classes), figures=self.leaf_figures)
        if classes and not np.isin(grove.figures[:, 0], np.arange(classes)).all():
            raise ValueError("a leaf has no such class")
        return GrownTreeModel(self, state.header, grove)


class GrownTreeModel(TreeModel):
    """A leaf's figures are its class or mean, its weight and error, and perhaps those of held-out rows."""

    learner: GrownTree

    def __init__(self, learner: GrownTree, header: Table, grove: Grove) -> None:
        NativeModel.__init__(self, learner, header)
        self.grove = grove

    @cached_property
    def tree(self) -> FlatTree:  # type: ignore[override]
        return self.grove.flat()

    def as_configured(self) -> GrownTree:
        return self.learner.settled(self.header)

    def describe(self) -> str:
        return self.learner.text(self.indented_lines(" : "), len(self.grove.figures))

    def outputs(self, table: Table) -> Floats:
        totals, answers = summed_in_blocks([self.grove], table)
        totals[answers == 0] = np.nan
        return totals

    def state(self) -> State:
        return self.state_with(arrays=self.grove.arrays())

    def branch_texts(self, node: int) -> list[str]:
        tree = self.grove.trees
        if tree.test[node] == BY_LABEL:
            return [f"= {label}" for label in self.header.attributes[tree.feature[node]].labels]
        # The test `< t` is kept as `<=` the number just below t.
        text = weka_number(math.nextafter(tree.threshold[node], math.inf) + 0.0, self.learner.decimals)
        return [f"< {text}", f">= {text}"]

    def leaf_text(self, node: int) -> str:
        shown, *figures = self.grove.figures[node].tolist()
        labels, decimals = self.header.class_attribute.labels, self.learner.decimals
        weight, error, *held = (weka_number(figure, decimals) for figure in figures)
        text = f"{labels[int(shown)] if labels else weka_number(shown, decimals)} ({weight}/{error})"
        return f"{text} [{held[0]}/{held[1]}]" if held else text


class GrownTrees(Sequence[NativeModel]):
    """An ensemble's trees, which become models of their own only if they are asked for."""

    def __init__(self, learner: GrownTree, header: Table, groves: Sequence[Grove]) -> None:
        self._learner, self._header, self.groves = learner, header, groves

    @cached_property
    def _places(self) -> list[tuple[Grove, int]]:
        return [(grove, index) for grove in self.groves for index in range(len(grove.roots) - 1)]

    def __len__(self) -> int:
        return len(self._places)

    @overload
    def __getitem__(self, at: int) -> GrownTreeModel: ...
    @overload
    def __getitem__(self, at: slice) -> list[GrownTreeModel]: ...
    def __getitem__(self, at: int | slice) -> GrownTreeModel | list[GrownTreeModel]:
        if isinstance(at, slice):
            return [self[index] for index in range(len(self))[at]]
        grove, index = self._places[at]
        return GrownTreeModel(self._learner, self._header, grove.member(index))


def summed_in_blocks(groves: Sequence[Grove], table: Table) -> tuple[Floats, Floats]:
    """`summed_outputs` for a table, dense or sparse."""
    if not table.is_sparse:
        return summed_outputs(groves, table.to_numpy())
    both = in_dense_blocks(lambda rows: np.column_stack(summed_outputs(groves, rows)), table)
    return both[:, :-1], both[:, -1]
