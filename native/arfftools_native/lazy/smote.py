"""SMOTE's new rows (Chawla, Bowyer, Hall and Kegelmeyer, JAIR 16, 2002), as Weka's add-on draws them."""

import math
from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.runtime.allocation_free import bare_kernel
from arfftools_native.runtime.threads import parallel_map
from arfftools_native.weka.java_random import RandomState, next_double, next_int

_CELLS_PER_CALL = 50_000_000
_TILE = 512


class Space(NamedTuple):
    """(features, rows) values. A nominal feature has the rows of `shares` from its entry in `offsets`.

    Those are the share of each class among the rows that have each label. A numeric feature has none.
    """

    columns: Floats
    offsets: Indices
    shares: Floats


def nearest_rows(space: Space, k: int) -> Indices:
    """The (rows, k) other rows nearest to each, nearest first and the earliest on ties."""
    rows, size = space.columns.shape[1], 1 + _CELLS_PER_CALL // (space.columns.size + 10_000) // 8
    nearest, run = np.empty((rows, k), np.intp), _search.sized(rows * (space.columns.size + rows) / 2)

    def search(start: int) -> None:
        own = nearest[start : start + size]
        run(space, start, own, np.empty(k), np.empty(_TILE), np.empty(len(space.shares)))

    list(parallel_map(search, range(0, rows, size)))
    return nearest


def new_rows(values: Floats, arity: Indices, nearest: Indices, copies: Indices, state: RandomState) -> Floats:
    """`copies` of each row, each moved part of the way to a neighbour. Labels are the commonest nearby."""
    made = np.empty((int(copies.sum()), len(arity)))
    votes = np.zeros(arity.max(initial=0), np.intp)
    _interpolate.sized(3 * made.size)(values, arity, nearest, copies, state, votes, made)
    return made


@bare_kernel
def _search(space: Space, first: int, nearest: Indices, best: Floats, tile: Floats, gaps: Floats) -> None:
    rows, k = space.columns.shape[1], len(best)
    for query in range(len(nearest)):
        row, found, bound = first + query, 0, math.inf
        for feature in range(len(space.columns)):
            start, stop = space.offsets[feature], space.offsets[feature + 1]
            for label in range(start, stop):
                own, gaps[label] = space.shares[start + int(space.columns[feature, row])], 0.0
                for of_class in range(len(own)):
                    gaps[label] += abs(own[of_class] - space.shares[label, of_class])
        for start in range(0, rows, _TILE):
            squares = tile[: min(_TILE, rows - start)]
            for other in range(len(squares)):
                squares[other] = 0.0
            for feature in range(len(space.columns)):
                values, asked = space.columns[feature][start:], space.columns[feature, row]
                if space.offsets[feature + 1] > space.offsets[feature]:
                    for other in range(len(squares)):
                        squares[other] += gaps[space.offsets[feature] + int(values[other])]
                else:
                    for other in range(len(squares)):
                        squares[other] += (asked - values[other]) * (asked - values[other])
            any_near = found < k
            for other in range(len(squares)):
                any_near |= squares[other] <= bound
            for other in range(len(squares) if any_near else 0):
                if start + other == row or (found == k and not squares[other] <= bound):
                    continue
                # A missing number makes the distance unknown, and such rows come last.
                distance = math.sqrt(squares[other]) if squares[other] == squares[other] else math.inf
                if found == k and distance >= best[k - 1]:
                    continue
                place, found = min(found, k - 1), min(found + 1, k)
                while place and distance < best[place - 1]:
                    best[place], nearest[query, place] = best[place - 1], nearest[query, place - 1]
                    place -= 1
                best[place], nearest[query, place] = distance, start + other
                bound = best[k - 1] * best[k - 1] * (1 + 1e-15) if found == k else math.inf


@bare_kernel
def _interpolate(
    values: Floats,
    arity: Indices,
    nearest: Indices,
    copies: Indices,
    state: RandomState,
    votes: Indices,
    made: Floats,
) -> None:
    place = 0
    for row in range(len(values)):
        for _ in range(copies[row]):
            other = nearest[row, next_int(state, nearest.shape[1])]
            for column in range(len(arity)):
                own = values[row, column]
                if not arity[column]:
                    made[place, column] = own + next_double(state) * (values[other, column] - own)
                    continue
                for label in range(arity[column]):
                    votes[label] = 1 if label == own else 0
                for neighbour in nearest[row]:
                    votes[int(values[neighbour, column])] += 1
                winner = 0
                for label in range(arity[column]):
                    winner = label if votes[label] > votes[winner] else winner
                made[place, column] = winner
            place += 1
