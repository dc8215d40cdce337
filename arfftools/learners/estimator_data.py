"""What scikit-learn passes as X, as a Table."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.matching import as_text, label_codes, label_finder, with_columns
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute, Table
from arfftools.formats.frames import from_frame, is_frame
from arfftools_native.arrays import Floats

_TRUTHS = ("false", "true")


def features_of(estimator: Any, X: Any, *, like: Table | None) -> Table:
    """`X` without a class. Columns go by position, as in scikit-learn, and categories by name.

    For training `like` is None; for prediction it is the training header, and unseen categories are missing.
    """
    from sklearn.utils import get_tags
    from sklearn.utils.validation import validate_data

    if is_frame(X) and 0 not in X.shape:
        validate_data(estimator, X, reset=like is None, skip_check_array=True)
        table = from_frame(_plain_columns(X)).replace(class_index=None)
    else:
        finite = "allow-nan" if get_tags(estimator).input_tags.allow_nan else True
        checks = {"accept_sparse": "csr", "dtype": np.float64, "ensure_all_finite": finite}
        table = _numeric_table(validate_data(estimator, X, reset=like is None, **checks))
    wanted = list(map(_as_nominal, table.attributes)) if like is None else like.attributes[:-1]
    return _recoded(table, tuple(wanted))


def _plain_columns(frame: Any) -> Any:
    """To scikit-learn an integer is a number however long it is, and a pandas index is never a feature."""
    if hasattr(frame, "reset_index"):
        integers = frame.select_dtypes("integer", exclude="timedelta").columns
        return frame.astype(dict.fromkeys(integers, "Float64")).reset_index(drop=True)
    return frame.cast({name: float for name, dtype in frame.schema.items() if dtype.is_integer()})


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
        if found.labels == wanted.labels and found.is_numeric == wanted.is_numeric:
            continue
        texts, codes = as_text(table.column(index), found)
        values = _values_of(texts, wanted)
        if found.is_numeric != wanted.is_numeric and len(texts) and np.isnan(values).all():
            raise DataError(
                f"column {wanted.name!r} is {found.type} here but was {wanted.type} in training",
                hint="pass a data frame with the same types as in fit",
            )
        columns[index] = np.append(values, np.nan)[label_codes(codes)]
    return table.replace(attributes=attributes, values=with_columns(table, columns))


def _values_of(texts: Sequence[str], wanted: Attribute) -> Floats:
    """Reindexing a frame, or making an array of it, turns False and True into 0 and 1."""
    if wanted.is_numeric:
        return np.array([_TRUTHS.index(t.lower()) if t.lower() in _TRUTHS else np.nan for t in texts], float)
    find = label_finder(wanted)
    codes = np.array([find(_TRUTHS[int(t)] if t in ("0", "1") and find(t) < 0 else t) for t in texts], float)
    return np.where(codes < 0, np.nan, codes)
