"""Short vectors as values in a kernel, for loops that the compiler would not vectorise well by itself.

Uncompiled, a vector is a small NumPy array. Compiled, it lives in registers, in as many pieces as the
processor needs. Every lane gets exactly the arithmetic that is written, so results are the same on any
processor. Vectors take `+ - * /`, comparisons and, for bits, `& << >>`, with each other or with numbers.
The arrays that they are read from are flat and contiguous.
"""

from typing import Any, TypeAlias

import numpy as np

from arfftools_native.arrays import Floats
from arfftools_native.runtime.jit import before_compiling

Vector: TypeAlias = Any
Number: TypeAlias = Any  # A vector, or one number.

VECTOR = 8
BAND = 32  # A wide vector. Its pieces are independent sums, which hide the delay of each addition.
LANES = np.arange(VECTOR, dtype=np.float64)  # Read as a vector, this numbers the lanes.


def padded(count: int, multiple: int) -> int:
    """`count`, rounded up to a whole number of vectors or bands."""
    return -(-count // multiple) * multiple


def aligned_zeros(count: int) -> Floats:
    """A flat array whose vectors do not straddle the processor's cache lines."""
    return _aligned(np.zeros(count + VECTOR))


def aligned_empty(count: int) -> Floats:
    return _aligned(np.empty(count + VECTOR))


def _aligned(room: Floats) -> Floats:
    start = -room.ctypes.data // room.itemsize % VECTOR
    return room[start : start - VECTOR]


def vector_of(value: float) -> Vector:
    return np.full(VECTOR, value, np.float64)


def band_of(value: float) -> Vector:
    return np.full(BAND, value, np.float64)


def vector_at(array: Floats, start: int) -> Vector:
    return array[start : start + VECTOR].reshape(VECTOR).copy()


def band_at(array: Floats, start: int) -> Vector:
    return array[start : start + BAND].reshape(BAND).copy()


def partial_vector_at(array: Floats, start: int, count: int) -> Vector:
    """Reads no more than `count` numbers. Any lanes after those are zero."""
    vector, count = np.zeros(VECTOR), min(count, VECTOR)
    vector[:count] = array[start : start + count]
    return vector


def put(array: Floats, start: int, vector: Vector) -> None:
    array[start : start + len(vector)] = vector


def where(holds: Vector, chosen: Number, otherwise: Number) -> Vector:
    return np.where(holds, chosen, otherwise)


def all_of(holds: Vector) -> bool:
    return bool(holds.all())


def least(vector: Vector) -> float:
    """Of lanes that are not NaN. Nor may those of `greatest` be."""
    return float(vector.min())


def greatest(vector: Vector) -> float:
    return float(vector.max())


def as_bits(number: Number) -> Number:
    return np.float64(number).view(np.int64)


def as_float(bits: Number) -> Number:
    return np.int64(bits).view(np.float64)


def looked_up(table: Floats, index: Number) -> Number:
    """Entries of a table of exactly 64."""
    return table[index]


def _register() -> None:
    from arfftools_native.runtime.vector_instructions import register

    register(globals())


before_compiling(_register)
