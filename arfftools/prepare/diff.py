"""Why two headers or data sets differ."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from arfftools.core.errors import suggestion
from arfftools.core.matching import label_codes, with_columns
from arfftools.core.sparse import SparseRows, as_sparse
from arfftools.core.table import Attribute, Data, Table, cell_text
from arfftools.formats.frames import as_table
from arfftools_native.arrays import Floats, Indices

_MOST_LISTED = 10
_MOST_CELLS_SHOWN = 20


@dataclass(frozen=True, repr=False)
class Differences:
    """Sentences on the headers, on the values, and on what Weka ignores, such as the relation's name."""

    header: tuple[str, ...]
    data: tuple[str, ...]
    remarks: tuple[str, ...]

    @property
    def compatible(self) -> bool:
        """Whether Weka takes one as the test set of the other."""
        return not self.header

    @property
    def same(self) -> bool:
        return not self.header and not self.data

    def __repr__(self) -> str:
        parts = {
            "The headers differ:": self.header,
            "The data differs:": self.data,
            "Of no account to Weka:": self.remarks,
        }
        found = ["\n  ".join([title, *lines]) for title, lines in parts.items() if lines]
        return "\n".join(["The headers and values are the same."] * self.same + found)


def diff(first: Data, second: Data, *, tolerance: float = 0.0) -> Differences:
    """Compare two data sets: their headers as Weka does, and their values by attribute and label name.

    Parameters
    ----------
    first, second
        Tables or data frames.
    tolerance
        How far apart two numbers may be.

    Returns
    -------
    Differences
        It prints as sentences. `compatible` is Weka's verdict on the headers, and `same` covers the values
        too.
    """
    first, second = as_table(first), as_table(second)
    header = _header_differences(first.attributes, second.attributes)
    return Differences(
        tuple(header), tuple(_data_differences(first, second, tolerance)), tuple(_remarks(first, second))
    )


def _header_differences(first: Iterable[Attribute], second: Iterable[Attribute]) -> Iterator[str]:
    ours, theirs = {each.name: each for each in first}, {each.name: each for each in second}
    yield from _list_differences("attributes", list(ours), list(theirs))
    for name, one in ours.items():
        other = theirs.get(name, one)
        if one.type != other.type:
            yield f"{name!r} is {one.type} in the first and {other.type} in the second"
        elif one.is_nominal:
            yield from _list_differences(f"labels of {name!r}", list(one.labels), list(other.labels))
        elif one.type == "relational":
            yield from (f"inside {name!r}: {line}" for line in _header_differences(one.inner, other.inner))


def _list_differences(what: str, ours: list[str], theirs: list[str]) -> Iterator[str]:
    if ours == theirs:
        return
    common = set(ours) & set(theirs)
    only_ours, only_theirs = ([text for text in texts if text not in common] for texts in (ours, theirs))
    if only_ours:
        yield f"{what} only in the first: {_listing(only_ours)}"
    if only_theirs:
        closest = suggestion(only_theirs[0], only_ours[:1000])
        yield f"{what} only in the second: {_listing(only_theirs)}" + (f" ({closest})" if closest else "")
    ours, theirs = ([text for text in texts if text in common] for texts in (ours, theirs))
    if ours != theirs:
        start = next(at for at, pair in enumerate(zip(ours, theirs, strict=True)) if pair[0] != pair[1])
        yield f"{what} are in another order: {_listing(ours[start:])} against {_listing(theirs[start:])}"


def _remarks(first: Table, second: Table) -> Iterator[str]:
    if first.relation != second.relation:
        yield f"the relation is {first.relation!r} in the first and {second.relation!r} in the second"
    if first.comments != second.comments:
        yield "the comments differ"
    theirs = {each.name: each for each in second.attributes}
    for one in first.attributes:
        other = theirs.get(one.name, one)
        if one.type == other.type == "date" and one.date_format != other.date_format:
            yield f"{one.name!r} has the date patterns {one.date_format} and {other.date_format}"
        if one.weight != other.weight:
            yield f"{one.name!r} has the weights {one.weight:g} and {other.weight:g}"


