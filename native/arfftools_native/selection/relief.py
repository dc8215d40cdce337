"""ReliefF (Kononenko, ECML 1994) and its form for numbers (Robnik-Sikonja and Kononenko, ICML 1997).

Columns are scaled beforehand, and NaN is missing. Distances are summed in column order, and neighbours keep
the places that Weka gives them, so the scores are Weka's to the last digit.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Flags, Floats, Indices
from arfftools_native.runtime.allocation_free import bare_kernel, bare_subkernel, inlined
from arfftools_native.runtime.interruption import spend, work_meter
from arfftools_native.runtime.threads import parallel_map
from arfftools_native.runtime.vectors import (
    BAND,
    VECTOR,
    Number,
    Vector,
    aligned_zeros,
    as_bits,
    as_float,
    band_at,
    band_of,
    least,
    padded,
    put,
    vector_at,
    where,
)
from arfftools_native.weka.sort import PENDING_SHAPE, sort_by_keys

_ALL_BUT_SIGN = 2**63 - 1
_TILE = 16  # Rows that are compared with a band while it is in the fastest cache.
_ROWS_PER_JOB = 256
_SLOTS_PER_JOB = 1_000_000


class _Columns(NamedTuple):
    """`caps` is the largest difference. `unknown` is that from a missing label, and negative for numbers."""

    cells: Floats  # Flat, with each row padded to whole vectors.
    caps: Floats
    unknown: Floats
    has_missing: Flags


class _Bands(NamedTuple):
    """The rows of each class in turn, side by side in bands. `rows` is -1 in a lane that is not used."""

    cells: Floats
    rows: Indices
    classes: Indices


class _Nearest(NamedTuple):
    """For each visited row and each class: its slots, how many are in use, and which is the farthest."""

    rows: Indices
    distances: Floats
    used: Indices
    farthest: Indices


def relief_scores(
    scaled: Floats,
    label_counts: Indices,
    target: int,
    visits: Indices,
    *,
    neighbours: int,
    rank_weights: Floats | None,
    advance: Callable[[float], None],
) -> Floats:
    """The score of each column but `target`, which is the class. `label_counts` is 0 for numbers.

    With `rank_weights` a nearer neighbour counts for more. Visits to rows without a class only count.
    """
    targets, class_count = np.ascontiguousarray(scaled[:, target]), int(label_counts[target])
    is_labelled, features = ~np.isnan(targets), np.delete(scaled, target, axis=1)
    classes = np.where(is_labelled & (class_count > 0), targets, 0).astype(np.intp)
    columns = _columns(features, np.delete(label_counts, target))
    # In Weka a row whose class is a missing number can still be a neighbour.
    bands = _bands(features, classes, np.flatnonzero(is_labelled | (class_count == 0)))
    shares = np.bincount(classes[is_labelled], minlength=max(class_count, 1)) / len(scaled)
    slots, labelled = min(neighbours, len(scaled)), visits[is_labelled[visits]]
    steps = len(labelled) * (features.shape[1] + 2) * len(bands.rows) / 2
    search, weigh = _search.sized(steps), _weigh.sized(steps)

    def nearest_to(rows: Indices) -> _Nearest:
        shape = len(rows), len(shares)
        found = _Nearest(
            np.zeros((*shape, slots), np.intp), np.zeros((*shape, slots)), *np.zeros((2, *shape), np.intp)
        )
        search(columns, bands, rows, found, aligned_zeros(BAND), work_meter())
        if rank_weights is not None:
            _sort_slots.sized(steps)(found, np.empty(PENDING_SHAPE, np.intp))
        return found

    size = max(1, min(_ROWS_PER_JOB, _SLOTS_PER_JOB // (len(shares) * slots)))
    jobs = [labelled[start : start + size] for start in range(0, len(labelled), size)]
    sums, joint, class_gaps = np.zeros(len(columns.caps)), np.zeros(len(columns.caps)), np.zeros(1)
    by_rank = np.empty(0) if rank_weights is None else rank_weights
    for rows, found in zip(jobs, parallel_map(nearest_to, jobs), strict=True):
        weigh(columns, rows, found, classes, targets, class_count, shares, by_rank, sums, joint, class_gaps)
        advance(len(rows))
    with np.errstate(all="ignore"):
        if class_count:
            scores = sums * np.divide(1.0, len(visits))
        else:
            scores = joint / class_gaps - (sums - joint) / (len(visits) - class_gaps)
    return np.asarray(scores[: features.shape[1]])


def _columns(features: Floats, label_counts: Indices) -> _Columns:
    rows, width = features.shape
    stride = padded(width, VECTOR)
    cells, counts = aligned_zeros(rows * stride), np.pad(label_counts, (0, stride - width))
    cells.reshape(rows, stride)[:, :width] = features
    unknown = np.where(counts > 0, 1 - 1 / np.maximum(counts, 1), -1.0)
    return _Columns(cells, np.where(counts > 0, 1.0, np.inf), unknown, np.isnan(features.max(axis=0)))


def _bands(features: Floats, classes: Indices, candidates: Indices) -> _Bands:
    own = classes[candidates]
    groups = np.split(candidates[np.argsort(own, kind="stable")], np.bincount(own).cumsum()[:-1])
    rows = np.concatenate([np.append(each, np.full(-len(each) % BAND, -1)) for each in groups])
    shape = len(rows) // BAND, BAND, features.shape[1]
    cells = aligned_zeros(len(rows) * features.shape[1])
    cells[:] = features[rows].reshape(shape).transpose(0, 2, 1).ravel()
    return _Bands(cells, rows, classes[rows[::BAND]])


@inlined
def _gaps(mine: Number, theirs: Vector) -> Vector:
    return as_float(as_bits(theirs - mine) & _ALL_BUT_SIGN)


@inlined
def _capped(gaps: Vector, cap: Number) -> Vector:
    return where(gaps > cap, cap, gaps)


@inlined
def _differences(mine: Vector, theirs: Vector, cap: Number, unknown: Vector) -> Vector:
    """A missing number is as far from a known one as the scale allows, and 1 from another missing one."""
    gaps, known = _capped(_gaps(mine, theirs), cap), where(mine == mine, mine, theirs)
    farthest = where(known < 0.5, 1.0 - known, where(known >= 0.5, known, 1.0))
    return where(gaps >= 0.0, gaps, where(unknown < 0.0, farthest, unknown))


@bare_kernel
def _search(
    columns: _Columns, bands: _Bands, visits: Indices, found: _Nearest, lanes: Floats, meter: Indices
) -> None:
    cells, caps, unknown, has_missing = columns
    width, slots = len(has_missing), found.rows.shape[2]
    is_plain = True
    for column in range(width):
        is_plain &= caps[column] > 1 and not has_missing[column]
    for tile in range(0, len(visits), _TILE):
        for band in range(len(bands.classes)):
            label, start = bands.classes[band], band * width * BAND
            for visit in range(tile, min(tile + _TILE, len(visits))):
                row, distances = visits[visit], band_of(0.0)
                for column in range(width):
                    mine = cells[np.uintp(row * len(caps) + column)]
                    theirs = band_at(bands.cells, start + column * BAND)
                    if is_plain:
                        distances = distances + _gaps(mine, theirs)
                    elif has_missing[column]:
                        gaps = _differences(band_of(mine), theirs, caps[column], band_of(unknown[column]))
                        distances = distances + gaps
                    else:
                        distances = distances + _capped(_gaps(mine, theirs), caps[column])
                is_full = found.used[visit, label] == slots
                limit = found.distances[visit, label, found.farthest[visit, label]] if is_full else np.inf
                if least(distances) < limit:
                    put(lanes, 0, distances)
                    for lane in range(BAND):
                        if lanes[lane] < limit:
                            other = bands.rows[band * BAND + lane]
                            if other >= 0 and other != row:
                                limit = _admit(found, visit, label, other, lanes[lane])
        spend(meter, len(bands.cells))


@inlined
def _admit(found: _Nearest, visit: int, label: int, row: int, distance: float) -> float:
    """Take a free slot, or else the first farthest. Returns the distance that the next row must beat."""
    distances, used = found.distances[visit, label], found.used[visit, label]
    slot = used if used < len(distances) else found.farthest[visit, label]
    found.rows[visit, label, slot], distances[slot] = row, distance
    found.used[visit, label] = used = min(used + 1, len(distances))
    if used < len(distances):
        return np.inf
    farthest, limit = 0, -1.0
    for slot in range(len(distances)):
        farthest = slot if distances[slot] > limit else farthest
        limit = distances[slot] if distances[slot] > limit else limit
    found.farthest[visit, label] = farthest
    return limit


@bare_kernel
def _sort_slots(found: _Nearest, pending: Indices) -> None:
    for visit in range(found.used.shape[0]):
        for label in range(found.used.shape[1]):
            used = found.used[visit, label]
            sort_by_keys(found.distances[visit, label], found.rows[visit, label, :used], pending)


@bare_kernel
def _weigh(
    columns: _Columns,
    visits: Indices,
    found: _Nearest,
    classes: Indices,
    targets: Floats,
    class_count: int,
    shares: Floats,
    by_rank: Floats,
    sums: Floats,
    joint: Floats,
    class_gaps: Floats,
) -> None:
    for visit in range(len(visits)):
        row = visits[visit]
        own = classes[row]
        for turn in range(len(shares)):
            label = own if turn == 0 else turn - (1 if turn <= own else 0)
            pull = -1.0 if label == own else shares[label] / (1.0 - shares[own]) if class_count > 2 else 1.0
            used, ranks = found.used[visit, label], 0.0
            for slot in range(min(used, len(by_rank))):
                ranks += by_rank[slot]
            for slot in range(used):
                other = found.rows[visit, label, slot]
                weight = by_rank[slot] / ranks if len(by_rank) else 1.0 / used
                gap = _class_gap(targets[row], targets[other])
                class_gaps[0] += gap * weight
                for at in range(0, len(sums), VECTOR):
                    gaps = _differences(
                        vector_at(columns.cells, row * len(sums) + at),
                        vector_at(columns.cells, other * len(sums) + at),
                        vector_at(columns.caps, at),
                        vector_at(columns.unknown, at),
                    )
                    if not class_count:
                        put(joint, at, vector_at(joint, at) + gaps * gap * weight)
                        put(sums, at, vector_at(sums, at) + gaps * weight)
                    elif len(by_rank):
                        put(sums, at, vector_at(sums, at) + gaps * weight * pull)
                    else:
                        put(sums, at, vector_at(sums, at) + gaps / float(used) * pull)


@bare_subkernel
def _class_gap(known: float, other: float) -> float:
    return max(known, 1.0 - known) if np.isnan(other) else abs(known - other)
