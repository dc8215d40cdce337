"""polars data frames, in and out. Parquet and pandas go through here too."""

import json
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from itertools import accumulate, pairwise
from typing import cast

import numpy as np
import polars as pl

from arfftools.core.errors import note
from arfftools.core.joining import concatenate
from arfftools.core.matching import EXACT_INTEGERS
from arfftools.core.table import WHOLE, Attribute, Table
from arfftools.formats.arff.packed import Packed, PackedAttribute
from arfftools.formats.column_types import MOST_INFERRED_LABELS, date_pattern, is_categorical
from arfftools.formats.guessed_types import with_settled_class
from arfftools.formats.java_calendar import DAY, SECOND
from arfftools.formats.names import WEIGHT_COLUMN
from arfftools.formats.retyping import retyped
from arfftools_native.arrays import Floats
from arfftools_native.runtime.threads import parallel_map
from arfftools_native.text.pool import Pool, padded

_CACHED_CELLS = 1 << 16

Frames = Callable[[list[str]], Iterable[pl.DataFrame]]


def to_polars(table: Table) -> pl.DataFrame:
    """Give a table as a polars data frame.

    Parameters
    ----------
    table
        Row weights, if there are any, come first in a column named {weight}.

    Returns
    -------
    polars.DataFrame
        Nominal columns are enums, dates are in UTC, and bags are lists of structs. Columns that came as
        integers are integers again.
    """
    return frame_of(table, weights=bool((table.weights != 1).any()), integers=whole_columns(table))


def from_polars(
    frame: pl.DataFrame | pl.LazyFrame,
    *,
    class_attribute: int | str | None = None,
    types: Mapping[str, str] | None = None,
    relation: str = "data",
) -> Table:
    """Make a table from a polars data frame.

    Parameters
    ----------
    frame
        Enums, booleans and texts that repeat become nominal. Integers that a float cannot hold become text.
    class_attribute
        The class, by default the last column. One that is named here becomes nominal if it is text or a few
        whole numbers.
    types
        Other types for some columns, as in `read`.
    relation
        The data set's name.

    Returns
    -------
    Table
        A dense table.
    """
    whole = frame.lazy().collect()
    header = frame_header(whole.schema, lambda _: [whole]).replace(relation=relation)
    table = retyped(table_of(whole, header), {"types": types})
    if class_attribute is None:
        return table
    return with_settled_class([table.with_class(class_attribute)])[0]


def whole_columns(table: Table) -> set[str]:
    """The columns that came as integers, and still hold nothing else."""
    marked = [
        at for at, each in enumerate(table.attributes) if each.spelling == WHOLE and each.type == "numeric"
    ]
    columns = zip(marked, map(table.column, marked), strict=True)
    return {
        table.attributes[at].name
        for at, column in columns
        if not (
            (np.abs(column) >= EXACT_INTEGERS) | (np.trunc(column) < column) | (np.trunc(column) > column)
        ).any()
    }


def frame_of(table: Table, *, weights: bool, integers: Collection[str] = ()) -> pl.DataFrame:
    columns = [pl.Series(WEIGHT_COLUMN, table.weights)] if weights else []
    for attribute, values in zip(table.attributes, np.ascontiguousarray(table.to_numpy().T), strict=True):
        column = _series(attribute, pl.Series(values, nan_to_null=True)).alias(attribute.name)
        columns.append(column.cast(pl.Int64) if attribute.name in integers else column)
    return pl.DataFrame({column.name: column for column in columns})


def frame_header(schema: pl.Schema, frames: Frames, known: Mapping[str, Attribute] | None = None) -> Table:
    """Attributes for a schema. `frames(names)` gives those columns in batches, where their values decide."""
    attributes = {name: (known or {}).get(name) or _evident(name, kind) for name, kind in schema.items()}
    attributes.pop(WEIGHT_COLUMN, None)
    surveys = {name: _ColumnSurvey(name, schema[name]) for name, found in attributes.items() if found is None}
    for frame in frames(list(surveys)) if surveys else ():
        for name, survey in surveys.items():
            survey.add(_column(frame, name))
    last = next(reversed(attributes), None)
    typed = [found or surveys[name].attribute(is_last=name == last) for name, found in attributes.items()]
    # Only labels can be declared: as an enum, a categorical or in a file's metadata.
    guessed = {name for name, each in zip(attributes, typed, strict=True) if not each.is_nominal}
    guessed |= {name for name in surveys if schema[name] == pl.String}
    typed = [replace(each, is_guessed=each.name in guessed) for each in typed]
    return Table(typed, np.empty((0, len(typed))))


