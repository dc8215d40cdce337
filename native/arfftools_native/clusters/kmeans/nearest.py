"""Each point's nearest centre. Distance is Euclidean, with a mismatch in a nominal column counting 1."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arfftools_native.arrays import Flags, Floats
from arfftools_native.runtime.jit import kernel, subkernel
from arfftools_native.runtime.threads import map_ranges

# Points are transposed into blocks this long, so that the loops below vectorise and stay in the first cache.
BLOCK = 256
# The rows of a block's `found` array.
LABEL, BEST, SECOND, _DISTANCE = 0, 1, 2, 3
_BLOCKS_WORTH_A_THREAD = 256


def nearest_centres(
    points: NDArray[Any],
    centres: Floats,
    nominal: Flags | None = None,
    *,
    label_type: type = np.intp,
    errors: Floats | None = None,
) -> tuple[NDArray[Any], float]:
    """Each row's nearest centre (the first on ties), and the sum of the squared distances to them.

    `errors`, if given, has an entry for each row, and receives those squared distances.
    """
    points, centres = np.ascontiguousarray(points), np.ascontiguousarray(centres, dtype=np.float64)
    if points.ndim != 2 or points.shape[1:] != centres.shape[1:] or len(centres) == 0:
        raise ValueError(f"need shapes (n, d) and (k >= 1, d), got {points.shape} and {centres.shape}")
    kinds = np.zeros(points.shape[1], dtype=np.bool_) if nominal is None else nominal
    labels: NDArray[Any] = np.empty(len(points), dtype=label_type)
    block_errors = np.empty(-(-len(points) // BLOCK))  # Summed by block, so the thread count cannot matter.
    each = np.empty(0) if errors is None else errors
    label = _label_blocks.sized(0.4 * points.size * len(centres))
    map_ranges(
        lambda first, last: label(points, centres, kinds, first, last, labels, block_errors, each),
        len(block_errors),
        smallest=_BLOCKS_WORTH_A_THREAD,
    )
    return labels, float(block_errors.sum())


@kernel
def _label_blocks(
    points: NDArray[Any],
    centres: Floats,
    nominal: Flags,
    first: int,
    last: int,
    labels: NDArray[Any],
    block_errors: Floats,
    errors: Floats,
) -> None:
    block, found = np.empty((points.shape[1], BLOCK)), np.empty((4, BLOCK))
    for index in range(first, last):
        rows, answers = points[index * BLOCK : (index + 1) * BLOCK], labels[index * BLOCK :]
        for column in range(rows.shape[1]):
            for row in range(len(rows)):
                block[column, row] = rows[row, column]
        two_nearest(block, len(rows), centres, nominal, found)
        error = 0.0
        for row in range(len(rows)):
            answers[row] = found[LABEL, row]
            error += found[BEST, row]
        block_errors[index] = error
        for row in range(len(rows) if len(errors) else 0):
            errors[index * BLOCK + row] = found[BEST, row]


@subkernel
def two_nearest(block: Floats, count: int, centres: Floats, nominal: Flags, found: Floats) -> None:
    """Fill `found` with labels and squared distances, for the first `count` points of a block."""
    label, best, second, distance = found[LABEL], found[BEST], found[SECOND], found[_DISTANCE]
    for point in range(count):
        label[point], best[point], second[point], distance[point] = 0.0, np.inf, np.inf, 0.0
    for centre in range(len(centres)):
        for column in range(len(nominal)):
            values, middle = block[column], centres[centre, column]
            if nominal[column]:
                for point in range(count):
                    distance[point] += 1.0 if values[point] != middle else 0.0
            else:
                for point in range(count):
                    distance[point] += (values[point] - middle) * (values[point] - middle)
        for point in range(count):
            new, old, runner_up, owner = distance[point], best[point], second[point], label[point]
            loser = old if new < old else new
            label[point] = float(centre) if new < old else owner
            best[point] = new if new < old else old
            second[point] = loser if loser < runner_up else runner_up
            distance[point] = 0.0
