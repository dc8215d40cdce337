"""Changing each cell by a rule of its column.

`cells` is two-dimensional and `columns` says which column each of its positions stands for. Dense rows come
with every column in order; sparse data comes as one long row of stored values, with their column indices.
"""

from collections.abc import Callable, Sequence

import numpy as np

from arfftools_native.arrays import Flags, Floats, Indices, Int32s
from arfftools_native.jit import kernel
from arfftools_native.threads import map_ranges

_CELLS_WORTH_A_THREAD = 200_000


def rescaled(cells: Floats, columns: Int32s, rules: Floats) -> Floats:
    """`(cell - a) / b * c + d`, where `rules` has the row (a, b, c, d) for each column."""
    out, run = np.empty(cells.shape), _rescale.sized(2 * cells.size)
    _share_rows(lambda rows: run(cells[rows], columns, rules, out[rows]), cells)
    return out


def filled(cells: Floats, columns: Int32s, fillers: Floats) -> Floats:
    """Each missing cell replaced by its column's filler."""
    out, run = np.empty(cells.shape), _fill.sized(cells.size)
    _share_rows(lambda rows: run(cells[rows], columns, fillers, out[rows]), cells)
    return out


def binned(cells: Floats, columns: Int32s, cuts: Sequence[Floats | None]) -> Floats:
    """How many of its column's rising cuts lie below each cell. A column without cuts (None) is kept."""
    counts = np.array([-1 if own is None else len(own) for own in cuts], dtype=np.intp)
    starts = np.cumsum(np.maximum(counts, 0)) - np.maximum(counts, 0)
    all_cuts = np.concatenate([np.empty(0), *(own for own in cuts if own is not None)])
    out, run = np.empty(cells.shape), _bin.sized(4 * cells.size)
    _share_rows(lambda rows: run(cells[rows], columns, all_cuts, starts, counts, out[rows]), cells)
    return out


def indicators(values: Floats, starts: Indices, is_spread: Flags, *, cumulative: bool) -> Floats:
    """Dense rows in which column j fills `starts[j]:starts[j + 1]`.

    A spread column's k-th place holds whether its code is k or, if `cumulative`, above k. Others are copied.
    """
    out = np.empty((len(values), starts[-1]))
    run = _indicate.sized(out.size)
    _share_rows(lambda rows: run(values[rows], starts, is_spread, cumulative, out[rows]), out)
    return out


def _share_rows(work: Callable[[slice], None], cells: Floats) -> None:
    smallest = max(1, _CELLS_WORTH_A_THREAD // max(1, cells.shape[1]))
    map_ranges(lambda start, stop: work(slice(start, stop)), len(cells), smallest=smallest)


@kernel
def _rescale(cells: Floats, columns: Int32s, rules: Floats, out: Floats) -> None:
    for row in range(len(cells)):
        for place in range(len(columns)):
            column = columns[place]
            share = (cells[row, place] - rules[column, 0]) / rules[column, 1]
            out[row, place] = share * rules[column, 2] + rules[column, 3]


@kernel
def _fill(cells: Floats, columns: Int32s, fillers: Floats, out: Floats) -> None:
    for row in range(len(cells)):
        for place in range(len(columns)):
            value = cells[row, place]
            out[row, place] = value if value == value else fillers[columns[place]]


@kernel
def _bin(cells: Floats, columns: Int32s, cuts: Floats, starts: Indices, counts: Indices, out: Floats) -> None:
    for row in range(len(cells)):
        for place in range(len(columns)):
            value, start, left = cells[row, place], starts[columns[place]], counts[columns[place]]
            if left < 0 or value != value:
                out[row, place] = value
                continue
            below = start
            while left:  # A bisection whose only branch, this one, does not depend on the value.
                half = (left + 1) >> 1
                below += half * int(cuts[below + half - 1] < value)
                left -= half
            out[row, place] = below - start


@kernel
def _indicate(values: Floats, starts: Indices, is_spread: Flags, cumulative: bool, out: Floats) -> None:
    for row in range(len(values)):
        for column in range(values.shape[1]):
            value, start = values[row, column], starts[column]
            is_code = is_spread[column] and value == value
            for k in range(starts[column + 1] - start):
                holds = value > k if cumulative else value == k
                out[row, start + k] = (1.0 if holds else 0.0) if is_code else value
