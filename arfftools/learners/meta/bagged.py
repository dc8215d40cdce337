"""What Bagging and RandomForest share: drawing the bags, fitting members to them, and their joint answer."""

from __future__ import annotations

import functools
import math
from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from arfftools.core.fitted import State
from arfftools.core.table import Table
from arfftools.learners.meta.out_of_bag import (
    OutOfBag,
    add_answers,
    joint_answers,
    out_of_bag_arrays,
    restored_out_of_bag,
)
from arfftools.learners.meta.wrapper import member_progress, restored_members
from arfftools.learners.native import NativeLearner, NativeModel, refuse_if_asking_changes
from arfftools.learners.resampling import chances_of, sample_size
from arfftools.learners.training import Bag, TrainingData
from arfftools.learners.trees.grown_tree import GrownTree, GrownTreeModel, GrownTrees, summed_in_blocks
from arfftools.schemes.options import switch, value
from arfftools.scores.evaluation import Evaluation
from arfftools.scores.text import summary_text
from arfftools_native.arrays import Floats, Indices
from arfftools_native.runtime.threads import thread_count
from arfftools_native.weka.bags import Bags, drawn_bags
from arfftools_native.weka.java_random import each_seeded, seed_draw, seeded
from arfftools_native.weka.sums import sums_in_order

# Small trees are grown together, up to about this many rows and cells.
_ROWS_PER_BATCH, _CELLS_PER_BATCH = 30_000, 3_000_000


class _Part(NamedTuple):
    """Some members and, if they are trees, the `gains` of each."""

    members: Sequence[NativeModel]
    gains: Floats


