"""The merit of correlation-based feature selection (Hall, PhD thesis, University of Waikato, 1999)."""

import math

import numpy as np

from arfftools_native.arrays import Floats, Indices, Singles
from arfftools_native.runtime.allocation_free import bare_kernel
from arfftools_native.runtime.interruption import spend, work_meter


def merits_after(
    members: Indices, changes: Indices, with_members: Singles, with_class: Singles, deviations: Floats
) -> Floats:
    """The merit of the rising columns `members` after each change: a column to add or drop, or -1 for none.

    `with_members` has a row for each member, of its correlation with every column.
    """
    merits, subset = np.empty(len(changes)), np.empty((2, len(members) + 1), np.intp)
    run = _merits_after.sized(len(changes) * (len(members) + 2) ** 2)
    run(members, changes, with_members, with_class, deviations, subset[0], subset[1], merits, work_meter())
    return merits


@bare_kernel
def _merits_after(
    members: Indices,
    changes: Indices,
    with_members: Singles,
    with_class: Singles,
    deviations: Floats,
    columns: Indices,
    rows: Indices,
    merits: Floats,
    meter: Indices,
) -> None:
    """Each is summed afresh, so that a subset has one merit to the last digit however it is reached."""
    for at in range(len(changes)):
        change, size, is_placed = changes[at], 0, changes[at] < 0
        for row in range(len(members) + 1):
            if not is_placed and (row == len(members) or members[row] >= change):
                is_placed = True
                if row < len(members) and members[row] == change:
                    continue
                columns[size], rows[size] = change, -1
                size += 1
            if row < len(members):
                columns[size], rows[size] = members[row], row
                size += 1
        relevance = redundancy = 0.0
        for one in range(size):
            deviation = deviations[columns[one]]
            relevance += deviation * with_class[columns[one]]
            redundancy += deviation * deviation
            for other in range(one):
                known, column = (other, one) if rows[one] < 0 else (one, other)
                shared = with_members[rows[known], columns[column]]
                redundancy += 2.0 * deviation * deviations[columns[other]] * shared
        merits[at] = relevance / math.sqrt(redundancy) if redundancy else 0.0
        spend(meter, size * size)
