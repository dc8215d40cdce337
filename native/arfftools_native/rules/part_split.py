"""C4.5's choice of a test from ranked columns, for PART, which visits too few nodes to keep columns sorted.

A table holds the class weights of each value of the features that have few values. The other features are
sorted at each node.
"""

import math
from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.runtime.allocation_free import bare_subkernel
from arfftools_native.runtime.machine_words import leading_zeros
from arfftools_native.sample import Positions, Sample
from arfftools_native.trees.c45_split import (
    GAIN,
    LN_2,
    SMALLEST_GAP,
    Rules,
    Search,
    best_feature,
    least_side,
    rate_cut,
    weigh_nominal,
    weigh_numeric,
)
from arfftools_native.trees.ranked.columns import FIRST_VALUE, IS_NOMINAL, LEVELS, POSITION, Columns
from arfftools_native.weka.tolerance import TOLERANCE, beats

RADIX_BITS = 11
_CELLS_PER_SORTED_ROW = 8  # Scanning this much of a table costs as much as sorting a row.


class Chooser(NamedTuple):
    """Feature f has the rows of a table from `starts[f]` to `starts[f + 1]`: none, or one for each rank."""

    rules: Rules
    search: Search
    columns: Columns
    starts: Indices
    present: Positions
    keys: Indices
    buckets: Positions
    labels: Positions
    numbers: Floats


@bare_subkernel
def add_rows(
    sample: Sample,
    chooser: Chooser,
    rows: Positions,
    weights: Floats,
    sign: float,
    table: Floats,
    every: bool,
) -> None:
    """Add rows to a table, or with a `sign` of -1 take them out: `every` feature, or the nominal ones."""
    columns, labels = chooser.columns, chooser.labels
    for position in range(len(rows)):
        labels[position] = sample.labels[rows[position]]
    for feature in range(len(columns.ranks)):
        own, ranks = table[chooser.starts[feature] : chooser.starts[feature + 1]], columns.ranks[feature]
        if len(own) and (every or columns.about[feature, IS_NOMINAL]):
            for position in range(len(rows)):
                own[ranks[rows[position]], labels[position]] += sign * weights[position]


@bare_subkernel
def best_test(
    sample: Sample,
    chooser: Chooser,
    rows: Positions,
    weights: Floats,
    counts: Floats,
    total: float,
    table: Floats,
    is_filled: bool,
) -> tuple[int, bool]:
    """The column to test, or -1, and whether `table` now holds every feature that has rows in it.

    `counts` and `total` are the class weights of `rows`. A table that `is_filled` already holds those rows.
    """
    rules, search, columns = chooser.rules, chooser.search, chooser.columns
    unweighted = True
    if not is_filled:
        for position in range(len(rows)):
            unweighted &= weights[position] == 1
        is_filled = unweighted and table.size < _CELLS_PER_SORTED_ROW * len(rows) * len(columns.ranks)
        for feature in range(len(columns.ranks)):
            if is_filled or columns.about[feature, IS_NOMINAL]:
                _clear(table[chooser.starts[feature] : chooser.starts[feature + 1]])
        add_rows(sample, chooser, rows, weights, 1.0, table, is_filled)
    for position in range(0 if unweighted else len(rows)):
        search.weight_of_row[rows[position]] = weights[position]
    classes = 0
    for label in range(len(counts)):
        chooser.present[classes] = label
        classes += 1 if counts[label] else 0

    for feature in range(len(columns.ranks)):
        own = table[chooser.starts[feature] : chooser.starts[feature + 1]]
        merit = search.merits[columns.about[feature, POSITION]]
        values = columns.values[columns.about[feature, FIRST_VALUE] :][: columns.about[feature, LEVELS]]
        merit[GAIN] = math.nan
        if columns.about[feature, IS_NOMINAL]:
            weigh_nominal(rules, own[:-1], total, search.class_weights[0], merit)
        elif is_filled and len(own):
            _weigh_levels(chooser, own, values, chooser.present[:classes], counts, total, merit)
        elif _sort(sample, chooser, columns.ranks[feature], values, rows, unweighted):
            in_order = chooser.numbers[0][: len(rows)], chooser.labels[: len(rows)]
            by_value = chooser.numbers[1][: 0 if unweighted else len(rows)]
            weigh_numeric(rules, search, in_order[0], in_order[1], by_value, len(rows), counts, total, merit)
    return best_feature(sample.features, rules.averaged, search.merits), is_filled


