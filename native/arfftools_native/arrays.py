"""Names for the array types that kernels take."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Indices = NDArray[np.intp]
Int32s = NDArray[np.int32]
Bytes = NDArray[np.uint8]
Flags = NDArray[np.bool_]


class StoredCells(NamedTuple):
    """Compressed sparse rows: row r has the cells from `indptr[r]` to `indptr[r + 1]`, by rising column."""

    data: Floats
    indices: Int32s
    indptr: Indices
