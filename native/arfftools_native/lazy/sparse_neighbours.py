"""Nearest neighbours among sparse rows, in time and memory that follow their stored cells.

An index of columns gives each distance roughly, and only the rows that may be nearest are measured in Weka's
order. A zero that Weka's ranges did not see may scale to less than 0, or to more than 1.
"""

import math
from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Flags, Floats, Indices, StoredCells
from arfftools_native.lazy.neighbours import Electorate, Nearest, admit, count_votes, farthest
from arfftools_native.runtime.allocation_free import bare_kernel, bare_subkernel, inlined
from arfftools_native.sample import stored_cell
from arfftools_native.weka.ranges import seen_ranges

_NOISE = 1e-11  # More than the relative error of a rough distance.


class _Ranges(NamedTuple):
    low: Floats
    high: Floats
    is_nominal: Flags


class _Rough(NamedTuple):
    """Each training row's squared distance from zeros, the most that it ever was, and working space."""

    norms: Floats
    peaks: Floats
    distances: Floats


class _Queries(NamedTuple):
    """`without_zero` are the columns whose range a zero would widen."""

    cells: StoredCells
    reach: Indices
    without_zero: Indices


class SparseNeighbourSearch:
    """Votes for a run of queries. As in Weka, each query widens the ranges by which later ones are scaled."""

    def __init__(
        self, training: StoredCells, reach: Indices, is_nominal: Flags, electorate: Electorate
    ) -> None:
        rows, width = len(electorate.targets), len(is_nominal)
        order = np.argsort(training.indices, kind="stable")
        of_row = np.repeat(np.arange(rows, dtype=np.int32), np.diff(training.indptr))
        starts = np.searchsorted(training.indices[order], np.arange(width + 1))
        self._training, self._electorate = training, electorate
        self._columns = StoredCells(training.data[order], of_row[order], starts)
        self._ranges = _Ranges(*seen_ranges(training, reach, width), is_nominal)
        self._rough = _Rough(*np.zeros((3, rows)))
        _start.sized(3 * len(order))(self._columns, self._ranges, self._rough)

    def votes(self, queries: StoredCells, reach: Indices) -> Floats:
        """(queries, classes) shares of the vote, or (queries, 1) weighted means."""
        electorate = self._electorate
        rows, votes = len(electorate.targets), np.empty((len(queries.indptr) - 1, max(1, electorate.classes)))
        nearest = Nearest(np.empty(rows + 1, np.intp), np.empty(electorate.k), np.empty(2, np.intp))
        run = _search.sized(len(votes) * (4 * rows + len(self._training.data)))
        low, high, is_nominal = self._ranges
        asked = _Queries(queries, reach, np.flatnonzero(((low > 0) | (high < 0)) & ~is_nominal))
        run(self._training, self._columns, self._ranges, self._rough, electorate, nearest, asked, votes)
        return votes


@bare_kernel
def _start(columns: StoredCells, ranges: _Ranges, rough: _Rough) -> None:
    for column in range(len(ranges.low)):
        _add_to_norms(columns, ranges, rough, column, 1.0)


@bare_kernel
def _search(
    training: StoredCells,
    columns: StoredCells,
    ranges: _Ranges,
    rough: _Rough,
    electorate: Electorate,
    nearest: Nearest,
    queries: _Queries,
    votes: Floats,
) -> None:
    distances, cells = rough.distances, queries.cells
    for query in range(len(votes)):
        start, stop = cells.indptr[query], cells.indptr[query + 1]
        asked = StoredCells(cells.data[start:stop], cells.indices[start:stop], cells.indptr)
        for entry in range(len(asked.data)):
            _widen(columns, ranges, rough, np.intp(asked.indices[entry]), asked.data[entry])
        for column in queries.without_zero:
            if column < queries.reach[query]:
                _widen(columns, ranges, rough, column, stored_cell(cells, query, column))
        norm = _set_rough_distances(columns, ranges, rough, asked)
        nearest.sizes[0] = nearest.sizes[1] = 0
        admit(nearest, 0, distances)
        bound = nearest.distances[0]
        nearest.sizes[0] = nearest.sizes[1] = 0
        for row in range(len(distances)):
            if distances[row] - 2 * _NOISE * (rough.peaks[row] + norm) <= bound:
                distances[row] = _distance(training, row, ranges, asked)
                admit(nearest, row, distances[row : row + 1])
        count_votes(electorate, nearest, votes[query])


