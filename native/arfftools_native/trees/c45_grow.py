"""Growing a C4.5 tree. Each numeric column is sorted once, and stays sorted as nodes divide it."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from arfftools_native.arrays import Flags, Floats, Indices
from arfftools_native.runtime.allocation_free import OutOfRoomError, bare_kernel, bare_subkernel, long_kernel
from arfftools_native.runtime.threads import map_ranges, parallel_map, thread_count
from arfftools_native.sample import Positions, Sample, flags_of, numeric_features
from arfftools_native.trees.c45_sparse import Cells, new_cells, weigh_sparse
from arfftools_native.trees.c45_split import (
    GAIN,
    THRESHOLD,
    Rules,
    Search,
    best_feature,
    new_search,
    stops_here,
    weigh_nominals,
    weigh_numeric,
)
from arfftools_native.trees.flat import AT_MOST, BY_LABEL, EQUALS, LEAF, FlatTree, blank_tree, joined, taken
from arfftools_native.trees.members import (
    FREE,
    START,
    STOP,
    Members,
    assign_branches,
    children,
    count_classes,
    gather,
    hand_down,
    members_of,
    root_members,
    share_by_known_weight,
    spread,
)

_CELLS_PER_CALL = 20_000_000  # The kernel returns this often, so that Ctrl-C is noticed.
_CELLS_WORTH_THREADS = 200_000
_ROWS_IN_CACHE = 100_000
# The entries of a growth's `state`.
_NODES, _WAITING = 0, 1


class SortedColumns(NamedTuple):
    """For each of the numeric `features`, its values in rising order, missing ones last, and their rows."""

    features: Indices
    values: Floats
    rows: Positions


def sorted_columns(sample: Sample, rows: Indices, *, room: int) -> SortedColumns:
    """The columns of these rows, in arrays of length `room`. A sparse sample has none."""
    columns = _blank_columns(numeric_features(sample)[: None if sample.stored is None else 0], room)

    def sort_range(start: int, stop: int) -> None:
        for index in range(start, stop):
            values = columns.values[index, : len(rows)]
            values[:] = sample.values[:, columns.features[index]][rows]
            order = _rising_order(values)
            values[:] = values[order]
            columns.rows[index, : len(rows)] = rows[order]

    # A thread needs room for two more columns, so long ones are sorted at most a third at a time.
    smallest = 3 if len(rows) > _ROWS_IN_CACHE else 1 + 20_000 // (len(rows) + 1)
    map_ranges(sort_range, len(columns.features), smallest=smallest)
    return columns


def _rising_order(values: Floats) -> Indices:
    """`argsort`, with infinity standing in for NaN if it can: one NaN costs NumPy its vectorised sort."""
    if (missing := np.isnan(values)).any() and not (values == np.inf).any():
        values = np.where(missing, np.inf, values)
    return np.argsort(values)


def grow(sample: Sample, rules: Rules, rows: Indices, room: int, presorted: SortedColumns | None) -> FlatTree:
    """The unpruned tree of these rows, with class weights for outputs and midpoints for thresholds.

    `presorted` may hold the columns of more rows than these. A large tree's top is grown first, and then
    the subtrees below it on all cores, each from a compact copy of its rows.
    """
    threads = thread_count() if len(rows) * len(sample.features) > _CELLS_WORTH_THREADS else 1
    in_parts = sample.stored is None and (threads > 1 or len(rows) > 2 * _ROWS_IN_CACHE)
    largest_job = min(len(rows) // (2 * threads), _ROWS_IN_CACHE) if in_parts else 0
    top, jobs = _grow_top(sample, rules, rows, room, presorted, largest_job)
    if not jobs:
        return top

    def grow_subtree(job: tuple[int, Positions, Floats]) -> FlatTree:
        _, own, weights = job
        part = sample._replace(
            values=sample.values.take(own, axis=0), labels=sample.labels[own], weights=weights
        )
        return _grow_top(part, rules, np.arange(len(own)), len(own) * room // len(rows), None, 0)[0]

    jobs.sort(key=lambda job: -len(job[1]))
    parts, nodes = [top], len(top.test)
    for (node, _, _), subtree in zip(jobs, parallel_map(grow_subtree, jobs), strict=True):
        subtree.first_child[subtree.test != LEAF] += nodes - 1
        for name in FlatTree._fields:
            getattr(top, name)[node] = getattr(subtree, name)[0]
        parts.append(taken(subtree, slice(1, None)))
        nodes += len(subtree.test) - 1
    return joined(parts)


def rehearse(sample: Sample, rows: Indices, tiny_fit: Callable[[], object]) -> None:
    """`Kernel.rehearse` for the kernel that would grow a tree of `rows`."""
    _grow.rehearse(_growing_steps(sample, rows), tiny_fit)


def _growing_steps(sample: Sample, rows: Indices) -> int:
    return 2 * len(rows) * (len(sample.features) + 1) * len(rows).bit_length()


def _grow_top(
    sample: Sample,
    rules: Rules,
    rows: Indices,
    room: int,
    presorted: SortedColumns | None,
    largest_job: int,
) -> tuple[FlatTree, list[tuple[int, Positions, Floats]]]:
    """A tree, and the node, rows and weights of each subtree that was left to be grown as a job."""
    columns = _selected(presorted, rows, room) if presorted else sorted_columns(sample, rows, room=room)
    tree = blank_tree(len(rows) // 8 + min(len(rows), 1000) + 1, sample.classes)
    members = root_members(sample, rows, room=room, nodes=len(tree.test))
    waiting, state = np.zeros(len(tree.test), np.intp), np.ones(2, np.intp)
    search, cells, jobs = new_search(sample, rules), new_cells(sample), []
    run = _grow.sized(_growing_steps(sample, rows))
    while state[_WAITING]:
        try:
            node = run(sample, rules, search, columns, cells, members, tree, waiting, state, largest_job)
        except OutOfRoomError:
            if state[_NODES] + len(members.cursors) > len(tree.test):
                tree = FlatTree._make(_longer(column, 0) for column in tree)
                members, waiting = members._replace(spans=_longer(members.spans, 0)), _longer(waiting, 0)
            else:
                members = members._replace(rows=_longer(members.rows, 0), weights=_longer(members.weights, 0))
                columns = columns._replace(rows=_longer(columns.rows, 1), values=_longer(columns.values, 1))
        else:
            if node >= 0:
                job_rows, job_weights = members_of(members, node)
                jobs.append((node, job_rows.copy(), job_weights.copy()))
    return taken(tree, slice(state[_NODES])), jobs


def _blank_columns(features: Indices, room: int) -> SortedColumns:
    return SortedColumns(
        features, np.empty((len(features), room)), np.empty((len(features), room), np.uint32)
    )


def _longer(array: NDArray[Any], axis: int) -> NDArray[Any]:
    shape = list(array.shape)
    shape[axis] += shape[axis] // 2 + 1
    longer = np.zeros(shape, array.dtype)
    longer[tuple(slice(size) for size in array.shape)] = array
    return longer


def _selected(presorted: SortedColumns, rows: Indices, room: int) -> SortedColumns:
    columns = _blank_columns(presorted.features, room)
    _select.sized(presorted.rows.size)(presorted, flags_of(rows, presorted.rows.shape[1]), columns)
    return columns


@bare_kernel
def _select(presorted: SortedColumns, wanted: Flags, columns: SortedColumns) -> None:
    for index in range(len(presorted.features)):
        kept = 0
        for position in range(presorted.rows.shape[1]):
            row = presorted.rows[index, position]
            if kept < columns.rows.shape[1]:
                columns.rows[index, kept], columns.values[index, kept] = (
                    row,
                    presorted.values[index, position],
                )
            kept += 1 if wanted[row] else 0


@long_kernel
def _grow(
    sample: Sample,
    rules: Rules,
    search: Search,
    columns: SortedColumns,
    sparse: Cells | None,
    members: Members,
    tree: FlatTree,
    waiting: Indices,
    state: Indices,
    largest_job: int,
) -> int:
    """Work through the waiting nodes for a while. Returns a node that is left as a job, or -1.

    The last waiting node always has the last span, so its children can take more room than it did. A node
    stops waiting only once it is done, so the call can be repeated after an `OutOfRoomError`.
    """
    cells = 0
    while state[_WAITING] and cells < _CELLS_PER_CALL:
        node = waiting[state[_WAITING] - 1]
        size = members.spans[node, STOP] - members.spans[node, START]
        if largest_job // 50 < size <= largest_job:
            state[_WAITING] -= 1
            return int(node)
        cells += size * len(sample.features) + 1
        feature = _choose_test(sample, rules, search, columns, sparse, members, node, tree.output[node])
        lead = 0
        if feature >= 0:
            set_test(tree, node, feature, sample.arity[feature], rules.binary, search.merits[feature])
            tree.first_child[node] = state[_NODES]
            lead = _divide(sample, columns, members, tree, node)
        state[_WAITING] -= 1
        branches = len(children(tree, node))
        for place in range(branches):
            waiting[state[_WAITING]] = tree.first_child[node] + (lead + place) % branches
            state[_WAITING] += 1
            state[_NODES] += 1
    return -1


@bare_subkernel
def _choose_test(
    sample: Sample,
    rules: Rules,
    search: Search,
    columns: SortedColumns,
    sparse: Cells | None,
    members: Members,
    node: int,
    counts: Floats,
) -> int:
    """The feature to test, or -1 for a leaf. Sets `counts` to the node's class weights."""
    rows, weights = members_of(members, node)
    total = count_classes(sample.labels, rows, weights, counts)
    if stops_here(rules, counts, total):
        return -1

    unweighted = True
    for position in range(len(rows)):
        search.weight_of_row[rows[position]] = weights[position]
        unweighted &= weights[position] == 1
    if sparse is not None:
        weigh_sparse(sample, sparse, rules, search, rows, counts, total)
        return best_feature(sample.features, rules.averaged, search.merits)

    weigh_nominals(sample, rules, search, rows, weights, total, (members.spare_rows, members.spare_numbers))
    start, stop = members.spans[node, START], members.spans[node, STOP]
    labels, weights = members.spare_rows[: len(rows)], members.spare_numbers[: 0 if unweighted else len(rows)]
    for index in range(len(columns.features)):
        values, order = columns.values[index][start:stop], columns.rows[index][start:stop]
        merit = search.merits[columns.features[index]]
        merit[GAIN] = np.nan
        if values[0] != values[-1]:
            gather(sample.labels, order, labels)
            gather(search.weight_of_row, order, weights)
            weigh_numeric(rules, search, values, labels, weights, len(rows), counts, total, merit)
    return best_feature(sample.features, rules.averaged, search.merits)


