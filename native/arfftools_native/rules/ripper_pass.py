"""One of RIPPER's passes over the rules of a class: each is revised or replaced, and then more are added.

The first pass starts from no rules, and so only adds. Which rows come in which order follows Weka closely,
because the next shuffle starts from that order.
"""

import math
from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Flags, Floats, Indices
from arfftools_native.rules.description_length import (
    NEGATIVE,
    POSITIVE,
    TESTS,
    WEIGHT,
    Coding,
    error_bits,
    rule_bits,
    saving,
    tail_bits,
    totals_of,
)
from arfftools_native.rules.ripper_rule import Growth, Rows, copy_rows, covered_by, grow, prune, weigh
from arfftools_native.runtime.allocation_free import OutOfRoomError, bare_kernel, bare_subkernel
from arfftools_native.sample import Positions
from arfftools_native.weka.java_random import RandomState, shuffle_in_place
from arfftools_native.weka.tolerance import TOLERANCE

_SURPLUS_BITS = 64  # Adding rules stops when the list is this much longer than at its shortest.
# The entries of `Pass.state`: the rules, the tests in use, the rule at hand, the rows that earlier rules
# leave, and whether the last deal is to be dealt again.
RULES, USED, POSITION, LEFT, REDEALS = 0, 1, 2, 3, 4


class Pass(NamedTuple):
    """Rule r is the rows `spans[r, 0] : spans[r, 1]` of `tests`. `owner` is the rule that takes each row.

    `bits` are the list's length and its least so far. With fewer than two `folds` nothing is pruned.
    """

    state: Indices
    bits: Floats
    tests: Indices
    spans: Indices
    tally: Floats
    owner: Indices
    is_taken: Flags
    labels: Positions
    class_ends: Indices
    random: RandomState
    folds: int
    left: Positions
    dealt: Positions
    part: Positions
    spare: Positions


@bare_kernel
def run_pass(data: Rows, coding: Coding, work: Pass, space: Growth, rows: Positions, is_first: bool) -> None:
    """Make a pass over `rows`, and set their `owner`.

    The first pass regroups `rows` by their owners, each group in the order in which it was counted.
    """
    state = work.state
    _start(data, coding, work, rows)
    while True:
        position, left = state[POSITION], work.left[: state[LEFT]]
        if position + 2 > len(work.spans):
            raise OutOfRoomError
        dealt = work.dealt[: len(left)]
        _deal(work, dealt if state[REDEALS] else left, dealt)
        if is_first and position == 0:
            copy_rows(dealt, left)
        if not _step(data, coding, work, space, left, dealt, rows[len(rows) - len(left) * is_first :]):
            break
    if state[POSITION] < state[RULES]:  # When the positive rows run out early, Weka loses the next rule.
        _remove(work, state[POSITION])
    if is_first:
        copy_rows(work.left[: state[LEFT]], rows[len(rows) - state[LEFT] :])
    else:
        _drop_dispensable(data, coding, work, rows)
    _recount(data, work, rows)


@bare_subkernel
def _start(data: Rows, coding: Coding, work: Pass, rows: Positions) -> None:
    positive, total = weigh(data, rows)
    work.bits[0] = work.bits[1] = error_bits(coding, (0.0, total, 0.0, positive))
    work.state[POSITION], work.state[LEFT], work.state[REDEALS] = 0, len(rows), 0
    copy_rows(rows, work.left)
    for row in rows:
        work.owner[row] = 0