class Bagged(NativeLearner):
    """A subclass says what its members are."""

    is_seeded = True
    cells_worth_threads = 2_000

    bag_percent: int = value(
        "-P", 100, "Each bag's size, as a percentage of the rows", at_least=1, at_most=100
    )
    out_of_bag: bool = switch("-O", "Test each row on the members that did not draw it")
    stores_predictions: bool = switch(
        "-store-out-of-bag-predictions", "Keep those predictions, as is always done", inert=True
    )
    prints_members: bool = switch("-print", "Show the members in the model's text")
    slots: int = value("-num-slots", 1, "Weka's number of threads", at_least=0, inert=True)
    iterations: int = value("-I", 10, "The number of members", at_least=1)
    seed: int = value("-S", 1, "The seed that draws the bags and the members' seeds")

    @abstractmethod
    def member(self) -> NativeLearner:
        """The scheme of all the members, as the text shows it."""

    @abstractmethod
    def weighs_copies(self) -> bool:
        """Whether a bag holds each row once, with its count as its weight."""

    def fit_members(self, data: TrainingData) -> Callable[[Bag], Ensemble]:
        member, share_out = self.member(), self.sharing(data.table)
        if self.out_of_bag:
            refuse_if_asking_changes(member, f"{self.name()} -O", knows_rows=False)
        fit_part = _tree_fitter(member, data) if isinstance(member, GrownTree) else _any_fitter(member, data)

        def fit(bag: Bag) -> Ensemble:
            seed, chances, size = bag.seed_or(self.seed), chances_of(bag), sample_size(bag, self.bag_percent)
            seeds, count = _member_seeds(seed, self.iterations), self._batch_size(member, bag, data)
            votes = OutOfBag(data, bag) if self.out_of_bag and not data.for_folds else None

            def fit_batch(first: int) -> tuple[_Part, list[tuple[Indices, Floats]]]:
                numbers = np.arange(first, min(first + count, self.iterations))
                states, steps = each_seeded((seed + numbers).astype(np.int32)), 4.0 * size * self.iterations
                drawn = drawn_bags(chances, size, states, as_weights=self.weighs_copies(), steps=steps)
                part = fit_part(drawn._replace(rows=bag.rows[drawn.rows]), seeds[numbers], self.iterations)
                return part, votes.tested(part.members, drawn) if votes else []

            parts, gains = [], np.zeros((len(data.header.attributes) - 1, 2))
            with member_progress(self, data, self.iterations) as advance:
                for part, tested in share_out(fit_batch, range(0, self.iterations, count)):
                    parts.append(part.members)
                    gains = sums_in_order(np.concatenate([gains[None], part.gains]), 0)
                    advance(len(part.members))
                    if votes:
                        votes.add(tested)
            return Ensemble(
                _together(member, data.header, parts), gains, votes.evaluation() if votes else None
            )

        return fit

    def restored_ensemble(self, state: State) -> Ensemble:
        members = restored_members(state.children, state.header, self.iterations)
        trees = [each.grove for each in members if isinstance(each, GrownTreeModel)]
        member, is_tested = self.member(), "actual" in state.arrays
        if isinstance(member, GrownTree) and len(trees) != len(members):
            raise ValueError("its members are not all trees")
        return Ensemble(
            GrownTrees(member, state.header, trees) if isinstance(member, GrownTree) else members,
            state.array("gains", np.float64, len(state.header.attributes) - 1, 2),
            restored_out_of_bag(state) if is_tested else None,
        )

    def _batch_size(self, member: NativeLearner, bag: Bag, data: TrainingData) -> int:
        if not isinstance(member, GrownTree):
            return 1
        rows = max(1, len(bag))
        affordable = min(_ROWS_PER_BATCH // rows, _CELLS_PER_BATCH // (rows * len(data.header.attributes)))
        threads = 1 if self.sharing(data.table) is map else thread_count()
        rounds = math.ceil(self.iterations / max(1, affordable) / threads)
        return math.ceil(self.iterations / (rounds * threads))


class Ensemble(NamedTuple):
    """For trees, `gains` holds each feature's sum of gains and number of tests."""

    members: Sequence[NativeModel]
    gains: Floats
    out_of_bag: Evaluation | None


class BaggedModel(NativeModel):
    """`members` are its models. With -O, `out_of_bag` is the `Evaluation` of the rows that they left out."""

    learner: Bagged

    def __init__(self, learner: Bagged, header: Table, ensemble: Ensemble) -> None:
        super().__init__(learner, header)
        self.members, self._gains, self.out_of_bag = ensemble

    def describe(self) -> str:
        learner = self.learner
        member = learner.member().weka_command()
        text = f"Bagging with {learner.iterations} iterations and base learner\n\n{member}"
        if learner.prints_members:
            text += "All the base classifiers: \n\n" + "".join(
                f"{each.describe()}\n\n" for each in self.members
            )
        if self.out_of_bag is not None:
            text += f"\n\n*** Out-of-bag estimates ***\n\n{summary_text(self.out_of_bag)}"
        return text

    def outputs(self, table: Table) -> Floats:
        if isinstance(self.members, GrownTrees):
            totals, answers = summed_in_blocks(self.members.groves, table)
        else:
            totals, answers = (
                np.zeros((len(table), len(self.header.class_attribute.labels) or 1)),
                np.zeros(len(table)),
            )
            for member in self.members:
                add_answers(totals, answers, slice(None), member.outputs(table))
        return joint_answers(totals, answers, self.header)

    def state(self) -> State:
        arrays = {} if self.out_of_bag is None else out_of_bag_arrays(self.out_of_bag)
        return self.state_with(arrays={"gains": self._gains, **arrays}, children=self.members)


_PartFitter = Callable[[Bags, Indices, int], _Part]


def _tree_fitter(member: GrownTree, data: TrainingData) -> _PartFitter:
    fit = member.batch_fitter(data)

    def fit_part(bags: Bags, seeds: Indices, job_trees: int) -> _Part:
        grove, gains = fit(bags, seeds, job_trees)
        return _Part(GrownTrees(member, data.header, [grove]), gains)

    return fit_part


def _any_fitter(member: NativeLearner, data: TrainingData) -> _PartFitter:
    fit, no_gains = member.prepared(data), np.empty((0, len(data.header.attributes) - 1, 2))
    return lambda bags, seeds, _: _Part(
        [fit(Bag(bags.rows, bags.weights, int(seeds[0]) if member.is_seeded else None))], no_gains
    )


def _together(
    member: NativeLearner, header: Table, parts: list[Sequence[NativeModel]]
) -> Sequence[NativeModel]:
    if isinstance(member, GrownTree):
        return GrownTrees(
            member, header, [grove for part in parts if isinstance(part, GrownTrees) for grove in part.groves]
        )
    return [model for part in parts for model in part]


@functools.lru_cache(16)
def _member_seeds(seed: int, count: int) -> Indices:
    state = seeded(seed)
    return np.array([seed_draw(state) for _ in range(count)])
