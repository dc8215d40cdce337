"""PART as Weka does it: a list of rules, each read off a partial C4.5 tree of the rows that are left."""

from collections.abc import Callable
from typing import Any

import numpy as np

from arfftools_native.arrays import Indices
from arfftools_native.rules.part_cover import Found, cover
from arfftools_native.rules.part_split import RADIX_BITS, Chooser
from arfftools_native.rules.partial_tree import PartialTree
from arfftools_native.rules.rule_list import ABOVE, AT_MOST, RuleList
from arfftools_native.runtime.allocation_free import OutOfRoomError
from arfftools_native.runtime.interruption import work_meter
from arfftools_native.sample import Sample, numeric_features, sums_are_exact
from arfftools_native.trees.c45 import (
    C45Settings,
    averaged_features,
    could_round_otherwise,
    could_tie,
    lowered,
)
from arfftools_native.trees.c45_prune import Draft, limit_of
from arfftools_native.trees.c45_split import Rules, fixed_point_n_log_n, new_search
from arfftools_native.trees.c45_tally import Tally, new_sorting
from arfftools_native.trees.flat import blank_tree
from arfftools_native.trees.members import STOP, root_members
from arfftools_native.trees.ranked.columns import GAPS, IS_NOMINAL, LEVELS, Columns
from arfftools_native.weka.sort import CELLS_CHEAP_TO_SORT
from arfftools_native.weka.tolerance import TOLERANCE, majorities

Report = Callable[[float], None]

_MOST_TABLES, _CELLS_IN_TABLES = 32, 4_000_000
_RULES_PER_CALL = 256
_FIRST_ROOM = 8  # In copies of the rows, which missing values call for; nodes go with it.