@bare_subkernel
def _widen(columns: StoredCells, ranges: _Ranges, rough: _Rough, column: np.intp, value: float) -> None:
    if not ranges.is_nominal[column] and (value < ranges.low[column] or value > ranges.high[column]):
        _add_to_norms(columns, ranges, rough, int(column), -1.0)
        ranges.low[column] = min(ranges.low[column], value)
        ranges.high[column] = max(ranges.high[column], value)
        _add_to_norms(columns, ranges, rough, int(column), 1.0)


@bare_subkernel
def _add_to_norms(columns: StoredCells, ranges: _Ranges, rough: _Rough, column: int, sign: float) -> None:
    for entry in range(columns.indptr[column], columns.indptr[column + 1]):
        row = columns.indices[entry]
        rough.norms[row] += sign * _squared_gap(ranges, column, 0.0, columns.data[entry])
        rough.peaks[row] = max(rough.peaks[row], rough.norms[row])


@bare_subkernel
def _set_rough_distances(columns: StoredCells, ranges: _Ranges, rough: _Rough, asked: StoredCells) -> float:
    """No true distance is larger than its rough one. Returns the query's own distance from zeros."""
    norm, distances = 0.0, rough.distances
    for entry in range(len(asked.data)):
        norm += _squared_gap(ranges, asked.indices[entry], asked.data[entry], 0.0)
    for row in range(len(distances)):
        distances[row] = rough.norms[row] + norm + _NOISE * (rough.peaks[row] + norm)
    for entry in range(len(asked.data)):
        column, value = asked.indices[entry], asked.data[entry]
        alone, previous, change = _squared_gap(ranges, column, value, 0.0), math.nan, 0.0
        for place in range(columns.indptr[column], columns.indptr[column + 1]):
            other = columns.data[np.uint64(place)]
            if other != previous:  # Counts of words are mostly 1.
                previous = other
                change = (
                    _squared_gap(ranges, column, value, other)
                    - alone
                    - _squared_gap(ranges, column, 0.0, other)
                )
            distances[np.uint32(columns.indices[np.uint64(place)])] += change
    return norm


@bare_subkernel
def _distance(training: StoredCells, row: int, ranges: _Ranges, asked: StoredCells) -> float:
    """The squared distance, summed from the first column to the last."""
    total, entry, place, stop = 0.0, 0, training.indptr[row], training.indptr[row + 1]
    while entry < len(asked.data) or place < stop:
        own = asked.indices[entry] if entry < len(asked.data) else len(ranges.low)
        other = training.indices[place] if place < stop else len(ranges.low)
        first, second = (
            asked.data[entry] if own <= other else 0.0,
            training.data[place] if other <= own else 0.0,
        )
        total += _squared_gap(ranges, min(own, other), first, second)
        entry += 1 if own <= other else 0
        place += 1 if other <= own else 0
    return total


@bare_subkernel
def _squared_gap(ranges: _Ranges, column: int, first: float, second: float) -> float:
    if ranges.is_nominal[column]:
        return 0.0 if first == second else 1.0
    first, second = _scaled(ranges, column, first), _scaled(ranges, column, second)
    if math.isnan(first) or math.isnan(second):
        known = second if math.isnan(first) else first
        gap = 1.0 if math.isnan(known) else farthest(known)
    else:
        gap = first - second
    return gap * gap


@inlined
def _scaled(ranges: _Ranges, column: int, value: float) -> float:
    width = ranges.high[column] - ranges.low[column]
    return float((value - ranges.low[column]) / width if width > 0 else value * 0.0)
