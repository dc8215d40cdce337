"""Merging a user's tables or data frames, by rows or by columns."""

from collections.abc import Iterable, Sequence

from arfftools.core.errors import DataError, UsageError, note, suggestion
from arfftools.core.joining import all_comments, concatenate, side_by_side, under_one_header
from arfftools.core.matching import with_missing_columns
from arfftools.core.table import Data, Table
from arfftools.formats.frames import as_table, is_frame


def share_header(tables: Sequence[Data]) -> list[Table]:
    """The tables with the first one's attributes, widened to hold the labels and texts of them all."""
    return under_one_header(_as_tables(tables))


def merge(tables: Iterable[Data], *, repair: bool = False) -> Table:
    """All rows, matched by attribute and label name. `repair` fills absent columns with missing values."""
    parts = _as_tables(tables)
    if not parts:
        raise UsageError("there are no tables to merge")
    everything = {attribute.name: attribute for table in parts for attribute in table.attributes}
    order, class_is_last = list(everything), parts[0].class_index == len(parts[0].attributes) - 1
    for number, table in enumerate(parts):
        names = set(table.names)
        if absent := [name for name in order if name not in names]:
            _report_absent(absent, number + 1, names - set(parts[0].names), repair=repair)
            parts[number] = with_missing_columns(table, [everything[name] for name in absent])
    if class_is_last:  # Files take their last attribute for the class, so added ones go before it.
        last = parts[0].class_attribute.name
        parts[0] = parts[0].select([*(name for name in order if name != last), last])
    return concatenate(under_one_header(parts)).replace(comments=all_comments(parts))


def merge_columns(tables: Iterable[Data]) -> Table:
    """The attributes of all the tables, row beside row. The last table's class is the class."""
    return side_by_side(_as_tables(tables))


def _as_tables(tables: Iterable[Data]) -> list[Table]:
    if isinstance(tables, Table | str) or is_frame(tables):
        raise UsageError("a list of tables or data frames is needed", hint="as in merge([first, second])")
    return list(map(as_table, tables))


def _report_absent(absent: list[str], number: int, spare: set[str], *, repair: bool) -> None:
    listing = ", ".join(map(repr, absent[:10])) + (", ..." if len(absent) > 10 else "")
    if not repair:
        raise DataError(
            f"input {number} lacks attributes that another has: {listing}",
            hint=suggestion(absent[0], spare)
            or "--repair fills them with missing values; --columns sets files side by side",
        )
    note(f"input {number} has missing values for the attributes that it lacks: {listing}")