@bare_subkernel
def set_test(tree: FlatTree, node: int, feature: int, arity: int, binary: bool, merit: Floats) -> None:
    """Give a node the test whose merit this is."""
    tree.feature[node] = feature
    if arity and not binary:
        tree.test[node], tree.branches[node] = BY_LABEL, arity
    else:
        tree.test[node], tree.branches[node] = EQUALS if arity else AT_MOST, 2
        tree.threshold[node] = merit[THRESHOLD]


@bare_subkernel
def _divide(sample: Sample, columns: SortedColumns, members: Members, tree: FlatTree, node: int) -> int:
    """Hand the node's rows and columns down. Returns the branch whose span comes first."""
    if tree.first_child[node] + tree.branches[node] > len(tree.test):
        raise OutOfRoomError
    unknown = assign_branches(sample, tree, node, members)
    if unknown:
        share_by_known_weight(tree, node, members)
    lead = hand_down(tree, node, members, unknown, keep=False)
    start, stop = members.spans[node, START], members.spans[node, STOP]
    for index in range(len(columns.features)):
        values = columns.values[index]
        if values[start] != values[stop - 1]:
            spread(tree, node, members, columns.rows[index], values, unknown, scale=False)
        else:  # A constant column is never scanned again, so it does not matter which rows it lists.
            for position in range(stop, members.spans[tree.first_child[node], FREE]):
                values[position] = values[start]
    return lead
