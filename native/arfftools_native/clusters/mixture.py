"""A mixture of independent normal and categorical distributions, fitted by expectation maximisation.

A mixture is one array with a column for each cluster. Its first row holds the priors. Then each attribute has
its rows, from `starts[attribute]`: a mean and a deviation, or a count for each label and then their total.
Sums run in Weka's order.
"""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.runtime.allocation_free import bare_kernel, bare_subkernel
from arfftools_native.runtime.interruption import spend, work_meter
from arfftools_native.runtime.vectors import BAND, aligned_zeros, band_at, band_of, padded, put
from arfftools_native.weka.java_math import exp_in_place, java_log
from arfftools_native.weka.sums import in_order, sums_in_order

_LOG_ROOT_TWO_PI = math.log(math.sqrt(2 * math.pi))
_BLOCK = 256  # Rows whose memberships stay in the fastest cache.


class _Rows(NamedTuple):
    """`columns` is (attributes, rows), with nothing missing. `label_counts` is 0 for a numeric attribute."""

    columns: Floats
    weights: Floats
    label_counts: Indices
    starts: Indices


def starts_of(label_counts: Indices) -> Indices:
    """Each attribute's first row in a mixture, and then the number of rows."""
    return np.append(1, np.where(label_counts > 0, label_counts + 1, 2)).cumsum()


def memberships(values: Floats, label_counts: Indices, mixture: Floats) -> tuple[Floats, Floats]:
    """The (rows, clusters) probabilities, and each row's log density."""
    rows, count = _rows(values, np.ones(len(values)), label_counts), mixture.shape[1]
    shares, densities = np.empty((len(values), count)), np.empty(len(values))
    run = _explain.sized(values.size * count + 20 * shares.size)
    run(
        rows, mixture, np.empty_like(mixture), np.empty((count + 2) * _BLOCK), shares, densities, work_meter()
    )
    return shares, densities


def deviations(values: Floats, weights: Floats, labels: Indices, count: int) -> Floats:
    """The sample deviation of each column in each of `count` groups. It is NaN for a weight of 1 or less."""
    totals, (means, scatter) = np.zeros(count), np.zeros((2, count, values.shape[1]))
    _scatter.sized(3 * values.size)(values, weights, labels, totals, means, scatter)
    variances = np.maximum(scatter, 0) / np.where(totals > 1, totals - 1, np.nan)[:, None]
    return np.asarray(np.sqrt(variances))


def from_groups(
    values: Floats, weights: Floats, label_counts: Indices, labels: Indices, means: Floats, spreads: Floats
) -> Floats:
    """The mixture of hard clusters with these (clusters, attributes) means and deviations."""
    starts, count = starts_of(label_counts), len(means)
    mixture, sizes, is_numeric = (
        np.empty((starts[-1], count)),
        np.bincount(labels, weights),
        label_counts == 0,
    )
    mixture[0] = sizes / in_order(sizes)
    mixture[starts[:-1][is_numeric]], mixture[starts[:-1][is_numeric] + 1] = (
        each.T[is_numeric] for each in (means, spreads)
    )
    for column in np.flatnonzero(label_counts):
        cells, size = values[:, column].astype(np.intp) * count + labels, label_counts[column]
        seen, last = np.bincount(cells, weights, size * count).reshape(size, count), starts[column + 1] - 1
        mixture[starts[column] : last] = 1 + seen
        mixture[last] = sums_in_order(np.vstack([np.full(count, size), seen]), 0)
    return mixture


def improve(
    values: Floats,
    weights: Floats,
    label_counts: Indices,
    mixture: Floats,
    *,
    fallbacks: Floats,
    least_deviation: float,
    least_gain: float,
    most_passes: int,
) -> int:
    """Change `mixture` until the log likelihood stops rising. Returns the passes.

    They are negated if a cluster empties in the last of them.
    A deviation of `least_deviation` or less is replaced by its attribute's entry in `fallbacks`.
    """
    numbers, count = values[:, label_counts == 0], mixture.shape[1]
    width = numbers.shape[1]
    stride = padded(2 * width + 1, BAND)
    # What each row adds to a cluster's sums, before its membership: its weight, its numbers, their squares.
    terms = aligned_zeros(len(values) * stride)
    terms.reshape(-1, stride)[:, : 2 * width + 1] = (
        np.column_stack([np.ones(len(values)), numbers, numbers * numbers]) * weights[:, None]
    )
    return _improve.sized(10 * (values.size + 20 * len(values)) * count)(
        _rows(values, weights, label_counts),
        terms,
        mixture,
        np.tile(mixture, (3, 1, 1)),
        (aligned_zeros((count + 2) * _BLOCK), aligned_zeros(count * stride), np.empty(count)),
        fallbacks,
        (least_deviation, least_gain, most_passes),
        work_meter(),
    )


