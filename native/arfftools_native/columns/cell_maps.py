"""Changing each cell by a rule of its column.

`cells` is two-dimensional and `columns` says which column each of its positions stands for. Dense rows come
with every column in order; sparse data comes as one long row of stored values, with their column indices.
"""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import NDArray

from arfftools_native.arrays import Flags, Floats, Indices, Int32s
from arfftools_native.runtime.allocation_free import bare_kernel
from arfftools_native.runtime.threads import map_ranges

_CELLS_WORTH_A_THREAD = 200_000
_SHORT_LIST = 32
_NO_TOP = np.array([np.inf])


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


class Steps:
    """For some columns, rising cuts and a result for each interval around them. Other columns are kept.

    A cell equal to a cut belongs to the interval below it.
    """

    def __init__(self, width: int, steps: Mapping[int, tuple[Floats, Floats]]) -> None:
        if any(len(results) != len(cuts) + 1 for cuts, results in steps.values()):
            raise ValueError("n cuts need n + 1 results")
        ordered = [steps[column] for column in sorted(steps)]
        sizes = np.zeros(width + 1, np.uintp)  # Unsigned, so the kernel need not allow for negative indices.
        sizes[1:][sorted(steps)] = [len(results) for _, results in ordered]
        self._starts = np.cumsum(sizes)
        self._tops = np.concatenate([np.empty(0), *(part for cuts, _ in ordered for part in (cuts, _NO_TOP))])
        self._results = np.concatenate([np.empty(0), *(results for _, results in ordered)])

    def __call__(self, cells: Floats, columns: Int32s) -> Floats:
        out, run = np.empty(cells.shape), _step.sized(6 * cells.size)
        _share_rows(
            lambda rows: run(cells[rows], columns, self._starts, self._tops, self._results, out[rows]), cells
        )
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


@bare_kernel
def _rescale(cells: Floats, columns: Int32s, rules: Floats, out: Floats) -> None:
    for row in range(len(cells)):
        for place in range(len(columns)):
            column = columns[place]
            share = (cells[row, place] - rules[column, 0]) / rules[column, 1]
            out[row, place] = share * rules[column, 2] + rules[column, 3]


@bare_kernel
def _fill(cells: Floats, columns: Int32s, fillers: Floats, out: Floats) -> None:
    for row in range(len(cells)):
        for place in range(len(columns)):
            value = cells[row, place]
            out[row, place] = value if value == value else fillers[columns[place]]


@bare_kernel
def _step(
    cells: Floats, columns: Int32s, starts: NDArray[np.uintp], tops: Floats, results: Floats, out: Floats
) -> None:
    for row in range(len(cells)):
        for place in range(len(columns)):
            value, low, high = cells[row, place], starts[columns[place]], starts[columns[place] + 1]
            if low == high or value != value:
                out[row, place] = value
                continue
            # Bisect a long list, then count: counting has no branch to mispredict.
            while high - low > _SHORT_LIST:
                middle = (low + high) >> np.uintp(1)
                low, high = (middle, high) if tops[middle - np.uintp(1)] < value else (low, middle)
            below = low
            for top in range(low, high):
                below += np.uintp(tops[top] < value)
            out[row, place] = results[below]


@bare_kernel
def _indicate(values: Floats, starts: Indices, is_spread: Flags, cumulative: bool, out: Floats) -> None:
    for row in range(len(values)):
        for column in range(values.shape[1]):
            value, start = values[row, column], starts[column]
            is_code = is_spread[column] and value == value
            for k in range(starts[column + 1] - start):
                holds = value > k if cumulative else value == k
                out[row, start + k] = (1.0 if holds else 0.0) if is_code else value
