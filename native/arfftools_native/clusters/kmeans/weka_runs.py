"""Whole runs of k-means, scored as SimpleKMeans scores them."""

from collections.abc import Iterable

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.clusters.kmeans.lloyd import Clusters, iterate
from arfftools_native.clusters.kmeans.nearest import nearest_centres
from arfftools_native.clusters.kmeans.points import Points
from arfftools_native.clusters.kmeans.weka_starts import random_rows


def squared_error(points: Points, centres: Floats) -> tuple[float, Indices]:
    """The sum of squared errors, and each row's nearest centre.

    Weka prints every digit, so this follows its order: root, square, add up by cluster, then in all.
    """
    nearest, _ = nearest_centres(points.scaled, (centres - points.low) / points.width, points.nominal)
    distances = np.sqrt(points.squared_distances(centres, nearest))
    return float(np.cumsum(np.bincount(nearest, distances * (distances * points.weights)))[-1]), nearest


def best_of_random_runs(
    points: Points, k: int, seeds: Iterable[int], *, max_passes: int
) -> tuple[Points, Clusters]:
    """The first run with the least error, and the rows in the order in which it saw them."""

    def run(seed: int) -> tuple[Points, Clusters]:
        starts, order = random_rows(points, k, seed)
        ordered = points.take(order)
        return ordered, iterate(ordered, points.values[starts], max_passes=max_passes)

    return min(map(run, seeds), key=lambda found: squared_error(found[0], found[1].centres)[0])