def _rows(values: Floats, weights: Floats, label_counts: Indices) -> _Rows:
    return _Rows(np.array(values.T, order="C"), weights, label_counts, starts_of(label_counts))


@bare_kernel
def _scatter(
    values: Floats, weights: Floats, labels: Indices, totals: Floats, means: Floats, scatter: Floats
) -> None:
    for row in range(len(values)):
        group, weight = labels[row], weights[row]
        is_first = totals[group] == 0
        totals[group] += weight
        for column in range(values.shape[1]):
            value = values[row, column]
            step = weight * (value - means[group, column])
            means[group, column] = value if is_first else means[group, column] + step / totals[group]
            scatter[group, column] += step * (value - means[group, column])


@bare_kernel
def _explain(
    rows: _Rows,
    mixture: Floats,
    logs: Floats,
    block: Floats,
    shares: Floats,
    densities: Floats,
    meter: Indices,
) -> None:
    _take_logs(rows, mixture, logs)
    for first in range(0, len(densities), _BLOCK):
        size, count = _expect(rows, first, mixture, logs, block), mixture.shape[1]
        for row in range(size):
            densities[first + row] = block[count * _BLOCK + row]
            for cluster in range(count):
                shares[first + row, cluster] = block[cluster * _BLOCK + row]
        spend(meter, _BLOCK * mixture.size)


@bare_kernel
def _improve(
    rows: _Rows,
    terms: Floats,
    mixture: Floats,
    spares: Floats,
    room: tuple[Floats, Floats, Floats],
    fallbacks: Floats,
    limits: tuple[float, float, int],
    meter: Indices,
) -> int:
    """Each pass reads the rows once: it finds their memberships, and sums them for the next mixture."""
    (block, sums, pulls), (least_deviation, least_gain, most_passes) = room, limits
    before, following, logs, count, last = spares[0], spares[1], spares[2], mixture.shape[1], 0.0
    for done in range(most_passes):
        _take_logs(rows, mixture, logs)
        _reset(rows, following, sums)
        likelihood = total = 0.0
        for first in range(0, len(rows.weights), _BLOCK):
            size = _expect(rows, first, mixture, logs, block)
            for row in range(size):
                likelihood += rows.weights[first + row] * block[count * _BLOCK + row]
                total += rows.weights[first + row]
            _add_block(rows, first, size, block, terms, sums, pulls, following)
            spend(meter, _BLOCK * mixture.size)
        gain, last = likelihood / total - last, likelihood / total
        if done and gain < least_gain:
            _copy(before if gain < 0 else mixture, mixture)
            return done - 1 if gain < 0 else done
        if not _maximise(rows, sums, fallbacks, least_deviation, following):
            return -1 - done
        _copy(mixture, before)
        _copy(following, mixture)
    return most_passes


@bare_subkernel
def _copy(source: Floats, target: Floats) -> None:
    for row in range(len(source)):
        for cluster in range(source.shape[1]):
            target[row, cluster] = source[row, cluster]


@bare_subkernel
def _take_logs(rows: _Rows, mixture: Floats, logs: Floats) -> None:
    """Of the priors, the deviations and the labels' shares, each in its own place."""
    for column in range(-1, len(rows.label_counts)):
        labels = rows.label_counts[column] if column >= 0 else 0
        start = rows.starts[column] + (0 if labels else 1) if column >= 0 else 0
        for place in range(start, start + max(labels, 1)):
            for cluster in range(mixture.shape[1]):
                total = mixture[start + labels, cluster] if labels else 1.0
                logs[place, cluster] = java_log(mixture[place, cluster] / total)


