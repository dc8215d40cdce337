"""Merging a user's tables or data frames, by rows or by columns."""

from collections.abc import Iterable, Sequence

from arfftools.core.errors import DataError, UsageError, note, suggestion
from arfftools.core.joining import all_comments, concatenate, side_by_side, under_one_header
from arfftools.core.matching import with_missing_columns
from arfftools.core.table import Data, Table
from arfftools.formats.frames import as_table, is_frame


def share_header(tables: Sequence[Data]) -> list[Table]:
    """Give several tables one header.

    Parameters
    ----------
    tables
        Tables or data frames.

    Returns
    -------
    list of Table
        Each has the first one's attributes, widened to hold the labels and texts of them all.
    """
    return under_one_header(_as_tables(tables))


def merge(tables: Iterable[Data], *, repair: bool = False) -> Table:
    """Put the rows of several tables into one, matching attributes and labels by name.

    Parameters
    ----------
    tables
        Tables or data frames.
    repair
        Fill a column that some table lacks with missing values, in place of an error.

    Returns
    -------
    Table
        The rows in order, under the labels of all the tables.

    Examples
    --------
    >>> len(arfftools.merge([iris, iris]))
    300
    """
    parts = _as_tables(tables)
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
    """Set tables side by side.

    Parameters
    ----------
    tables
        Tables or data frames with the same number of rows, and no attribute name in common.

    Returns
    -------
    Table
        The last table's class is its class.
    """
    return side_by_side(_as_tables(tables))


def _as_tables(tables: Iterable[Data]) -> list[Table]:
    if isinstance(tables, Table | str) or is_frame(tables):
        raise UsageError("a list of tables or data frames is needed", hint="as in merge([first, second])")
    if not (parts := list(map(as_table, tables))):
        raise UsageError("there are no tables to merge")
    return parts


def _report_absent(absent: list[str], number: int, spare: set[str], *, repair: bool) -> None:
    listing = ", ".join(map(repr, absent[:10])) + (", ..." if len(absent) > 10 else "")
    if not repair:
        raise DataError(
            f"input {number} lacks attributes that another has: {listing}",
            hint=suggestion(absent[0], spare)
            or "--repair fills them with missing values; --columns sets files side by side",
        )
    note(f"input {number} has missing values for the attributes that it lacks: {listing}")
