"""What scikit-learn passes as X, as a Table."""

from __future__ import annotations

from typing import Any

import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.matching import label_finder, with_columns
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute, Table
from arfftools.formats.frames import from_frame, is_frame


def features_of(estimator: Any, X: Any, *, like: Table | None) -> Table:
    """`X` without a class. Columns go by position, as in scikit-learn, and categories by name.

    For training `like` is None; for prediction it is the training header, and unseen categories are missing.
    """
    from sklearn.utils.validation import validate_data

    if is_frame(X) and 0 not in X.shape:
        validate_data(estimator, X, reset=like is None, skip_check_array=True)
        # To scikit-learn a pandas index is never a feature, even if it has a name.
        columns = X.reset_index(drop=True) if hasattr(X, "reset_index") else X
        table = from_frame(columns).replace(class_index=None)
    else:
        checks = {"accept_sparse": "csr", "dtype": np.float64, "ensure_all_finite": "allow-nan"}
        table = _numeric_table(validate_data(estimator, X, reset=like is None, **checks))
    wanted = list(map(_as_nominal, table.attributes)) if like is None else like.attributes[:-1]
    return _recoded(table, tuple(wanted))


def _numeric_table(values: Any) -> Table:
    attributes = [Attribute(f"x{index}") for index in range(values.shape[1])]
    if not isinstance(values, np.ndarray):
        rows = values.copy()
        rows.sum_duplicates()  # This also sorts each row's columns.
        indices = rows.indices.astype(np.int32), rows.indptr.astype(np.intp)
        values = SparseRows(rows.data, *indices, len(attributes))
    return Table(attributes, values, class_index=None)


def _as_nominal(attribute: Attribute) -> Attribute:
    """Sorted, so that the order of the rows cannot decide a tie."""
    return (
        Attribute.nominal(attribute.name, sorted(set(attribute.labels)))
        if attribute.type == "string"
        else attribute
    )


def _recoded(table: Table, attributes: tuple[Attribute, ...]) -> Table:
    columns = {}
    for index, (found, wanted) in enumerate(zip(table.attributes, attributes, strict=True)):
        if found.is_numeric != wanted.is_numeric and not np.isnan(table.column(index)).all():
            raise DataError(
                f"column {wanted.name!r} is {found.type} here but was {wanted.type} in training",
                hint="pass a data frame with the same types as in fit",
            )
        if found.labels != wanted.labels:
            codes = np.array([*map(label_finder(wanted), found.labels), -1.0])
            codes[codes < 0] = np.nan
            columns[index] = codes[np.nan_to_num(table.column(index), nan=-1).astype(np.intp)]
    return table.replace(attributes=attributes, values=with_columns(table, columns))
