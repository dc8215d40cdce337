"""NumPy arrays and SciPy sparse matrices. `Table.to_numpy` is the way back to NumPy."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from arfftools.core.errors import DataError, require
from arfftools.core.joining import side_by_side
from arfftools.core.matching import EXACT_INTEGERS
from arfftools.core.sparse import SparseRows, as_sparse
from arfftools.core.table import Attribute, Table
from arfftools.formats.names import distinct_names
from arfftools_native.arrays import Floats


def from_numpy(
    values: ArrayLike,
    classes: ArrayLike | None = None,
    *,
    names: Sequence[str] | None = None,
    weights: ArrayLike | None = None,
    relation: str = "data",
) -> Table:
    """Make a table from an array.

    Parameters
    ----------
    values
        Numbers of shape (rows, columns), NaN where missing.
    classes
        A last column, named class. Texts, booleans and integers become nominal, in sorted order; floats stay
        numeric.
    names
        The columns' names.
    weights
        Each row's weight.
    relation
        The data set's name.

    Returns
    -------
    Table
        A dense table.

    Examples
    --------
    >>> arfftools.from_numpy([[1.5], [3]], ["yes", "no"], names=["x"]).names
    ['x', 'class']
    """
    array: Any = np.ma.asarray(values)
    if array.ndim != 2 or array.dtype.kind not in "biuf":
        raise DataError(
            f"need a 2-D array of numbers, not shape {array.shape} of {array.dtype}",
            hint="use from_pandas or from_polars for columns of several types",
        )
    _require_exact(array.compressed())
    return _with_classes(array.astype(np.float64).filled(np.nan), classes, names, weights, relation)


def from_scipy(
    matrix: Any,
    classes: ArrayLike | None = None,
    *,
    names: Sequence[str] | None = None,
    weights: ArrayLike | None = None,
    relation: str = "data",
) -> Table:
    """Make a table from sparse data.

    Parameters
    ----------
    matrix
        Any SciPy sparse matrix or array.
    classes, names, weights, relation
        As for `from_numpy`.

    Returns
    -------
    Table
        It is sparse too.
    """
    rows = matrix.tocsr(copy=True)
    rows.check_format(full_check=True)
    rows.sum_duplicates()
    _require_exact(rows.data)
    values = SparseRows(
        rows.data.astype(np.float64),
        rows.indices.astype(np.int32),
        rows.indptr.astype(np.intp),
        rows.shape[1],
    )
    return _with_classes(values, classes, names, weights, relation)


def to_scipy(table: Table) -> Any:
    """Give a table's values as sparse data.

    Parameters
    ----------
    table
        Dense or sparse.

    Returns
    -------
    scipy.sparse.csr_array
        All the attributes, in Weka's encoding: a label is its position, and a missing value is NaN.
    """
    rows = as_sparse(table.values)
    sparse = require("scipy.sparse", extra="sklearn")
    return sparse.csr_array((rows.data, rows.indices, rows.indptr), shape=rows.shape, copy=True)


def _require_exact(numbers: Any) -> None:
    if (
        numbers.dtype.kind in "iu"
        and numbers.size
        and max(int(numbers.max()), -int(numbers.min())) > EXACT_INTEGERS
    ):
        raise DataError(
            "some integers are too long for a float to hold", hint="from_pandas keeps such ids as text"
        )


def _with_classes(
    values: Floats | SparseRows,
    classes: ArrayLike | None,
    names: Sequence[str] | None,
    weights: ArrayLike | None,
    relation: str,
) -> Table:
    names = [f"att{index + 1}" for index in range(values.shape[1])] if names is None else names
    table = Table(
        map(Attribute, distinct_names(list(map(str, names)))), values, weights=weights, relation=relation
    )
    if classes is None:
        return table
    column = np.asarray(classes).reshape(-1)
    if column.dtype.kind == "f":
        return side_by_side([table, Table([Attribute("class")], column[:, None])])
    known = np.array([label is not None and label == label for label in column.tolist()], dtype=bool)
    codes = np.full(len(column), np.nan)
    labels, codes[known] = np.unique(column[known], return_inverse=True)
    texts = [label.decode() if isinstance(label, bytes) else str(label) for label in labels.tolist()]
    return side_by_side([table, Table([Attribute.nominal("class", texts)], codes[:, None])])
