"""An ordered list of rules as parallel arrays, and its predictions."""

from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.runtime.allocation_free import bare_kernel, inlined
from arfftools_native.runtime.threads import map_ranges
from arfftools_native.weka.tolerance import TOLERANCE

# A comparison is the sum of the outcomes that pass it.
BELOW, EQUAL, ABOVE = 1, 2, 4
AT_MOST, UNEQUAL, AT_LEAST = BELOW + EQUAL, BELOW + ABOVE, EQUAL + ABOVE

_TESTS_PER_CALL = 50_000_000  # The kernel returns this often, so that Ctrl-C is noticed.


class RuleList(NamedTuple):
    """Rule r has the tests from `ends[r - 1]`, or 0, up to `ends[r]`. Each compares a feature with a value.

    A row that lacks the feature passes to the degree `share`. A rule gives its `output` to as much of a row
    as passes its tests, and the rest of that row goes on to the next rule. `label` is the class that the
    rule names, `weight` that of the training rows that it took, and `errors` that of the other classes.
    """

    feature: Indices
    comparison: Indices
    value: Floats
    share: Floats
    ends: Indices
    output: Floats
    label: Indices
    weight: Floats
    errors: Floats


def predict(rules: RuleList, values: Floats) -> Floats:
    """(rows, classes) outputs."""
    outputs, tests = np.zeros((len(values), rules.output.shape[1])), len(rules.ends) + 1
    run, size = _predict.sized(len(values) * (tests + 5)), 1 + _TESTS_PER_CALL // tests

    def predict_range(start: int, stop: int) -> None:
        for first in range(start, stop, size):
            part = slice(first, min(first + size, stop))
            run(rules, values[part], outputs[part])

    map_ranges(predict_range, len(values), smallest=1 + 200_000 // tests)
    return outputs


@inlined
def passes(cell: float, comparison: int, value: float) -> bool:
    """For a cell that is not missing."""
    return bool(comparison >> (int(cell >= value) + int(cell > value)) & 1)


@bare_kernel
def _predict(rules: RuleList, values: Floats, outputs: Floats) -> None:
    for row in range(len(values)):
        left, start = 1.0, 0
        for rule in range(len(rules.ends)):
            test, stop, passed = start, rules.ends[rule], 1.0
            while test < stop and passed:
                at = np.uint64(test)
                cell = values[row, np.uint64(rules.feature[at])]
                if cell != cell:
                    passed *= rules.share[at]
                elif not passes(cell, rules.comparison[at], rules.value[at]):
                    passed = 0.0
                test += 1
            if passed > TOLERANCE:
                inward = 1.0  # Weka multiplies the shares in both directions, and the last digit shows it.
                for test in range(stop - 1, start - 1, -1):
                    cell = values[row, rules.feature[test]]
                    inward *= rules.share[test] if cell != cell else 1.0
                for label in range(outputs.shape[1]):
                    outputs[row, label] += left * (passed * rules.output[rule, label])
                left *= 1 - inward
                if not left > TOLERANCE:
                    break
            start = stop
