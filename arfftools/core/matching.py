"""Fitting a table to another's header by attribute and label name, so that order never changes a result."""

import math
import re
import shlex
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

import numpy as np

from arfftools.core.errors import DataError, suggestion
from arfftools.core.misfits import Misfit, Misfits
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute, Table
from arfftools_native.arrays import Floats, Indices

EXACT_INTEGERS = 2**53  # From here on a float skips whole numbers.

_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
# Leading zeros, or more digits than a float holds: the spelling is the value.
_CODE = re.compile(r"[+-]?(0[0-9]+|[0-9]{16,})")


class AbsentAttributeError(DataError):
    """Data lacks an attribute of the header that it must fit."""

    name = ""
    found: Sequence[str] = ()


def match_header(table: Table, header: Table, *, repair: bool = False) -> Table:
    """Give a table the attributes, label order and class of another.

    Parameters
    ----------
    table
        Its columns are matched by name. Extra ones are dropped, and an absent class becomes missing values.
        Any other absent column is an error. Numbers match the labels that spell them.
    header
        Usually the training data. Its rows do not matter.
    repair
        Make cells that cannot fit missing, in place of an error that lists them.

    Returns
    -------
    Table
        The rows of `table` under that header.
    """
    misfits = Misfits()
    matched = conform(table, header, misfits)
    misfits.settle(repair=repair)
    return matched


def conform(table: Table, header: Table, misfits: Misfits, *, first_row: int = 1) -> Table:
    """`match_header` for one batch of a file. Cells that cannot fit go to `misfits` and become missing."""
    if table.attributes == header.attributes:
        return table.replace(class_index=header.class_index)
    if None in source_columns(table.names, header):
        table = with_missing_columns(table, [header.class_attribute])
    table = table.select(header.names)
    attributes, changed = [], {}
    for index, (found, wanted) in enumerate(zip(table.attributes, header.attributes, strict=True)):
        if wanted.type == found.type == "relational":
            inner = Table(wanted.inner, np.empty((0, len(wanted.inner))), class_index=None)
            wanted = replace(wanted, bags=tuple(conform(bag, inner, misfits) for bag in found.bags))
        elif wanted.type == "string" and found.type in ("nominal", "string"):
            wanted = replace(wanted, labels=found.labels)
        elif (found.type, found.labels) != (wanted.type, wanted.labels):
            wanted, changed[index] = _recoded(table.column(index), found, wanted, misfits, first_row)
        attributes.append(wanted)
    values = with_columns(table, changed)
    return table.replace(attributes=attributes, values=values, class_index=header.class_index)


def source_columns(names: Sequence[str], header: Table, *, where: object = None) -> list[int | None]:
    """The position among `names` of each attribute of `header`. Only the class may be absent (None)."""
    positions = {name: index for index, name in enumerate(names)}
    spare = positions.keys() - set(header.names)
    for index, name in enumerate(header.names):
        if name in positions:
            continue
        # A class under a slightly different name would otherwise pass for unlabelled data.
        if index != header.class_index or name.casefold() in {other.strip().casefold() for other in spare}:
            error = AbsentAttributeError(
                f"the data has no attribute {name!r}, which the training data has", where=where
            )
            error.name, error.found = name, names
            absent = [each for each in header.names if each not in positions]
            may_be_class = header.class_index is not None and absent == [name]
            error.hint = near_miss(name, spare) or (
                f"if it is the class, say so with -c {shlex.quote(name)}; otherwise add that column"
                if may_be_class
                else "add that column"
            )
            raise error
    return [positions.get(name) for name in header.names]


def near_miss(name: str, spare: Iterable[str]) -> str | None:
    """A hint that names the spare column that is closest to an absent one."""
    closest = suggestion(name, sorted(spare))
    return closest and f"{closest} Names must match exactly, so rename it {name!r}"


def refuse_foreign_labels(train: Table, test: Table) -> None:
    """For tables under one header: stop if a column's test labels are all unknown to the training rows.

    That holds for the class, and for other columns whose labels only look like the training ones respelled.
    """
    for index, attribute in enumerate(train.attributes):
        if not attribute.is_nominal or (index != train.class_index and train.is_sparse):
            continue
        plain = [label.strip(" .'\"").casefold() for label in attribute.labels]
        if index != train.class_index and len(set(plain)) == len(plain):
            continue
        seen, tested = (
            np.flatnonzero(np.bincount(label_codes(each.column(index)) + 1)[1:]).tolist()
            for each in (train, test)
        )
        if not seen or not tested or not set(seen).isdisjoint(tested):
            continue
        namesakes = {plain[code]: attribute.labels[code] for code in seen}
        pairs = {attribute.labels[code]: namesakes.get(plain[code]) for code in tested}
        if index == train.class_index or None not in pairs.values():
            known = ", ".join(repr(attribute.labels[code]) for code in seen[:10])
            options = (
                f"--relabel {shlex.quote(f'{old}={new}')}" if new is not None else ""
                for old, new in pairs.items()
            )
            remedy = " ".join(filter(None, options)) or "--relabel OLD=NEW for each"
            raise DataError(
                f"no training row has any of the test data's labels of {attribute.name!r}: "
                f"{', '.join(map(repr, list(pairs)[:10]))} against {known}",
                hint=f"if they mean the same, add {remedy}",
            )


