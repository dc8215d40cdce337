"""Whole runs of k-means, scored as SimpleKMeans scores them."""

from collections.abc import Iterable

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.clusters.kmeans.lloyd import Clusters, iterate
from arfftools_native.clusters.kmeans.nearest import nearest_centres
from arfftools_native.clusters.kmeans.points import Points
from arfftools_native.clusters.kmeans.weka_starts import random_rows
from arfftools_native.weka.sums import in_order


def squared_error(points: Points, centres: Floats) -> tuple[float, Indices]:
    """The sum of squared errors, and each row's nearest centre.

    Weka prints every digit, so this follows its order: root, square, add up by cluster, then in all.
    """
    scaled, squares = (centres - points.low) / points.width, np.empty(len(points))
    nearest, _ = nearest_centres(points.scaled, scaled, points.nominal, errors=squares)
    distances = np.sqrt(squares)
    return in_order(np.bincount(nearest, distances * (distances * points.weights)).astype(float)), nearest


def best_of_random_runs(
    points: Points, k: int, seeds: Iterable[int], *, max_passes: int
) -> tuple[Points, Clusters]:
    """The first run with the least error, and the rows in the order in which it saw them."""

    def run(seed: int) -> tuple[Points, Clusters]:
        starts, order = random_rows(points, k, seed)
        ordered = points.shuffled(order)
        return ordered, iterate(ordered, points.values[starts], max_passes=max_passes)

    return min(map(run, seeds), key=lambda found: squared_error(found[0], found[1].centres)[0])
