"""The rows at each node of a tree in training, and how a node hands them to its children."""

from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.runtime.allocation_free import OutOfRoomError, bare_subkernel, inlined
from arfftools_native.sample import Positions, Sample, cell
from arfftools_native.trees.flat import FlatTree, branch_taken, question_at
from arfftools_native.weka.tolerance import TOLERANCE

UNKNOWN = 0xFFFFFFFF
# The columns of `Members.spans`. Nothing from FREE onwards is in use while a node is being worked on.
START, STOP, FREE = 0, 1, 2


class Members(NamedTuple):
    """A node has a span of `rows` and `weights`. A row that lacks a tested value is in several spans."""

    rows: Positions
    weights: Floats
    spans: Indices
    branch_of_row: Positions
    cursors: Indices
    spare_rows: Positions
    spare_numbers: Floats
    spare_branches: Positions


def root_members(sample: Sample, rows: Indices, *, room: int, nodes: int) -> Members:
    """Lists with room for this many entries and nodes, in which the root has `rows`."""
    members = Members(
        np.empty(room, np.uint32),
        np.empty(room),
        np.empty((nodes, 3), np.intp),
        np.empty(len(sample.values), np.uint32),
        np.empty(sample.arity.max(initial=2), np.intp),
        np.empty(len(rows), np.uint32),
        np.empty(len(rows)),
        np.empty(len(rows), np.uint32),
    )
    members.rows[: len(rows)], members.weights[: len(rows)] = rows, sample.weights[rows]
    members.spans[0] = 0, len(rows), len(rows)
    return members


@inlined
def members_of(members: Members, node: int) -> tuple[Positions, Floats]:
    start, stop = members.spans[node, START], members.spans[node, STOP]
    return members.rows[start:stop], members.weights[start:stop]


@inlined
def children(tree: FlatTree, node: int) -> range:
    first = np.intp(tree.first_child[node])
    return range(first, first + tree.branches[node])


@bare_subkernel
def count_classes(labels: Positions, rows: Positions, weights: Floats, counts: Floats) -> float:
    """Set `counts` to the weight of each class, and return the total."""
    total = 0.0
    for label in range(len(counts)):
        counts[label] = 0.0
    for position in range(len(rows)):
        counts[labels[rows[position]]] += weights[position]
        total += weights[position]
    return total


@bare_subkernel
def assign_branches(sample: Sample, tree: FlatTree, node: int, members: Members) -> int:
    """Note the branch of each of the node's rows, and count them in `cursors`. Returns how many have none."""
    rows, _ = members_of(members, node)
    question, feature, sizes = question_at(tree, node), tree.feature[node], members.cursors
    unknown = branch_sum = 0
    for row in rows:
        value = cell(sample.values, sample.stored, row, feature)
        if value == value:
            taken = branch_taken(question, value)
            members.branch_of_row[row] = taken
            branch_sum += taken
        else:
            members.branch_of_row[row] = UNKNOWN
            unknown += 1
    sizes[0], sizes[1] = len(rows) - unknown - branch_sum, branch_sum
    if tree.branches[node] > 2:
        for branch in range(tree.branches[node]):
            sizes[branch] = 0
        for row in rows:
            if members.branch_of_row[row] != UNKNOWN:
                sizes[members.branch_of_row[row]] += 1
    return unknown


@bare_subkernel
def share_by_known_weight(tree: FlatTree, node: int, members: Members) -> None:
    """Give each child the share that it has of the rows with a branch, or equal shares if there are none."""
    rows, weights = members_of(members, node)
    known = 0.0
    for child in children(tree, node):
        tree.share[child] = 0.0
    for position in range(len(rows)):
        branch = members.branch_of_row[rows[position]]
        if branch != UNKNOWN:
            tree.share[tree.first_child[node] + branch] += weights[position]
            known += weights[position]
    for child in children(tree, node):
        tree.share[child] = tree.share[child] / known if known >= TOLERANCE else 1 / tree.branches[node]


