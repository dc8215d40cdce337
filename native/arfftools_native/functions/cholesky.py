"""Solving a positive definite system by Cholesky's factorisation, rounding as the LAPACK in Weka does.

Where columns are all but collinear, rounding decides which of them a regression keeps. LAPACK works in blocks
of 64 rows and groups its sums by them, so these are grouped alike.
"""

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.runtime.allocation_free import bare_subkernel
from arfftools_native.runtime.interruption import spend
from arfftools_native.runtime.vectors import BAND, band_at, band_of, put

_BLOCK = 64


@bare_subkernel
def solve_definite(matrix: Floats, stride: int, size: int, vector: Floats, meter: Indices) -> None:
    """Replace `vector` by the solution, which is not finite if there is none.

    `matrix` has rows of whole bands, `stride` apart. Its upper triangle is read, and all is overwritten.
    """
    for row in range(size):
        _factor_row(matrix, stride, size, row)
        spend(meter, row * (size - row))
    for row in range(size):
        vector[row] /= matrix[row * stride + row]
        for later in range(row + 1, size):
            vector[later] -= matrix[row * stride + later] * vector[row]
    for row in range(size - 1, -1, -1):
        vector[row] /= matrix[row * stride + row]
        for earlier in range(row):
            vector[earlier] -= vector[row] * matrix[earlier * stride + row]


@bare_subkernel
def _factor_row(matrix: Floats, stride: int, size: int, row: int) -> None:
    block, own, diagonal = row & -_BLOCK, row * stride, np.float64(0)
    for start in range(row & -BAND, size, BAND):
        total = band_of(0.0)
        for above in range(block):
            total = total + matrix[above * stride + row] * band_at(matrix, above * stride + start)
        rest = band_at(matrix, own + start) - total
        is_in_block = start < block + _BLOCK
        total = band_of(0.0) if is_in_block else rest
        for above in range(block, row):
            total = total - matrix[above * stride + row] * band_at(matrix, above * stride + start)
        if start <= row:
            put(matrix, own + start, rest + total)
            diagonal = np.sqrt(matrix[own + row])
        put(matrix, own + start, (rest + total) * (1 / diagonal) if is_in_block else total / diagonal)
    matrix[own + row] = diagonal
