"""Lloyd's iteration, with Weka's rules for ties, empty clusters and stopping.

Bounds on each point's distances (Hamerly, "Making k-means even faster", 2010) skip the points that cannot
change cluster. They alter no result.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from arfftools_native.arrays import Flags, Floats, Indices
from arfftools_native.clusters.kmeans.nearest import BEST, BLOCK, LABEL, SECOND, two_nearest
from arfftools_native.clusters.kmeans.points import Points
from arfftools_native.runtime.jit import kernel, subkernel
from arfftools_native.runtime.threads import map_ranges

# Far more than the rounding error of the bounds, so that every near tie is measured afresh.
_BOUND_MARGIN = 1e-9
_VALUES_WORTH_A_THREAD = 1_000_000
_STEPS_AT_ONCE = 400_000_000


@dataclass(frozen=True, eq=False)
class Clusters:
    """The final centres, the labels from which they were computed, and each cluster's weight."""

    centres: Floats
    labels: Indices
    sizes: Floats
    passes: int


def iterate(
    points: Points, starts: Floats, *, max_passes: int, after_pass: Callable[[float], None] | None = None
) -> Clusters:
    """Assign and move until no label changes, a pass that counts too. Empty clusters are dropped."""
    centres = np.array(starts, dtype=np.float64)
    if centres.ndim != 2 or centres.shape[1] != points.values.shape[1] or len(centres) == 0:
        raise ValueError(f"need starts of shape (k >= 1, {points.values.shape[1]}), got {centres.shape}")
    scaled_centres, nominal = (centres - points.low) / points.width, points.nominal
    labels, slack = np.zeros(len(points), dtype=np.intp), np.full(len(points), -np.inf)
    sizes, lost = np.zeros(len(centres)), np.zeros(len(centres))
    steps = 4 * points.values.size * len(centres)
    smallest = _VALUES_WORTH_A_THREAD // max(1, centres.shape[1]) + 1
    # Threads share each pass over many rows. Over few, a pass takes less time than a call from Python.
    is_shared, at_once = len(points) >= 2 * smallest, _STEPS_AT_ONCE // (steps + 1) + 1
    data, scale = (
        (points.values, points.scaled, points.weights),
        (points.label_counts, points.low, points.width),
    )

    def assign_range(start: int, stop: int) -> bool:
        rows, assign = slice(start, stop), _assign_part.sized(steps)
        return assign(points.scaled[rows], scaled_centres, nominal, lost, labels[rows], slack[rows])

    passes, changed, outcome = 0, True, np.zeros(2, np.bool_)
    while changed and passes < max_passes:
        outcome[0] = is_shared and any(map_ranges(assign_range, len(points), smallest=smallest))
        most = 1 if is_shared else min(at_once, max_passes - passes)
        state = (centres, scaled_centres, sizes, lost, slack)
        done = _run_passes.sized(4 * steps)(data, scale, nominal, labels, state, is_shared, most, outcome)
        passes, (changed, emptied) = passes + done, outcome.tolist()
        if emptied:
            kept = sizes > 0
            centres, scaled_centres, sizes = centres[kept], scaled_centres[kept], sizes[kept]
            slack.fill(-np.inf)
            # Weka leaves the old numbers in place, so that the next pass counts as a change.
            if not changed or passes == max_passes:
                labels = (np.cumsum(kept) - 1)[labels]
        if after_pass:
            after_pass(done)
    return Clusters(centres, labels, sizes, passes)


@kernel
def _run_passes(
    data: tuple[Floats, Floats, Floats],
    scale: tuple[Indices, Floats, Floats],
    nominal: Flags,
    labels: Indices,
    state: tuple[Floats, Floats, Floats, Floats, Floats],
    is_assigned: bool,
    most: int,
    outcome: Flags,
) -> int:
    """Up to `most` passes. `outcome` says if the last changed a label, and if it emptied a cluster."""
    (values, scaled, weights), (centres, scaled_centres, sizes, lost, slack) = data, state
    for done in range(most):
        if not is_assigned:
            outcome[0] = _assign(scaled, scaled_centres, nominal, lost, labels, slack)
        outcome[1] = _move(values, weights, labels, scale, centres, scaled_centres, sizes, lost)
        if outcome[1] or not outcome[0]:
            return done + 1
    return most


