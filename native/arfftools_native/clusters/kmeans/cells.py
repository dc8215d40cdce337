"""An image's colours gathered into a few thousand weighted cells, on which k-means is cheap."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arfftools_native.arrays import Floats, Int32s
from arfftools_native.clusters.kmeans.points import Points
from arfftools_native.runtime.jit import kernel

_FIRST_BITS = 5
_AXIS_BITS = 10
# With this many cells to a cluster, clustering the cells is as good as clustering the pixels.
_CELLS_PER_CLUSTER = 100
_FEWEST_CELLS = 600
_SAMPLED_PIXELS = 150_000


def colour_cells(colours: NDArray[Any], *, low: float, span: float, k: int) -> Points:
    """The mean and the pixel count of each occupied cell of a grid, fine enough for `k` clusters.

    `colours` has shape (pixels, 3), with values from `low` up to `low + span`. The grid is refined until
    enough cells are occupied, so an image with few colours keeps every one of them.
    """
    colours = np.ascontiguousarray(colours)
    if colours.ndim != 2 or colours.shape[1] != 3:
        raise ValueError(f"need shape (pixels, 3), got {colours.shape}")
    if (stride := len(colours) // _SAMPLED_PIXELS) > 2:
        # One pixel from each stretch, placed at random so that no pattern in the image can hide.
        places = np.arange(0, len(colours) - stride + 1, stride)
        places += np.random.default_rng(0).integers(stride, size=len(places))
        cells = colour_cells(colours.take(places, axis=0), low=low, span=span, k=k)
        if len(cells) >= _cells_needed(k):  # Else the colours are few, and even a rare one may be a cluster.
            return Points.plain(cells.values, cells.weights * stride)
    finest = 8 if colours.dtype == np.uint8 else _AXIS_BITS
    bits, most_cells = _FIRST_BITS, 1 << (3 * _FIRST_BITS - 1)
    while True:
        slots = 2 << (most_cells - 1).bit_length()
        keys, sums = np.zeros(slots, dtype=np.int32), np.empty((slots, 4))
        count = _gather.sized(5 * len(colours))(colours, low, (1 << bits) / span, bits, keys, sums)
        if count >= _cells_needed(k) or bits == finest:
            return Points.plain(sums[:count, :3] / sums[:count, 3:], sums[:count, 3].copy())
        step = min(finest - bits, 1 if count > _FEWEST_CELLS // 8 else 3)
        bits, most_cells = bits + step, count << (3 * step)


def _cells_needed(k: int) -> int:
    return max(_FEWEST_CELLS, _CELLS_PER_CLUSTER * k)


@kernel
def _gather(colours: NDArray[Any], low: float, scale: float, bits: int, keys: Int32s, sums: Floats) -> int:
    """Add each colour to its cell, found through a hash table. The first grid's keys never collide."""
    cell_in_slot = np.empty(len(keys), dtype=np.uint32)
    top, mask, count = (1 << bits) - 1, len(keys) - 1, 0
    for pixel in range(len(colours)):
        x, y, z = np.float64(colours[pixel, 0]), np.float64(colours[pixel, 1]), np.float64(colours[pixel, 2])
        key = int((x - low) * scale) & top
        key = key << bits | int((y - low) * scale) & top
        key = key << bits | int((z - low) * scale) & top
        slot = (key + (key >> 3 * _FIRST_BITS) * 40503) & mask
        while keys[slot] != key + 1:
            if keys[slot] == 0:
                keys[slot], cell_in_slot[slot] = key + 1, count
                sums[count, 0], sums[count, 1], sums[count, 2], sums[count, 3] = 0.0, 0.0, 0.0, 0.0
                count += 1
            else:
                slot = (slot + 1) & mask
        cell = cell_in_slot[slot]
        sums[cell, 0] += x
        sums[cell, 1] += y
        sums[cell, 2] += z
        sums[cell, 3] += 1.0
    return count
