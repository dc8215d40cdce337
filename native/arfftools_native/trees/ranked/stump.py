"""Fitting DecisionStumps: one test, and an answer for each of its three branches."""

import math
import threading
from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.runtime.threads import parallel_map, thread_count
from arfftools_native.trees.ranked.columns import GAPS, IS_NOMINAL, LEVELS, POSITION, Columns
from arfftools_native.trees.ranked.impurity import (
    SUM,
    WEIGHT,
)
from arfftools_native.trees.ranked.levels import Levels, blank_levels
from arfftools_native.trees.ranked.node import Node, blank_node
from arfftools_native.trees.ranked.orders import chained_orders
from arfftools_native.trees.ranked.splits import (
    Search,
    blank_search,
)
from arfftools_native.trees.ranked.stump_search import FEATURE, IMPURITY, MEAN, POINT, search_features
from arfftools_native.trees.ranked.wholeness import Wholeness
from arfftools_native.weka.bags import Bags
from arfftools_native.weka.sums import sums_in_order

_CELLS_PER_CALL = 10_000_000
_CELLS_WORTH_A_THREAD = 40_000
_NO_ORDERS = np.empty((0, 0), np.uint32)


class Stump(NamedTuple):
    """Rows go left if their value in `column` is at most `point` or, for a nominal one, equal to it.

    `outputs` holds the probabilities or the mean on the left, on the right, and for a missing value.
    """

    column: int
    point: float
    outputs: Floats


class _Rows:
    """The rows of a fit, their `chained_orders` once those are needed, and working arrays for each thread."""

    def __init__(self, rows: Indices) -> None:
        self.rows, self.orders = rows, _NO_ORDERS
        self.short_rows, self.entries = rows.astype(np.uint32), np.arange(len(rows), dtype=np.uint32)
        self.rooms: list[tuple[Node, Levels, Search]] = []


class StumpFinder:
    """Fits stumps to these columns. Boosting gives it the same rows each time, and it sorts them once."""

    def __init__(self, columns: Columns) -> None:
        self._columns, self._wholeness, self._latest = columns, Wholeness(columns), threading.local()
        is_nominal = columns.about[:, IS_NOMINAL] > 0
        self._branches = int(columns.about[is_nominal, LEVELS].max(initial=3))
        self._has_numbers = not is_nominal.all()
        self._can_count = self._wholeness.tallies_all and not columns.about[~is_nominal, GAPS].any()

    def fit(self, rows: Indices, weights: Floats) -> Stump:
        """For one row or more, all with a class."""
        columns, features, kept = self._columns, len(self._columns.about), self._kept(rows)
        whole = self._wholeness.of(Bags(rows, weights, np.array([0, len(rows)])))
        is_counted, steps = self._can_count and whole.weights and whole.targets, 12.0 * len(rows) * features
        if self._has_numbers and not is_counted and kept.orders is _NO_ORDERS:
            kept.orders = chained_orders(columns, kept.short_rows, steps)
        data = columns, kept.short_rows, kept.entries, weights, _NO_ORDERS if is_counted else kept.orders
        run, width, parts = (
            search_features.sized(steps),
            max(1, _CELLS_PER_CALL // len(rows)),
            len(kept.rooms),
        )

        def search_part(part: int) -> tuple[Floats, Floats]:
            (node, levels, blank), stop = kept.rooms[part], features * (part + 1) // parts
            search = Search(*blank[:-1], whole.x_logs)
            best, table = np.array([math.inf, 0, 0, 0]), np.zeros((3, columns.classes or 3))
            for first in range(features * part // parts, stop, width):
                run(*data, (first, min(first + width, stop)), node, levels, search, best, table)
            return best, table

        found = parallel_map(search_part, range(parts)) if parts > 1 else [search_part(0)]
        best, table = min(found, key=lambda pair: pair[0][IMPURITY])
        outputs = _class_outputs(table) if columns.classes else _mean_outputs(table, best)
        return Stump(int(columns.about[int(best[FEATURE]), POSITION]), float(best[POINT]), outputs)

    def _kept(self, rows: Indices) -> _Rows:
        kept: _Rows | None = getattr(self._latest, "kept", None)
        if kept is None or not (kept.rows is rows or np.array_equal(kept.rows, rows)):
            kept = self._latest.kept = _Rows(rows)
            classes, tallied, count = self._columns.classes, self._wholeness.tallied, len(rows)
            parts = count * len(self._columns.about) // _CELLS_WORTH_A_THREAD
            for _ in range(min(parts, thread_count(), len(self._columns.about)) if parts > 1 else 1):
                search = blank_search(count, self._branches, tallied, classes)
                kept.rooms.append(
                    (blank_node(count, classes), blank_levels(tallied, tallied, classes), search)
                )
        return kept


def _class_outputs(table: Floats) -> Floats:
    """A branch without weight answers as the third does. If that has none either, there is no answer."""
    totals = sums_in_order(table, 1)[:, None]
    if not totals.all():
        table, totals = np.where(totals != 0, table, table[2]), np.where(totals != 0, totals, totals[2] or 1)
    shares: Floats = table / totals
    return shares


def _mean_outputs(table: Floats, best: Floats) -> Floats:
    """A branch without weight gets the mean of all the rows. With no cut at all, Weka answers 0."""
    if best[IMPURITY] == math.inf:
        return np.zeros((3, 1))
    means = np.full(3, best[MEAN])
    np.divide(table[:, SUM], table[:, WEIGHT], out=means, where=table[:, WEIGHT] > 0)
    return means[:, None]
