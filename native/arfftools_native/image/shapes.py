"""Laying one set of landmarks over another."""

import numpy as np

from arfftools_native.arrays import Floats


def best_rotation(points: Floats, target: Floats) -> Floats:
    """The orthogonal matrix R for which the centred `points @ R` lie closest to the centred `target`."""
    left, _, right = np.linalg.svd((points - points.mean(axis=0)).T @ target)
    return np.asarray(left @ right)


def spline_weights(knots: Floats, places: Floats, stiffness: float) -> Floats:
    """The matrix that takes values at 2-D `knots` to their thin-plate spline (Bookstein, 1989) at `places`.

    With a `stiffness` of 0 the spline passes through the values, and with more it bends less.
    """

    def basis(points: Floats) -> Floats:
        squared = (points[:, :1] - knots[:, 0]) ** 2 + (points[:, 1:] - knots[:, 1]) ** 2
        return np.column_stack([squared * np.log(squared + 1e-12) / 2, points, np.ones(len(points))])

    count = len(knots)
    system = np.zeros((count + 3, count + 3))
    system[:count] = basis(knots) + stiffness * np.eye(count, count + 3)
    system[count:, :count] = system[:count, count:].T
    return np.asarray(basis(places) @ np.linalg.inv(system)[:, :count])
