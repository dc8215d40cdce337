"""A command's input as it was written, with the columns that the command adds."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from arfftools.core.added_columns import widened
from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError, Note
from arfftools.core.matching import label_codes, with_columns
from arfftools.core.table import WHOLE, Attribute, Data, Table
from arfftools.formats.files import read, write
from arfftools.formats.frames import as_table
from arfftools.formats.registry import CSV, LIBSVM, TSV, input_format, output_format
from arfftools.formats.text import is_path
from arfftools_native.arrays import Floats


def pass_through(
    source: PathLike | Data,
    used: Table,
    added: Table,
    output: PathLike | None = None,
    *,
    reading: Mapping[str, Any],
    rows: ArrayLike | None = None,
    columns: Sequence[str] = (),
    output_as: str | None = None,
) -> Table:
    """Every column of `source`, then those of `added`. The source is read again: see `text.rereading`.

    Parameters
    ----------
    source
        The path, table or data frame that the command was given.
    used
        All its rows in their order, as the command read them. Ignored columns may be absent.
    added
        The new columns. A name that is taken gains an underscore. Its class is the result's class.
    output
        A file to write. In CSV, cells that come from a sheet are spelled as they were there.
    reading
        The options with which `used` was read.
    rows
        The positions of the rows that `added` is for, if it is not for all.
    columns
        The only columns wanted, in order. `OLD=NEW` renames one.
    output_as
        The output's format, if not its ending.

    Returns
    -------
    Table
        The columns that were used have their types. Others are text, unless numbers spell them exactly.
    """
    spelled, typed = _as_written(source, used, reading)

    def finished(table: Table) -> Table:
        own = table if rows is None else table.take(rows)
        wider = widened(own, added.attributes, added.to_numpy())
        if added.class_index is not None:
            wider = wider.replace(class_index=len(own.attributes) + added.class_index)
        return _chosen(wider, columns) if columns else wider

    result = finished(typed)
    if output is not None:
        is_text = output_format(output, output_as) in (CSV, TSV)
        write(finished(spelled) if is_text and spelled is not typed else result, output, format=output_as)
    return result


def _as_written(source: PathLike | Data, used: Table, reading: Mapping[str, Any]) -> tuple[Table, Table]:
    """The source for a format of text, and for one with types."""
    if not is_path(source):
        return (table := as_table(source)), table
    kind = input_format(source, reading.get("format"))
    options: dict[str, Any] = {**reading, "keep_extra": True, "missing": None, "relabel": None}
    options.pop("class_attribute", None)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", Note)  # They were given on the first reading.
        if kind.is_sheet:
            return _with_types(_cells(source, used, options), used)
        if kind is LIBSVM:
            return used, used
        options["missing"] = reading.get("missing")
        table = read(source, **options)
    if len(table) > len(used) and "filename" in table.names:  # Texts outside the class folders come last.
        table = table.take(np.arange(len(used)))
    return table, table


def _cells(path: PathLike, used: Table, options: dict[str, Any]) -> Table:
    """All columns as text. A sheet without names gets those of `used`, unless that lacks some."""
    texts = Table([Attribute(name, "string") for name in used.names], used.header().values, class_index=None)
    # A test file may have no column for the class, and naming one that is absent is an error.
    lacks_class = used.class_index is not None and np.isnan(used.class_values()).all()
    named = [name for at, name in enumerate(used.names) if not (lacks_class and at == used.class_index)]
    options = options | {"types": dict.fromkeys(["*", *named], "string")}
    with suppress(DataError):
        if len(table := read(path, like=texts.replace(relation=used.relation), **options)) == len(used):
            return table
    if len(table := read(path, **options)) != len(used):
        raise DataError("its rows differ on a second reading", where=path, hint="convert it to ARFF first")
    return table


def _with_types(cells: Table, used: Table) -> tuple[Table, Table]:
    positions = {name: index for index, name in enumerate(used.names)}
    attributes, values, gaps = [], np.empty(cells.values.shape), {}
    for index, (attribute, exact) in enumerate(_exact_numbers(cells)):
        texts, values[:, index] = cells.column(index), exact
        if (at := positions.get(attribute.name)) is not None and used.attributes[at].type != "string":
            column = used.column(at)
            # NA among numbers stays missing, where a label that the model did not know stays a label.
            if used.attributes[at].is_numeric or not (np.isnan(column) & ~np.isnan(texts)).any():
                is_whole = attribute.spelling == WHOLE and used.attributes[at].type == "numeric"
                attribute, values[:, index] = attribute if is_whole else used.attributes[at], column
                gaps[index] = np.where(np.isnan(column), np.nan, texts)
        attributes.append(attribute)
    has_class = used.class_index is not None and used.class_attribute.name in cells.names
    chosen = cells.index_of(used.class_attribute.name) if has_class else None
    cells = cells.replace(values=with_columns(cells, gaps), class_index=chosen)
    return cells, cells.replace(attributes=attributes, values=values)


def _exact_numbers(cells: Table) -> Iterator[tuple[Attribute, Floats]]:
    """Each column of texts as numbers, if those would be written just so."""
    import polars as pl

    texts = pl.Series([text for each in cells.attributes for text in each.labels], dtype=pl.String)
    parsed = texts.cast(pl.Float64, strict=False)
    is_exact = parsed.cast(pl.String).str.strip_suffix(".0").eq_missing(texts) & (parsed.abs() < 1e15)
    ends = np.cumsum([len(each.labels) for each in cells.attributes])[:-1]
    columns = np.split(np.where(is_exact.fill_null(False).to_numpy(), parsed.to_numpy(), np.nan), ends)
    for attribute, numbers, codes in zip(cells.attributes, columns, cells.to_numpy().T, strict=True):
        if attribute.type == "numeric":  # A sheet passes on plain whole numbers as they are.
            yield replace(attribute, spelling=WHOLE), codes
        elif np.isnan(numbers).any():
            yield attribute, codes
        else:
            spelling = WHOLE if (numbers == np.floor(numbers)).all() else ""
            yield Attribute(attribute.name, spelling=spelling), np.append(numbers, np.nan)[label_codes(codes)]


def _chosen(table: Table, columns: Sequence[str]) -> Table:
    pairs = [
        (each, each) if each in table.names or "=" not in each else each.rsplit("=", 1) for each in columns
    ]
    part = table.select([old for old, _ in pairs])
    return part.replace(
        attributes=[replace(a, name=new) for a, (_, new) in zip(part.attributes, pairs, strict=True)]
    )
