"""A linear support vector machine, by dual coordinate descent (Hsieh and others, ICML 2008).

It minimises  lambda / 2 * (|w|^2 + b^2) + the weighted mean of max(0, 1 - y (w.x + b)).  That is LIBLINEAR's
hinge-loss problem with C = 1 / (lambda * rows) and a bias feature of 1.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from arfftools_native.arrays import Floats, Indices, Singles
from arfftools_native.runtime.jit import kernel_with

DEFAULT_LAMBDA = 1e-4
_MAX_FULL_PASSES = 300
_SETTLED_MARGIN = 0.05
_ROUNDING = 1e-5  # In single-precision margins. On separable data it would pass for most of the gap.


@dataclass(frozen=True, eq=False)
class Hyperplane:
    """A row's score is its dot product with `weights`, plus `bias`."""

    weights: Floats
    bias: float
    converged: bool


def fit_linear_svm(
    rows: ArrayLike,
    is_positive: ArrayLike,
    *,
    regularisation: float = DEFAULT_LAMBDA,
    row_weights: ArrayLike | None = None,
    tolerance: float = 1e-3,
    seed: int = 1,
) -> Hyperplane:
    """Stops once the duality gap proves the objective to be within the fraction `tolerance` of its least."""
    points = np.require(rows, np.float32, ["C", "W"])
    signs = np.where(np.asarray(is_positive, dtype=bool), 1.0, -1.0)
    shares = np.ones(len(signs)) if row_weights is None else np.asarray(row_weights, dtype=np.float64)
    if points.ndim != 2 or not signs.shape == shares.shape == points.shape[:1]:
        raise ValueError(f"need one label and weight a row, got shapes {points.shape} and {signs.shape}")
    if not (regularisation > 0 and shares.sum() > 0):
        raise ValueError("lambda and the rows' total weight must be above 0")
    caps = shares / (regularisation * shares.sum())
    curvatures = np.einsum("ij,ij->i", points, points).astype(np.float64) + 1
    duals, plane = np.zeros(len(points)), np.zeros(points.shape[1] + 1)
    random = np.random.default_rng(seed % 2**64)
    movable = np.arange(len(points))
    for _ in range(_MAX_FULL_PASSES):
        # About as much work between checks of the gap as three passes over every row.
        for _ in range(min(3 * len(points) // max(len(movable), 1), 100)):
            _descend(points, signs, caps, curvatures, random.permutation(movable), duals, plane)
        shortfalls = 1 - signs * (np.einsum("ij,j->i", points, plane[:-1].astype(np.float32)) + plane[-1])
        norm = np.square(plane).sum()
        objective = norm / 2 + (caps * np.maximum(shortfalls - _ROUNDING, 0)).sum()
        if converged := objective - (duals.sum() - norm / 2) <= tolerance * objective:
            break
        # Most rows lie well to one side of the margin with their dual at a bound, and can sit out a while.
        settled = ((duals == 0) & (shortfalls < -_SETTLED_MARGIN)) | (
            (duals == caps) & (shortfalls > _SETTLED_MARGIN)
        )
        movable = np.flatnonzero(~settled)
    return Hyperplane(plane[:-1], float(plane[-1]), bool(converged))


@kernel_with(fastmath=True)
def _descend(
    points: Singles,
    signs: Floats,
    caps: Floats,
    curvatures: Floats,
    order: Indices,
    duals: Floats,
    plane: Floats,
) -> None:
    width = points.shape[1]
    for row in order:
        point, score = points[row], plane[width]
        for column in range(width):
            score += plane[column] * point[column]
        dual = min(max(duals[row] + (1 - signs[row] * score) / curvatures[row], 0.0), caps[row])
        step = (dual - duals[row]) * signs[row]
        if step != 0:
            duals[row] = dual
            plane[width] += step
            for column in range(width):
                plane[column] += step * point[column]
