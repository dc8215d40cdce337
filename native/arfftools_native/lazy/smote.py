"""SMOTE's new rows (Chawla, Bowyer, Hall and Kegelmeyer, JAIR 16, 2002), as Weka's add-on draws them."""

import math
from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.runtime.allocation_free import bare_kernel, inlined
from arfftools_native.runtime.machine_words import float_at, int_at
from arfftools_native.runtime.threads import parallel_map
from arfftools_native.runtime.vectors import BAND, aligned_empty, all_of, band_at, band_of, padded, put
from arfftools_native.weka.java_random import RandomState, next_double, next_int

_CELLS_PER_CALL = 20_000_000


class Space(NamedTuple):
    """(rows, features) values. A nominal feature has the rows of `shares` from its entry in `offsets`.

    Those are the share of each class among the rows that have each label. A numeric feature has none.
    """

    values: Floats
    offsets: Indices
    shares: Floats


class _Panel(NamedTuple):
    """The rows in `order` of their `keys`, as bands that each lie feature by feature."""

    bands: Floats
    order: Indices
    keys: Floats


def nearest_rows(space: Space, k: int) -> Indices:
    """The (rows, k) other rows nearest to each, nearest first and the earliest on ties.

    A missing number makes the distance unknown, and such rows come last.
    """
    (rows, width), panel = space.values.shape, _panel(space)
    nearest = np.arange(k) + (np.arange(k) >= np.arange(rows)[:, None])  # Where all distances are unknown.
    places = np.flatnonzero(~np.isnan(space.values)[panel.order].any(axis=1))
    size = 1 + _CELLS_PER_CALL // (space.values.size + space.shares.size + 10_000)
    run = _search.sized(rows * (rows * width / 4 + space.shares.size + 100))

    def search(start: int) -> None:
        own = places[start : start + size]
        run(space, panel, own, nearest, np.empty(k), np.empty(BAND), np.empty(len(space.shares)))

    list(parallel_map(search, range(0, len(places), size)))
    return nearest


def new_rows(values: Floats, arity: Indices, nearest: Indices, copies: Indices, state: RandomState) -> Floats:
    """`copies` of each row, each moved part of the way to a neighbour. Labels are the commonest nearby."""
    made = np.empty((int(copies.sum()), len(arity)))
    votes = np.zeros(arity.max(initial=0), np.intp)
    _interpolate.sized(3 * made.size)(values, arity, nearest, copies, state, votes, made)
    return made


def _panel(space: Space) -> _Panel:
    """The key is the number that spreads most. Distances are not scaled, so it often rules out most rows."""
    (rows, width), numeric = space.values.shape, np.flatnonzero(np.diff(space.offsets) == 0)
    sample = np.nan_to_num(space.values[:: rows // 128 + 1, numeric]).clip(-1e100, 1e100)
    keys = space.values[:, numeric[sample.var(axis=0).argmax()]] if len(numeric) else np.zeros(rows)
    order, count = np.argsort(keys), padded(rows, BAND) // BAND
    bands, filled = aligned_empty(count * BAND * width), space.values.take(np.resize(order, count * BAND), 0)
    bands.reshape(count, width, BAND)[:] = filled.reshape(count, BAND, width).transpose(0, 2, 1)
    return _Panel(bands, order, keys[order])


@bare_kernel
def _search(
    space: Space, panel: _Panel, places: Indices, nearest: Indices, best: Floats, tile: Floats, gaps: Floats
) -> None:
    """Each row meets its own band, and then those on either side until the key alone is too far away."""
    rows, k = len(panel.order), len(best)
    for place in places:
        row, key = panel.order[place], panel.keys[place]
        asked, own = space.values[row], nearest[row]
        _label_gaps(space, asked, gaps)
        for at in range(k):
            best[at], own[at] = math.inf, rows
        below = above = place & -BAND
        while True:
            bound = best[k - 1] * best[k - 1] * (1 + 1e-15)
            can_rise = above < rows and not _square(panel.keys[max(above, place)] - key) > bound
            can_fall = below > 0 and not _square(panel.keys[below - 1] - key) > bound
            if can_rise and not (can_fall and above - place > place - below + BAND):
                start, above = above, above + BAND
            elif can_fall:
                start = below = below - BAND
            else:
                break
            squares = _squared_distances(space.offsets, panel.bands, start, asked, gaps, tile)
            if all_of(squares > bound):
                continue
            put(tile, 0, squares)
            for lane in range(min(BAND, rows - start)):
                if start + lane != place and not tile[lane] > bound:
                    _admit(panel.order[start + lane], tile[lane], own, best)


@inlined
def _square(gap: float) -> float:
    return gap * gap


@inlined
def _label_gaps(space: Space, asked: Floats, gaps: Floats) -> None:
    """How unlike the asked row's label each label is, by their classes."""
    for feature in range(len(asked)):
        start = space.offsets[feature]
        for label in range(start, space.offsets[feature + 1]):
            own, gaps[label] = space.shares[start + int(asked[feature])], 0.0
            for of_class in range(len(own)):
                gaps[label] += abs(own[of_class] - space.shares[label, of_class])


@inlined
def _squared_distances(
    offsets: Indices, bands: Floats, start: int, asked: Floats, gaps: Floats, tile: Floats
) -> Floats:
    squares: Floats = band_of(0.0)
    for feature in range(len(asked)):
        at, first = start * len(asked) + feature * BAND, int_at(offsets, feature)
        if int_at(offsets, feature + 1) > first:
            for lane in range(BAND):
                tile[lane] = float_at(gaps, first + int(float_at(bands, at + lane)))
            squares = squares + band_at(tile, 0)
        else:
            gap = band_at(bands, at) - float_at(asked, feature)
            squares = squares + gap * gap
    return squares


@inlined
def _admit(other: int, square: float, nearest: Indices, best: Floats) -> None:
    distance, place = math.sqrt(square) if square == square else math.inf, len(best)
    while place and (
        distance < best[place - 1] or (distance == best[place - 1] and other < nearest[place - 1])
    ):
        if place < len(best):
            best[place], nearest[place] = best[place - 1], nearest[place - 1]
        place -= 1
    if place < len(best):
        best[place], nearest[place] = distance, other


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
                for neighbour in nearest[row]:
                    votes[int(values[neighbour, column])] = 0
                winner = int(own)
                votes[winner] = 1
                for neighbour in nearest[row]:
                    label = int(values[neighbour, column])
                    votes[label] += 1
                    if votes[label] > votes[winner] or (votes[label] == votes[winner] and label < winner):
                        winner = label
                made[place, column] = winner
            place += 1
