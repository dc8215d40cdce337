"""C4.5 as Weka's J48 does it: grow, collapse, prune, count."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from arfftools_native.arrays import Flags, Floats, Indices
from arfftools_native.runtime.allocation_free import OutOfRoomError
from arfftools_native.sample import (
    Positions,
    Sample,
    columns_with,
    flags_of,
    label_offsets,
    nominal_features,
    numeric_features,
    sums_are_exact,
    whole_columns,
)
from arfftools_native.trees.c45_grow import grow, rehearse, sorted_columns
from arfftools_native.trees.c45_prune import (
    Draft,
    Pruning,
    collapse,
    find_parents,
    limit_of,
    prune,
    prune_by_holdout,
)
from arfftools_native.trees.c45_split import Rules, fixed_point_n_log_n
from arfftools_native.trees.c45_tally import Tally, new_sorting, recount
from arfftools_native.trees.flat import AT_MOST, LEAF, ClassTree, FlatTree, taken
from arfftools_native.trees.members import Members, root_members
from arfftools_native.weka.folds import stratified_folds
from arfftools_native.weka.java_random import seeded, shuffled
from arfftools_native.weka.sort import CELLS_CHEAP_TO_SORT
from arfftools_native.weka.tolerance import TOLERANCE, majorities

T = TypeVar("T")

_MANY_LABELS = 0.3  # A feature with this many labels per row does not count towards the average gain.
_ROUNDING_NOISE = 1e-11  # More than the relative error of any sum of weights.


@dataclass(frozen=True, kw_only=True)
class C45Settings:
    """J48's options. With `holdout_folds`, one of that many folds prunes the tree that the others grow."""

    confidence: float = 0.25
    min_weight: int = 2
    pruned: bool = True
    collapsed: bool = True
    raising: bool = True
    binary: bool = False
    laplace: bool = False
    mdl_correction: bool = True
    actual_thresholds: bool = True
    holdout_folds: int | None = None
    seed: int = 1


