"""The ranges by which Weka's distances scale sparse rows.

They see all of the first row, but of any other only the cells up to its last stored one: its *reach*.
"""

import numpy as np

from arfftools_native.arrays import Floats, Indices, StoredCells


def reaches(rows: StoredCells) -> Indices:
    """One more than each row's last stored column."""
    last = np.append(rows.indices, 0)[rows.indptr[1:] - 1].astype(np.intp)
    return np.where(np.diff(rows.indptr) > 0, last + 1, 0)


def seen_ranges(rows: StoredCells, reach: Indices, width: int) -> tuple[Floats, Floats]:
    """Each column's least and greatest value, or infinities if none is known."""
    stop_short = np.cumsum(np.bincount(reach[1:], minlength=width + 1))[:width]
    has_zero = np.bincount(rows.indices, minlength=width) < len(reach) - stop_short
    low, high = np.where(has_zero, 0, np.inf), np.where(has_zero, 0, -np.inf)
    np.fmin.at(low, rows.indices, rows.data)
    np.fmax.at(high, rows.indices, rows.data)
    return low, high