def table_of(frame: pl.DataFrame, header: Table) -> Table:
    attributes, columns = list(header.attributes), {}
    codes = frame.select(pl.selectors.enum().to_physical()).to_dict()  # All at once, which is quicker.
    for index, attribute in enumerate(attributes):
        if attribute.name in codes:
            columns[str(index)] = codes[attribute.name]
        else:
            attributes[index], columns[str(index)] = _encoded(_column(frame, attribute.name), attribute)
    values = _row_major(pl.DataFrame(columns), frame.height)
    weights = (
        frame[WEIGHT_COLUMN].cast(pl.Float64).fill_null(1).to_numpy() if WEIGHT_COLUMN in frame else None
    )
    return header.replace(attributes=attributes, values=values, weights=weights)


def _row_major(numbers: pl.DataFrame, height: int) -> Floats:
    """Columns are turned into rows on all cores, in pieces that stay in the processor's cache."""
    values, step = np.empty((height, numbers.width)), max(256, _CACHED_CELLS // max(numbers.width, 1))

    def fill(span: tuple[int, int]) -> None:
        rows, columns = values[slice(*span)], [each.to_numpy() for each in numbers[slice(*span)]]
        for at in range(0, len(rows), step):
            rows[at : at + step] = np.array([each[at : at + step] for each in columns]).T

    if values.size:  # Within one of the frame's own chunks, NumPy can view a column without a copy.
        chunks = max((each.chunk_lengths() for each in numbers), key=len)
        cuts = (
            list(accumulate(chunks))
            if 1 < len(chunks) <= height // 1024
            else range(0, height, 16 * max(step, 1024))
        )
        list(parallel_map(fill, pairwise(sorted({0, *cuts, height}))))
    return values


class _ColumnSurvey:
    """What a column's values show about its type."""

    def __init__(self, name: str, kind: pl.DataType) -> None:
        self._name, self._kind = name, kind
        self._labels: dict[str, None] = {}
        self._values = 0
        self._inner: list[pl.DataFrame] = []
        self._inexact = self._time = self._milliseconds = False

    def add(self, column: pl.Series) -> None:
        column = column.drop_nulls()
        if self._kind == pl.List:
            self._inner.append(_bag_rows(column))
        elif self._kind == pl.Datetime:
            times = column.dt.epoch("ms")
            self._time |= bool((times % DAY != 0).any())
            self._milliseconds |= bool((times % SECOND != 0).any())
            self._inexact |= bool((column.dt.nanosecond() % 1_000_000 != 0).any())
        elif self._kind.is_integer():
            self._inexact |= any(
                abs(cast(int, end or 0)) >= EXACT_INTEGERS for end in (column.min(), column.max())
            )
        elif self._kind.is_numeric():
            whole = column == column.floor()
            self._inexact |= bool(((column.cast(pl.Float64).abs() >= EXACT_INTEGERS) & whole).any())
        elif len(self._labels) <= MOST_INFERRED_LABELS or self._kind == pl.Categorical:
            self._values += len(column)
            texts = column.cast(pl.String).unique(maintain_order=True)
            self._labels.update(
                dict.fromkeys(
                    (texts if self._kind == pl.Categorical else texts[: MOST_INFERRED_LABELS + 1]).to_list()
                )
            )

    def attribute(self, *, is_last: bool) -> Attribute:
        name = self._name
        if self._kind == pl.List:
            rows = pl.concat(self._inner)
            return Attribute(name, "relational", inner=frame_header(rows.schema, lambda _: [rows]).attributes)
        if self._kind == pl.Datetime:
            if self._inexact:
                note(f"the times in column {name!r} are cut to milliseconds, the finest that a date holds")
            return Attribute(
                name, "date", date_format=date_pattern(time=self._time, milliseconds=self._milliseconds)
            )
        if self._kind.is_numeric():
            return (
                Attribute(name, "string")
                if self._inexact
                else Attribute(name, spelling=WHOLE * self._kind.is_integer())
            )
        if self._kind == pl.Categorical or is_categorical(self._labels, self._values, is_last=is_last):
            return Attribute.nominal(name, self._labels)
        return Attribute(name, "string")


def _column(frame: pl.DataFrame, name: str) -> pl.Series:
    """Without its name, which polars would take for a pattern if it were like ^a$."""
    return frame.get_column(name).alias("")


def _evident(name: str, kind: pl.DataType) -> Attribute | None:
    """The attribute for a type that decides it alone."""
    if isinstance(kind, pl.Enum):
        return Attribute.nominal(name, kind.categories.to_list())
    if kind == pl.Boolean:
        return Attribute.nominal(name, ("false", "true"))
    if kind == pl.Date:
        return Attribute(name, "date", date_format=date_pattern(time=False, milliseconds=False))
    if kind.is_float() or kind in (pl.Null, pl.Duration):
        return Attribute(name)
    is_bag = isinstance(kind, pl.List) and kind.inner == pl.Struct
    if is_bag or kind.is_numeric() or kind in (pl.String, pl.Categorical, pl.Datetime, pl.Time):
        return None
    note(f"column {name!r} holds {kind}, for which there is no attribute type, so it is read as text")
    return Attribute(name, "string")


def _encoded(column: pl.Series, attribute: Attribute) -> tuple[Attribute, pl.Series]:
    if attribute.type == "relational":
        attribute, values = _bags(column, attribute)
        return attribute, pl.Series(values)
    if column.dtype.is_nested() or column.dtype in (pl.Binary, pl.Object):
        column = pl.Series(
            [cell if cell is None else cell_as_text(cell) for cell in column.to_list()], dtype=pl.String
        )
    if attribute.type == "date":
        column = column.dt.epoch("ms")
    elif column.dtype == pl.Duration:
        column = column.dt.total_seconds(fractional=True)
    elif column.dtype.is_decimal() and attribute.type == "numeric":
        # Parsing rounds correctly, where dividing by the scale may not.
        column = column.cast(pl.String).cast(pl.Float64)
    elif attribute.type != "numeric":
        column = column.cast(pl.String)
        if attribute.type == "string":
            return _strings(column, attribute)
        column = column.cast(pl.Enum(attribute.labels)).to_physical()
    is_plain = column.dtype in (pl.UInt8, pl.UInt16, pl.UInt32, pl.Int32, pl.Int64) and not column.has_nulls()
    return attribute, column if is_plain else column.cast(pl.Float64)


def _strings(column: pl.Series, attribute: Attribute) -> tuple[Attribute, pl.Series]:
    """Each cell gets a text of its own: finding the equal ones would cost more than it saves."""
    texts, present = column.drop_nulls(), column.is_not_null().to_numpy()
    codes = pl.Series(np.where(present, np.cumsum(present) - 1, np.nan))

    def pack() -> Packed:
        starts = np.append(0, np.cumsum(texts.str.len_bytes().to_numpy() + 1, dtype=np.intp))
        data = padded(texts.str.join("\0").cast(pl.Binary).item(), b"\0")
        return Pool(data, starts), np.arange(len(texts))

    return PackedAttribute.of(attribute, pack), codes


def cell_as_text(cell: object) -> str:
    """A cell for which there is no attribute type. A list or a record is spelled as JSON."""
    if isinstance(cell, bytes):
        return cell.decode(errors="backslashreplace")
    cell = cell.tolist() if isinstance(cell, np.ndarray) else cell
    return json.dumps(cell, default=str, ensure_ascii=False) if isinstance(cell, list | dict) else str(cell)


def _bags(column: pl.Series, attribute: Attribute) -> tuple[Attribute, Floats]:
    known = column.drop_nulls()
    header = Table(attribute.inner, np.empty((0, len(attribute.inner))), class_index=None)
    rows, ends = table_of(_bag_rows(known), header), known.list.len().cum_sum().to_list()
    bags = tuple(rows.take(np.arange(start, end)) for start, end in zip([0, *ends], ends, strict=False))
    present = column.is_not_null().to_numpy()
    return replace(attribute, bags=bags), np.where(present, np.cumsum(present) - 1, np.nan)


def _bag_rows(column: pl.Series) -> pl.DataFrame:
    return column.filter(column.list.len() > 0).explode().struct.unnest()


def _series(attribute: Attribute, values: pl.Series) -> pl.Series:
    if attribute.type == "numeric":
        return values
    if attribute.type == "date":
        return values.round().cast(pl.Int64).cast(pl.Datetime("ms", "UTC"))
    if attribute.type == "relational":
        return _lists(attribute).gather(values.cast(pl.Int64))
    kind = pl.Enum(attribute.labels) if attribute.is_nominal else pl.String
    return pl.Series(attribute.labels, dtype=kind).gather(values.cast(pl.Int64))


def _lists(attribute: Attribute) -> pl.Series:
    """Each bag as a list of rows. They always have weights, so that all batches of a file have one schema."""
    empty = Table(attribute.inner, np.empty((0, len(attribute.inner))))
    rows = frame_of(concatenate(attribute.bags or [empty]), weights=True).to_struct()
    ends = np.cumsum([len(bag) for bag in attribute.bags]).tolist()
    bags = [rows[start:end].implode() for start, end in zip([0, *ends], ends, strict=False)]
    return pl.concat([rows.implode().clear(), *bags])
