"""Batches on their way into a format that has no header: a bounded size, and a note of what is lost."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError, note
from arfftools.core.table import Attribute, Table
from arfftools.formats.column_types import date_pattern
from arfftools.formats.dates import format_dates
from arfftools.formats.java_calendar import DAY, SECOND
from arfftools.formats.registry import EXCEL, output_format
from arfftools_native.arrays import Floats

_CELLS_PER_SLICE = 1 << 19


class LateWeightsError(DataError):
    """Row weights appear after rows have been written without a column for them."""


def dense_slices(batches: Iterable[Table], *, weights: bool | None) -> tuple[Table, bool, Iterator[Table]]:
    """The first batch, whether rows need a column of weights, and all rows in slices of bounded size."""
    rest = iter(batches)
    if (first := next(rest, None)) is None or not first.attributes:
        raise DataError(
            "there is nothing to write", hint="pass a table with attributes, even if it has no rows"
        )
    if len(set(first.names)) < len(first.names):
        raise DataError("two attributes have the same name", hint="rename one")
    weighted = weights or bool((first.weights != 1).any())
    return first, weighted, _slices(chain([first], rest), first, weighted)


def refuse_bags(header: Table, format_name: str) -> None:
    for attribute in header.attributes:
        if attribute.type == "relational":
            raise DataError(
                f"attribute {attribute.name!r} is relational, which {format_name} cannot hold",
                hint="write ARFF, XRFF or Parquet",
            )


def note_losses(header: Table, path: PathLike, named_format: str | None = None) -> None:
    """Say what reading back a sheet written from this header will not restore."""
    kind = output_format(path, named_format)
    lost = {
        "the comments": bool(header.comments) and kind is not EXCEL,
        "attribute weights": any(attribute.weight != 1 for attribute in header.attributes),
        "label lists (order, unused labels, labels that look like numbers)": any(
            attribute.is_nominal for attribute in header.attributes
        ),
    }
    if kind.is_sheet and (losses := [what for what, applies in lost.items() if applies]):
        note(
            f"{kind.title} has no place for {' or '.join(losses)}; "
            "--like restores the attributes on the way back"
        )


def with_class_last(table: Table) -> Table:
    """For a format that does not record the class: every reader takes the last attribute for it."""
    if table.class_index in (None, len(table.attributes) - 1):
        return table
    note(f"the class {table.class_attribute.name!r} is moved to the end, where Weka looks for it")
    return table.select([*table.feature_indices, table.class_attribute.name])


def keeping_class(table: Table, path: PathLike, named_format: str | None = None) -> Table:
    """`table` arranged so that a file written to `path` has the same class."""
    return table if output_format(path, named_format).records_class else with_class_last(table)


def iso_dates(values: Floats, attribute: Attribute) -> list[str | None]:
    """Dates in UTC, or None for those that are missing."""
    return [text or None for text in format_dates(values, iso_pattern(values, attribute))]


def iso_pattern(values: Floats, attribute: Attribute) -> str:
    """It has the time of day only if the attribute's pattern or the values have one."""
    times = values[~np.isnan(values)]
    has_time = bool(re.search("[HhKkms]", attribute.date_format)) or _has_rest(times, DAY)
    return date_pattern(time=has_time, milliseconds=_has_rest(np.rint(times), SECOND))


def _has_rest(times: Floats, unit: int) -> bool:
    return bool((np.rint(times / unit) * unit != times).any())  # Ten times as quick as a remainder.


def _slices(batches: Iterable[Table], first: Table, weighted: bool) -> Iterator[Table]:
    step = max(256, _CELLS_PER_SLICE // len(first.attributes))
    for table in batches:
        if _declarations(table) != _declarations(first):
            raise DataError(
                "the batches do not share one header", hint="fit each to the first with match_header"
            )
        if not weighted and (table.weights != 1).any():
            raise LateWeightsError(
                "only later batches have row weights", hint="pass weights=True to make room"
            )
        for start in range(0, len(table), step):
            yield table if len(table) <= step else table.take(np.arange(start, min(start + step, len(table))))


def _declarations(table: Table) -> list[object]:
    return [(each.name, each.type, each.labels if each.is_nominal else None) for each in table.attributes]
