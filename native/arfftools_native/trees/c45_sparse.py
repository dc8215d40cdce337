"""C4.5's search at a node of sparse rows, in time that follows their stored cells."""

import math
from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats, Indices, StoredCells
from arfftools_native.runtime.allocation_free import bare_subkernel
from arfftools_native.sample import Positions, Sample
from arfftools_native.trees.c45_split import GAIN, Rules, Search, weigh_nominal, weigh_numeric
from arfftools_native.weka.sort import sort_by_keys


class Cells(NamedTuple):
    """A sample's `stored` cells, and room for a node's, feature by feature: `ends` says where each stops.

    The last three hold one feature's values in order, with its zeros as a single heavy row of each class.
    """

    stored: StoredCells
    ends: Indices
    keys: Floats
    rows: Positions
    values: Floats
    labels: Positions
    weights: Floats


def new_cells(sample: Sample) -> Cells | None:
    if sample.stored is None:
        return None
    cells, room = len(sample.stored.data), len(sample.values) + sample.classes
    ends = np.empty(len(sample.arity), np.intp)
    return Cells(
        sample.stored,
        ends,
        np.empty(cells),
        np.empty(cells, np.uint32),
        np.empty(room),
        np.empty(room, np.uint32),
        np.empty(room),
    )


@bare_subkernel
def weigh_sparse(
    sample: Sample,
    cells: Cells,
    rules: Rules,
    search: Search,
    rows: Positions,
    counts: Floats,
    total: float,
) -> None:
    """Set every feature's merit, for `rows` whose class weights are `counts`."""
    _bucket(cells.stored, rows, cells)
    for feature in sample.features:
        start, stop = cells.ends[feature - 1] if feature else 0, cells.ends[feature]
        merit, keys, own = search.merits[feature], cells.keys[start:stop], cells.rows[start:stop]
        merit[GAIN] = math.nan
        if start == stop and (rules.min_weight > 0 or not sample.arity[feature]):
            continue
        zeros = search.class_weights[1]
        for label in range(len(counts)):
            zeros[label] = counts[label]
        for row in own:
            zeros[sample.labels[row]] -= search.weight_of_row[row]
        if sample.arity[feature]:
            label_counts = search.label_counts[: sample.arity[feature]]
            _count_labels(sample, search, keys, own, zeros, label_counts)
            weigh_nominal(rules, label_counts, total, search.class_weights[0], merit)
        else:
            sort_by_keys(keys, own, search.pending)
            size = _line_up(
                sample, search, keys, own, zeros[: len(zeros) if len(own) < len(rows) else 0], cells
            )
            values, weights = cells.values[:size], cells.weights[:size]
            weigh_numeric(rules, search, values, cells.labels, weights, len(rows), counts, total, merit)


@bare_subkernel
def _bucket(stored: StoredCells, rows: Positions, cells: Cells) -> None:
    """A counting sort by column. Infinity stands for a missing value, which so sorts last."""
    ends = cells.ends
    for column in range(len(ends)):
        ends[column] = 0
    for row in rows:
        for column in stored.indices[stored.indptr[row] : stored.indptr[row + 1]]:
            ends[np.uint32(column)] += 1
    start = 0
    for column in range(len(ends)):
        ends[column], start = start, start + ends[column]
    for row in rows:
        for entry in range(stored.indptr[row], stored.indptr[row + 1]):
            value, own = stored.data[np.uint64(entry)], np.uint32(stored.indices[np.uint64(entry)])
            place = np.uint64(ends[own])
            cells.keys[place], cells.rows[place] = value if value == value else math.inf, row
            ends[own] += 1


@bare_subkernel
def _count_labels(
    sample: Sample, search: Search, keys: Floats, rows: Positions, zeros: Floats, counts: Floats
) -> None:
    for code in range(len(counts)):
        for label in range(len(zeros)):
            counts[code, label] = 0.0 if code else zeros[label]
    for position in range(len(rows)):
        if keys[position] < math.inf:
            counts[int(keys[position]), sample.labels[rows[position]]] += search.weight_of_row[rows[position]]


@bare_subkernel
def _line_up(
    sample: Sample, search: Search, keys: Floats, rows: Positions, zeros: Floats, cells: Cells
) -> int:
    """Write out a feature's sorted cells, with `zeros` (a weight for each class) in place. Counts them."""
    negatives = 0
    for position in range(len(rows)):
        negatives += 1 if keys[position] < 0 else 0
        place, row = position + (0 if keys[position] < 0 else len(zeros)), rows[position]
        cells.values[place] = keys[position] if keys[position] < math.inf else math.nan
        cells.labels[place], cells.weights[place] = sample.labels[row], search.weight_of_row[row]
    for label in range(len(zeros)):
        place = negatives + label
        cells.values[place], cells.labels[place], cells.weights[place] = 0.0, label, zeros[label]
    return len(rows) + len(zeros)
