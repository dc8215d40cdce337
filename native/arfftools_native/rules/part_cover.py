"""PART's loop: the path to a partial tree's heaviest leaf becomes a rule, whose rows are taken out."""

import math
from typing import NamedTuple

from arfftools_native.arrays import Floats, Indices
from arfftools_native.rules.part_split import Chooser, add_rows
from arfftools_native.rules.partial_tree import IS_INNER, PartialTree, grow_partial_tree
from arfftools_native.rules.rule_list import ABOVE, AT_MOST, EQUAL, UNEQUAL
from arfftools_native.runtime.allocation_free import bare_subkernel, long_kernel
from arfftools_native.sample import Sample
from arfftools_native.trees.flat import BY_LABEL, EQUALS
from arfftools_native.trees.members import FREE, START, STOP, children, members_of
from arfftools_native.weka.tolerance import beats

_CELLS_PER_CALL = 20_000_000  # The kernel returns this often, so that progress is shown.
# The columns of `Found.tests`, as in a `RuleList`.
_FEATURE, _COMPARISON, _VALUE, _SHARE = 0, 1, 2, 3


class Found(NamedTuple):
    """Room for some rules: their tests, the number that each has, and the `Tally` of each one's leaf.

    As in J48, the leaf's own sums make its `output`, and its parent's, which can differ in the last digit,
    are the ones that are printed.
    """

    tests: Floats
    sizes: Indices
    total: Floats
    output: Floats
    weight: Floats
    counts: Floats


@long_kernel
def cover(
    sample: Sample, chooser: Chooser, partial: PartialTree, remaining: Floats, found: Found
) -> tuple[int, int]:
    """Find rules for a while, or until the root is empty. Returns the numbers of rules and of tests.

    `remaining` is the weight that each row still has.
    """
    spans, rules, tests, cells = partial.members.spans, 0, 0, 0
    tally, output = partial.tally, partial.draft.tree.output
    while spans[0, STOP] and cells < _CELLS_PER_CALL:
        if rules == len(found.sizes) or tests + len(partial.spine) > len(found.tests):
            break
        cells += spans[0, STOP] * len(sample.features) * (10 if len(partial.sorting.numeric) else 1) + 1
        grow_partial_tree(sample, chooser, partial)
        leaf, size = _write_path(partial, found.tests[tests:])
        found.sizes[rules], found.total[rules] = size, tally.total[leaf]
        found.weight[rules] = tally.weight[leaf] if leaf else tally.total[leaf]
        for label in range(sample.classes):
            found.output[rules, label] = output[leaf, label]
            found.counts[rules, label] = tally.counts[leaf, label] if leaf else output[leaf, label]
        if leaf == 0:
            spans[0, STOP] = 0
        elif partial.reuses:
            _cut_out(sample, chooser, partial, leaf, size)
        else:
            _start_again(sample, partial, leaf, found.tests[tests : tests + size], remaining)
        rules, tests = rules + 1, tests + size
    return rules, tests


@bare_subkernel
def _write_path(partial: PartialTree, tests: Floats) -> tuple[int, int]:
    """Returns the leaf at the end of the chosen path, and the number of tests on the way."""
    tree, node, size = partial.draft.tree, 0, 0
    while partial.status[node] == IS_INNER:
        child, test = partial.chosen[node], tests[size]
        branch = child - children(tree, node).start
        test[_FEATURE], test[_SHARE] = (
            tree.feature[node],
            partial.tally.weight[child] / partial.tally.total[node],
        )
        if tree.test[node] == BY_LABEL:
            test[_COMPARISON], test[_VALUE] = EQUAL, branch
        elif tree.test[node] == EQUALS:
            test[_COMPARISON], test[_VALUE] = UNEQUAL if branch else EQUAL, tree.threshold[node]
        else:
            test[_COMPARISON], test[_VALUE] = ABOVE if branch else AT_MOST, tree.threshold[node]
        node, size = child, size + 1
    return node, size


@bare_subkernel
def _start_again(sample: Sample, partial: PartialTree, leaf: int, tests: Floats, remaining: Floats) -> None:
    """Give the root what the rule leaves of each row: some of it, if it lacks a tested value."""
    members, count = partial.members, 0
    for row in members_of(members, leaf)[0]:
        covered = 1.0
        for test in range(len(tests) - 1, -1, -1):
            covered *= (
                tests[test, _SHARE] if math.isnan(sample.values[row, int(tests[test, _FEATURE])]) else 1.0
            )
        remaining[row] = remaining[row] * (1 - covered) if beats(1.0, covered) else -1.0
    for row in partial.order[: members.spans[0, STOP]]:
        members.rows[count], members.weights[count] = row, remaining[row]
        count += 1 if remaining[row] >= 0 else 0
    members.spans[0, STOP] = members.spans[0, FREE] = count


@bare_subkernel
def _cut_out(sample: Sample, chooser: Chooser, partial: PartialTree, leaf: int, leaf_depth: int) -> None:
    """Take the leaf's rows, which are whole and lie side by side, out of the nodes that are kept."""
    tree, members, tally, spans = partial.draft.tree, partial.members, partial.tally, partial.members.spans
    (rows, weights), start, stop, end = (
        members_of(members, leaf),
        spans[leaf, START],
        spans[leaf, STOP],
        spans[0, STOP],
    )
    for depth in range(min(leaf_depth, partial.kept[0])):
        node = partial.spine[depth]
        table = partial.tables[depth], partial.places[depth]
        add_rows(sample, chooser, rows, weights, -1.0, table, len(chooser.tabled))
        tally.total[node] -= tally.total[leaf]
        tally.weight[partial.chosen[node]] -= tally.total[leaf]
        for label in range(sample.classes):
            tree.output[node, label] -= tree.output[leaf, label]
            tally.counts[partial.chosen[node], label] -= tree.output[leaf, label]
    later, closed_up = members.rows[stop:end], members.rows[start:]
    for position in range(len(later)):
        closed_up[position] = later[position]
    for node in range(children(tree, partial.spine[partial.kept[0] - 1]).stop if partial.kept[0] else 1):
        for side in (START, STOP):
            spans[node, side] -= stop - start if spans[node, side] >= stop else 0
