"""First centres for clustering colours. Any of these may give fewer than k; `topped_up` adds the rest."""

import itertools
import math

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.clusters.kmeans.points import Points
from arfftools_native.runtime.jit import kernel

_PEAK_BINS = 16
_PEAK_REACH = 2.0
_SPREAD_DRAWS_PER_CENTRE = 25


def random_colours(cells: Points, k: int, rng: np.random.Generator) -> Floats:
    """Colours drawn evenly from the box that holds the image's colours."""
    return rng.uniform(cells.values.min(axis=0), cells.values.max(axis=0), (k, cells.values.shape[1]))


def spread_pixels(cells: Points, k: int, rng: np.random.Generator) -> Floats:
    """Pixels drawn at random, each accepted only if far enough from those so far.

    Far enough starts as the colours' root mean square distance from their mean, and shrinks by a fifth each
    time that a round of draws does not find k.
    """
    shares = cells.weights / cells.weights.sum()
    _, gap = _mean_and_spread(cells)
    accepted = [cells.values[rng.choice(len(cells), p=shares)]]
    for _ in range(20):
        for colour in cells.values[rng.choice(len(cells), _SPREAD_DRAWS_PER_CENTRE * k, p=shares)]:
            if len(accepted) == min(k, len(cells)):
                return np.array(accepted)
            if np.linalg.norm(accepted - colour, axis=1).min() > gap:
                accepted.append(colour)
        gap *= 0.8
    return np.array(accepted)


def histogram_peaks(cells: Points) -> tuple[Floats, Floats]:
    """The peaks of the colour histogram and the share of the pixels on each one's slopes, largest first."""
    mean, spread = _mean_and_spread(cells)
    # A few outlying pixels must not stretch the histogram until all the rest share one bin.
    offsets = cells.values.clip(mean - _PEAK_REACH * spread, mean + _PEAK_REACH * spread)
    offsets -= offsets.min(axis=0)
    bins = (offsets * ((_PEAK_BINS - 1) / (offsets.max() or 1.0)) + 0.5).astype(np.intp)
    side = _PEAK_BINS + 2  # An empty border gives every bin all 26 neighbours.
    strides = np.array([side * side, side, 1])
    cell_bins = (bins + 1) @ strides
    heights = np.bincount(cell_bins, cells.weights, side**3)
    occupied = np.flatnonzero(heights)
    neighbours = occupied[:, None] + np.array(list(itertools.product((-1, 0, 1), repeat=3))) @ strides
    summit = np.arange(side**3)
    summit[occupied] = neighbours[np.arange(len(occupied)), heights[neighbours].argmax(axis=1)]
    while (summit != summit[summit]).any():
        summit = summit[summit]
    masses = np.bincount(summit, heights)
    peaks = np.argsort(-masses, kind="stable")[: np.count_nonzero(masses)]
    sums = np.column_stack([np.bincount(cell_bins, cells.weights * axis, side**3) for axis in cells.values.T])
    return sums[peaks] / heights[peaks, None], masses[peaks] / masses.sum()


def plus_plus(cells: Points, k: int, rng: np.random.Generator) -> Floats:
    """k-means++ (Arthur and Vassilvitskii, 2007), keeping the best of a few draws for each centre."""
    draws = rng.random((min(k, len(cells)), 2 + int(math.log(k))))
    rows = np.empty(len(draws), dtype=np.intp)
    _plus_plus.sized(3 * draws.size * len(cells))(cells.values.T.copy(), cells.weights, draws, rows)
    return cells.values[rows]


def topped_up(cells: Points, centres: Floats, k: int) -> Floats:
    """`centres` and, until there are k or no error is left, the colour that adds most to the error."""
    chosen = list(centres)
    if len(chosen) < k:
        distances = np.min([cells.squared_distances(centre) for centre in chosen], axis=0)
        while len(chosen) < min(k, len(cells)):
            chosen.append(cells.values[(cells.weights * distances).argmax()])
            distances = np.minimum(distances, cells.squared_distances(chosen[-1]))
    return np.array(chosen)


def _mean_and_spread(cells: Points) -> tuple[Floats, float]:
    shares = cells.weights / cells.weights.sum()
    mean = shares @ cells.values
    return mean, math.sqrt(shares @ cells.squared_distances(mean))


@kernel
def _plus_plus(axes: Floats, weights: Floats, draws: Floats, rows: Indices) -> None:
    count = len(weights)
    errors, trial, best = np.empty(count), np.empty(count), np.empty(count)
    for cell in range(count):
        errors[cell] = weights[cell] * 1e30  # Nothing is covered yet, so the first draw goes by weight.
    running = np.empty(count)
    for centre in range(len(draws)):
        total, least = 0.0, np.inf
        for cell in range(count):
            total += errors[cell]
            running[cell] = total
        for draw in draws[centre]:
            row = 0
            while row < count - 1 and running[row] <= draw * total:
                row += 1
            x, y, z, error = axes[0, row], axes[1, row], axes[2, row], 0.0
            for cell in range(count):
                squared = (axes[0, cell] - x) ** 2 + (axes[1, cell] - y) ** 2 + (axes[2, cell] - z) ** 2
                new, old = weights[cell] * squared, errors[cell]
                trial[cell] = new if new < old else old
            for cell in range(count):
                error += trial[cell]
            if error < least:
                least, rows[centre], trial, best = error, row, best, trial
        errors, best = best, errors
