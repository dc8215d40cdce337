"""Columns as small whole numbers, for counting: labels as they are, and numbers by their ranges."""

import numpy as np

from arfftools_native.arrays import Flags, Floats, Indices, Int32s
from arfftools_native.columns.discretize import mark_cuts
from arfftools_native.runtime.allocation_free import long_kernel
from arfftools_native.runtime.interruption import spend, work_meter
from arfftools_native.runtime.threads import map_ranges
from arfftools_native.sample import Positions
from arfftools_native.trees.ranked.columns import FIRST_VALUE, IS_NOMINAL, LEVELS, ranked
from arfftools_native.weka.entropy import x_log_x_table

_CELLS_WORTH_A_THREAD = 50_000


def discretised(values: Floats, label_counts: Indices, target: int) -> tuple[Int32s, Indices]:
    """(columns, rows) codes, and how many each column has. That number is also its code for missing.

    Numbers are cut as `mdl_cuts` cuts them, charging for candidates. The class `target` is never missing.
    """
    (rows, width), classes = values.shape, int(label_counts[target])
    columns = ranked(values, label_counts, np.arange(width), values[:, target], classes)
    numbers = rows * np.count_nonzero(label_counts == 0)
    run, table = _recode.sized(width + numbers * (4 + 1.5 * classes)), x_log_x_table(rows)
    labels = columns.ranks[target]

    def recode(start: int, stop: int) -> None:
        cells = (np.empty(rows), np.empty(rows, np.intp), np.empty(rows), np.empty(rows, np.bool_))
        room = (np.empty(rows + 2, np.intp), np.empty(rows, np.uint32), np.empty(classes, np.intp))
        stacks = (np.empty((rows + 1, 2), np.intp), np.empty((5, classes)))
        own = columns.ranks[start:stop], columns.about[start:stop], columns.values
        run(*own, labels, table, cells, room, stacks, work_meter())

    map_ranges(recode, width, smallest=_CELLS_WORTH_A_THREAD // rows + 1)
    return columns.ranks.view(np.int32), columns.about[:, LEVELS].copy()


@long_kernel
def _recode(
    ranks: Positions,
    about: Indices,
    distinct: Floats,
    labels: Positions,
    table: Floats,
    cells: tuple[Floats, Indices, Floats, Flags],
    room: tuple[Indices, Positions, Indices],
    stacks: tuple[Indices, Floats],
    meter: Indices,
) -> None:
    """Turn ranks into ranges. The rows that share a value and a class are cut as one heavy cell."""
    (values, classes, weights, is_cut), (ends, in_order, cell_of), (pending, counts) = cells, room, stacks
    for column in range(len(ranks)):
        if about[column, IS_NOMINAL]:
            continue
        own, levels, seen = ranks[column], about[column, LEVELS], distinct[about[column, FIRST_VALUE] :]
        for level in range(levels + 2):
            ends[level] = 0
        for rank in own:
            ends[np.uintp(rank) + np.uintp(1)] += 1
        for level in range(levels):
            ends[level + 1] += ends[level]
        for row in range(len(own)):
            in_order[np.uintp(ends[own[row]])] = labels[row]
            ends[own[row]] += 1
        for label in range(len(cell_of)):
            cell_of[label] = -1
        size = start = 0
        for level in range(levels):
            first = size
            for label in in_order[start : ends[level]]:
                if cell_of[label] < first:
                    values[size], classes[size], weights[size], is_cut[size] = seen[level], label, 0.0, False
                    cell_of[label] = size
                    size += 1
                weights[np.uintp(cell_of[label])] += 1.0
            start = ends[level]
        mark_cuts(values[:size], classes[:size], weights[:size], False, table, is_cut, pending, counts)
        code = level = 0
        for cell in range(1, size):
            if is_cut[cell]:
                # Between neighbouring doubles the cut can round up, and then the upper one is below it too.
                cut = (values[cell - 1] + values[cell]) / 2
                while level < levels and seen[level] <= cut:
                    ends[level] = code
                    level += 1
                code += 1
        for rest in range(level, levels):
            ends[rest] = code
        ends[levels] = about[column, LEVELS] = code + 1
        for row in range(len(own)):
            own[row] = ends[own[row]]
        spend(meter, len(own) * len(cell_of))
