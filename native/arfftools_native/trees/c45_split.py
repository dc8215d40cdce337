"""C4.5's choice of a test for one node (Quinlan, 1993), with Weka's tolerances and tie rules."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from arfftools_native.arrays import Flags, Floats, Indices
from arfftools_native.runtime.allocation_free import bare_subkernel, inlined
from arfftools_native.sample import Positions, Sample
from arfftools_native.weka.entropy import LN2
from arfftools_native.weka.sort import PENDING_SHAPE, sort_by_keys
from arfftools_native.weka.tolerance import TOLERANCE, beats, majority, reaches

SMALLEST_GAP = 1e-5  # Closer neighbours are never cut apart.
_GAIN_SLACK = 1e-3  # A test may fall this far short of the average gain.
# The columns of `Search.merits`. The gain is NaN where a feature offers no test.
GAIN, RATIO, THRESHOLD = 0, 1, 2
# Past this many labels, sorting a node's rows costs less than visiting every label.
_FEW_LABELS, _LABELS_PER_ROW = 16, 2

Cut = tuple[float, float, float, float]  # Its gain, the weight below it, and the values on either side.
Spare = tuple[Positions, Floats]  # Room for a node's rows, and for a number each.


class Rules(NamedTuple):
    """What holds for every node of one tree. `n_log_n` and `unit` are from `fixed_point_n_log_n`.

    The `nominal` features are in order of their number of labels.
    """

    min_weight: float
    binary: bool
    mdl_correction: bool
    averaged: Flags
    nominal: Indices
    offsets: Indices
    n_log_n: NDArray[np.int64]
    unit: float


class Search(NamedTuple):
    """Working space. `label_counts` has a row of class weights for each label of each nominal feature."""

    merits: Floats
    weight_of_row: Floats
    label_counts: Floats
    class_weights: Floats
    class_rows: Positions
    pending: Indices


def fixed_point_n_log_n(rows: int) -> tuple[NDArray[np.int64], float]:
    """A row of n ln n, a row of its steps to n + 1, and the integer that stands for 1.

    Integers let a scan keep a running sum that never drifts.
    """
    counts = np.arange(rows + 2.0)
    exact = counts * np.log(np.maximum(counts, 1))
    unit = 2.0**60 / (exact[-1] + 1e3)
    table = (exact * unit).astype(np.int64)
    return np.array([table[:-1], np.diff(table)]), float(unit)


def new_search(sample: Sample, rules: Rules) -> Search:
    return Search(
        np.empty((len(sample.arity), 3)),
        np.empty(len(sample.values)),
        np.empty((rules.offsets[-1], sample.classes)),
        np.empty((4, sample.classes)),
        np.empty((2, sample.classes), np.uint32),
        np.empty(PENDING_SHAPE, np.intp),
    )


@inlined
def stops_here(rules: Rules, counts: Floats, total: float) -> bool:
    """Whether a node with these class weights is too light or too pure for a test."""
    return bool(beats(2 * rules.min_weight, total) or total - counts[majority(counts)] < TOLERANCE)


@bare_subkernel
def best_feature(features: Indices, averaged: Flags, merits: Floats) -> int:
    """The feature with the best gain ratio among those of about average gain or more, or -1."""
    total, count = 0.0, 0
    for feature in features:
        if averaged[feature] and not math.isnan(merits[feature, GAIN]):
            total += merits[feature, GAIN]
            count += 1
    winner, best = -1, 0.0
    for feature in features:
        gains_enough = count > 0 and merits[feature, GAIN] >= total / count - _GAIN_SLACK
        if gains_enough and beats(merits[feature, RATIO], best):
            winner, best = feature, merits[feature, RATIO]
    return winner


@bare_subkernel
def weigh_nominals(
    sample: Sample, rules: Rules, search: Search, rows: Positions, weights: Floats, total: float, spare: Spare
) -> None:
    """Set the merit of every nominal feature. `search.weight_of_row` must hold the weights of `rows`."""
    counted = len(rules.nominal)
    while counted and sample.arity[rules.nominal[counted - 1]] > _FEW_LABELS + _LABELS_PER_ROW * len(rows):
        counted -= 1
        _weigh_labels_present(sample, rules, search, rules.nominal[counted], rows, total, spare)
    if counted:
        count_labels(sample, rules.nominal[:counted], rules.offsets, rows, weights, search.label_counts)
    for feature in rules.nominal[:counted]:
        label_counts = search.label_counts[rules.offsets[feature] : rules.offsets[feature + 1]]
        weigh_nominal(rules, label_counts, total, search.class_weights[0], search.merits[feature])


@bare_subkernel
def _weigh_labels_present(
    sample: Sample, rules: Rules, search: Search, feature: int, rows: Positions, total: float, spare: Spare
) -> None:
    """Weigh a feature such as an identifier by the labels that `rows` have, however many it declares.

    The first label, which wins ties, always has a row of counts. One empty row stands for all the absent.
    """
    (order, codes), known = spare, 0
    for row in rows:
        if not math.isnan(sample.values[row, feature]):
            order[known], codes[known] = row, sample.values[row, feature]
            known += 1
    sort_by_keys(codes, order[:known], search.pending)
    counts, merit = search.label_counts[: known + 2], search.merits[feature]
    for index in range(len(counts)):
        for label in range(sample.classes):
            counts[index, label] = 0.0
    last, code = 0, 0.0
    for position in range(known):
        if codes[position] != code:
            last, code = last + 1, codes[position]
            codes[last - 1] = code
        counts[last, sample.labels[order[position]]] += search.weight_of_row[order[position]]
    merit[THRESHOLD] = 0
    weigh_nominal(rules, counts[: last + 2], total, search.class_weights[0], merit)
    if merit[THRESHOLD]:
        merit[THRESHOLD] = codes[int(merit[THRESHOLD]) - 1]


@bare_subkernel
def count_labels(
    sample: Sample, nominal: Indices, offsets: Indices, rows: Positions, weights: Floats, counts: Floats
) -> None:
    """Set `counts` to the class weights of each label of each nominal feature."""
    for feature in nominal:
        for index in range(offsets[feature], offsets[feature + 1]):
            for label in range(sample.classes):
                counts[index, label] = 0.0
    for position in range(len(rows)):
        row, weight = rows[position], weights[position]
        of_class = sample.labels[row]
        for feature in nominal:
            value = sample.values[row, np.uint64(feature)]
            if value == value:
                counts[np.uint64(offsets[np.uint64(feature)] + int(value)), of_class] += weight


@bare_subkernel
def weigh_nominal(rules: Rules, counts: Floats, total: float, known: Floats, merit: Floats) -> None:
    """Set `merit` for a branch per row of `counts`, or for the best row against the rest."""
    for label in range(len(known)):
        known[label] = 0.0
    known_weight = 0.0
    large_enough = 0
    for branch in range(len(counts)):
        weight = 0.0
        for label in range(len(known)):
            known[label] += counts[branch, label]
            weight += counts[branch, label]
        known_weight += weight
        large_enough += 1 if reaches(weight, rules.min_weight) else 0
    merit[GAIN], merit[RATIO] = math.nan, 0.0
    if large_enough < 2 and not rules.binary:  # In small nodes this spares most of the logarithms.
        return

    cells = sides = before = 0.0
    for weight in known:
        before -= x_log_x(weight)
    before += x_log_x(known_weight)
    if not rules.binary:
        for branch in range(len(counts)):
            weight = 0.0
            for count in counts[branch]:
                weight += count
                cells += x_log_x(count)
            sides += x_log_x(weight)
        merit[GAIN] = _gain(before - (sides - cells), known_weight, total)
        merit[RATIO] = _ratio(merit[GAIN], sides, known_weight, total)
        return
    for branch in range(len(counts)):
        weight = cells = 0.0
        for label in range(len(known)):
            weight += counts[branch, label]
            cells += x_log_x(counts[branch, label]) + x_log_x(known[label] - counts[branch, label])
        if reaches(min(weight, known_weight - weight), rules.min_weight):
            sides = x_log_x(weight) + x_log_x(known_weight - weight)
            gain = _gain(before - (sides - cells), known_weight, total)
            ratio = _ratio(gain, sides, known_weight, total)
            if branch == 0 or beats(ratio, merit[RATIO]):
                merit[GAIN], merit[RATIO], merit[THRESHOLD] = gain, ratio, branch
            elif math.isnan(merit[GAIN]):
                merit[GAIN] = 0.0


@bare_subkernel
def weigh_numeric(
    rules: Rules,
    search: Search,
    values: Floats,
    labels: Positions,
    weights: Floats,
    rows: int,
    counts: Floats,
    total: float,
    merit: Floats,
) -> None:
    """Set `merit` for the best cut of a node's sorted `values`, if there is one.

    `labels` and `weights` are in the same order; `weights` is empty if they are all 1. `counts` are the
    class weights of the node's `rows`, of which there may be more than values.
    """
    known, size, known_weight = search.class_weights[0], len(values), total
    for label in range(len(counts)):
        known[label] = counts[label]
    while size and math.isnan(values[size - 1]):
        size, rows = size - 1, rows - 1
        weight = weights[size] if len(weights) else 1.0
        known[labels[size]] -= weight
        known_weight -= weight
    side = least_side(rules, known_weight, len(counts))
    if size < 2 or beats(2 * side, float(rows)) or not values[0] + SMALLEST_GAP < values[size - 1]:
        return

    if len(weights):
        gain, cut, below, candidates = _scan_weights(search, values[:size], labels, weights, side, total)
    else:
        gain, cut, below, candidates = _scan_counts(rules, search, values[:size], labels, side, total)
    if cut:
        rate_cut(rules, (gain, below, values[cut - 1], values[cut]), candidates, known_weight, total, merit)


@inlined
def least_side(rules: Rules, known_weight: float, classes: int) -> float:
    """The weight that a numeric cut must leave on each side."""
    side = 0.1 * known_weight / classes
    return rules.min_weight if reaches(rules.min_weight, side) else 25.0 if beats(side, 25.0) else side


@inlined
def rate_cut(
    rules: Rules, cut: Cut, candidates: int, known_weight: float, total: float, merit: Floats
) -> None:
    """Set `merit` for the best of this many cuts, unless the charge for having chosen it eats up its gain."""
    gain, below, lower, upper = cut
    if rules.mdl_correction:
        gain -= math.log(candidates) / LN2 / total
    if gain >= TOLERANCE:
        middle = (upper + lower) / 2
        merit[GAIN] = gain
        merit[RATIO] = _ratio(gain, x_log_x(below) + x_log_x(known_weight - below), known_weight, total)
        merit[THRESHOLD] = middle if lower <= middle < upper else lower


@inlined
def _scan_counts(
    rules: Rules, search: Search, values: Floats, labels: Positions, side: float, total: float
) -> tuple[float, int, float, int]:
    """The best gain, the rows and the weight below its cut, and the number of candidate cuts.

    Where each row weighs 1, moving it across the cut changes two terms of the entropy, both in a table.
    """
    table, steps, left, right = rules.n_log_n[0], rules.n_log_n[1], search.class_rows[0], search.class_rows[1]
    size, cells = len(values), 0
    for label in range(len(left)):
        left[label], right[label] = 0, int(search.class_weights[0, label])
        cells += table[right[label]]
    before, per_bit = table[size] - cells, rules.unit * LN2 * total
    margin, fewest = int(TOLERANCE * per_bit), max(1, int(side - TOLERANCE) + 1)
    to_beat, cut, candidates = before - margin, 0, 0
    for last in range(size - fewest):
        of_class = labels[last]
        was_left, now_right = left[of_class], np.uint32(right[of_class] - 1)
        left[of_class], right[of_class] = was_left + 1, now_right
        cells += steps[was_left] - steps[now_right]
        is_candidate = (values[last] + SMALLEST_GAP < values[last + 1]) & (last + 1 >= fewest)
        candidates += 1 if is_candidate else 0
        after = table[last + 1] + table[np.uint64(size - last - 1)] - cells
        if is_candidate & (after < to_beat):
            to_beat, cut = after - margin, last + 1
    return (before - to_beat - margin) / per_bit, cut, float(cut), candidates


@inlined
def _scan_weights(
    search: Search, values: Floats, labels: Positions, weights: Floats, side: float, total: float
) -> tuple[float, int, float, int]:
    """`_scan_counts` for any weights. Logarithms are taken only for classes that moved since the last cut."""
    known, left = search.class_weights[0], search.class_weights[1]
    terms, left_in_terms = search.class_weights[2], search.class_weights[3]
    known_weight = before = 0.0
    for label in range(len(known)):
        left[label], left_in_terms[label], terms[label] = 0.0, 0.0, x_log_x(known[label])
        known_weight += known[label]
        before -= terms[label]
    before += x_log_x(known_weight)
    best = below = best_below = 0.0
    cut = candidates = 0
    for last in range(len(values) - 1):
        left[labels[last]] += weights[last]
        below += weights[last]
        if values[last] + SMALLEST_GAP < values[last + 1] and reaches(min(below, known_weight - below), side):
            candidates += 1
            after = x_log_x(below) + x_log_x(known_weight - below)
            for label in range(len(known)):
                if left[label] != left_in_terms[label]:
                    left_in_terms[label] = left[label]
                    terms[label] = x_log_x(left[label]) + x_log_x(known[label] - left[label])
                after -= terms[label]
            gain = _gain(before - after, known_weight, total)
            if beats(gain, best):
                best, cut, best_below = gain, last + 1, below
    return best, cut, best_below, candidates


@inlined
def _gain(saved: float, known: float, total: float) -> float:
    """Bits gained per unit of the node's weight, from the nats saved on rows whose value is known."""
    bits = saved / LN2 / total
    return bits if abs(bits * known) >= TOLERANCE else 0.0


@bare_subkernel
def _ratio(gain: float, sides: float, known: float, total: float) -> float:
    """Gain over split information, in which the rows with a missing value are one more branch."""
    information = (x_log_x(total) - sides - x_log_x(total - known)) / LN2
    return gain * total / information if known > TOLERANCE and abs(information) >= TOLERANCE else 0.0


@inlined
def x_log_x(weight: float) -> float:
    return weight * math.log(weight) if weight >= TOLERANCE else 0.0
