"""pandas data frames, in and out."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl

from arfftools.core.errors import DataError, require
from arfftools.core.matching import label_codes
from arfftools.core.table import Table
from arfftools.formats.interop.polars_frames import cell_as_text, from_polars, whole_columns
from arfftools.formats.names import WEIGHT_COLUMN, distinct_names


def to_pandas(table: Table) -> Any:
    """Give a table as a pandas data frame.

    Parameters
    ----------
    table
        Row weights, if there are any, come first in a column named {weight}.

    Returns
    -------
    pandas.DataFrame
        Nominal columns are categoricals, dates are in UTC, and each bag is a data frame. Columns that came as
        integers are integers again.
    """
    pandas = require("pandas", extra="pandas")
    columns = {WEIGHT_COLUMN: table.weights} if (table.weights != 1).any() else {}
    integers = whole_columns(table)
    for attribute, values in zip(table.attributes, table.to_numpy().T, strict=True):
        if attribute.name in integers:
            columns[attribute.name] = (
                pandas.array(values, "Int64") if np.isnan(values).any() else values.astype(np.int64)
            )
        elif attribute.type == "numeric":
            columns[attribute.name] = values
        elif attribute.type == "date":
            columns[attribute.name] = pandas.to_datetime(np.rint(values).astype("datetime64[ms]"), utc=True)
        elif attribute.is_nominal:
            columns[attribute.name] = pandas.Categorical.from_codes(label_codes(values), attribute.labels)
        else:
            cells = [*attribute.labels, *map(to_pandas, attribute.bags), None]
            columns[attribute.name] = np.fromiter(cells, dtype=object)[label_codes(values)]
    return pandas.DataFrame(columns)


def from_pandas(
    frame: Any,
    *,
    class_attribute: int | str | None = None,
    types: Mapping[str, str] | None = None,
    relation: str = "data",
) -> Table:
    """Make a table from a pandas data frame, by the rules of `from_polars`.

    Parameters
    ----------
    frame
        Categories keep their order, and a named index becomes a column.
    class_attribute, types, relation
        As for `from_polars`.

    Returns
    -------
    Table
        A dense table.
    """
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index([name for name in frame.index.names if name not in (None, *frame.columns)])
    names = distinct_names([str(name) for name in frame.columns])
    columns = {name: _polars_column(frame.iloc[:, index], name) for index, name in enumerate(names)}
    return from_polars(pl.DataFrame(columns), class_attribute=class_attribute, types=types, relation=relation)


def _polars_column(column: Any, name: str) -> Any:
    """polars' own conversion needs pyarrow for all but plain numbers."""
    pandas = require("pandas", extra="pandas")
    if isinstance(column.dtype, pandas.CategoricalDtype):
        labels = [str(label) for label in column.cat.categories]
        codes = pl.Series(column.cat.codes.to_numpy()).replace(-1, None)
        return pl.Series(labels, dtype=pl.Enum(list(dict.fromkeys(labels)))).gather(codes)
    kind = pandas.api.types.infer_dtype(column, skipna=True)
    if kind in ("datetime64", "datetime", "date"):
        return pl.Series(
            pandas.to_datetime(column, utc=True).dt.tz_localize(None).dt.as_unit("us").to_numpy()
        )
    if kind in ("timedelta64", "timedelta"):
        return pl.Series(pandas.to_timedelta(column).dt.total_seconds().to_numpy())
    if kind in ("floating", "mixed-integer-float", "decimal", "empty") and (
        kind != "empty" or column.dtype == object
    ):
        return pl.Series(column.to_numpy(dtype=np.float64, na_value=np.nan))
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biu":
        return pl.Series(column.to_numpy())
    cells = column.astype(object).where(column.notna(), None).tolist()
    if kind == "boolean" or (kind == "integer" and all(cell is None or abs(cell) < 2**63 for cell in cells)):
        return pl.Series(cells, dtype=pl.Boolean if kind == "boolean" else pl.Int64)
    if any(isinstance(cell, pandas.DataFrame) for cell in cells):
        raise DataError(
            f"column {name!r} holds data frames, which are read only from polars' lists of structs",
            hint="spread them over columns",
        )
    # scipy.io.arff gives labels as bytes, and a missing one as b"?".
    texts = [
        None if cell is None or (type(cell) is bytes and cell == b"?") else cell_as_text(cell)
        for cell in cells
    ]
    return pl.Series(texts, dtype=pl.String)
