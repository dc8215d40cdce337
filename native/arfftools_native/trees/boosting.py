"""Gradient boosting of the logistic loss (Friedman, 2001), with trees grown by levels over histograms."""

from collections.abc import Iterator

import numpy as np
from numpy.random import Generator

from arfftools_native.arrays import Bytes, Flags, Floats, Indices, Singles
from arfftools_native.odds import logistic
from arfftools_native.runtime.jit import kernel
from arfftools_native.trees.flat import FlatTree, binary_tree

_BINS = 64
_SHRINKAGE = 10.0  # Added to each leaf's curvature, so that a leaf of few rows says little.
_ROWS_FOR_CUTS = 20_000


def boosted_trees(
    rows: Singles, is_positive: Flags, random: Generator, *, depth: int, rate: float, share: float
) -> Iterator[FlatTree]:
    """Trees without end, whose sum approaches the log odds. Each split is offered a `share` of features."""
    if rows.ndim != 2 or is_positive.shape != rows.shape[:1] or not rows.size:
        raise ValueError(f"rows of shape {rows.shape} do not fit classes of shape {is_positive.shape}")
    sample = rows[:: len(rows) // _ROWS_FOR_CUTS + 1]
    quantiles = np.quantile(sample, np.arange(1, _BINS) / _BINS, axis=0, method="lower")
    cuts = np.vstack([quantiles, np.full(rows.shape[1], np.inf)]).T
    bins = np.column_stack(
        [np.searchsorted(cuts[f, :-1], rows[:, f]).astype(np.uint8) for f in range(len(cuts))]
    )
    odds, offered = np.zeros(len(rows), np.float32), max(round(share * len(cuts)), 1)
    inner = 2**depth - 1
    left = np.concatenate([2 * np.arange(inner) + 1, np.full(inner + 1, -1)])
    while True:
        chances = logistic(odds)
        slopes, curvatures = is_positive - chances, chances * (1 - chances)
        nodes, features, limits = np.zeros(len(rows), np.intp), [], []
        for level in range(depth):
            choices = random.random((2**level, len(cuts))).argsort(axis=1)[:, :offered].copy()
            sums = np.zeros((*choices.shape, _BINS, 2))
            _add_up(bins, nodes, choices, slopes, curvatures, sums)
            feature, limit, halves = _best_splits(sums, choices)
            _descend(bins, feature, limit, nodes)
            features += feature.tolist()
            limits += limit.tolist()
        values = (rate * halves[:, 0] / (halves[:, 1] + _SHRINKAGE)).astype(np.float32)
        odds += values[nodes]
        tested, thresholds = (np.pad(column, (0, inner + 1)) for column in (features, cuts[features, limits]))
        yield binary_tree(tested, thresholds, left, left + 1, np.pad(values, (inner, 0)))


def _best_splits(sums: Floats, choices: Indices) -> tuple[Indices, Indices, Floats]:
    """Each node's feature and last bin to go left, and the slope and curvature of each child in turn."""
    below = sums.cumsum(axis=2)
    sides = np.stack([below, below[:, :, -1:] - below], axis=3).reshape(len(sums), -1, 2, 2)
    best = (sides[..., 0] ** 2 / (sides[..., 1] + _SHRINKAGE)).sum(axis=2).argmax(axis=1)
    nodes = np.arange(len(sums))
    return choices[nodes, best // _BINS], best % _BINS, sides[nodes, best].reshape(-1, 2)


@kernel
def _add_up(
    bins: Bytes, nodes: Indices, choices: Indices, slopes: Singles, curvatures: Singles, sums: Floats
) -> None:
    for row in range(len(bins)):
        node, slope, curvature = np.uint64(nodes[row]), slopes[row], curvatures[row]
        for choice in range(choices.shape[1]):
            found = bins[row, np.uint64(choices[node, choice])]
            sums[node, choice, found, 0] += slope
            sums[node, choice, found, 1] += curvature


@kernel
def _descend(bins: Bytes, features: Indices, limits: Indices, nodes: Indices) -> None:
    for row in range(len(bins)):
        node = nodes[row]
        nodes[row] = 2 * node + (bins[row, features[node]] > limits[node])
