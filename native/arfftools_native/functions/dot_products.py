"""Dot products of one vector with many rows, each summed from its first column to its last, as Weka does.

No sum may be split, so dense rows are copied into a panel, where a band of rows lies column by column and
their sums advance together. Sparse rows are read where they are; leaving out their zeros changes no bit.
"""

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.columns.statistics import Rows
from arfftools_native.runtime.allocation_free import bare_kernel, bare_subkernel, inlined
from arfftools_native.runtime.interruption import spend, work_meter
from arfftools_native.runtime.machine_words import float_at, int_at, set_float
from arfftools_native.runtime.vectors import BAND, aligned_zeros, band_at, band_of, padded, put


def dot_products(probes: Floats, points: Rows) -> Floats:
    """The (probes, points) products."""
    count = len(points.indptr) - 1
    if probes.shape[1:] != (points.width,):
        raise ValueError(f"need probes of {points.width} columns, not of shape {probes.shape}")
    out = np.empty((len(probes), padded(count, BAND)))
    steps = len(points.data) * (1 + len(probes) / (8 if is_dense(points) else 1))
    run = _dot_products.sized(steps)
    run(
        probes.ravel(),
        len(probes),
        points,
        aligned_zeros(BAND * points.width * is_dense(points)),
        out.ravel(),
        work_meter(),
    )
    return out[:, :count]


@inlined
def is_dense(points: Rows) -> bool:
    return len(points.indices) < len(points.data)


@bare_subkernel
def place(points: Rows, row: int, panel: Floats, slot: int) -> None:
    """Copy a row to a slot of the panel, if it is dense."""
    if is_dense(points):
        first, lane = row * points.width, slot & (BAND - 1)
        start = (slot - lane) * points.width + lane
        for column in range(points.width):
            set_float(panel, start + column * BAND, float_at(points.data, first + column))


@inlined
def band_products(probe: Floats, first: int, width: int, panel: Floats, slot: int) -> Floats:
    """Of the probe that starts at `first` with the band of rows that starts at `slot`."""
    total: Floats = band_of(0.0)
    for column in range(width):
        total = total + float_at(probe, first + column) * band_at(panel, slot * width + column * BAND)
    return total


@inlined
def plain_product(probe: Floats, first: int, points: Rows, row: int) -> float:
    """Of the probe that starts at `first` with one row."""
    total = np.float64(0)
    if is_dense(points):
        for column in range(points.width):
            total += float_at(points.data, row * points.width + column) * float_at(probe, first + column)
        return total
    for entry in range(int_at(points.indptr, row), int_at(points.indptr, row + 1)):
        total += float_at(points.data, entry) * float_at(probe, first + points.indices[np.uintp(entry)])
    return total


@bare_kernel
def _dot_products(
    probes: Floats, count: int, points: Rows, panel: Floats, out: Floats, meter: Indices
) -> None:
    rows, width = len(points.indptr) - 1, points.width
    stride = (rows + BAND - 1) & -BAND
    if is_dense(points):
        for start in range(0, rows, BAND):
            for row in range(start, min(start + BAND, rows)):
                place(points, row, panel, row - start)
            for probe in range(count):
                put(out, probe * stride + start, band_products(probes, probe * width, width, panel, 0))
            spend(meter, width * (BAND + count))
    else:
        for probe in range(count):
            for row in range(rows):
                out[probe * stride + row] = plain_product(probes, probe * width, points, row)
            spend(meter, len(points.data))
