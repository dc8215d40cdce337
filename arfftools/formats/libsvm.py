"""LIBSVM files: on each line the class, then index:value for the other attributes that are not zero."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError, note
from arfftools.core.matching import label_codes, match_header, with_columns
from arfftools.core.misfits import Misfit, Misfits
from arfftools.core.sparse import SparseRows, as_sparse
from arfftools.core.table import Attribute, Table
from arfftools.formats import text
from arfftools.formats.endings import stem
from arfftools.formats.options import ReadOptions
from arfftools_native.arrays import Floats

MAX_INDEX = 5_000_000


def read_libsvm(paths: Sequence[PathLike], options: ReadOptions, *, like: Table | None = None) -> list[Table]:
    """Sparse tables of one width, the class last. Indices count from 1, unless a file has an index 0."""
    files = [_parse(path, options.get("encoding")) for path in paths]
    base = 0 if any((pairs["index"] == 0).any() for _, pairs in files) else 1
    width = max(int(pairs["index"].to_numpy().max(initial=base - 1)) for _, pairs in files) + 1 - base
    if like is not None and width > len(like.feature_indices):
        raise DataError(
            f"the data has {width} features, but the training data has {len(like.feature_indices)}",
            where=paths[0],
        )
    width = width if like is None else len(like.feature_indices)
    attributes = [*(Attribute(f"att_{index + 1}") for index in range(width)), Attribute("class")]
    tables = []
    for path, (lines, pairs) in zip(paths, files, strict=True):
        indptr = np.searchsorted(pairs["line"].to_numpy(), np.append(lines["line"].to_numpy(), np.inf))
        indices = (pairs["index"].to_numpy() - base).astype(np.int32)
        table = Table(
            attributes, SparseRows(pairs["value"].to_numpy(), indices, indptr, width + 1), relation=stem(path)
        )
        table = table.replace(values=with_columns(table, {width: lines["class"].to_numpy()}))
        tables.append(
            table if like is None else _decoded(table, like, path, repair=bool(options.get("repair")))
        )
    return tables


def write_libsvm(batches: Iterable[Table], path: PathLike) -> None:
    """Nominal values are written as their positions from 0, but a class whose labels are numbers as those."""
    losses: dict[str, bool] = {}
    with text.open_output(path) as stream:
        for table in batches:
            for attribute in table.attributes:
                if attribute.type in ("string", "relational"):
                    raise DataError(
                        f"attribute {attribute.name!r} is {attribute.type}, which LIBSVM cannot hold",
                        hint="remove it, or turn it into numbers with a filter such as StringToWordVector",
                    )
            stream.write(_lines(table).encode())
            losses |= {what: True for what, applies in _losses(table).items() if applies}
    note(f"LIBSVM has no place for {', '.join(losses)}; --like restores the attributes on the way back")


def _parse(path: PathLike, encoding: str | None) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each line's class, and all the pairs, in order."""
    where, content = text.input_name(path), text.read_utf8(path, encoding=encoding).decode()
    words = pl.col("text").str.replace("#.*", "").str.extract_all(r"\S+")
    lines = (
        pl.DataFrame({"text": re.split(r"\r\n?|\n", content)}).with_row_index("line", 1).with_columns(words)
    )
    lines = lines.filter(pl.col("text").list.len() > 0)
    if lines.is_empty():
        raise DataError("the file holds no data", where=where)
    pairs = lines.with_columns(pl.col("text").list.slice(1)).explode("text").drop_nulls()
    if (queries := pairs["text"].str.starts_with("qid:")).any():
        note(f"{where}: the qid fields are left out")
    halves = pl.col("text").str.splitn(":", 2).struct
    pairs = pairs.filter(~queries).with_columns(
        index=halves[0].cast(pl.Int64, strict=False), value=halves[1].cast(pl.Float64, strict=False)
    )
    lines = lines.with_columns(pl.col("text").list.first())
    lines = lines.with_columns(pl.col("text").cast(pl.Float64, strict=False).alias("class"))
    _refuse(
        lines.filter(pl.col("class").is_null()), "is not a number, which each line's class must be", where
    )
    _refuse(pairs.filter(pl.any_horizontal(pl.col("index", "value").is_null())), "is not index:value", where)
    _refuse(
        pairs.filter(~pl.col("index").is_between(0, MAX_INDEX)),
        f"has an index outside 0 to {MAX_INDEX:,}",
        where,
    )
    pairs = pairs.sort("line", "index")
    _refuse(pairs.filter(pl.col("line").diff() == 0, pl.col("index").diff() == 0), "repeats an index", where)
    return lines, pairs


def _refuse(faults: pl.DataFrame, problem: str, where: str) -> None:
    if not faults.is_empty():
        raise DataError(
            f"{faults['text'][0][:60]!r} {problem}",
            where=f"{where}:{faults['line'][0]}",
            hint="a line looks like: 1 3:0.5 7:2",
        )


def _decoded(table: Table, like: Table, path: PathLike, *, repair: bool) -> Table:
    """The inverse of writing a table with the header of `like`."""
    attributes = [*(like.attributes[index] for index in like.feature_indices), like.class_attribute]
    misfits, columns = Misfits(text.input_name(path)), {}
    for index, attribute in enumerate(attributes):
        if attribute.is_numeric:
            continue
        numbers = (
            _class_numbers(attribute)
            if attribute is like.class_attribute
            else np.arange(len(attribute.labels))
        )
        codes, column = {number: code for code, number in enumerate(numbers.tolist())}, table.column(index)
        columns[index] = np.array([codes.get(number, np.nan) for number in column.tolist()], dtype=np.float64)
        unfit = np.flatnonzero(np.isnan(columns[index]) & ~np.isnan(column)).tolist()
        misfits.add((Misfit(row + 1, attribute, f"{column[row]:g}") for row in unfit), len(unfit))
    misfits.settle(repair=repair)
    return match_header(table.replace(attributes=attributes, values=with_columns(table, columns)), like)


def _class_numbers(attribute: Attribute) -> Floats:
    numbers = pl.Series(attribute.labels, dtype=pl.String).cast(pl.Float64, strict=False).to_numpy()
    usable = np.isfinite(numbers).all() and len(np.unique(numbers)) == len(numbers)
    return numbers if usable else np.arange(len(numbers), dtype=np.float64)


def _lines(table: Table) -> str:
    classes = table.class_values()
    if table.class_attribute.is_nominal:
        classes = np.append(_class_numbers(table.class_attribute), np.nan)[label_codes(classes)]
    features = as_sparse(table.select(table.feature_indices).values)
    pairs = " " + pl.Series(features.indices + 1).cast(pl.String) + ":" + _spelled(features.data)
    words = pl.concat(["\n" + _spelled(classes), pairs])
    order = np.argsort(np.concatenate((np.arange(len(table)), features.entry_rows())), kind="stable")
    return f"{words.gather(order).str.join().item()}\n"[1:]


def _spelled(values: Floats) -> pl.Series:
    return pl.Series(values).cast(pl.String).str.strip_suffix(".0")


def _losses(table: Table) -> dict[str, bool]:
    return {
        "names": True,
        "labels": any(attribute.is_nominal for attribute in table.attributes),
        "comments": bool(table.comments),
        "row weights": bool((table.weights != 1).any()),
        "missing values (written as NaN)": bool(np.isnan(as_sparse(table.values).data).any()),
    }
