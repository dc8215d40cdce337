"""Writing a workbook in which text stays text and numbers keep every digit."""

import io
import math
import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import xlsxwriter

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError
from arfftools.core.numbers import java_double
from arfftools.core.table import Attribute, Table
from arfftools.formats.excel.read import BLANK_ROW, EXACT_TEXT
from arfftools.formats.flattening import dense_slices, iso_dates, refuse_bags
from arfftools.formats.java_calendar import DAY, SERIAL_OF_1970
from arfftools.formats.names import WEIGHT_COLUMN
from arfftools.formats.text import open_output
from arfftools_native.arrays import Floats

_MAX_ROWS, _MAX_COLUMNS, _MAX_TEXT = 1_048_575, 16_384, 32_767
# Excel has no dates before 1900, and is a day off until that March.
_FIRST_SERIAL, _LAST_SERIAL = 61, 2_958_465


class _ExactNumber(float):
    """XlsxWriter formats numbers to 16 digits, one too few for some."""

    def __format__(self, _: str) -> str:
        return float.__repr__(self).removesuffix(".0")


def write_excel(batches: Iterable[Table], path: PathLike, *, weights: bool | None = None) -> None:
    """One sheet with a header. The comments go into the workbook's properties."""
    header, weighted, slices = dense_slices(batches, weights=weights)
    refuse_bags(header, "Excel")
    attributes = [Attribute(WEIGHT_COLUMN)] * weighted + list(header.attributes)
    _require(len(attributes) <= _MAX_COLUMNS, f"{_MAX_COLUMNS:,} columns")
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True, "use_zip64": True}) as workbook:
        comments = re.sub("[\0-\x08\x0b-\x1f\ufffe\uffff]", " ", "\n".join(header.comments))
        workbook.set_properties({"keywords": EXACT_TEXT, "comments": comments})
        sheet, bold, first_row = workbook.add_worksheet("data"), workbook.add_format({"bold": True}), 1
        sheet.freeze_panes(1, 0)
        for column, attribute in enumerate(attributes):
            sheet.write_string(0, column, _checked(attribute.name), bold)
        for table in slices:
            _require(first_row + len(table) <= _MAX_ROWS + 1, f"{_MAX_ROWS:,} rows")
            _write_rows(workbook, sheet, table, first_row, weighted=weighted)
            first_row += len(table)
    with open_output(path) as stream:
        stream.write(content.getbuffer())


def _write_rows(workbook: Any, sheet: Any, table: Table, first_row: int, *, weighted: bool) -> None:
    values = table.to_numpy()
    columns = [(Attribute(WEIGHT_COLUMN), table.weights)] * weighted + list(
        zip(table.attributes, values.T, strict=True)
    )
    for column, (attribute, cells) in enumerate(columns):
        style = None
        if attribute.type == "date":
            has_time = bool(np.nan_to_num(cells % DAY).any())
            style = workbook.add_format({"num_format": "yyyy-mm-dd" + " hh:mm:ss" * has_time})
            sheet.set_column(column, column, 20)
        for row, cell in _cells(attribute, cells):
            if isinstance(cell, str):
                sheet.write_string(first_row + row, column, _checked(cell))
            else:
                sheet.write_number(first_row + row, column, _ExactNumber(cell), style)
    for row in np.flatnonzero(np.isnan(values).all(axis=1)).tolist() if not weighted else ():
        sheet.write_string(first_row + row, 0, BLANK_ROW)  # Readers skip blank rows.


def _cells(attribute: Attribute, values: Floats) -> Iterator[tuple[int, float | str]]:
    rows = np.flatnonzero(~np.isnan(values))
    known = values[rows]
    cells: Iterable[float | str]
    if attribute.type == "numeric":
        cells = (value if math.isfinite(value) else java_double(value) for value in known.tolist())
    elif attribute.type == "date":
        dates = zip((known / DAY + SERIAL_OF_1970).tolist(), iso_dates(known, attribute), strict=True)
        cells = (serial if _FIRST_SERIAL <= serial <= _LAST_SERIAL else str(text) for serial, text in dates)
    else:
        cells = (attribute.labels[code] for code in known.astype(np.intp).tolist())
    return zip(rows.tolist(), cells, strict=True)


def _checked(text: str) -> str:
    _require(len(text) <= _MAX_TEXT, f"{_MAX_TEXT:,} characters in a cell")
    return text


def _require(fits: bool, limit: str) -> None:
    if not fits:
        raise DataError(f"a sheet holds at most {limit}", hint="write CSV or Parquet instead")
