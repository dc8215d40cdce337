"""InfoGainTree: information gain over equal-width bins that span only the values at each node."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.runtime.allocation_free import OutOfRoomError, bare_kernel, bare_subkernel
from arfftools_native.sample import Positions, Sample
from arfftools_native.trees.flat import (
    BY_BIN,
    BY_LABEL,
    ClassTree,
    FlatTree,
    bin_of,
    blank_tree,
    parents,
    taken,
)
from arfftools_native.trees.members import (
    Members,
    assign_branches,
    children,
    count_classes,
    hand_down,
    members_of,
    root_members,
)

_NOISE = 1e-9  # Entropies, in bits, that differ by less than this are equal.


@dataclass(frozen=True, kw_only=True)
class BinnedSettings:
    """A node is a leaf when its entropy is under `entropy`: a share of the root's if `relative`, or bits."""

    bins: int = 10
    entropy: float = 0.6
    relative: bool = True
    max_depth: int = 20


class _Histograms(NamedTuple):
    """Feature i has the rows of `counts` from `starts[i]`: one per branch, and a last for missing values."""

    starts: Indices
    low: Floats
    high: Floats
    counts: Floats


def fit_binned(sample: Sample, rows: Indices, settings: BinnedSettings) -> ClassTree:
    """The tree of these distinct rows. A row that lacks a tested value follows the heaviest branch."""
    weights, limit = sample.weights[rows], settings.entropy
    if settings.relative:
        root = np.bincount(sample.labels[rows], weights, sample.classes).astype(np.float64)
        limit *= _information(root) / root.sum() if root.any() else 0
    arity = sample.arity[sample.features]
    starts = np.concatenate(([0], np.cumsum(np.where(arity, arity, settings.bins) + 1))).astype(np.intp)
    bounds = np.empty(len(arity)), np.empty(len(arity))
    histograms = _Histograms(starts, *bounds, np.empty((starts[-1], sample.classes)))
    room = len(rows) + settings.bins + 1
    while True:
        tree, depths = blank_tree(room, sample.classes), np.zeros(room, np.intp)
        members = root_members(sample, rows, room=len(rows), nodes=room)
        members = members._replace(cursors=np.empty(max(settings.bins, len(members.cursors)), np.intp))
        run = _grow.sized(12 * len(rows) * (len(arity) + 1))
        try:
            nodes = run(sample, members, histograms, tree, depths, float(limit), settings.max_depth)
        except OutOfRoomError:
            room *= 4
        else:
            return _labelled(taken(tree, np.arange(nodes)))


def _labelled(tree: FlatTree) -> ClassTree:
    """Turn class weights into probabilities. An empty leaf takes its parent's."""
    weight = tree.output.sum(axis=1)
    speaker = np.where(weight > 0, np.arange(len(weight)), np.maximum(parents(tree), 0))
    errors = weight - tree.output.max(axis=1)
    tree.output[:] = tree.output[speaker] / np.where(weight > 0, weight, np.inf)[speaker, None]
    return ClassTree(tree, weight, tree.output.argmax(axis=1), errors)


@bare_kernel
def _grow(
    sample: Sample,
    members: Members,
    histograms: _Histograms,
    tree: FlatTree,
    depths: Indices,
    entropy_limit: float,
    max_depth: int,
) -> int:
    """Grow level by level, and return the number of nodes."""
    node, nodes = 0, 1
    while node < nodes:
        rows, weights = members_of(members, node)
        total = count_classes(sample.labels, rows, weights, tree.output[node])
        before = _information(tree.output[node])
        if depths[node] < max_depth and before > 0 and before / total >= entropy_limit - _NOISE:
            _find_spans(sample, rows, weights, histograms)
            _fill(sample, rows, weights, histograms)
            best = _best_feature(histograms, before, total)
            if best >= 0:
                _split(sample, members, histograms, best, tree, node, nodes)
                for child in children(tree, node):
                    depths[child] = depths[node] + 1
                    nodes += 1
        node += 1
    return nodes


@bare_subkernel
def _find_spans(sample: Sample, rows: Positions, weights: Floats, histograms: _Histograms) -> None:
    """The least and greatest finite value of each feature, among rows that weigh anything."""
    low, high = histograms.low, histograms.high
    for index in range(len(low)):
        low[index], high[index] = math.inf, -math.inf
    for position in range(len(rows)):
        for index in range(len(low) if weights[position] > 0 else 0):
            value = sample.values[rows[position], np.uint64(sample.features[index])]
            if abs(value) < math.inf:
                low[index], high[index] = min(low[index], value), max(high[index], value)


@bare_subkernel
def _fill(sample: Sample, rows: Positions, weights: Floats, histograms: _Histograms) -> None:
    starts, low, high, counts = histograms
    for slot in range(len(counts)):
        for label in range(sample.classes):
            counts[slot, label] = 0.0
    for position in range(len(rows)):
        row = rows[position]
        for index in range(len(low)):
            feature = np.uint64(sample.features[index])
            value, branches = sample.values[row, feature], starts[index + 1] - starts[index] - 1
            if math.isnan(value):
                branch = branches
            elif sample.arity[feature]:
                branch = int(value)
            elif high[index] > low[index]:
                branch = bin_of(value, low[index], high[index] - low[index], branches)
            else:
                branch = 0
            counts[np.uint64(starts[index] + branch), sample.labels[row]] += weights[position]


@bare_subkernel
def _best_feature(histograms: _Histograms, before: float, total: float) -> int:
    """The position of the first feature of greatest gain, or -1 if none gains anything."""
    best, least = -1, before
    for index in range(len(histograms.low)):
        counts = histograms.counts[histograms.starts[index] : histograms.starts[index + 1]]
        heaviest = _heaviest(counts[:-1])
        for label in range(counts.shape[1]):
            counts[heaviest, label] += counts[-1, label]
        after = 0.0
        for branch in range(len(counts) - 1):
            after += _information(counts[branch])
        if (least - after) / total > _NOISE:
            best, least = index, after
    return best


@bare_subkernel
def _split(
    sample: Sample,
    members: Members,
    histograms: _Histograms,
    index: int,
    tree: FlatTree,
    node: int,
    first: int,
) -> None:
    counts = histograms.counts[histograms.starts[index] : histograms.starts[index + 1] - 1]
    if first + len(counts) > len(tree.test):
        raise OutOfRoomError
    feature = sample.features[index]
    tree.test[node], tree.feature[node] = BY_LABEL if sample.arity[feature] else BY_BIN, feature
    tree.threshold[node], tree.span[node] = (
        histograms.low[index],
        histograms.high[index] - histograms.low[index],
    )
    tree.first_child[node], tree.branches[node] = first, len(counts)
    tree.share[first + _heaviest(counts)] = 1.0
    hand_down(tree, node, members, assign_branches(sample, tree, node, members), keep=False)


@bare_subkernel
def _heaviest(counts: Floats) -> int:
    heaviest, most = 0, 0.0
    for branch in range(len(counts)):
        weight = 0.0
        for count in counts[branch]:
            weight += count
        if weight > most * (1 + _NOISE):
            heaviest, most = branch, weight
    return heaviest


@bare_subkernel
def _information(counts: Floats) -> float:
    """Entropy in bits, times the total weight."""
    total = bits = 0.0
    for count in counts:
        total += count
    for count in counts:
        if 0 < count < total:
            bits -= count * math.log2(count / total)
    return bits
