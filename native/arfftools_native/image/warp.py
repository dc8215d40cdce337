"""Resampling small patches, each in its own way."""

import numpy as np

from arfftools_native.arrays import Bytes, Floats, Singles
from arfftools_native.runtime.jit import kernel_with


def warp_patches(patches: Bytes, maps: Floats, bends: Floats) -> Singles:
    """Resample (n, height, width) patches bilinearly, repeating their borders where needed.

    A pixel at (x, y) from the centre is read from `maps[i] @ (x, y, 1)`. `bends` first slide the middle
    sideways by that many pixels while the edges stay, which is how a round object looks when it turns.
    """
    if patches.ndim != 3 or maps.shape != (len(patches), 2, 3) or bends.shape != (len(patches),):
        raise ValueError(f"each patch needs a 2 x 3 map and a bend, got {patches.shape} and {maps.shape}")
    if min(patches.shape[1:]) < 2 or not (np.isfinite(maps).all() and np.isfinite(bends).all()):
        raise ValueError("patches must be at least 2 x 2, and their maps finite")
    warped = np.empty(patches.shape, np.float32)
    _warp(
        np.require(patches, np.uint8, ["C", "W"]),
        np.require(maps, np.float64, ["C", "W"]),
        bends.astype(float),
        warped,
    )
    return warped


@kernel_with(fastmath=True)
def _warp(patches: Bytes, maps: Floats, bends: Floats, warped: Singles) -> None:
    count, height, width = patches.shape
    centre_x, centre_y = (width - 1) / 2, (height - 1) / 2
    xs, ys = np.empty(width, np.float32), np.empty(width, np.float32)
    for index in range(count):
        patch, to_source = patches[index], maps[index]
        for row in range(height):
            y = row - centre_y
            bend = bends[index] * (1 - 0.5 * (y / centre_y) ** 2)
            for column in range(width):
                x = column - centre_x
                x += bend * (1 - (x / centre_x) ** 2) ** 2
                source_x = to_source[0, 0] * x + to_source[0, 1] * y + to_source[0, 2] + centre_x
                source_y = to_source[1, 0] * x + to_source[1, 1] * y + to_source[1, 2] + centre_y
                xs[column] = min(max(source_x, 0.0), width - 1.001)
                ys[column] = min(max(source_y, 0.0), height - 1.001)
            for column in range(width):
                left, top = np.uint32(xs[column]), np.uint32(ys[column])
                right, bottom = left + np.uint32(1), top + np.uint32(1)
                east, south = xs[column] - np.float32(left), ys[column] - np.float32(top)
                west = np.float32(1) - east
                upper = np.float32(patch[top, left]) * west + np.float32(patch[top, right]) * east
                lower = np.float32(patch[bottom, left]) * west + np.float32(patch[bottom, right]) * east
                warped[index, row, column] = upper + (lower - upper) * south