@bare_subkernel
def _clear(table: Floats) -> None:
    for level in range(len(table)):
        for label in range(table.shape[1]):
            table[level, label] = 0.0


@bare_subkernel
def _weigh_levels(
    chooser: Chooser,
    table: Floats,
    values: Floats,
    present: Positions,
    counts: Floats,
    total: float,
    merit: Floats,
) -> None:
    """`weigh_numeric` for rows that all weigh 1, from their number for each value and class."""
    rules, n_log_n = chooser.rules, chooser.rules.n_log_n[0]
    left, known = chooser.search.class_rows[0], chooser.search.class_rows[1]
    size = cells = 0
    for label in present:
        left[label], known[label] = 0, int(counts[label] - table[-1, label])
        size, cells = size + int(known[label]), cells + n_log_n[known[label]]
    side = least_side(rules, float(size), len(counts))
    if size < 2 or beats(2 * side, float(size)):
        return
    before, per_bit = n_log_n[size] - cells, rules.unit * LN_2 * total
    margin, fewest = int(TOLERANCE * per_bit), max(1, int(side - TOLERANCE) + 1)
    to_beat, best, candidates, below, lower = before - margin, (0.0, 0.0, 0.0, 0.0), 0, 0, 0.0
    for level in range(len(values)):
        if size - below < fewest:
            break
        own, moved, cells_after = table[level], 0, 0
        for label in present:
            arrivals = np.uint32(own[label])
            left[label] = now = np.uint32(left[label] + arrivals)
            cells_after += n_log_n[now] + n_log_n[np.uint32(known[label] - now)]
            moved += int(arrivals)
        if not moved:
            continue
        if below >= fewest and lower + SMALLEST_GAP < values[level]:
            candidates += 1
            after = n_log_n[below] + n_log_n[size - below] - cells
            if after < to_beat:
                to_beat, best = (
                    after - margin,
                    ((before - after) / per_bit, float(below), lower, values[level]),
                )
        below, cells, lower = below + moved, cells_after, values[level]
    if best[1]:
        rate_cut(rules, best, candidates, float(size), total, merit)


@bare_subkernel
def _sort(
    sample: Sample, chooser: Chooser, ranks: Positions, values: Floats, rows: Positions, unweighted: bool
) -> bool:
    """List the rows' values, labels and weights by rising value (a radix sort). False if all are equal."""
    keys, spare, count = chooser.keys[0], chooser.keys[1], len(rows)
    low, high = len(values), 0
    for position in range(count):
        rank = int(ranks[rows[position]])
        keys[position], low, high = rank << 32 | int(rows[position]), min(low, rank), max(high, rank)
    if low >= high:
        return False
    bits = 64 - leading_zeros(high - low)
    passes = -(-bits // min(RADIX_BITS, 66 - leading_zeros(count)))
    width = -(-bits // passes)
    buckets, mask, least = chooser.buckets[: 1 << width], (1 << width) - 1, low << 32
    for shift in range(32, 32 + bits, width):
        for digit in range(len(buckets)):
            buckets[digit] = 0
        for position in range(count):
            buckets[np.uint64((keys[position] - least) >> shift & mask)] += 1
        start = 0
        for digit in range(len(buckets)):
            buckets[digit], start = start, start + int(buckets[digit])
        for position in range(count):
            bucket = np.uint64((keys[position] - least) >> shift & mask)
            spare[buckets[bucket]] = keys[position]
            buckets[bucket] += 1
        keys, spare = spare, keys
    for position in range(count):
        level, row = np.uint64(keys[position] >> 32), np.uint32(keys[position] & 0xFFFFFFFF)
        chooser.numbers[0, position] = values[level] if level < np.uint64(len(values)) else math.nan
        chooser.labels[position] = sample.labels[row]
        if not unweighted:
            chooser.numbers[1, position] = chooser.search.weight_of_row[row]
    return True