def _data_differences(first: Table, second: Table, tolerance: float) -> Iterator[str]:
    if len(first) != len(second):
        yield f"the first has {len(first):,} rows and the second {len(second):,}"
    theirs, shared = {each.name: each for each in second.attributes}, np.arange(min(len(first), len(second)))
    names = [
        one.name for one in first.attributes if one.name in theirs and _kind(one) == _kind(theirs[one.name])
    ]
    first, second = first.take(shared).select(names), second.take(shared).select(names)
    ours, others = _comparable(first, second)
    rows, columns = _unequal_cells(
        ours, others, np.array([tolerance * (each.type == "numeric") for each in first.attributes])
    )
    if len(rows) and np.array_equal(np.sort(_row_hashes(ours)), np.sort(_row_hashes(others))):
        yield "the rows are the same, but in another order"
        return
    if len(rows):
        affected = _listing([names[column] for column in np.unique(columns)])
        yield f"cells that differ: {len(rows):,}, in {len(np.unique(rows)):,} rows, of {affected}"
    for row, column in zip(rows[:_MOST_CELLS_SHOWN].tolist(), columns.tolist(), strict=False):
        one, other = _shown(first, row, column), _shown(second, row, column)
        yield f"row {row + 1}, {names[column]!r}: {one} against {other}"
    if len(reweighted := np.flatnonzero(first.weights != second.weights)):
        row = reweighted[0]
        pair = f"{first.weights[row]} against {second.weights[row]}"
        yield f"weights that differ: {len(reweighted):,}, from row {row + 1}: {pair}"


def _kind(attribute: Attribute) -> str:
    return "string" if attribute.is_nominal else attribute.type


def _comparable(first: Table, second: Table) -> list[Floats | SparseRows]:
    """Both tables' values, with one number for each distinct text or bag."""
    recoded: tuple[dict[int, Floats], dict[int, Floats]] = ({}, {})
    for index, (one, other) in enumerate(zip(first.attributes, second.attributes, strict=True)):
        if one.is_numeric or (one.is_nominal and one == other):
            continue
        numbers: dict[object, int] = {}
        for table, attribute, columns in zip((first, second), (one, other), recoded, strict=True):
            codes = [numbers.setdefault(content, len(numbers)) for content in _contents(attribute)]
            columns[index] = np.array([*codes, np.nan])[label_codes(table.column(index))]
    return [with_columns(table, columns) for table, columns in zip((first, second), recoded, strict=True)]


def _contents(attribute: Attribute) -> list[object]:
    """What each code stands for, in a form that can be compared."""
    if attribute.type != "relational":
        return list(attribute.labels)
    return [
        (bag.weights.tobytes(), *(_bag_column(bag, at) for at in range(len(bag.attributes))))
        for bag in attribute.bags
    ]


def _bag_column(bag: Table, index: int) -> tuple[object, ...]:
    if bag.attributes[index].is_numeric:
        return tuple(map(repr, bag.column(index).tolist()))
    contents = [*_contents(bag.attributes[index]), None]
    return tuple(contents[code] for code in label_codes(bag.column(index)))


def _unequal_cells(
    ours: Floats | SparseRows, theirs: Floats | SparseRows, tolerances: Floats
) -> tuple[Indices, Indices]:
    if not isinstance(ours, SparseRows) and not isinstance(theirs, SparseRows):
        rows, columns = np.nonzero(~np.isclose(ours, theirs, rtol=0, atol=tolerances, equal_nan=True))
        return rows, columns
    sides = [as_sparse(ours), as_sparse(theirs)]
    places = [side.entry_rows() * side.width + side.indices for side in sides]
    either = np.union1d(*places)
    values = np.zeros((2, len(either)))
    for side, own, spread in zip(sides, places, values, strict=True):
        spread[np.searchsorted(either, own)] = side.data
    rows, columns = np.divmod(either, max(1, len(tolerances)))
    unequal = ~np.isclose(values[0], values[1], rtol=0, atol=tolerances[columns], equal_nan=True)
    return rows[unequal], columns[unequal]


def _row_hashes(values: Floats | SparseRows) -> list[int]:
    rows = as_sparse(values)
    data = np.where(np.isnan(rows.data), np.nan, rows.data)  # NaN has many bit patterns.
    spans = map(slice, rows.indptr[:-1].tolist(), rows.indptr[1:].tolist())
    return [hash((data[span].tobytes(), rows.indices[span].tobytes())) for span in spans]


def _shown(table: Table, row: int, column: int) -> str:
    value, attribute = table.take([row]).column(column)[0], table.attributes[column]
    text = cell_text(value, attribute)
    return repr(text[:80]) if attribute.labels and not np.isnan(value) else text


def _listing(texts: list[str]) -> str:
    more = f" and {len(texts) - _MOST_LISTED:,} more" if len(texts) > _MOST_LISTED else ""
    return ", ".join(map(repr, texts[:_MOST_LISTED])) + more
