"""Holte's 1R (1993): the class that each value, or range of values, of the best single feature predicts."""

from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats, Indices, Int32s
from arfftools_native.runtime.allocation_free import bare_kernel, inlined
from arfftools_native.runtime.threads import map_ranges
from arfftools_native.sample import Positions
from arfftools_native.trees.ranked.columns import FIRST_VALUE, IS_NOMINAL, LEVELS, Columns

_CELLS_PER_CALL = 20_000_000
_CELLS_WORTH_A_THREAD = 200_000


class OneRule(NamedTuple):
    """`labels` has an entry for each nominal value, or each range between `cuts`, and last for missing ones.

    That last is -1 if no row lacked the feature. `correct` counts the training rows that the rule gets right.
    """

    feature: int
    cuts: Floats
    labels: Indices
    correct: int


def one_rule(
    columns: Columns, rows: Positions, labels: Positions, classes: int, min_bucket: int
) -> OneRule | None:
    """The rule of the first best feature, if any has a value. `labels` are those of `rows`."""
    ranks, step = columns.about[:, LEVELS].max(initial=0) + 1, 1 + _CELLS_PER_CALL // (len(rows) + 1)

    def best_among(start: int, stop: int) -> list[OneRule]:
        counts, cuts = np.zeros((ranks + 1, classes), np.int32), np.empty((2, ranks))
        named, found = np.empty((2, ranks + 1), np.intp), []
        run = _best_rule.sized((len(rows) + ranks * classes) * (stop - start))
        for first in range(start, stop, step):
            features = first, min(first + step, stop)
            feature, side, size, correct = run(
                columns, features, rows, labels, min_bucket, counts, cuts, named
            )
            if feature >= 0:
                own = cuts[side, : 0 if columns.about[feature, IS_NOMINAL] else size - 2]
                found.append(OneRule(feature, own.copy(), named[side, :size].copy(), correct))
        return found

    parts = map_ranges(best_among, len(columns.ranks), smallest=1 + _CELLS_WORTH_A_THREAD // (len(rows) + 1))
    return max((rule for part in parts for rule in part), key=lambda rule: rule.correct, default=None)


@bare_kernel
def _best_rule(
    columns: Columns,
    features: tuple[int, int],
    rows: Positions,
    labels: Positions,
    min_bucket: int,
    counts: Int32s,
    cuts: Floats,
    named: Indices,
) -> tuple[int, int, int, int]:
    """The best of a range of features, its row of `cuts` and `named`, its labels' number and its score."""
    best, side, best_size, most = -1, 0, 0, -1
    for feature in range(features[0], features[1]):
        ranks, levels = columns.ranks[feature], columns.about[feature, LEVELS]
        for position in range(len(rows)):
            counts[ranks[rows[position]], labels[position]] += 1
        own, size, correct = named[1 - side], levels, 0
        if columns.about[feature, IS_NOMINAL]:
            for level in range(levels):
                own[level] = _commonest(counts[level])
                correct += int(counts[level, own[level]])
        else:
            values = columns.values[columns.about[feature, FIRST_VALUE] :][:levels]
            size, correct = _ranges(values, counts, min_bucket, cuts[1 - side], own)
        winner = _commonest(counts[levels])
        own[size], correct = winner if counts[levels, winner] else -1, correct + int(counts[levels, winner])
        if size and correct > most:
            best, side, best_size, most = feature, 1 - side, size + 1, correct
        for level in range(levels + 1):
            for label in range(counts.shape[1]):
                counts[level, label] = 0
    return best, side, best_size, most


@inlined
def _ranges(values: Floats, counts: Int32s, min_bucket: int, cuts: Floats, named: Indices) -> tuple[int, int]:
    """Set the cuts and the ranges' labels. Returns the number of ranges, and of rows that they get right.

    A range takes in the next value until its majority has `min_bucket` rows, and after that for as long as
    that value agrees with it. Neighbouring ranges that agree are then joined.
    """
    in_range, size, correct, leader, previous = counts[-1], 0, 0, 0, 0.0
    for level in range(len(values) + 1):
        own, is_over = counts[level], level == len(values)
        winner = _commonest(own)
        if not (own[winner] or is_over):
            continue
        if in_range[leader] and (is_over or (winner != leader and in_range[leader] >= min_bucket)):
            size += 0 if size and named[size - 1] == leader else 1
            named[size - 1], correct = leader, correct + int(in_range[leader])
            cuts[size - 1] = previous if is_over else (previous + values[level]) / 2
            for label in range(len(own)):
                in_range[label] = 0
        if not is_over:
            for label in range(len(own)):
                in_range[label] += own[label]
            leader, previous = _commonest(in_range), values[level]
    return size, correct


@inlined
def _commonest(counts: Int32s) -> int:
    winner, most = 0, counts[0]
    for label in range(1, len(counts)):
        winner, most = label if counts[label] > most else winner, max(most, counts[label])
    return winner