class Part:
    """Fits rules to subsets of one sample. Unless they are `printed`, their rounded weights do not matter."""

    def __init__(self, sample: Sample, columns: Columns, settings: C45Settings, *, printed: bool) -> None:
        self._sample, self._columns, self._settings, self._printed = sample, columns, settings, printed
        self._numeric, self._n_log_n = numeric_features(sample), fixed_point_n_log_n(len(sample.values))
        self._has_missing, self._exact_weights = (
            bool(columns.about[:, GAPS].any()),
            sums_are_exact(sample.weights),
        )
        self._reuses = not self._has_missing and bool((sample.weights == 1).all())
        ranks = columns.about[:, LEVELS] + 1
        is_tabled = (columns.about[:, IS_NOMINAL] > 0) | (ranks * sample.classes < 2 * len(sample.values))
        self._starts = np.concatenate(([0], np.cumsum(ranks * is_tabled))).astype(np.intp)
        tabled = np.argsort(-columns.about[:, IS_NOMINAL] - is_tabled, kind="stable")[: is_tabled.sum()]
        self._tabled = np.column_stack([tabled, self._starts[tabled]]).astype(np.uint32)

    def fit(self, rows: Indices, report: Report) -> RuleList:
        """The rules of these distinct rows. `report` hears of each number of rows that gets a rule."""
        # Fractions add up to Weka's last digit only in the order of its sorts. Replaying those is slow, so
        # larger data does it only if a rule turns out to hang on that digit.
        may_matter = len(self._numeric) and (self._has_missing or not self._exact_weights)
        replays = may_matter and len(rows) * len(self._numeric) <= CELLS_CHEAP_TO_SORT
        found = self._cover(rows, self._numeric[: None if replays else 0], report)
        if may_matter and not replays and self._could_show_order(found):
            found = self._cover(rows, self._numeric, lambda done: None)
        feature, comparison = found.tests[:, :2].T.astype(np.intp, order="C")
        value, share = found.tests[:, 2:].T.copy()
        if (
            self._settings.actual_thresholds
            and (cuts := (comparison == AT_MOST) | (comparison == ABOVE)).any()
        ):
            value[cuts] = lowered(self._sample, feature[cuts], value[cuts], rows)
        label, weight = majorities(found.counts), found.weight
        output = found.output / np.where(found.total < TOLERANCE, np.inf, found.total)[:, None]
        errors = weight - found.counts[np.arange(len(label)), label]
        return RuleList(
            feature, comparison, value, share, found.sizes.cumsum(), output, label, weight, errors
        )

    def _could_show_order(self, found: Found) -> bool:
        is_close = could_tie(found.weight, found.counts)
        if self._printed:
            is_close |= could_round_otherwise(found.weight, found.counts)
        return bool(np.any(found.counts[is_close] % 1) or (is_close.any() and not self._exact_weights))

    def _cover(self, rows: Indices, sorted_by: Indices, report: Report) -> Found:
        """All the rules, with more room whenever that runs out."""
        room = _FIRST_ROOM
        while True:
            try:
                return self._cover_in(room, rows, sorted_by, report)
            except OutOfRoomError:
                room *= 2

    def _cover_in(self, room: int, rows: Indices, sorted_by: Indices, report: Report) -> Found:
        sample, chooser = self._sample, self._new_chooser(len(rows))
        nodes = room * (16 + int(sample.arity[sample.features].max(initial=0)) // 2)
        partial = self._new_tree(rows, (room if self._has_missing else 1) * len(rows), nodes, sorted_by)
        remaining, parts, left = sample.weights.copy(), list[tuple[Any, ...]](), len(rows)
        run = cover.sized(len(rows) ** 1.5 * (len(sample.features) + 2) * (4 if len(sorted_by) else 2))
        while left or not parts:
            size = _RULES_PER_CALL
            (total, weight), (output, counts) = np.empty((2, size)), np.empty((2, size, sample.classes))
            found = Found(
                np.empty((4 * size + nodes, 4)), np.empty(size, np.intp), total, output, weight, counts
            )
            rules, tests = run(sample, chooser, partial, remaining, found)
            parts.append((found.tests[:tests].copy(), *(each[:rules].copy() for each in found[1:])))
            report(left - (left := int(partial.members.spans[0, STOP])))
        return Found._make(np.concatenate(each) for each in zip(*parts, strict=True))

    def _new_chooser(self, rows: int) -> Chooser:
        sample, settings, none = self._sample, self._settings, np.zeros(1, np.intp)
        choices = float(settings.min_weight), settings.binary, settings.mdl_correction
        rules = Rules(*choices, averaged_features(sample, rows), none[:0], none, *self._n_log_n)
        return Chooser(
            rules,
            new_search(sample, rules),
            self._columns,
            self._starts,
            self._tabled,
            len(sample.features) - len(self._numeric),
            np.empty((2, rows), np.intp),
            np.empty(1 << RADIX_BITS, np.uint32),
            np.empty(rows, np.uint32),
            np.empty((2, rows)),
            work_meter(),
        )

    def _new_tree(self, rows: Indices, entries: int, nodes: int, sorted_by: Indices) -> PartialTree:
        sample, unmarked = self._sample, np.zeros(nodes, np.bool_)
        cells = int(self._starts[-1]) * sample.classes
        tables = min(_MOST_TABLES, 2 + _CELLS_IN_TABLES // (1 + cells)) if self._reuses else 1
        return PartialTree(
            Draft(blank_tree(nodes, sample.classes), unmarked, unmarked),
            root_members(sample, rows, room=entries, nodes=nodes),
            new_sorting(sample, sorted_by, unmarked),
            Tally(np.empty(nodes), np.empty(nodes), np.empty((nodes, sample.classes))),
            limit_of(self._settings.confidence),
            self._settings.pruned,
            self._reuses,
            np.empty((tables, cells)),
            np.empty((tables, sample.classes + 1), np.uint32),
            np.zeros(1, np.intp),
            np.zeros(nodes, np.intp),
            np.empty(nodes, np.uint8),
            np.empty(nodes, np.intp),
            np.empty(nodes),
            np.empty(len(rows), np.uint32),
        )
