"""Growing and pruning one of RIPPER's rules (Cohen, 1995), with Weka's tie rules."""

from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Flags, Floats, Indices
from arfftools_native.rules.rule_list import AT_LEAST, AT_MOST, EQUAL
from arfftools_native.runtime.allocation_free import OutOfRoomError, bare_subkernel, inlined, outlined
from arfftools_native.runtime.interruption import spend
from arfftools_native.sample import Positions
from arfftools_native.trees.ranked.columns import IS_NOMINAL, LEVELS, Columns
from arfftools_native.weka.entropy import LN2
from arfftools_native.weka.java_math import java_log
from arfftools_native.weka.sort import sort_by_keys
from arfftools_native.weka.tolerance import TOLERANCE, beats

# The columns of an array of tests. A rule is some neighbouring rows of it.
FEATURE, COMPARISON, RANK = 0, 1, 2
TALLIED = 4  # Features counted in one loop, so that an addition need not wait for the one before.


class Rows(NamedTuple):
    """The training rows. `positive` is the weight of a row of the class being learned, and 0 for others.

    Unless the sums of the weights are exact, the order of equal values shows, and `replays` Weka's sorts.
    """

    columns: Columns
    weights: Floats
    positive: Floats
    min_weight: float
    replays: bool


class Growth(NamedTuple):
    """Working space. `by_rank` has the weights of all rows, and of positive ones, for a few features."""

    covered: Positions
    kept: Positions
    positives: Positions
    keys: Positions
    by_rank: Floats
    used: Flags
    pending: Indices
    meter: Indices


# A test's gain, comparison and rank, and the positive and the whole weight that passes it.
_Offer = tuple[float, int, int, float, float]


@bare_subkernel
def log_2(x: float) -> float:
    return java_log(x) / LN2


@bare_subkernel
def passing(columns: Columns, test: Indices, rows: Positions, passed: Positions) -> int:
    """List the rows that pass a test in `passed`, which may be `rows` itself. Returns their number."""
    feature = test[FEATURE]
    ranks, highest = columns.ranks[feature], columns.about[feature, LEVELS] - 1
    low = 0 if test[COMPARISON] == AT_MOST else test[RANK]
    high = highest if test[COMPARISON] == AT_LEAST else test[RANK]
    count = np.uint64(0)
    for position in range(len(rows)):
        passed[count] = row = rows[position]
        count += np.uint64((ranks[row] >= low) & (ranks[row] <= high))
    return int(np.intp(count))


@bare_subkernel
def covered_by(columns: Columns, rule: Indices, rows: Positions, covered: Positions) -> int:
    """`passing` for all the tests of a rule."""
    if not len(rule):
        copy_rows(rows, covered)
    for index in range(len(rule)):
        rows = covered[: passing(columns, rule[index], rows, covered)]
    return len(rows)


@bare_subkernel
def copy_rows(rows: Positions, to: Positions) -> None:
    for position in range(len(rows)):
        to[position] = rows[position]


@bare_subkernel
def weigh(data: Rows, rows: Positions) -> tuple[float, float]:
    """The positive and the whole weight."""
    positive = total = 0.0
    for row in rows:
        positive += data.positive[row]
        total += data.weights[row]
    return positive, total


@bare_subkernel
def grow(data: Rows, rows: Positions, tests: Indices, size: int, space: Growth) -> int:
    """Add to the first `size` of `tests` while that gains information. Returns the new size.

    A replay leaves `rows` in the order of its last sort, as Weka does.
    """
    columns, (positive, total) = data.columns, weigh(data, rows)
    for feature in range(len(space.used)):
        space.used[feature] = False
    for index in range(size):
        space.used[tests[index, FEATURE]] = columns.about[tests[index, FEATURE], IS_NOMINAL]
    purity = (positive + 1) / (total + 1) if total > TOLERANCE else 1.0
    while beats(1.0, purity):
        if size == len(tests):
            raise OutOfRoomError
        best, test, kept = (0.0, 0, 0, 0.0, 0.0), tests[size], rows
        tallied = -TALLIED
        for feature in range(len(space.used)):
            if space.used[feature]:
                continue
            spend(space.meter, len(rows) * (20 if data.replays else 2) + columns.about[feature, LEVELS])
            if data.replays and not columns.about[feature, IS_NOMINAL]:
                offer, tallied = _best_in_order(data, feature, rows, purity, best, space), -TALLIED
            else:
                if feature >= tallied + TALLIED:
                    tallied = feature
                    _tally(data, tallied, rows, space)
                levels = columns.about[feature, LEVELS]
                wholes, parts = space.by_rank[0, feature - tallied], space.by_rank[1, feature - tallied]
                is_nominal = columns.about[feature, IS_NOMINAL] > 0
                offer = _best_by_rank(wholes[:levels], parts[:levels], is_nominal, purity, best)
            if offer[0] > best[0]:
                best, test[FEATURE], test[COMPARISON], test[RANK] = offer, feature, offer[1], offer[2]
                if data.replays:
                    kept = space.kept[: passing(columns, test, rows, space.kept)]
        if best[0] == 0 or beats(data.min_weight, best[3]):
            break
        space.used[test[FEATURE]] = columns.about[test[FEATURE], IS_NOMINAL]
        rows = space.covered[: passing(columns, test, kept, space.covered)]
        purity, size = (best[3] + 1) / (best[4] + 1), size + 1
    return size


