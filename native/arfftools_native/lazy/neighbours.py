"""Nearest neighbours with the distance, ties and votes of Weka's IBk."""

import itertools
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Flags, Floats, Indices
from arfftools_native.runtime.allocation_free import bare_kernel, bare_subkernel, inlined
from arfftools_native.runtime.threads import map_ranges

EQUAL, INVERSE, SIMILARITY = 0, 1, 2

# A few queries at a time meet a tile of training rows, which so stays in the processor's nearest cache.
_QUERIES = 8
_TILE = 256
_CELLS_WORTH_A_THREAD = 4_000_000


class Electorate(NamedTuple):
    """The training rows' classes (or numbers, if `classes` is 0) and weights, and how they vote.

    Distances are divided by the root of `dimensions` before `weighting` uses them.
    """

    targets: Floats
    weights: Floats
    classes: int
    k: int
    weighting: int
    dimensions: float


class _Columns(NamedTuple):
    """(features, rows) training values, numeric ones scaled to run from 0 to 1."""

    values: Floats
    is_nominal: Flags
    has_missing: Flags


class Nearest(NamedTuple):
    """A query's k nearest rows so far as a heap, farthest first, and then the rows that tie with it."""

    rows: Indices
    distances: Floats
    sizes: Indices


@dataclass(eq=False)
class NeighbourSearch:
    """Votes for a run of queries. As in Weka, each query widens the ranges by which later ones are scaled."""

    training: Floats  # (features, rows)
    is_nominal: Flags
    electorate: Electorate

    def __post_init__(self) -> None:
        self._low = np.fmin.reduce(self.training, axis=1, initial=np.inf)
        self._high = np.fmax.reduce(self.training, axis=1, initial=-np.inf)
        self._low[self.is_nominal], self._high[self.is_nominal] = 0, 1
        scaled = _scaled(self.training, self._low[:, None], self._high[:, None])
        self._columns = _Columns(scaled, self.is_nominal, np.isnan(scaled.sum(axis=1)))

    def votes(self, queries: Floats) -> Floats:
        """(queries, classes) shares of the vote, or (queries, 1) weighted means."""
        numbers = np.where(self.is_nominal, 0, queries)
        lows = np.fmin.accumulate(np.vstack([self._low, numbers]))
        highs = np.fmax.accumulate(np.vstack([self._high, numbers]))
        self._low, self._high = lows[-1], highs[-1]
        widened = (lows[1:] != lows[:-1]) | (highs[1:] != highs[:-1])
        scaled = _scaled(queries, lows[1:], highs[1:])
        votes = np.empty((len(queries), max(1, self.electorate.classes)))
        bounds = sorted({0, *np.flatnonzero(widened.any(axis=1)).tolist(), len(queries)})
        for start, stop in itertools.pairwise(bounds):
            for feature in np.flatnonzero(widened[start]):
                low, high = lows[start + 1, feature], highs[start + 1, feature]
                self._columns.values[feature] = _scaled(self.training[feature], low, high)
            self._vote(scaled[start:stop], votes[start:stop])
        return votes

    def _vote(self, queries: Floats, votes: Floats) -> None:
        rows, k = len(self.electorate.targets), self.electorate.k
        run = _search.sized(len(queries) * (self.training.size + rows) / 4)

        def vote_range(start: int, stop: int) -> None:
            nearest = (
                np.empty((_QUERIES, rows + 1), np.intp),
                np.empty((_QUERIES, k)),
                np.empty((_QUERIES, 2), np.intp),
            )
            tile = np.empty(_TILE)
            run(
                self._columns,
                self.electorate,
                queries[start:stop],
                votes[start:stop],
                Nearest(*nearest),
                tile,
            )

        map_ranges(
            vote_range, len(queries), smallest=1 + _CELLS_WORTH_A_THREAD // (self.training.size + rows)
        )


def _scaled(values: Floats, low: Floats, high: Floats) -> Floats:
    """`values` from 0 at `low` to 1 at `high`, and 0 where those are the same."""
    with np.errstate(invalid="ignore"):
        return np.ascontiguousarray((values - low) / np.where(high > low, high - low, 1))


@bare_kernel
def _search(
    columns: _Columns, electorate: Electorate, queries: Floats, votes: Floats, nearest: Nearest, tile: Floats
) -> None:
    rows = len(electorate.targets)
    for first in range(0, len(queries), _QUERIES):
        group = queries[first : first + _QUERIES]
        for query in range(len(group)):
            nearest.sizes[query, 0] = nearest.sizes[query, 1] = 0
        for start in range(0, rows, _TILE):
            distances = tile[: min(_TILE, rows - start)]
            for query in range(len(group)):
                _squared_distances(columns, start, group[query], distances)
                admit(_of_query(nearest, query), start, distances)
        for query in range(len(group)):
            count_votes(electorate, _of_query(nearest, query), votes[first + query])


