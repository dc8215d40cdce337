"""Our cut-down compiler must give what the same source gives in Python, or else in plain numba."""

import itertools
import math
import sys
import tracemalloc
from typing import NamedTuple

import numba
import numpy as np
import pytest

from arfftools_native.runtime.allocation_free import (
    OutOfRoomError,
    bare_kernel,
    bare_subkernel,
    inlined,
    outlined,
)
from arfftools_native.runtime.jit import kernel, subkernel

ENDS = (-(2**63), -9, -5, -4, -1, 0, 1, 3, 4, 5, 9, 2**63 - 1)


@pytest.fixture(autouse=True)
def _compiled_afresh(monkeypatch, tmp_path):
    monkeypatch.setenv("ARFFTOOLS_JIT", "always")
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))


def views(cube, start, stop, row):
    """Views of every kind of plain index, one of them taken from another."""
    return (
        cube[start:stop],
        cube[start:],
        cube[:stop],
        cube[row],
        cube[row, start:stop],
        cube[start:stop, row],
        cube[row, row, start:stop],
        cube[:, start:stop, row],
        cube[row][1:][start:stop],
        cube[start:stop:2],
    )


def test_slices_and_rows_are_numpys_for_ends_of_every_kind():
    cube, compiled = np.arange(80.0).reshape(4, 5, 4), kernel(views)
    for start, stop, row in itertools.product(ENDS, ENDS, (-4, -1, 0, 3)):
        for ours, numpys in zip(compiled(cube, start, stop, row), views(cube, start, stop, row), strict=True):
            assert (ours.shape, ours.tolist()) == (numpys.shape, numpys.tolist())


def move_cells(table, flags, rows, columns):
    total = 0.0
    for row in rows:
        for column in columns:
            table[row, column] += table[row][column] + table[-1, 0] + len(table[row]) + table[1:].size
            flags[column] = table[row, column] % 2 > 0
            total += table[row, column] * flags[-1]
    return total


@pytest.mark.parametrize("order", "CF")
def test_cells_are_found_by_indices_of_any_width_and_sign(order):
    indices = np.array([-3, 2, -1, 0], np.int8), np.array([3, 200, 0], np.uint8)
    arrays = [(np.arange(603.0).reshape(3, 201).copy(order), np.ones(201, np.bool_)) for _ in range(2)]

    assert bare_kernel(move_cells)(*arrays[0], *indices) == move_cells(*arrays[1], *indices)
    for ours, pythons in zip(*arrays, strict=True):
        np.testing.assert_array_equal(ours, pythons)


def counted(start, stop, step):
    trace, last, span = 0, -99, range(start, stop)
    for last in span:
        trace = (3 * trace + last) % 1009
    for outer in range(stop):
        for inner in range(start, outer, step):
            if inner == 2:
                continue
            trace = (3 * trace + inner) % 1009
    return trace, last, span.start, span.stop


def test_ranges_count_as_pythons_do():
    compiled = bare_kernel(counted)
    for ends in itertools.product(range(-3, 6), range(-3, 6), (-2, -1, 1, 3)):
        assert compiled(*ends) == counted(*ends)


def choices(number, whole, small):
    return (
        min(number, 1.0),
        min(1.0, number),
        max(number, -0.0),
        max(whole, number, small),
        min(whole, small),
        max(small, 3),
        int(small) - 8,
        int(whole / 2),
        int(whole > 0),
        number**2,
    )


def test_min_max_and_int_are_numbas_even_for_nan_and_mixed_types():
    ours, numbas = bare_kernel(choices), numba.njit(choices)
    for number, whole in itertools.product((math.nan, -math.inf, 0.0, -0.0, 2.5), (-7, 0, 9)):
        assert repr(ours(number, whole, np.uint32(4))) == repr(numbas(number, whole, np.uint32(4)))


class Inner(NamedTuple):
    is_on: bool
    values: np.ndarray


class Outer(NamedTuple):
    scale: float
    inner: Inner
    absent: None


@outlined
def _add(inner, amount):
    if not len(inner.values):
        raise OutOfRoomError
    inner.values[0] += amount if inner.is_on else 0.0


@inlined
def _add_twice(outer):
    _add(outer.inner, outer.scale)
    _add(outer.inner, outer.scale)


@bare_subkernel
def _first(inner):
    return inner.values[0]


def pass_around(outer):
    total = 0.0 if outer.absent is None else math.nan
    _add_twice(outer)
    for start in range(3):
        later = Inner(start > 0, outer.inner.values[start:])
        _add(later, _first(outer.inner))
        total += _first(later)
    return total


def test_tuples_and_errors_pass_through_subkernels_of_every_kind():
    compiled, values = bare_kernel(pass_around), np.arange(4.0)

    assert compiled(Outer(1.5, Inner(True, values), None)) == 3 + 4 + 5
    assert values.tolist() == [3, 4, 5, 3]
    with pytest.raises(OutOfRoomError):
        compiled(Outer(1.5, Inner(True, values[:2]), None))


@subkernel
def _longer(inner):
    values = np.zeros(len(inner.values) + 1)
    return Inner(inner.is_on, values)


def grown(inner, times):
    for _ in range(times):
        inner = _longer(inner)
    return inner.values[1:]


def test_a_kernel_that_makes_arrays_keeps_none_of_them():
    compiled, values = kernel(grown), np.zeros(100_000)
    compiled(Inner(True, values), 1)
    holders = sys.getrefcount(values)
    tracemalloc.start()
    try:
        assert [len(compiled(Inner(True, values), times)) for times in (0, 20)] == [99_999, 100_019]
        kept, most = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()

    assert kept < values.nbytes < most < 4 * values.nbytes
    assert sys.getrefcount(values) == holders
