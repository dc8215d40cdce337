"""C4.5 as Weka's J48 does it: grow, collapse, prune, count."""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import NormalDist
from typing import TypeVar

import numpy as np

from arfftools_native.arrays import Flags, Floats, Indices
from arfftools_native.bare import OutOfRoomError
from arfftools_native.folds import stratified_folds
from arfftools_native.java_random import seeded, shuffled
from arfftools_native.sample import Sample, label_offsets, nominal_features, numeric_features, sums_are_exact
from arfftools_native.tolerance import TOLERANCE
from arfftools_native.trees.c45_grow import grow, sorted_columns
from arfftools_native.trees.c45_prune import Draft, Pruning, collapse, prune, prune_by_holdout
from arfftools_native.trees.c45_split import Rules, fixed_point_n_log_n
from arfftools_native.trees.c45_tally import Tally, blank_tally, count_nodes, new_sorting
from arfftools_native.trees.flat import AT_MOST, LEAF, ClassTree, FlatTree, parents, taken
from arfftools_native.trees.members import Members, root_members
from arfftools_native.weka_order import CELLS_CHEAP_TO_SORT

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
        self._has_missing = np.zeros(len(sample.arity), np.bool_)
        if np.isnan(sample.values.min(initial=0)):
            self._has_missing[sample.features] = np.isnan(sample.values).any(axis=0)[sample.features]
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
        room = len(rows) + (len(rows) // 4 if self._has_missing.any() else 0)
        tree = grow(self._sample, self._rules(len(all_rows)), rows, room, self._presorted)
        draft = Draft(tree, np.zeros(len(tree.test), np.bool_), np.zeros(len(tree.test), np.bool_))
        if holdout is None and settings.collapsed:
            collapse.sized(10 * len(tree.test))(draft, np.empty(len(tree.test)))
        if holdout is None and settings.pruned:
            draft = self._pruned(draft, rows)
        if settings.actual_thresholds:
            self._lower_thresholds(draft.tree, all_rows)
        tally = self._tally(draft, rows)
        if holdout is not None:
            self._prune_by_holdout(draft, tally, holdout)
        return _finished(draft, tally, laplace=settings.laplace)

    def _rules(self, rows: int) -> Rules:
        sample, settings = self._sample, self._settings
        averaged = (sample.arity == 0) | (_MANY_LABELS * rows - sample.arity > TOLERANCE)
        averaged |= not averaged[sample.features].any()
        choices = float(settings.min_weight), settings.binary, settings.mdl_correction
        return Rules(*choices, averaged, nominal_features(sample), self._offsets, *self._n_log_n)

    def _with_members(self, tree: FlatTree, rows: Indices, work: Callable[[Members], T]) -> T:
        """Do `work` with the root holding `rows`, starting again with more room whenever it runs out."""
        room = len(rows) * (8 if self._has_missing.any() else 2) + 1
        weights = self._sample.weights[rows]
        while True:
            try:
                return work(root_members(self._sample, rows, weights, room=room, nodes=len(tree.test)))
            except OutOfRoomError:
                room *= 4

    def _pruned(self, grown: Draft, rows: Indices) -> Draft:
        # Weka holds the confidence in 32 bits.
        confidence, nodes = np.float32(self._settings.confidence), len(grown.cut)
        z = NormalDist().inv_cdf(min(float(1 - confidence), 1 - 1e-16))
        choices = float(confidence), z, self._settings.raising, self._has_missing
        space = np.empty(nodes), np.empty(nodes, np.bool_), np.empty((2, nodes + 1), np.intp)
        pruning = Pruning(*choices, *space, np.empty(self._sample.classes))

        def attempt(members: Members) -> Draft:
            tree = FlatTree._make(column.copy() for column in grown.tree)
            draft = Draft(tree, grown.cut.copy(), grown.raised.copy())
            prune.sized(_walking_steps(rows, tree) * 2)(self._sample, draft, members, pruning)
            return draft

        return self._with_members(grown.tree, rows, attempt)

    def _lower_thresholds(self, tree: FlatTree, rows: Indices) -> None:
        """Move each threshold down to a training value. No training row changes sides."""
        tests = np.flatnonzero(tree.test == AT_MOST)
        for feature in set(tree.feature[tests].tolist()):
            nodes = tests[tree.feature[tests] == feature]
            values = self._sample.values[:, feature][rows]
            values.sort()
            tree.threshold[nodes] = values[np.searchsorted(values, tree.threshold[nodes], side="right") - 1]

    def _tally(self, draft: Draft, rows: Indices) -> Tally:
        """Count the nodes, sorting as Weka does wherever the order of a sum could show."""

        def counted(careful: Flags) -> Tally:
            def attempt(members: Members) -> Tally:
                tally, sorting = blank_tally(draft.tree), new_sorting(self._sample, self._numeric, careful)
                steps = _walking_steps(rows, draft.tree) * (1 + 3 * len(self._numeric) * careful[0])
                count_nodes.sized(steps)(self._sample, draft, members, sorting, tally)
                return tally

            return self._with_members(draft.tree, rows, attempt)

        order_matters = len(self._numeric) > 0 and (self._has_missing.any() or not self._exact_weights)
        is_small = len(rows) * len(self._numeric) <= CELLS_CHEAP_TO_SORT
        tally = counted(np.full(len(draft.cut), order_matters and is_small))
        if order_matters and not is_small:
            careful = _with_ancestors(draft, tally.reached, _delicate(tally, self._exact_weights))
            if careful.any():
                return counted(careful)
        return tally

    def _prune_by_holdout(self, draft: Draft, tally: Tally, holdout: Indices) -> None:
        tree, run = draft.tree, prune_by_holdout.sized(_walking_steps(holdout, draft.tree))
        space = np.empty(len(tree.test)), np.empty(self._sample.classes), np.empty(len(tree.test), np.intp)
        self._with_members(
            tree, holdout, lambda members: run(self._sample, draft, members, tally.label, *space)
        )
        for node in np.flatnonzero(tree.test != LEAF):
            if draft.cut[node] or not tally.reached[node]:
                tally.reached[tree.first_child[node] :][: tree.branches[node]] = False


def _walking_steps(rows: Indices, tree: FlatTree) -> int:
    return 4 * len(rows) * len(tree.test).bit_length() + 20 * len(tree.test)


def _delicate(tally: Tally, exact_weights: bool) -> Flags:
    """Nodes whose two heaviest classes, or whose printed numbers' roundings, are within noise of a tie."""
    nodes = np.flatnonzero(tally.reached & (tally.weight > TOLERANCE))
    if exact_weights:
        nodes = nodes[np.any(tally.counts[nodes] % 1 != 0, axis=1)]
    weight, counts = tally.weight[nodes], tally.counts[nodes]
    noise, most = _ROUNDING_NOISE * weight, counts.max(axis=1)
    is_delicate = np.sum(counts > (most - noise)[:, None], axis=1) > 1
    for printed in (weight, weight - most):
        is_delicate |= np.abs(printed % 0.01 - 0.005) < noise
    delicate = np.zeros(len(tally.reached), np.bool_)
    delicate[nodes[is_delicate]] = True
    return delicate


def _with_ancestors(draft: Draft, reached: Flags, marked: Flags) -> Flags:
    tree = draft.tree
    if marked.any():
        for node in np.flatnonzero(reached & (tree.test != LEAF) & ~draft.cut)[::-1]:
            marked[node] |= marked[tree.first_child[node] :][: tree.branches[node]].any()
    return marked


def _finished(draft: Draft, tally: Tally, *, laplace: bool) -> ClassTree:
    """The nodes that are left, renumbered, with probabilities for outputs."""
    kept = np.flatnonzero(tally.reached)
    tree = taken(draft.tree, kept)
    tree.first_child[:] = np.searchsorted(kept, tree.first_child)
    leaves = draft.cut[kept] | (tree.test == LEAF)
    for column in (tree.test, tree.feature, tree.threshold, tree.first_child, tree.branches):
        column[leaves] = 0

    is_empty = tally.total[kept] < TOLERANCE
    speaker = np.where(is_empty, np.maximum(parents(tree), 0), np.arange(len(kept)))
    tree.share[is_empty] = 0
    tree.output[:] = _probabilities(tree.output[speaker], tally.total[kept][speaker, None], laplace)
    weight, label = tally.weight[kept], tally.label[kept]
    return ClassTree(tree, weight, label, weight - tally.counts[kept, label])


def _probabilities(counts: Floats, total: Floats, laplace: bool) -> Floats:
    if laplace:
        return (counts + 1) / (total + counts.shape[1])
    return counts / np.where(total < TOLERANCE, np.inf, total)
