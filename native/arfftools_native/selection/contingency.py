"""Tables that count the rows with each pair of codes, and the measures of dependence that come from them."""

from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats, Indices, Int32s, Singles
from arfftools_native.runtime.allocation_free import bare_kernel, bare_subkernel
from arfftools_native.runtime.threads import map_ranges
from arfftools_native.weka.entropy import x_log_x, x_log_x_table
from arfftools_native.weka.tolerance import TOLERANCE

_CELLS_WORTH_A_THREAD = 1_000_000
_TALLIES = 4  # Rows take turns among these, so that a run of equal codes does not wait on one counter.
_TABULATED_COUNTS = 4095


class _Room(NamedTuple):
    """Space for one flat table, for its tallies, and for the totals of its rows and of its columns."""

    cells: Floats
    tallies: Int32s
    margins: Floats


def _room_for(height: int, width: int) -> _Room:
    cells = height * width
    return _Room(np.empty(cells), np.empty(cells * _TALLIES, np.int32), np.empty((2, max(height, width))))


def gain_ratios(codes: Int32s, sizes: Indices, target: int, *, spread_missing: bool) -> Floats:
    """What each column tells about the column `target`, as a share of its own entropy.

    `codes` is (columns, rows). Column c has `sizes[c]` codes, and the next number stands for missing.
    """
    gain, own, _ = _entropies(codes, sizes, target, spread_missing)
    ratios: Floats = np.divide(gain, own, out=np.zeros(len(gain)), where=np.abs(own) >= TOLERANCE)
    return ratios


def symmetric_uncertainties(codes: Int32s, sizes: Indices, target: int, *, spread_missing: bool) -> Singles:
    """Twice each column's gain about `target`, over the sum of both entropies. Under a millionth is 0."""
    gain, own, other = _entropies(codes, sizes, target, spread_missing)
    varies = (np.abs(own) >= TOLERANCE) & (np.abs(other) >= TOLERANCE)
    shared = 2 * np.divide(gain, own + other, out=np.zeros(len(gain)), where=varies)
    return np.where(np.abs(shared) < TOLERANCE, 0, shared).astype(np.float32)


def chi_squares(codes: Int32s, sizes: Indices, target: int, *, spread_missing: bool) -> Floats:
    """Pearson's statistic for each column against `target`, without a correction for continuity."""
    found = np.zeros(len(codes))
    for column in np.delete(np.arange(len(codes)), target):
        height, width = sizes[column] + 1, sizes[target] + 1
        room = _room_for(height, width)
        counts = room.cells.reshape(height, width)
        run = _tabulate.sized(codes.shape[1] + 3 * counts.size)
        run(codes[column], codes[target], height, width, spread_missing, room)
        expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
        found[column] = ((counts - expected)[expected > 0] ** 2 / expected[expected > 0]).sum()
    return found


def _entropies(codes: Int32s, sizes: Indices, target: int, spread_missing: bool) -> Floats:
    """Each column's gain, its entropy and the target's: in natural logarithms, and times minus the rows."""
    found, (width, rows) = np.zeros((3, len(codes))), codes.shape
    tallest = int(np.delete(sizes, target).max(initial=0)) + 1
    run = _measure_columns.sized(codes.size + 8 * (sizes.sum() + width) * (sizes[target] + 1))

    def measure(start: int, stop: int) -> None:
        room, terms = _room_for(tallest, sizes[target] + 1), x_log_x_table(min(rows, _TABULATED_COUNTS))
        run(codes, sizes, target, spread_missing, start, stop, room, terms, found)

    map_ranges(measure, width, smallest=_CELLS_WORTH_A_THREAD // (rows + 1) + 1)
    return found


@bare_kernel
def _measure_columns(
    codes: Int32s,
    sizes: Indices,
    target: int,
    spread_missing: bool,
    start: int,
    stop: int,
    room: _Room,
    terms: Floats,
    found: Floats,
) -> None:
    cells, _, margins = room
    for column in range(start, stop):
        if column == target:
            continue
        height, width = sizes[column] + 1, sizes[target] + 1
        _fill(codes[column], codes[target], height, width, spread_missing, room)
        _add_up(cells, height, width, margins)
        across = down = within = total = 0.0
        for second in range(width):
            across += x_log_x(margins[1, second], terms)
            total += margins[1, second]
        for first in range(height):
            down += x_log_x(margins[0, first], terms)
        for cell in range(height * width):
            within += x_log_x(cells[cell], terms)
        across -= x_log_x(total, terms)
        found[0, column], found[1, column] = across - (within - down), down - x_log_x(total, terms)
        found[2, column] = across


@bare_kernel
def _tabulate(firsts: Int32s, seconds: Int32s, height: int, width: int, spread: bool, room: _Room) -> None:
    _fill(firsts, seconds, height, width, spread, room)


@bare_subkernel
def _fill(firsts: Int32s, seconds: Int32s, height: int, width: int, spread: bool, room: _Room) -> None:
    """A flat table whose last row and column are for missing values, unless those are `spread`."""
    cells, tallies, margins = room
    for at in range(height * width * _TALLIES):
        tallies[at] = 0
    for row in range(len(firsts)):
        tallies[np.uintp((firsts[row] * width + seconds[row]) * _TALLIES + (row & (_TALLIES - 1)))] += 1
    for cell in range(height * width):
        cells[cell] = 0.0
        for at in range(cell * _TALLIES, (cell + 1) * _TALLIES):
            cells[cell] += tallies[np.uintp(at)]
    if not spread:
        return
    _add_up(cells, height, width, margins)
    last_row, corner = (height - 1) * width, height * width - 1
    known_firsts, known_seconds = len(firsts) - margins[0, height - 1], len(firsts) - margins[1, width - 1]
    complete = known_firsts + known_seconds - len(firsts) + cells[corner]
    if known_firsts == 0 or known_seconds == 0 or complete == len(firsts):
        return
    for first in range(height - 1):
        for second in range(width - 1):
            count = seen = cells[first * width + second]
            count += margins[0, first] / known_firsts * cells[last_row + second]
            count += margins[1, second] / known_seconds * cells[first * width + width - 1]
            cells[first * width + second] = count + (seen / complete * cells[corner] if complete else 0.0)
        cells[first * width + width - 1] = 0.0
    for cell in range(last_row, corner + (1 if complete else 0)):
        cells[cell] = 0.0


@bare_subkernel
def _add_up(cells: Floats, height: int, width: int, margins: Floats) -> None:
    for second in range(width):
        margins[1, second] = 0.0
    for first in range(height):
        total = 0.0
        for second in range(width):
            total += cells[first * width + second]
            margins[1, second] += cells[first * width + second]
        margins[0, first] = total