@bare_subkernel
def _step(
    data: Rows, coding: Coding, work: Pass, space: Growth, left: Positions, dealt: Positions, taken: Positions
) -> bool:
    """Settle the rule at hand, and list its rows in `taken` if that has room. True if the pass goes on."""
    state = work.state
    position, is_new = state[POSITION], state[POSITION] == state[RULES]
    tally = work.tally[: max(state[RULES], position + 1) + 1]
    _find_owners(data, work, left, position + 1)
    if is_new:
        start = stop = state[USED]
    else:
        start, stop = work.spans[position, 0], work.spans[position, 1]
    state[REDEALS] = not is_new and not _cover(data, work, start, stop, left)
    if not state[REDEALS]:
        start, stop = _best_variant(data, coding, work, space, left, dealt, start, stop)
    without = _bits_without(data, coding, work, left, left, start, stop) if is_new else 0.0
    _count(data, work, left, position, start, stop)
    if is_new:
        work.bits[0] += tail_bits(coding, tally, position) + rule_bits(coding, float(stop - start)) - without
        work.bits[1] = min(work.bits[1], work.bits[0])
        own = tally[position]
        is_poor = coding.checks_errors and own[NEGATIVE] / own[WEIGHT] >= 0.5
        if work.bits[0] > work.bits[1] + _SURPLUS_BITS or not own[POSITIVE] > TOLERANCE or is_poor:
            return False
        state[RULES] += 1
    work.spans[position, 0], work.spans[position, 1] = start, stop
    state[POSITION], state[USED] = position + 1, max(state[USED], stop)
    covered = work.spare[: _cover(data, work, start, stop, left)]
    copy_rows(covered[: len(taken)], taken)
    state[LEFT] = _close_up(left, covered, work.is_taken)
    positive = 0.0
    for later in range(position + 1, len(tally)):
        positive += tally[later, POSITIVE]
    return positive > TOLERANCE


@bare_subkernel
def _best_variant(
    data: Rows,
    coding: Coding,
    work: Pass,
    space: Growth,
    left: Positions,
    dealt: Positions,
    start: int,
    stop: int,
) -> tuple[int, int]:
    """The span of a new rule; or of the old one, its revision or its replacement, whichever is shortest."""
    position, free, is_new = work.state[POSITION], work.state[USED], work.state[POSITION] == work.state[RULES]
    border = len(dealt) * (work.folds - 1) // work.folds if work.folds > 1 else len(dealt)
    growing, kept = work.part[:border], border
    copy_rows(dealt[:border], growing)
    for row in dealt[border:]:  # A row that a later rule covers has no say in pruning.
        work.part[kept] = row
        kept += 1 if work.owner[row] >= work.state[RULES] else 0
    pruning, tests = work.part[border:kept], work.tests
    middle = free + prune(
        data, pruning, tests[free:][: grow(data, growing, tests[free:], 0, space)], not is_new, space
    )
    if work.folds < 2:
        copy_rows(growing, left)  # With nothing held out, Weka's sorts work on the very list of rows.
    if is_new:
        return free, middle

    if middle + stop - start > len(tests):
        raise OutOfRoomError
    for index in range(stop - start):
        for column in range(tests.shape[1]):
            tests[middle + index, column] = tests[start + index, column]
    growing = growing[: covered_by(data.columns, tests[start:stop], growing, growing)]
    size = grow(data, growing, tests[middle:], stop - start, space)
    end = middle + prune(data, pruning, tests[middle : middle + size], True, space)

    without = _bits_without(data, coding, work, left, dealt, start, stop)
    best, least, tally = (start, stop), math.inf, work.tally[: work.state[RULES] + 1]
    for variant, span in enumerate(((start, stop), (middle, end), (free, middle))):
        if variant == 1 and end - middle == stop - start:
            continue  # The revision is the old rule.
        _count(data, work, dealt, position, span[0], span[1])
        bits = tail_bits(coding, tally, position) + rule_bits(coding, float(span[1] - span[0])) - without
        if bits < least:
            best, least = span, bits
    return best


@bare_subkernel
def _bits_without(
    data: Rows, coding: Coding, work: Pass, left: Positions, dealt: Positions, start: int, stop: int
) -> float:
    """`tail_bits` of the list without the rule at hand, from sums in the orders that Weka uses."""
    position = work.state[POSITION]
    tally = work.tally[: max(work.state[RULES], position + 1) + 1]
    is_last = position + 1 >= work.state[RULES]
    if is_last and position == 0:
        _count(data, work, dealt, position, start, stop)
        weight, positive = tally[0, WEIGHT] + tally[1, WEIGHT], tally[0, POSITIVE] + tally[1, POSITIVE]
        return error_bits(coding, (0.0, weight, 0.0, positive))
    _count(data, work, left if is_last or position == 0 else dealt, position, start, start - 1)
    return tail_bits(coding, tally, position)