@bare_subkernel
def hand_down(tree: FlatTree, node: int, members: Members, unknown: int, keep: bool) -> int:
    """Give the children their rows, after `assign_branches`. With `keep`, the node's span stays usable.

    Returns the branch whose span comes first; the others follow it in rotation. Where rows are shared out
    that is the largest, which is worked on last, so that copies do not pile up beneath it.
    """
    first, branches, lead = children(tree, node).start, len(children(tree, node)), 0
    for branch in range(branches if unknown else 0):
        lead = branch if members.cursors[branch] > members.cursors[lead] else lead
    free = members.spans[node, FREE]
    position = free if keep and unknown else members.spans[node, START]
    for place in range(branches):
        branch = (lead + place) % branches
        members.spans[first + branch, START] = position
        position += members.cursors[branch] + (unknown if tree.share[first + branch] > TOLERANCE else 0)
        members.spans[first + branch, STOP] = position
    if position > len(members.rows):
        raise OutOfRoomError
    for child in children(tree, node):
        members.spans[child, FREE] = max(free, position) if keep else position
    spread(tree, node, members, members.rows, members.weights, unknown, scale=True)
    return lead


@bare_subkernel
def spread(
    tree: FlatTree, node: int, members: Members, rows: Positions, numbers: Floats, unknown: int, scale: bool
) -> None:
    """Move the node's span of `rows` and `numbers` to its children's spans, keeping their order.

    A row without a branch goes to every child that has a share; `scale` multiplies its number by that share.
    """
    start, stop = members.spans[node, START], members.spans[node, STOP]
    first, branches = int(tree.first_child[node]), int(tree.branches[node])
    gather(members.branch_of_row, rows[start:stop], members.spare_branches[: stop - start])
    if branches == 2 and not unknown:
        _split_in_two(rows[start:stop], numbers[start:stop], members)
        return
    copy_entries(rows[start:stop], numbers[start:stop], members.spare_rows, members.spare_numbers)
    cursors = members.cursors
    for branch in range(branches):
        cursors[branch] = members.spans[first + branch, START]
    for position in range(stop - start):
        row, number = members.spare_rows[position], members.spare_numbers[position]
        taken = members.spare_branches[position]
        if taken != UNKNOWN:
            rows[cursors[taken]], numbers[cursors[taken]] = row, number
            cursors[taken] += 1
            continue
        for branch in range(branches):
            share = tree.share[first + branch]
            if share > TOLERANCE:
                rows[cursors[branch]], numbers[cursors[branch]] = row, share * number if scale else number
                cursors[branch] += 1


@inlined
def _split_in_two(rows: Positions, numbers: Floats, members: Members) -> None:
    """Each entry is written to both sides and kept on one, which leaves the processor nothing to guess."""
    right = np.uint64(0)
    for position in range(len(rows)):
        row, number, branch = rows[position], numbers[position], members.spare_branches[position]
        left = np.uint64(position) - right
        rows[left], numbers[left] = row, number
        members.spare_rows[right], members.spare_numbers[right] = row, number
        right += branch
    kept = len(rows) - np.int64(right)
    copy_entries(members.spare_rows[: len(rows) - kept], members.spare_numbers, rows[kept:], numbers[kept:])


@bare_subkernel
def gather(of_row: Positions | Floats, rows: Positions, entries: Positions | Floats) -> None:
    """Fill `entries` with those of `rows`. In a loop of their own, these scattered loads overlap."""
    for position in range(len(entries)):
        entries[position] = of_row[rows[position]]


@bare_subkernel
def copy_entries(rows: Positions, numbers: Floats, to_rows: Positions, to_numbers: Floats) -> None:
    for position in range(len(rows)):
        to_rows[position] = rows[position]
    for position in range(len(rows)):
        to_numbers[position] = numbers[position]