@bare_subkernel
def _expect(rows: _Rows, first: int, mixture: Floats, logs: Floats, block: Floats) -> int:
    """Fill `block` with each cluster's memberships and then the log densities. Returns how many rows."""
    size, count = min(_BLOCK, len(rows.weights) - first), mixture.shape[1]
    peaks, totals = block[count * _BLOCK :], block[(count + 1) * _BLOCK :]
    for row in range(size):
        peaks[row], totals[row] = -np.inf, 0.0
    for cluster in range(count):
        joint = block[cluster * _BLOCK :]
        for row in range(size):
            joint[row] = 0.0
        for column in range(len(rows.label_counts)):
            values, start = rows.columns[column, first:], rows.starts[column]
            if rows.label_counts[column]:
                for row in range(size):
                    joint[row] += logs[np.uintp(start + int(values[row])), cluster]
                continue
            mean, deviation, log = (
                mixture[start, cluster],
                mixture[start + 1, cluster],
                logs[start + 1, cluster],
            )
            for row in range(size):
                gap = values[row] - mean
                joint[row] += -(gap * gap / (2 * deviation * deviation)) - _LOG_ROOT_TWO_PI - log
        prior = logs[0, cluster]
        for row in range(size):
            joint[row] += prior
            peaks[row] = joint[row] if joint[row] > peaks[row] else peaks[row]
    for cluster in range(count):
        joint = block[cluster * _BLOCK :]
        for row in range(size):
            joint[row] -= peaks[row]
        exp_in_place(joint, 0, size)
        for row in range(size):
            totals[row] += joint[row]
    for cluster in range(count):
        joint = block[cluster * _BLOCK :]
        for row in range(size):
            joint[row] /= totals[row]
    for row in range(size):
        peaks[row] += java_log(totals[row])
    return size


@bare_subkernel
def _reset(rows: _Rows, mixture: Floats, sums: Floats) -> None:
    """Every label starts with a count of 1."""
    for at in range(len(sums)):
        sums[at] = 0.0
    for column in range(len(rows.label_counts)):
        labels = rows.label_counts[column]
        for label in range(labels + 1):
            for cluster in range(mixture.shape[1]):
                mixture[rows.starts[column] + label, cluster] = 1.0 if label < labels else labels


@bare_subkernel
def _add_block(
    rows: _Rows,
    first: int,
    size: int,
    block: Floats,
    terms: Floats,
    sums: Floats,
    pulls: Floats,
    counts: Floats,
) -> None:
    stride = len(sums) // len(pulls)
    for cluster in range(len(pulls)):
        shares = block[cluster * _BLOCK :]
        for at in range(0, stride, BAND):
            total = band_at(sums, cluster * stride + at)
            for row in range(size):
                total = total + band_at(terms, (first + row) * stride + at) * band_of(shares[row])
            put(sums, cluster * stride + at, total)
    for row in range(size):
        for cluster in range(len(pulls)):
            pulls[cluster] = rows.weights[first + row] * block[cluster * _BLOCK + row]
        for column in range(len(rows.label_counts)):
            labels, start = rows.label_counts[column], rows.starts[column]
            if labels:
                own, whole = (
                    np.uintp(start + int(rows.columns[column, first + row])),
                    np.uintp(start + labels),
                )
                for cluster in range(len(pulls)):
                    counts[own, cluster] += pulls[cluster]
                    counts[whole, cluster] += pulls[cluster]


@bare_subkernel
def _maximise(rows: _Rows, sums: Floats, fallbacks: Floats, least_deviation: float, mixture: Floats) -> bool:
    """Priors, means and deviations from their sums. False if a cluster has no weight."""
    count, width, total = mixture.shape[1], 0, 0.0
    stride = len(sums) // count
    for labels in rows.label_counts:
        width += 0 if labels else 1
    for cluster in range(count):
        total += sums[cluster * stride]
    for cluster in range(count):
        at = cluster * stride
        weight = sums[at]
        mixture[0, cluster] = weight / total
        if not mixture[0, cluster] > 0:
            return False
        for column in range(len(rows.label_counts)):
            if not rows.label_counts[column]:
                at += 1
                deviation = math.sqrt(max((sums[at + width] - sums[at] * sums[at] / weight) / weight, 0.0))
                mixture[rows.starts[column], cluster] = sums[at] / weight
                spread = deviation if deviation > least_deviation else fallbacks[column]
                mixture[rows.starts[column] + 1, cluster] = spread
    return True