def with_extras(header: Table, found: Sequence[Attribute]) -> Table:
    """`header` in the order of `found`, with those of its attributes that `header` does not name."""
    attributes = {each.name: each for each in (*found, *header.attributes)}
    wider = Table(attributes.values(), np.empty((0, len(attributes))), relation=header.relation)
    chosen = None if header.class_index is None else wider.index_of(header.class_attribute.name)
    return wider.replace(class_index=chosen)


def label_finder(attribute: Attribute) -> Callable[[str], int]:
    """A look-up for cells of a format without declared labels, which gives -1 for no label.

    Such formats respell values: `1` as `1.0`, `true` as `TRUE`. A respelling counts if one label has it.
    """
    meanings = [_meaning(label) for label in attribute.labels]
    counts = Counter(meanings)
    by_meaning = {meaning: index for index, meaning in enumerate(meanings) if counts[meaning] == 1}
    exact = attribute.label_index
    return lambda text: exact[text] if text in exact else by_meaning.get(_meaning(text), -1)


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def label_codes(column: Floats) -> Indices:
    """A column of positions as integers, with -1 where missing."""
    return np.nan_to_num(column, nan=-1).astype(np.intp)


def as_text(column: Floats, attribute: Attribute) -> tuple[tuple[str, ...], Floats]:
    """A numeric, nominal or string column as texts, and each cell's position among them."""
    if attribute.type != "numeric":
        return attribute.labels, column
    known = ~np.isnan(column)
    codes = np.full(len(column), np.nan)
    numbers, codes[known] = np.unique(column[known], return_inverse=True)
    return tuple(repr(number).removesuffix(".0") for number in numbers.tolist()), codes


def with_missing_columns(table: Table, attributes: Sequence[Attribute]) -> Table:
    """`table` with more attributes at its end, all of whose values are missing."""
    values, width = table.values, len(table.attributes)
    if isinstance(values, SparseRows):
        wider: Floats | SparseRows = replace(values, width=width + len(attributes))
    else:
        wider = np.column_stack([values, np.zeros((len(table), len(attributes)))])
    table = table.replace(attributes=(*table.attributes, *attributes), values=wider)
    columns = dict.fromkeys(range(width, len(table.attributes)), np.full(len(table), np.nan))
    return table.replace(values=with_columns(table, columns))


def _meaning(text: str) -> str | float:
    tidy = unicodedata.normalize("NFC", text.strip()).replace("\xa0", " ")
    if _NUMBER.fullmatch(tidy) and not _CODE.fullmatch(tidy):
        return float(tidy)
    return tidy.lower() if tidy.lower() in ("true", "false") else tidy


def _recoded(
    column: Floats, found: Attribute, wanted: Attribute, misfits: Misfits, first_row: int
) -> tuple[Attribute, Floats]:
    rows = np.flatnonzero(~np.isnan(column))
    if not len(rows):
        return wanted, column
    if {found.type, wanted.type} & {"date", "relational"}:
        raise DataError(
            f"attribute {found.name!r} is {found.type} here but {wanted.type} in the training data",
            hint="declare it the same way in both",
        )
    texts, codes = as_text(column, found)
    if wanted.type == "string":
        return replace(wanted, labels=texts), codes
    positions = codes[rows].astype(np.intp)
    recoded = column.copy()
    recoded[rows] = _values_of(texts, found, wanted)[positions]
    unfit = np.flatnonzero(np.isnan(recoded[rows]))
    cells = (Misfit(first_row + int(rows[at]), wanted, texts[positions[at]]) for at in unfit)
    misfits.add(cells, len(unfit))
    return wanted, recoded


def _values_of(texts: Sequence[str], found: Attribute, wanted: Attribute) -> Floats:
    if wanted.type == "numeric":
        return np.array([float(text) if _NUMBER.fullmatch(text) else math.nan for text in texts])
    find = label_finder(wanted) if found.type == "numeric" else lambda text: wanted.label_index.get(text, -1)
    codes = np.array([find(text) for text in texts], dtype=np.float64)
    return np.where(codes < 0, np.nan, codes)


def with_columns(table: Table, columns: dict[int, Floats]) -> Floats | SparseRows:
    """The values of `table` with these columns replaced."""
    values = table.values
    if not columns:
        return values
    if not isinstance(values, SparseRows):
        values = values.copy()
        for index, column in columns.items():
            values[:, index] = column
        return values
    kept = ~np.isin(values.indices, list(columns))
    rows, indices, data = [values.entry_rows()[kept]], [values.indices[kept]], [values.data[kept]]
    for index, column in columns.items():
        rows.append(np.flatnonzero(column))
        indices.append(np.full(len(rows[-1]), index, dtype=np.int32))
        data.append(column[rows[-1]])
    all_rows, all_indices = np.concatenate(rows), np.concatenate(indices)
    order = np.lexsort((all_indices, all_rows))
    indptr = np.searchsorted(all_rows[order], np.arange(len(table) + 1))
    return SparseRows(np.concatenate(data)[order], all_indices[order], indptr, values.width)