@kernel
def _assign_part(
    rows: Floats, centres: Floats, nominal: Flags, lost: Floats, labels: Indices, slack: Floats
) -> bool:
    return _assign(rows, centres, nominal, lost, labels, slack)


@subkernel
def _assign(
    rows: Floats, centres: Floats, nominal: Flags, lost: Floats, labels: Indices, slack: Floats
) -> bool:
    """`slack` bounds how much nearer a row's centre is than any other; the last move used up `lost`."""
    block, found = np.empty((rows.shape[1], BLOCK)), np.empty((4, BLOCK))
    doubtful, changed, row = np.empty(BLOCK, dtype=np.intp), False, 0
    while row < len(rows):
        count = 0
        while row < len(rows) and count < BLOCK:
            slack[row] -= lost[labels[row]]
            doubtful[count] = row
            count += 0 if slack[row] > _BOUND_MARGIN else 1
            row += 1
        for point in range(count):
            values = rows[doubtful[point]]
            for column in range(len(values)):
                block[column, point] = values[column]
        two_nearest(block, count, centres, nominal, found)
        for point in range(count):
            changed |= labels[doubtful[point]] != found[LABEL, point]
            labels[doubtful[point]] = found[LABEL, point]
            slack[doubtful[point]] = math.sqrt(found[SECOND, point]) - math.sqrt(found[BEST, point])
    return changed


@subkernel
def _move(
    values: Floats,
    weights: Floats,
    labels: Indices,
    scale: tuple[Indices, Floats, Floats],
    centres: Floats,
    scaled_centres: Floats,
    sizes: Floats,
    lost: Floats,
) -> bool:
    """Move each centre to its rows' means and modes. True if a cluster is empty."""
    label_counts, low, width = scale
    _average(values, weights, labels, centres, sizes)
    for column in range(len(label_counts)):
        if label_counts[column]:
            _take_modes(values, weights, labels, column, label_counts[column], centres)
    farthest, emptied = 0.0, False
    for centre in range(len(centres)):
        moved = 0.0
        for column in range(len(label_counts)):
            new = (centres[centre, column] - low[column]) / width[column]
            step = new - scaled_centres[centre, column]
            moved += 1.0 if label_counts[column] and step != 0 else step * step
            scaled_centres[centre, column] = new
        emptied |= sizes[centre] == 0
        lost[centre] = math.sqrt(moved) if sizes[centre] else 0.0
        farthest = lost[centre] if lost[centre] > farthest else farthest
    for centre in range(len(centres)):
        lost[centre] += farthest
    return emptied


@subkernel
def _average(values: Floats, weights: Floats, labels: Indices, centres: Floats, sizes: Floats) -> None:
    """Summed afresh in row order: updating the sums would be quicker, but would round otherwise than Weka."""
    for centre in range(len(centres)):
        sizes[centre] = 0.0
        for column in range(values.shape[1]):
            centres[centre, column] = 0.0
    for row in range(len(values)):
        owner, weight = np.uintp(labels[row]), weights[row]
        sizes[owner] += weight
        for column in range(values.shape[1]):
            centres[owner, column] += weight * values[row, column]
    for centre in range(len(centres)):
        for column in range(values.shape[1]):
            centres[centre, column] /= sizes[centre]


@subkernel
def _take_modes(
    values: Floats, weights: Floats, labels: Indices, column: int, label_count: int, centres: Floats
) -> None:
    tally = np.zeros((len(centres), label_count))
    for row in range(len(values)):
        tally[labels[row], int(values[row, column])] += weights[row]
    for centre in range(len(centres)):
        mode = 0
        for label in range(label_count):
            mode = label if tally[centre, label] > tally[centre, mode] else mode
        centres[centre, column] = mode
