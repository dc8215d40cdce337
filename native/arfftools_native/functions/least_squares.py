"""Weka's linear regression: ridge least squares on standardised columns, of which it drops the needless.

The products of all pairs of columns are summed once. Each smaller model is solved from a part of them.
"""

from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.columns.statistics import Moments
from arfftools_native.functions.cholesky import solve_definite
from arfftools_native.runtime.allocation_free import bare_kernel, bare_subkernel, inlined
from arfftools_native.runtime.interruption import spend, work_meter
from arfftools_native.runtime.machine_words import float_at, int_at
from arfftools_native.runtime.vectors import (
    BAND,
    VECTOR,
    aligned_zeros,
    band_at,
    padded,
    partial_vector_at,
    put,
    vector_at,
)

SMALLEST_FIRST, KEEP_ALL, GREEDY = range(3)  # Ways to choose columns, by Weka's numbers.

_COLLINEAR_SIZE = 1.5
ROWS_PER_TILE = 64


class Line(NamedTuple):
    """The columns that a model kept, a coefficient for each in the data's units, and a constant."""

    columns: Indices
    coefficients: Floats
    intercept: float


class Problem(NamedTuple):
    cells: Floats
    width: int
    target: int
    ridge: float
    means: Floats
    deviations: Floats
    products: Floats  # Of the standardised columns, in the lower triangle. The target is left as it is.
    matrix: Floats
    meter: Indices


def fit_line(
    cells: Floats,
    weights: Floats,
    found: Moments,
    target: int,
    candidates: Indices,
    *,
    ridge: float = 1e-8,
    selection: int = SMALLEST_FIRST,
    drops_collinear: bool = True,
) -> Line:
    """Predict column `target` of `cells`, which have no gaps, from those rising `candidates` that vary.

    `found` is the `moments` of the cells. If the equations have no solution, the result is not finite.
    """
    means, deviations = found.means, found.deviations
    columns = candidates[deviations[candidates] > 0]
    (rows, width), count = cells.shape, len(columns)
    stride = padded(width, VECTOR)
    shifts, divisors = np.zeros(stride), np.full(stride, np.inf)
    shifts[columns], divisors[columns], divisors[target] = means[columns], deviations[columns], 1
    products, tile = aligned_zeros(width * padded(width, BAND)), aligned_zeros(ROWS_PER_TILE * stride + BAND)
    flat, meter = cells.ravel(), work_meter()
    _sum_products.sized(3 * cells.size + 2 * rows * stride)(
        flat, width, weights, shifts, divisors, tile, products, meter
    )
    scratch = aligned_zeros(count * padded(count, BAND)), meter
    problem = Problem(flat, width, target, ridge, means, deviations, products, *scratch)
    refits = 1 + (selection != KEEP_ALL) * count * (count if selection == GREEDY else 1) / 2
    run, coefficients = _choose.sized(refits * (cells.size + count**3 / 5)), np.empty(count + 1)
    count = run(problem, selection, drops_collinear, columns, coefficients, np.empty_like(columns))
    return Line(columns[:count], coefficients[:count], float(coefficients[count]))