@bare_subkernel
def _count(data: Rows, work: Pass, rows: Positions, position: int, start: int, stop: int) -> None:
    """Count the tally anew from `position`, whose rule has this span. A negative length is no rule."""
    last = max(work.state[RULES], position + 1)
    tally = work.tally[: last + 1]
    for rule in range(position, last):
        tally[rule, WEIGHT] = tally[rule, POSITIVE] = tally[rule, NEGATIVE] = 0.0
        tally[rule, TESTS] = stop - start if rule == position else work.spans[rule, 1] - work.spans[rule, 0]
    for row in work.spare[: _cover(data, work, start, stop, rows) if stop >= start else 0]:
        work.is_taken[row] = True
    weight = positive = 0.0
    for row in rows:
        rule = position if work.is_taken[row] else work.owner[row]
        if rule < last:
            work.is_taken[row] = False
            tally[rule, WEIGHT] += data.weights[row]
            tally[rule, POSITIVE] += data.positive[row]
            tally[rule, NEGATIVE] += data.weights[row] - data.positive[row]
        else:
            weight += data.weights[row]
            positive += data.positive[row]
    tally[last, WEIGHT], tally[last, POSITIVE] = weight, positive


@bare_subkernel
def _cover(data: Rows, work: Pass, start: int, stop: int, rows: Positions) -> int:
    """List in `spare` the rows that the rule of this span covers. Returns their number."""
    return covered_by(data.columns, work.tests[start:stop], rows, work.spare)


@bare_subkernel
def _close_up(rows: Positions, taken: Positions, is_taken: Flags) -> int:
    """Move those of `rows` that are not `taken` to the front. Returns their number."""
    for row in taken:
        is_taken[row] = True
    count = np.uint64(0)
    for position in range(len(rows)):
        rows[count] = row = rows[position]
        count += np.uint64(not is_taken[row])
        is_taken[row] = False
    return int(np.intp(count))


@bare_subkernel
def _find_owners(data: Rows, work: Pass, rows: Positions, first: int) -> None:
    """Give each row that belongs to a rule before `first` to the first from there on that covers it."""
    count = np.uint64(0)
    for row in rows:
        work.part[count] = row
        count += np.uint64(work.owner[row] < first)
    orphans = work.part[: np.intp(count)]
    for row in orphans:
        work.owner[row] = max(first, work.state[RULES])
    for rule in range(work.state[RULES] - 1, first - 1, -1):
        for row in work.spare[: _cover(data, work, work.spans[rule, 0], work.spans[rule, 1], orphans)]:
            work.owner[row] = rule


@bare_subkernel
def _recount(data: Rows, work: Pass, rows: Positions) -> None:
    for row in rows:
        work.owner[row] = -1
    _find_owners(data, work, rows, 0)


@bare_subkernel
def _drop_dispensable(data: Rows, coding: Coding, work: Pass, rows: Positions) -> None:
    if not work.state[RULES]:
        return
    _recount(data, work, rows)
    _count(data, work, rows, 0, work.spans[0, 0], work.spans[0, 1])
    totals = totals_of(work.tally[: work.state[RULES] + 1])
    for rule in range(work.state[RULES] - 1, -1, -1):
        saved, totals = saving(coding, totals, work.tally[rule])
        if not math.isnan(saved):
            _remove(work, rule)


@bare_subkernel
def _remove(work: Pass, rule: int) -> None:
    work.state[RULES] -= 1
    for later in range(rule, work.state[RULES]):
        work.spans[later, 0], work.spans[later, 1] = work.spans[later + 1, 0], work.spans[later + 1, 1]


@bare_subkernel
def _deal(work: Pass, rows: Positions, dealt: Positions) -> None:
    """Shuffle each class's rows, and deal them out so that each fold has its share of every class."""
    ends, joined = work.class_ends, work.spare
    if work.folds < 2:
        copy_rows(rows, dealt)
        return
    for label in range(len(ends)):
        ends[label] = 0
    for row in rows:
        ends[work.labels[row]] += 1
    start = 0
    for label in range(len(ends)):
        ends[label], start = start, start + ends[label]
    for row in rows:
        joined[np.uint64(ends[work.labels[row]])] = row
        ends[work.labels[row]] += 1
    start = count = 0
    for stop in ends:
        shuffle_in_place(joined[start:stop], work.random)
        start = stop
    for fold in range(min(work.folds, len(rows))):
        for position in range(fold, len(rows), work.folds):
            dealt[np.uint64(count)] = joined[np.uint64(position)]
            count += 1
