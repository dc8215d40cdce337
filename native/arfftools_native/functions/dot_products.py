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
        np.arange(count),
        new_panel(points, BAND),
        out.ravel(),
        work_meter(),
    )
    return out[:, :count]


def new_panel(points: Rows, slots: int) -> Floats:
    return aligned_zeros(padded(slots, BAND) * points.width * is_dense(points))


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


@bare_subkernel
def products_with(
    probe: Floats,
    first: int,
    points: Rows,
    rows: Indices,
    panel: Floats,
    start: int,
    stop: int,
    out: Floats,
    at: int,
) -> None:
    """Set `out[at + slot]` for the slots from `start` to `stop`, and perhaps for others in their bands.

    `rows` says which row is in each slot, or -1 for none.
    """
    if is_dense(points):
        for slot in range(start & -BAND, stop, BAND):
            put(out, at + slot, band_products(probe, first, points.width, panel, slot))
        return
    for slot in range(start, stop):
        row, total = int_at(rows, slot), 0.0
        if row >= 0:
            for entry in range(int_at(points.indptr, row), int_at(points.indptr, row + 1)):
                total += float_at(points.data, entry) * float_at(
                    probe, first + points.indices[np.uintp(entry)]
                )
        set_float(out, at + slot, total)


@bare_kernel
def _dot_products(
    probes: Floats, count: int, points: Rows, rows: Indices, panel: Floats, out: Floats, meter: Indices
) -> None:
    size = BAND if is_dense(points) else len(rows) + 1
    for start in range(0, len(rows), size):
        some = rows[start : start + size]
        for slot in range(len(some)):
            place(points, some[slot], panel, slot)
        for probe in range(count):
            at = probe * (len(out) // count) + start
            products_with(probes, probe * points.width, points, some, panel, 0 * start, len(some), out, at)
            spend(meter, points.indptr[start + len(some)] - points.indptr[start])