@bare_subkernel
def _tally(data: Rows, first: int, rows: Positions, space: Growth) -> None:
    """Set `by_rank` for the features from `first` on."""
    ranks, last, count = data.columns.ranks, len(data.columns.ranks) - 1, np.uint64(0)
    for row in rows:
        space.positives[count] = row
        count += np.uint64(data.positive[row] > 0)
    a, b, c, d = first, min(first + 1, last), min(first + 2, last), min(first + 3, last)
    for side in range(2):
        sums = space.by_rank[side]
        for slot in range(TALLIED):
            for rank in range(data.columns.about[min(first + slot, last), LEVELS] + 1):
                sums[slot, rank] = 0.0
        for row in space.positives[: np.intp(count)] if side else rows:
            weight = data.weights[row]
            sums[0, ranks[a, row]] += weight
            sums[1, ranks[b, row]] += weight
            sums[2, ranks[c, row]] += weight
            sums[3, ranks[d, row]] += weight


@bare_subkernel
def _best_by_rank(wholes: Floats, parts: Floats, is_nominal: bool, purity: float, best: _Offer) -> _Offer:
    """`best`, or a better test of a feature, from the whole and the positive weight of each of its values."""
    positive = total = positive_below = below = 0.0
    for rank in range(len(wholes)):
        positive += parts[rank]
        total += wholes[rank]
    for rank in range(len(wholes)):
        part, whole = parts[rank], wholes[rank]
        if is_nominal:
            best = _better(best, purity, EQUAL, rank, part, whole)
        elif part:  # A test whose last value has no positive row loses to the one without that value.
            best = _better(best, purity, AT_LEAST, rank, positive - positive_below, total - below)
            best = _better(best, purity, AT_MOST, rank, positive_below + part, below + whole)
        positive_below += part
        below += whole
    return best


@bare_subkernel
def _best_in_order(
    data: Rows, feature: int, rows: Positions, purity: float, best: _Offer, space: Growth
) -> _Offer:
    """`_best_by_rank` for a numeric feature, with Weka's sort and its running sums."""
    columns, known = data.columns, len(rows)
    keys, missing = space.keys, columns.about[feature, LEVELS]
    for position in range(known):
        keys[position] = columns.ranks[feature, rows[position]]
    sort_by_keys(keys, rows, space.pending)
    while known and keys[known - 1] == missing:
        known -= 1
    positive_above, above = weigh(data, rows[:known])
    positive_below = below = 0.0
    for position in range(known):
        rank, row = int(keys[position]), rows[position]
        if position == 0 or keys[position - 1] < rank:
            best = _better(best, purity, AT_LEAST, rank, positive_above, above)
        positive_above, above = positive_above - data.positive[row], above - data.weights[row]
        positive_below, below = positive_below + data.positive[row], below + data.weights[row]
        if position == known - 1 or keys[position + 1] > rank:
            best = _better(best, purity, AT_MOST, rank, positive_below, below)
    return best


@inlined
def _better(best: _Offer, purity: float, comparison: int, rank: int, positive: float, total: float) -> _Offer:
    """`best`, or this test if it gains more."""
    # ln(a/b) <= (a - b)/sqrt(ab), which spares most tests their logarithms.
    mine, before = (positive + 1) * (1 + 1e-9), purity * (total + 1)
    bound = positive * (mine - before)
    if bound > 0 and bound * bound > (best[0] * LN2) ** 2 * mine * before:
        gain = _gain(purity, positive, total)
        if gain > best[0]:
            return gain, comparison, rank, positive, total
    return best


@outlined
def _gain(purity: float, positive: float, total: float) -> float:
    return positive * (log_2((positive + 1) / (total + 1)) - log_2(purity))


@bare_subkernel
def prune(data: Rows, rows: Positions, rule: Indices, whole: bool, space: Growth) -> int:
    """How many of the rule's tests to keep, judged by these rows, which it has not been grown on.

    `whole` also counts the negative rows that it rightly leaves alone.
    """
    positive, total = weigh(data, rows)
    if not total > TOLERANCE:
        return len(rule)
    most, size, spared = (positive + 1) / (total + 2), 0, 0.0
    for index in range(len(rule)):
        passed, before = space.kept if index % 2 else space.covered, 0
        passed = passed[: passing(data.columns, rule[index], rows, passed)]
        for row in rows[: len(rows) if whole else 0]:
            if before < len(passed) and passed[before] == row:
                before += 1
            else:
                spared += data.weights[row] - data.positive[row]
        positive, covered = weigh(data, passed)
        worth = (positive + spared) / total if whole else (positive + 1) / (covered + 2)
        if worth > most:
            most, size = worth, index + 1
        rows = passed
    return size
