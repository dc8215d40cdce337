"""Spreading values across an image without crossing its edges."""

import numpy as np

from arfftools_native.arrays import Singles
from arfftools_native.runtime.jit import kernel_with


def edge_steps(colours: Singles) -> tuple[Singles, Singles]:
    """The colour distance of each pixel of (height, width, 3) from the one above and the one on its left."""
    down, across = np.zeros((2, *colours.shape[:2]), dtype=np.float32)
    ones = np.ones(3, dtype=np.float32)
    down[1:] = np.sqrt(np.square(colours[1:] - colours[:-1]) @ ones)
    across[:, 1:] = np.sqrt(np.square(colours[:, 1:] - colours[:, :-1]) @ ones)
    return down, across


def region_sums(plane: Singles, down: Singles, across: Singles) -> Singles:
    """Each pixel's sum of the whole `plane`, weighted by how well it is linked to each other pixel.

    `down` and `across` are the links, from 0 to 1, to the pixel above and on the left. They multiply along a
    path of one column and one row, taken in either order.
    """
    down, across = np.ascontiguousarray(down), np.ascontiguousarray(across.T)
    columns_first = _column_sums(_column_sums(plane, down).T, across).T
    return (columns_first + _column_sums(_column_sums(plane.T, across).T, down)) / 2


def path_costs(start: Singles, down: Singles, across: Singles, *, turns: int = 2) -> Singles:
    """The least of `start` plus the steps along a path to each pixel, over paths with few turns."""
    down, across = np.ascontiguousarray(down), np.ascontiguousarray(across.T)
    costs = np.array(start, dtype=np.float32, order="C")
    for _ in range(turns):
        _relax_columns(costs, down)
        costs = costs.T.copy()
        _relax_columns(costs, across)
        costs = costs.T.copy()
    return costs


def _column_sums(plane: Singles, links: Singles) -> Singles:
    sums = np.array(plane, dtype=np.float32, order="C")
    _sum_columns(sums, links)
    return sums


@kernel_with(fastmath=True)
def _sum_columns(sums: Singles, links: Singles) -> None:
    """Sums from above, then from below without counting a pixel twice. Whole rows at a time vectorise."""
    height, width = sums.shape
    for y in range(1, height):
        for x in range(width):
            sums[y, x] += links[y, x] * sums[y - 1, x]
    for y in range(height - 1, 0, -1):
        for x in range(width):
            link = links[y, x]
            sums[y - 1, x] += link * (sums[y, x] - link * sums[y - 1, x])


@kernel_with(fastmath=True)
def _relax_columns(costs: Singles, steps: Singles) -> None:
    height, width = costs.shape
    for y in range(1, height):
        for x in range(width):
            costs[y, x] = min(costs[y, x], costs[y - 1, x] + steps[y, x])
    for y in range(height - 1, 0, -1):
        for x in range(width):
            costs[y - 1, x] = min(costs[y - 1, x], costs[y, x] + steps[y, x])