@bare_subkernel
def sum_products(
    cells: Floats,
    width: int,
    weights: Floats,
    shifts: Floats,
    divisors: Floats,
    tile: Floats,
    products: Floats,
    meter: Indices,
) -> None:
    """Add to `products` those of the shifted and divided columns. M5P does this at each node."""
    stride, pitch = len(shifts), len(products) // width
    for first in range(0, len(weights), ROWS_PER_TILE):
        rows = min(ROWS_PER_TILE, len(weights) - first)
        for row in range(rows):
            root = np.sqrt(weights[first + row])
            for at in range(0, width, VECTOR):
                x = partial_vector_at(cells, (first + row) * width + at, width - at)
                put(tile, row * stride + at, (x - vector_at(shifts, at)) / vector_at(divisors, at) * root)
        for at in range(0, width, BAND):
            for column in range(at, width):
                total = band_at(products, column * pitch + at)
                for row in range(rows):
                    total = total + float_at(tile, row * stride + column) * band_at(tile, row * stride + at)
                put(products, column * pitch + at, total)
        spend(meter, width * width * rows // VECTOR)


@bare_subkernel
def choose_columns(
    problem: Problem,
    selection: int,
    drops_collinear: bool,
    columns: Indices,
    coefficients: Floats,
    fewer: Indices,
) -> int:
    """Leaves the columns that are kept at the start of `columns`, and returns their number."""
    count = len(columns)
    _solve(problem, columns, count, coefficients)
    while drops_collinear and count:
        largest = _extreme_size(problem, columns, count, coefficients, 1.0)
        if not _size(problem, columns[largest], coefficients[largest]) > _COLLINEAR_SIZE:
            break
        count = _drop(columns, count, largest, columns)
        _solve(problem, columns, count, coefficients)
    if selection == KEEP_ALL:
        return count
    # Akaike's criterion, with errors measured against those of the model so far.
    full_error = _squared_error(problem, columns, count, coefficients)
    freedom = len(problem.cells) // problem.width - (count + 1)
    best = freedom + 2.0 * (count + 1)
    while count:
        smallest, choice = _extreme_size(problem, columns, count, coefficients, -1.0), -1
        for dropped in range(count):
            if selection == GREEDY or dropped == smallest:
                _solve(problem, fewer, _drop(columns, count, dropped, fewer), coefficients)
                error = _squared_error(problem, fewer, count - 1, coefficients)
                score = error / full_error * freedom + 2 * count
                if score < best:
                    best, choice = score, dropped
        if choice >= 0:
            count = _drop(columns, count, choice, columns)
        if choice < 0 or selection == GREEDY:
            _solve(problem, columns, count, coefficients)
        if choice < 0:
            break
    return count


_sum_products, _choose = bare_kernel(sum_products), bare_kernel(choose_columns)


@inlined
def _size(problem: Problem, column: int, coefficient: float) -> float:
    """A coefficient in standard deviations."""
    size: float = abs(coefficient * problem.deviations[column] / problem.deviations[problem.target])
    return size


@bare_subkernel
def _extreme_size(problem: Problem, columns: Indices, count: int, coefficients: Floats, sign: float) -> int:
    """The first largest, or with a negative `sign` the first smallest."""
    extreme, most = 0, -np.inf
    for at in range(count):
        size = sign * _size(problem, columns[at], coefficients[at])
        if size > most:
            extreme, most = at, size
    return extreme


@bare_subkernel
def _drop(columns: Indices, count: int, dropped: int, rest: Indices) -> int:
    for at in range(count - 1):
        rest[at] = columns[at + (at >= dropped)]
    return count - 1


@bare_subkernel
def _solve(problem: Problem, columns: Indices, count: int, coefficients: Floats) -> None:
    """The intercept follows the coefficients. The ridge does not touch it."""
    target, matrix, products = problem.target, problem.matrix, problem.products
    stride, pitch = (count + BAND - 1) & -BAND, len(products) // problem.width
    for at in range(count):
        column = columns[at]
        for other in range(at & -BAND, stride):
            matrix[at * stride + other] = (
                products[columns[other] * pitch + column] if at <= other < count else 0.0
            )
        matrix[at * stride + at] += problem.ridge
        coefficients[at] = products[max(column, target) * pitch + min(column, target)]
    solve_definite(matrix, stride, count, coefficients, problem.meter)
    coefficients[count] = problem.means[target]
    for at in range(count):
        coefficients[at] /= problem.deviations[columns[at]]
        coefficients[count] -= coefficients[at] * problem.means[columns[at]]


@bare_subkernel
def _squared_error(problem: Problem, columns: Indices, count: int, coefficients: Floats) -> float:
    """Weka does not weight it."""
    total, cells = np.float64(0), problem.cells
    for start in range(0, len(cells), problem.width):
        value = 0.0
        for at in range(count):
            value += float_at(coefficients, at) * float_at(cells, start + int_at(columns, at))
        error = value + coefficients[count] - float_at(cells, start + problem.target)
        total += error * error
    spend(problem.meter, len(cells))
    return total