@inlined
def _of_query(nearest: Nearest, query: int) -> Nearest:
    return Nearest(nearest.rows[query], nearest.distances[query], nearest.sizes[query])


@inlined
def _squared_distances(columns: _Columns, start: int, query: Floats, distances: Floats) -> None:
    """A missing value is as far away as a value can be. Each case has its own loop, so that it vectorises."""
    for row in range(len(distances)):
        distances[row] = 0.0
    for feature in range(len(query)):
        values, asked = columns.values[feature][start:], query[feature]
        if columns.is_nominal[feature]:
            for row in range(len(distances)):
                distances[row] += 0.0 if values[row] == asked else 1.0
        elif math.isnan(asked):
            for row in range(len(distances)):
                gap = 1.0 if math.isnan(values[row]) else farthest(values[row])
                distances[row] += gap * gap
        elif columns.has_missing[feature]:
            for row in range(len(distances)):
                gap = farthest(asked) if math.isnan(values[row]) else asked - values[row]
                distances[row] += gap * gap
        else:
            for row in range(len(distances)):
                gap = asked - values[row]
                distances[row] += gap * gap


@inlined
def farthest(value: float) -> float:
    return 1.0 - value if value < 0.5 else value


@bare_subkernel
def admit(nearest: Nearest, start: int, distances: Floats) -> None:
    """Take in a tile's rows that are as near as the k-th nearest. `sizes` counts the heap and the ties."""
    rows, heap, sizes = nearest
    k = len(heap)
    if sizes[0] == k:
        any_near, bound = False, heap[0]
        for row in range(len(distances)):
            any_near |= distances[row] <= bound
        if not any_near:
            return
    for row in range(len(distances)):
        if sizes[0] < k:
            _push(nearest, start + row, distances[row])
        elif distances[row] <= heap[0]:
            tied, distance = start + row, heap[0]
            if distances[row] < distance:
                tied = _pop(nearest)
                _push(nearest, start + row, distances[row])
            rows[k + sizes[1]] = tied
            sizes[1] = sizes[1] + 1 if heap[0] == distance else 0


@bare_subkernel
def _push(nearest: Nearest, row: int, distance: float) -> None:
    rows, heap, sizes = nearest
    place = sizes[0]
    sizes[0] += 1
    while place and distance > heap[(place - 1) // 2]:
        parent = (place - 1) // 2
        rows[place], heap[place] = rows[parent], heap[parent]
        place = parent
    rows[place], heap[place] = row, distance


@bare_subkernel
def _pop(nearest: Nearest) -> int:
    """Take the farthest row off the heap, and leave it just past the heap's new end."""
    rows, heap, sizes = nearest
    sizes[0] -= 1
    size, place = sizes[0], 0
    row, distance = rows[size], heap[size]
    rows[size], heap[size] = rows[0], heap[0]
    while 2 * place + 1 < size:
        child = 2 * place + 1
        child += 1 if child + 1 < size and heap[child + 1] >= heap[child] else 0
        if heap[child] <= distance:
            break
        rows[place], heap[place] = rows[child], heap[child]
        place = child
    rows[place], heap[place] = row, distance
    return int(rows[size])


@bare_subkernel
def count_votes(electorate: Electorate, nearest: Nearest, votes: Floats) -> None:
    """Nearest first, then the ties. Each class starts with a vote of one over the number of training rows."""
    k, rows = len(nearest.distances), len(electorate.targets)
    while nearest.sizes[0]:
        _pop(nearest)
    for label in range(len(votes)):
        votes[label] = 1 / rows if electorate.classes else 0.0
    total = electorate.classes / rows
    for place in range(k + nearest.sizes[1]):
        row, root = nearest.rows[place], math.sqrt(nearest.distances[min(place, k - 1)])
        distance, weight = math.sqrt(root * root / electorate.dimensions), electorate.weights[row]
        if electorate.weighting != EQUAL:
            weight *= 1 / (distance + 0.001) if electorate.weighting == INVERSE else 1 - distance
        if electorate.classes:
            votes[int(electorate.targets[row])] += weight
        else:
            votes[0] += electorate.targets[row] * weight
        total += weight
    for label in range(len(votes) if total > 0 else 0):
        votes[label] /= total
