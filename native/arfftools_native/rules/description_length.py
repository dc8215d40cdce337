"""The bits that it takes to describe a list of rules and its errors, by which RIPPER keeps or drops rules."""

import math
from typing import NamedTuple

from arfftools_native.arrays import Floats
from arfftools_native.rules.ripper_rule import log_2
from arfftools_native.runtime.allocation_free import bare_subkernel
from arfftools_native.weka.tolerance import TOLERANCE, beats, reaches

# The columns of a tally, which has a row for each rule, and then one for the rows that no rule covers.
WEIGHT, POSITIVE, NEGATIVE, TESTS = 0, 1, 2, 3


class Coding(NamedTuple):
    """The number of `possible_tests`, and the share of errors that are expected to be false positives."""

    possible_tests: float
    expected_share: float
    checks_errors: bool


# The weights that a list covers and leaves, its false positives and its false negatives.
Totals = tuple[float, float, float, float]


@bare_subkernel
def _subset_bits(size: float, chosen: float, chance: float) -> float:
    bits = -chosen * log_2(chance) if chance > TOLERANCE else 0.0
    return bits - (size - chosen) * log_2(1 - chance)


@bare_subkernel
def rule_bits(coding: Coding, tests: float) -> float:
    if not tests:
        return 0.0
    bits = log_2(tests)
    bits += 2 * log_2(bits) if tests > 1 else 0.0
    return 0.5 * (bits + _subset_bits(coding.possible_tests, tests, tests / coding.possible_tests))


@bare_subkernel
def error_bits(coding: Coding, totals: Totals) -> float:
    covered, uncovered, false_positives, false_negatives = totals
    errors = false_positives + false_negatives
    if beats(covered, uncovered):
        inside = _subset_bits(covered, false_positives, coding.expected_share * errors / covered)
        is_empty = not uncovered > TOLERANCE
        outside = 0.0 if is_empty else _subset_bits(uncovered, false_negatives, false_negatives / uncovered)
    else:
        is_empty = not covered > TOLERANCE
        inside = 0.0 if is_empty else _subset_bits(covered, false_positives, false_positives / covered)
        outside = _subset_bits(uncovered, false_negatives, (1 - coding.expected_share) * errors / uncovered)
    return log_2(covered + uncovered + 1) + inside + outside


@bare_subkernel
def totals_of(tally: Floats) -> Totals:
    covered = false_positives = 0.0
    for rule in range(len(tally) - 1):
        covered += tally[rule, WEIGHT]
        false_positives += tally[rule, NEGATIVE]
    return covered, tally[-1, WEIGHT], false_positives, tally[-1, POSITIVE]


@bare_subkernel
def saving(coding: Coding, totals: Totals, rule: Floats) -> tuple[float, Totals]:
    """The bits saved by dropping a rule and the totals without it; or NaN and `totals`, if it must stay."""
    covered, uncovered, false_positives, false_negatives = totals
    without = (
        covered - rule[WEIGHT],
        uncovered + rule[WEIGHT],
        false_positives - rule[NEGATIVE],
        false_negatives + rule[POSITIVE],
    )
    saved = error_bits(coding, totals) + rule_bits(coding, rule[TESTS]) - error_bits(coding, without)
    if reaches(saved, 0.0) or (coding.checks_errors and reaches(rule[NEGATIVE] / rule[WEIGHT], 0.5)):
        return saved, without
    return math.nan, totals


@bare_subkernel
def tail_bits(coding: Coding, tally: Floats, position: int) -> float:
    """The bits of a list's errors, if the rules after `position` are dropped where that pays."""
    totals, all_saved = totals_of(tally), 0.0
    for rule in range(position + 1, len(tally) - 1):
        saved, totals = saving(coding, totals, tally[rule])
        all_saved += 0.0 if math.isnan(saved) else saved
    return error_bits(coding, totals) - all_saved