class C45:
    """Fits trees to subsets of one sample. With `share_sort`, they all use one sort of each column."""

    def __init__(self, sample: Sample, settings: C45Settings, *, share_sort: bool) -> None:
        self._sample, self._settings = sample, settings
        self._numeric, self._offsets = numeric_features(sample), label_offsets(sample.arity, sample.features)
        nominal = nominal_features(sample)
        self._nominal = nominal[np.argsort(sample.arity[nominal], kind="stable")]
        self._has_missing = columns_with(np.isnan, sample)
        self._any_missing = bool(self._has_missing.any())
        self._exact_weights = sums_are_exact(sample.weights)
        size = len(sample.values)
        self._n_log_n = fixed_point_n_log_n(size)
        self._presorted = sorted_columns(sample, np.arange(size), room=size) if share_sort else None

    def fit(self, rows: Indices, all_rows: Indices) -> ClassTree:
        """The tree of these distinct `rows`. `all_rows` adds those without a class, which Weka sees too."""
        settings, holdout = self._settings, None
        if settings.holdout_folds:
            classes = self._sample.labels.astype(np.float64)
            *growing, holdout = stratified_folds(rows, classes, settings.holdout_folds)
            rows = shuffled(np.concatenate(growing), seeded(settings.seed))
        rehearse(
            self._sample,
            rows,
            lambda: self._fit(rows[:4], holdout if holdout is None else holdout[:4], rows[:4]),
        )
        return self._fit(rows, holdout, all_rows)

    def _fit(self, rows: Indices, holdout: Indices | None, all_rows: Indices) -> ClassTree:
        settings = self._settings
        room = len(rows) + (len(rows) // 4 if self._any_missing else 0)
        in_memory_order = np.flatnonzero(flags_of(rows, len(self._sample.values)))
        tree = grow(self._sample, self._rules(len(all_rows)), in_memory_order, room, self._presorted)
        draft = Draft(tree, np.zeros(len(tree.test), np.bool_), np.zeros(len(tree.test), np.bool_))
        if holdout is None and settings.collapsed:
            collapse.sized(5 * len(tree.test))(draft, np.empty(len(tree.test)))
        if holdout is None and settings.pruned:
            draft = self._pruned(draft, in_memory_order)
        parents = _parents(draft)
        if settings.actual_thresholds and len(self._numeric):
            self._lower_thresholds(draft, parents, all_rows)
        tally = self._tally(draft, parents, rows)
        if holdout is not None:
            self._prune_by_holdout(draft, parents, tally, holdout)
            parents = _parents(draft)
        return _finished(draft, parents, tally, laplace=settings.laplace)

    def _rules(self, rows: int) -> Rules:
        settings, averaged = self._settings, averaged_features(self._sample, rows)
        choices = float(settings.min_weight), settings.binary, settings.mdl_correction
        return Rules(*choices, averaged, self._nominal, self._offsets, *self._n_log_n)

    def _with_members(self, tree: FlatTree, rows: Indices, work: Callable[[Members], T]) -> T:
        """Do `work` with the root holding `rows`, starting again with more room whenever it runs out."""
        room = len(rows) * (8 if self._any_missing else 2) + 1
        while True:
            try:
                return work(root_members(self._sample, rows, room=room, nodes=len(tree.test)))
            except OutOfRoomError:
                room *= 2

    def _pruned(self, grown: Draft, rows: Indices) -> Draft:
        nodes = len(grown.cut)
        choices = limit_of(self._settings.confidence), self._settings.raising, self._has_missing
        space = np.empty(nodes), np.empty(nodes, np.bool_), np.empty((2, nodes + 1), np.intp)
        pruning = Pruning(*choices, *space, np.empty(self._sample.classes))

        def attempt(members: Members) -> Draft:
            tree = FlatTree._make(column.copy() for column in grown.tree)
            draft = Draft(tree, grown.cut.copy(), grown.raised.copy())
            prune.sized(_walking_steps(rows, tree))(self._sample, draft, members, pruning)
            return draft

        return self._with_members(grown.tree, rows, attempt)

    def _lower_thresholds(self, draft: Draft, parents: Indices, rows: Indices) -> None:
        tree = draft.tree
        tests = np.flatnonzero((tree.test == AT_MOST) & ~draft.cut & (parents >= 0))
        tree.threshold[tests] = lowered(self._sample, tree.feature[tests], tree.threshold[tests], rows)

    def _tally(self, draft: Draft, parents: Indices, rows: Indices) -> Tally:
        """The nodes' weights, counted again in Weka's order wherever the order of a sum could show."""
        tree = draft.tree
        total = tree.output.sum(axis=1)
        tree.share[:] = total / np.maximum(total[parents], TOLERANCE)
        if self._exact_weights and not self._any_missing:
            return Tally(total, total, tree.output)
        tally = Tally(total, total.copy(), tree.output.copy())
        if len(rows) * len(self._numeric) <= CELLS_CHEAP_TO_SORT:
            careful = np.ones(len(parents), np.bool_)
        elif not (careful := _delicate(tally, parents, self._exact_weights)).any():
            return tally
        sorting = new_sorting(self._sample, self._numeric, careful)
        run = recount.sized(_walking_steps(rows, tree) * (1 + len(self._numeric) / 4))
        self._with_members(tree, rows, lambda members: run(self._sample, draft, members, sorting, tally))
        tally.weight[0], tally.counts[0] = tally.total[0], tree.output[0]
        return tally

    def _prune_by_holdout(self, draft: Draft, parents: Indices, tally: Tally, holdout: Indices) -> None:
        tree, labels = draft.tree, _labels(tally.counts, tally.weight, draft.tree.output, parents)
        space = np.empty(len(labels)), np.empty(self._sample.classes), np.empty(len(labels), np.intp)
        run = prune_by_holdout.sized(_walking_steps(holdout, tree))
        self._with_members(tree, holdout, lambda members: run(self._sample, draft, members, labels, *space))


def averaged_features(sample: Sample, rows: int) -> Flags:
    """The columns that count towards the average gain, given this many training rows."""
    averaged: Flags = (sample.arity == 0) | (_MANY_LABELS * rows - sample.arity > TOLERANCE)
    averaged |= not averaged[sample.features].any()
    return averaged


def lowered(sample: Sample, features: Positions | Indices, thresholds: Floats, rows: Indices) -> Floats:
    """Each threshold moved down to a value of `rows`, none of which changes sides."""
    found = np.empty(len(thresholds))
    for feature, column in whole_columns(sample, np.unique(features).astype(np.intp)):
        tests, values = features == feature, column[rows]
        ordered = np.sort(values)
        own = ordered[ordered.searchsorted(thresholds[tests], side="right") - 1]
        if not own.all():  # Of 0 and -0, Weka prints the one that comes first.
            own[own == 0] = values[np.argmax(values == 0)]
        found[tests] = own
    return found


def could_tie(weight: Floats, counts: Floats) -> Flags:
    """Leaves whose two heaviest classes are within rounding of each other."""
    close: Indices = np.sum(counts > (counts.max(axis=1) - _ROUNDING_NOISE * weight)[:, None], axis=1)
    return close > 1


def could_round_otherwise(weight: Floats, counts: Floats) -> Flags:
    """Leaves whose printed weight or errors are within rounding of half a hundredth."""
    printed = weight, weight - counts.max(axis=1)
    first, second = (np.abs(each % 0.01 - 0.005) < _ROUNDING_NOISE * weight for each in printed)
    return np.logical_or(first, second)


def _walking_steps(rows: Indices, tree: FlatTree) -> int:
    return 2 * len(rows) * len(tree.test).bit_length() + 20 * len(tree.test)


def _parents(draft: Draft) -> Indices:
    """The parent of each node that is still in the tree, and -1 for any other. The root is its own."""
    parents = np.full(len(draft.cut), -1, np.intp)
    parents[0] = 0
    find_parents.sized(len(parents) / 2)(draft, parents)
    return parents


def _labels(counts: Floats, weight: Floats, own_counts: Floats, parents: Indices) -> Indices:
    """Each node's heaviest class. An empty node takes its parent's."""
    return np.where(weight > TOLERANCE, majorities(counts), majorities(own_counts)[parents])


def _delicate(tally: Tally, parents: Indices, exact_weights: bool) -> Flags:
    """Nodes whose heaviest classes or printed digits are within noise of a tie, and all above them."""
    nodes = np.flatnonzero((parents >= 0) & (tally.weight > TOLERANCE))
    if exact_weights:
        nodes = nodes[np.any(tally.counts[nodes] % 1 != 0, axis=1)]
    weight, counts = tally.weight[nodes], tally.counts[nodes]
    is_close = could_tie(weight, counts) | could_round_otherwise(weight, counts)
    delicate, nodes = np.zeros(len(parents), np.bool_), nodes[is_close]
    while len(nodes):
        delicate[nodes] = True
        nodes = parents[nodes][~delicate[parents[nodes]]]
    return delicate


def _finished(draft: Draft, parents: Indices, tally: Tally, *, laplace: bool) -> ClassTree:
    """The nodes that are left, renumbered, with probabilities for outputs."""
    kept = np.flatnonzero(parents >= 0)
    numbers = np.cumsum(parents >= 0) - 1
    tree, parents = taken(draft.tree, kept), numbers[parents[kept]]
    total, weight, counts = (column.take(kept, axis=0) for column in tally)
    label = _labels(counts, weight, tree.output, parents)
    tree.first_child[:] = numbers[tree.first_child]
    leaves = np.flatnonzero(draft.cut[kept] | (tree.test == LEAF))
    for column in (tree.test, tree.feature, tree.threshold, tree.first_child, tree.branches):
        column[leaves] = 0

    if len(empty := np.flatnonzero(total < TOLERANCE)):
        tree.share[empty] = 0
        tree.output[empty], total[empty] = tree.output[parents[empty]], total[parents[empty]]
    if laplace:
        tree.output[:] = (tree.output + 1) / (total + counts.shape[1])[:, None]
    else:
        tree.output[:] /= np.where(total < TOLERANCE, np.inf, total)[:, None]
    return ClassTree(tree, weight, label, weight - counts[np.arange(len(kept)), label])
