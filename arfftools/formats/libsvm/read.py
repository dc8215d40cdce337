"""Reading LIBSVM. A file says neither where its indices start nor what its classes' numbers mean."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError, UsageError, note
from arfftools.core.matching import (
    as_text,
    label_codes,
    label_finder,
    match_header,
    with_columns,
    with_extras,
)
from arfftools.core.misfits import Misfit, Misfits
from arfftools.core.plurals import counted
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute, Table
from arfftools.formats import text
from arfftools.formats.endings import stem
from arfftools.formats.libsvm.numbering import MAX_INDEX, label_numbers, named_indices
from arfftools.formats.options import ReadOptions
from arfftools.formats.respelling import new_label
from arfftools_native.arrays import Floats, Indices


def read_libsvm(path: PathLike, *, options: ReadOptions, like: Table | None = None) -> Table:
    """A sparse table. With `like` this is the inverse of writing a table with that header."""
    if like is None:
        return read_libsvm_together([path], options)[0]
    (lines, pairs), where = _parse(path, options.get("encoding")), text.input_name(path)
    features = [like.attributes[index] for index in like.feature_indices]
    indices = _indices_of(features, pairs["index"].to_numpy(), _first_index(options), where)
    names = {each.name for each in features}
    target = (
        Attribute("class" + "_" * ("class" in names)) if like.class_index is None else like.class_attribute
    )
    table = _table(lines, pairs, indices, [*features, target], stem(path))
    misfits, columns = Misfits(where), {}
    for index, attribute in enumerate(table.attributes):
        if attribute.is_numeric:
            continue
        column = table.column(index)
        if attribute is target:
            columns[index] = _classes(column, lines["text"], target, options, where)
        else:
            columns[index] = _positions(column, attribute)
        unfit = np.flatnonzero(np.isnan(columns[index]) & ~np.isnan(column)).tolist()
        misfits.add((Misfit(row + 1, attribute, f"{column[row]:g}") for row in unfit), len(unfit))
    misfits.settle(repair=bool(options.get("repair")))
    header = with_extras(like, table.attributes) if options.get("keep_extra") else like
    return match_header(table.replace(values=with_columns(table, columns)), header)


def read_libsvm_together(paths: Sequence[PathLike], options: ReadOptions) -> list[Table]:
    """Tables of one width, the class last. Attributes are named after their indices, as att_1."""
    files = [_parse(path, options.get("encoding")) for path in paths]
    found = np.concatenate([pairs["index"].to_numpy() for _, pairs in files])
    first = int(found.min(initial=1)) if _first_index(options) != 0 else 0
    indices = np.arange(first, found.max(initial=first - 1) + 1)
    attributes = [
        *(Attribute(f"att_{index}") for index in indices.tolist()),
        Attribute("class", is_guessed=True),
    ]
    return [_table(*file, indices, attributes, stem(path)) for path, file in zip(paths, files, strict=True)]


def _first_index(options: ReadOptions) -> int | None:
    if (first := options.get("first_index")) not in (None, 0, 1):
        raise UsageError(f"the first index must be 0 or 1, not {first!r}")
    return first


def _indices_of(features: Sequence[Attribute], found: Indices, first: int | None, where: str) -> Indices:
    """The index in the file of each of a header's features."""
    width, has_zero, highest = len(features), bool((found == 0).any()), int(found.max(initial=0))
    if first is None and (named := named_indices(features)) is not None:
        if has_zero and named[0] != 0:
            raise DataError(
                f"the file has an index 0, but the training data starts at {features[0].name}",
                where=where,
                hint=f"if {features[0].name} stands for index 0, add --first-index 0; "
                "otherwise convert the training and test files together",
            )
        if unknown := len(np.setdiff1d(found, named)):
            note(f"{where}: left out, because the header to match lacks them: {counted(unknown, 'feature')}")
        return named
    if first is None and not has_zero and 0 < highest < width:
        raise DataError(
            f"the indices could count from 0 or from 1, since neither 0 nor {width} occurs",
            where=where,
            hint="add --first-index 1 for a file from Weka or LIBSVM, "
            "or --first-index 0 for one from scikit-learn",
        )
    first = int(not has_zero) if first is None else first
    if len(found) and (highest >= first + width or has_zero * first):
        raise DataError(
            f"the data has indices from {found.min()} to {highest}, "
            f"but the {width} features of the training data are {first} to {first + width - 1}",
            where=where,
            hint="check that the two belong together",
        )
    return np.arange(first, first + width)


def _table(
    lines: pl.DataFrame, pairs: pl.DataFrame, indices: Indices, attributes: list[Attribute], relation: str
) -> Table:
    found = pairs["index"].to_numpy()
    positions = np.full(max(found.max(initial=0), indices.max(initial=0)) + 1, -1, dtype=np.int32)
    positions[indices] = np.arange(len(indices))
    kept = (positions[found] >= 0) & (pairs["value"].to_numpy() != 0)
    indptr = np.searchsorted(pairs["line"].to_numpy()[kept], np.append(lines["line"].to_numpy(), np.inf))
    values = SparseRows(pairs["value"].to_numpy()[kept], positions[found[kept]], indptr, len(attributes))
    table = Table(attributes, values, relation=relation)
    return table.replace(values=with_columns(table, {len(indices): lines["class"].to_numpy()}))


def _positions(column: Floats, attribute: Attribute) -> Floats:
    return np.where(np.isin(column, np.arange(len(attribute.labels))), column, np.nan)


def _classes(
    column: Floats, spelled: pl.Series, target: Attribute, options: ReadOptions, where: str
) -> Floats:
    """Weka writes a label's position, always as 0.0, 1.0 and so on. Others write a label that is a number."""
    texts, codes = as_text(column, Attribute(target.name))
    mapping, find = options.get("relabel") or {}, label_finder(target)
    labels = [new_label(each, target.name, mapping) for each in texts]
    by_label = np.array([*map(find, labels), -1.0])[label_codes(codes)]
    by_label, by_position = np.where(by_label < 0, np.nan, by_label), _positions(column, target)
    if (meaning := options.get("class_as")) is not None or tuple(labels) != texts:
        return by_position if meaning == "position" else by_label
    if label_numbers(target) is None:
        return by_position
    may_be_wekas = spelled.str.ends_with(".0").all() and not np.isnan(by_position).any()
    if not may_be_wekas or np.array_equal(by_label, by_position):
        return by_label
    raise DataError(
        f"the classes could be labels of {target.name!r}, "
        f"or their positions in {{{','.join(target.labels[:20])}}}",
        where=where,
        hint="add --class-as position for a file from Weka, or else --class-as label",
    )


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
    # Rows that are to be labelled may have no class.
    is_unlabelled = pl.col("text").list.first().str.contains(":", literal=True)
    lines = lines.with_columns(
        text=pl.when(is_unlabelled).then(pl.concat_list(pl.lit("?"), "text")).otherwise("text")
    )
    pairs = lines.with_columns(pl.col("text").list.slice(1)).explode("text").drop_nulls()
    if (queries := pairs["text"].str.starts_with("qid:")).any():
        note(f"{where}: the qid fields are left out")
    halves = pl.col("text").str.splitn(":", 2).struct
    pairs = pairs.filter(~queries).with_columns(
        index=halves[0].cast(pl.Int64, strict=False), value=halves[1].cast(pl.Float64, strict=False)
    )
    lines = lines.with_columns(pl.col("text").list.first().replace("?", "NaN"))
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
