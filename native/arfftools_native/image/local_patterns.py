"""Local binary patterns (Ojala, Pietikainen and Maenpaa, 2002), of four neighbours at a time."""

import numpy as np

from arfftools_native.arrays import Singles

_RINGS = (((-1, -1), (-1, 1), (1, 1), (1, -1)), ((-1, 0), (0, 1), (1, 0), (0, -1)))
_PATTERNS = 16


def pattern_histograms(levels: Singles, *, cell_size: int, radius: int) -> Singles:
    """The (32, rows, columns) share of each cell's pixels that have each pattern of lighter neighbours.

    Sixteen channels are for the diagonal neighbours, and sixteen for the upright ones.
    """
    height, width = levels.shape
    if height % cell_size or width % cell_size:
        raise ValueError(f"{levels.shape} pixels are not a whole number of cells of {cell_size}")
    rows, columns = height // cell_size, width // cell_size
    cells = np.arange(height)[:, None] // cell_size * columns + np.arange(width) // cell_size
    padded, counts = np.pad(levels, radius, "edge"), []
    for ring in _RINGS:
        patterns = np.zeros(levels.shape, np.intp)
        for bit, (down, across) in enumerate(ring):
            neighbours = padded[radius * (1 + down) :, radius * (1 + across) :][:height, :width]
            patterns += (neighbours > levels) << bit
        places = patterns * rows * columns + cells
        counts.append(np.bincount(places.ravel(), minlength=_PATTERNS * rows * columns))
    return np.asarray(np.reshape(counts, (-1, rows, columns)) / cell_size**2, np.float32)
