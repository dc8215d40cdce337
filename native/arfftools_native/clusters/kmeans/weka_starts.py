"""The rows from which SimpleKMeans starts, draw for draw."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.clusters.kmeans.points import Points
from arfftools_native.weka.java_random import next_double, next_int, seeded
from arfftools_native.weka.sums import in_order
from arfftools_native.weka.tolerance import TOLERANCE


def random_rows(points: Points, k: int, seed: int) -> tuple[list[int], Indices]:
    """`-init 0`: distinct rows, from a shuffle that stops as soon as it has enough, and the order it leaves.

    Weka goes on to sum the rows in that order, which decides the last digits.
    """
    state, order = seeded(seed), np.arange(len(points))
    chosen: dict[bytes, int] = {}
    for last in range(len(points) - 1, -1, -1):
        place = next_int(state, last + 1)
        row = int(order[place])
        order[place], order[last] = order[last], row
        chosen.setdefault((points.values[row] + 0.0).tobytes(), row)  # Adding zero turns -0 into 0.
        if len(chosen) == k:
            break
    return list(chosen.values()), order


def spread_rows(points: Points, k: int, seed: int) -> list[int]:
    """`-init 1`: Weka's k-means++, which draws by distance where the paper draws by its square."""
    state = seeded(seed)

    def draw(distances: Floats, rows: list[int]) -> int | None:
        if not distances.any():
            return None
        shares = np.cumsum(distances / in_order(distances))
        return min(int(np.searchsorted(shares, next_double(state), side="right")), len(points) - 1)

    return _grow(points, k, next_int(state, len(points)), draw)


def farthest_rows(points: Points, k: int) -> list[int]:
    """`-init 3`: always the row farthest from those so far. Weka draws the first with seed 1, not -S."""

    def farthest(distances: Floats, rows: list[int]) -> int:
        distances[rows] = -1  # Once only copies of chosen rows are left, Weka takes those.
        return int(distances.argmax())

    # It scales by ranges of its own, takes one under a millionth for none, and measures the mean gap.
    points = Points.normalised(points.values, points.weights, points.label_counts)
    points = replace(points, width=np.where(points.width < TOLERANCE, np.inf, points.width))
    points = replace(points, scaled=(points.values - points.low) / points.width)
    return _grow(points, k, next_int(seeded(1), len(points)), farthest, len(points.low))


def _grow(
    points: Points, k: int, first: int, pick: Callable[[Floats, list[int]], int | None], divisor: int = 1
) -> list[int]:
    rows, distances = [first], np.full(len(points), np.inf)
    while len(rows) < min(k, len(points)):
        distances = np.minimum(
            distances, np.sqrt(points.squared_distances(points.values[rows[-1]]) / divisor)
        )
        if (row := pick(distances, rows)) is None:
            break
        rows.append(row)
    return rows
