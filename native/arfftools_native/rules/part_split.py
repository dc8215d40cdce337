"""C4.5's choice of a test from ranked columns, for PART, which visits too few nodes to keep columns sorted.

A table holds the class weights of each value of the features that have few values. The other features are
sorted at each node.
"""

import math
from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.runtime.allocation_free import bare_subkernel
from arfftools_native.runtime.interruption import spend
from arfftools_native.runtime.machine_words import leading_zeros
from arfftools_native.sample import Positions, Sample
from arfftools_native.trees.c45_split import (
    GAIN,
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
from arfftools_native.weka.entropy import LN2
from arfftools_native.weka.tolerance import TOLERANCE, beats

RADIX_BITS = 11
_CELLS_PER_SORTED_ROW = 8  # Scanning this much of a table costs as much as sorting a row.


class Chooser(NamedTuple):
    """Feature f has the rows of a table from `starts[f]` to `starts[f + 1]`: none, or one for each rank.

    `tabled` lists the features that have some, each with its start. The first `nominal` ones are nominal.
    """

    rules: Rules
    search: Search
    columns: Columns
    starts: Indices
    tabled: Positions
    nominal: int
    keys: Indices
    buckets: Positions
    labels: Positions
    numbers: Floats
    meter: Indices


# The cells of a table, row after row, and each class's column in it. Last comes the number of columns:
# a class without rows at the node has none.
Table = tuple[Floats, Positions]


@bare_subkernel
def add_rows(
    sample: Sample,
    chooser: Chooser,
    rows: Positions,
    weights: Floats,
    sign: float,
    table: Table,
    features: int,
) -> None:
    """Add rows to a table, or with a `sign` of -1 take them out, for this many of the `tabled` features."""
    (cells, places), ranks, tabled = table, chooser.columns.ranks, chooser.tabled
    width = np.uint64(places[-1])
    for position in range(len(rows)):
        row, weight = rows[position], sign * weights[position]
        place = np.uint64(places[sample.labels[row]])
        spend(chooser.meter, features)
        for index in range(features):
            cells[np.uint64(tabled[index, 1] + ranks[tabled[index, 0], row]) * width + place] += weight


@bare_subkernel
def best_test(
    sample: Sample,
    chooser: Chooser,
    rows: Positions,
    weights: Floats,
    counts: Floats,
    total: float,
    table: Table,
    is_filled: bool,
) -> tuple[int, bool]:
    """The column to test, or -1, and whether `table` now holds all the `tabled` features.

    `counts` and `total` are the class weights of `rows`. A table that `is_filled` already holds those rows.
    """
    rules, search, columns, unweighted = chooser.rules, chooser.search, chooser.columns, True
    if not is_filled:
        for position in range(len(rows)):
            unweighted &= weights[position] == 1
        is_filled = _fill(sample, chooser, rows, weights, counts, table, unweighted)
    for position in range(0 if unweighted else len(rows)):
        search.weight_of_row[rows[position]] = weights[position]
    width = int(table[1][-1])
    by_level = table[0][: chooser.starts[-1] * width].reshape(chooser.starts[-1], width)
    for feature in range(len(columns.ranks)):
        own = by_level[chooser.starts[feature] : chooser.starts[feature + 1]]
        merit = search.merits[columns.about[feature, POSITION]]
        values = columns.values[columns.about[feature, FIRST_VALUE] :][: columns.about[feature, LEVELS]]
        merit[GAIN] = math.nan
        spend(chooser.meter, 5 * len(rows) + own.size)
        if columns.about[feature, IS_NOMINAL]:
            weigh_nominal(rules, own[:-1], total, search.class_weights[0][:width], merit)
        elif is_filled and len(own):
            _weigh_levels(chooser, own, table[1], values, counts, total, merit)
        elif _sort(sample, chooser, columns.ranks[feature], values, rows, unweighted):
            in_order = chooser.numbers[0][: len(rows)], chooser.labels[: len(rows)]
            by_value = chooser.numbers[1][: 0 if unweighted else len(rows)]
            weigh_numeric(rules, search, in_order[0], in_order[1], by_value, len(rows), counts, total, merit)
    return best_feature(sample.features, rules.averaged, search.merits), is_filled


@bare_subkernel
def _fill(
    sample: Sample,
    chooser: Chooser,
    rows: Positions,
    weights: Floats,
    counts: Floats,
    table: Table,
    unweighted: bool,
) -> bool:
    """Count the nominal features, and the numeric ones too if that beats sorting. True if it does."""
    (cells, places), width = table, 0
    for label in range(len(counts)):
        places[label] = width if counts[label] else 0
        width += 1 if counts[label] else 0
    places[-1], features = width, len(chooser.tabled)
    if not unweighted or chooser.starts[-1] * width > _CELLS_PER_SORTED_ROW * len(rows) * features:
        features = chooser.nominal
    for index in range(features):
        feature = chooser.tabled[index, 0]
        own = cells[chooser.starts[feature] * width : chooser.starts[feature + 1] * width]
        for cell in range(len(own)):
            own[cell] = 0.0
    add_rows(sample, chooser, rows, weights, 1.0, table, features)
    return features == len(chooser.tabled)


@bare_subkernel
def _weigh_levels(
    chooser: Chooser,
    table: Floats,
    places: Positions,
    values: Floats,
    counts: Floats,
    total: float,
    merit: Floats,
) -> None:
    """`weigh_numeric` for rows that all weigh 1, from their number for each value and class."""
    rules, n_log_n, width = chooser.rules, chooser.rules.n_log_n[0], table.shape[1]
    left, known = chooser.search.class_rows[0], chooser.search.class_rows[1]
    size = cells = 0
    for place in range(width):
        left[place] = known[place] = 0
    for label in range(len(counts)):
        if counts[label]:
            count = int(counts[label] - table[-1, places[label]])
            known[places[label]], size, cells = count, size + count, cells + n_log_n[count]
    side = least_side(rules, float(size), len(counts))
    if size < 2 or beats(2 * side, float(size)):
        return
    before, per_bit = n_log_n[size] - cells, rules.unit * LN2 * total
    margin, fewest = int(TOLERANCE * per_bit), max(1, int(side - TOLERANCE) + 1)
    to_beat, best, candidates, below, last = before - margin, (0.0, 0.0, 0.0, 0.0), 0, 0, 0
    for level in range(len(values)):
        if size - below < fewest:
            break
        moved, cells_after, lower = 0, 0, values[np.uint64(last)]
        for place in range(width):
            arrivals = np.uint32(table[level, place])
            left[place] = now = np.uint32(left[place] + arrivals)
            cells_after += n_log_n[now] + n_log_n[np.uint32(known[place] - now)]
            moved += int(arrivals)
        is_candidate = (moved > 0) & (below >= fewest) & (lower + SMALLEST_GAP < values[level])
        candidates += int(is_candidate)
        after = n_log_n[np.uint64(below)] + n_log_n[np.uint64(size - below)] - cells
        if is_candidate & (after < to_beat):
            to_beat, best = after - margin, ((before - after) / per_bit, float(below), lower, values[level])
        below, cells, last = below + moved, cells_after, max(last, level * int(moved > 0))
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
