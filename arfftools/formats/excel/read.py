"""A sheet of a workbook as a source of rows."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError, SheetVisibleEnum

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError, UsageError, note, suggestion
from arfftools.formats import text
from arfftools.formats.endings import stem
from arfftools.formats.excel.package import Package
from arfftools.formats.options import ReadOptions
from arfftools.formats.sheets.cells import ERRORS, SAMPLE_ROWS, Quoted, Row, Stored
from arfftools.formats.sheets.sheet import Source
from arfftools_native.runtime.collector import collector_paused

# Our writer's keyword. It leaves missing cells empty, so every text in such a workbook is exact.
EXACT_TEXT = "arfftools-exact-text-1"
# The one exception marks a row whose values are all missing, in a spelling that pandas knows too.
BLANK_ROW = "#N/A N/A"

_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, ElementTree.ParseError)
_DURATION = re.compile(r"(-?)P(?:(\d+)D)?T(\d+)H(?:(\d+)M)?(?:([\d.]+)S)?")


@collector_paused()
def open_excel(path: PathLike, options: ReadOptions) -> Source:
    """Cells become text that spells their exact values, and are then typed as a CSV file's are."""
    where, content = text.input_name(path), b"".join(text.byte_blocks(path))
    try:
        package = Package(content, where)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        cells = _chosen_cells(workbook, package, options.get("sheet"), where)
        properties = workbook.workbook_properties
    except (*_DAMAGE, RuntimeError, ValueError) as error:
        if isinstance(error, DataError | UsageError):
            raise
        problem = f"cannot read as a workbook: {str(error).partition(chr(10))[0]}"
        hint = "save it again as .xlsx, without a password; if it is really CSV, add --from csv"
        raise DataError(problem, where=where, hint=hint) from error
    is_ours, first = properties.keywords == EXACT_TEXT, options.get("skip_rows") or 0
    spellers = dict(_SPELLERS)
    if not package.members:  # Old .xls files pad their texts with zero bytes.
        spellers[str] = lambda cell: cell.replace("\0", "")
    elif package.is_open_document:
        spellers |= {str: _text_or_duration, time: _seconds}
    elif is_ours:
        spellers[str] = lambda cell: "?" if cell == BLANK_ROW else Quoted(cell)

    def rows(*_: object) -> Iterator[Row]:
        for place, row in enumerate(cells[first:], first + 1):
            yield Row(place, [spellers[type(cell)](cell) for cell in row])

    comments = tuple(properties.description.split("\n")) if is_ours and properties.description else ()
    return Source(where, stem(path), list(islice(rows(), SAMPLE_ROWS)), rows, None, comments)


def _chosen_cells(workbook: CalamineWorkbook, package: Package, wanted: object, where: str) -> list[Any]:
    """The rows of the sheet, with each merged cell's value in all of its rows."""
    sheets, is_open_document = {}, package.is_open_document
    for name in _candidates(workbook, wanted, where):
        package.check_size(name)
        sheets[name] = workbook.get_sheet_by_name(name, load_merged_cells=not is_open_document)
    package.check_formulas(name := _main_sheet(sheets, where))
    cells = sheets[name].to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
    merges = package.merged_ranges(name) if is_open_document else sheets[name].merged_cell_ranges
    for (top, column), (bottom, _) in merges:
        for row in cells[top + 1 : bottom + 1]:
            row[column : column + 1] = cells[top][column : column + 1]
    _make_durations(cells)
    return cells


def _candidates(workbook: CalamineWorkbook, wanted: object, where: str) -> list[str]:
    names = workbook.sheet_names
    if wanted is None:
        return [s.name for s in workbook.sheets_metadata if s.visible == SheetVisibleEnum.Visible] or names
    shown: dict[object, str] = {name.replace("\0", ""): name for name in names}
    if found := shown.get(wanted) or {str(at): name for at, name in enumerate(names, 1)}.get(str(wanted)):
        return [found]
    hint = suggestion(str(wanted), names) or f"its sheets are {', '.join(map(repr, shown))}"
    raise UsageError(f"there is no sheet {wanted!r}", where=where, hint=hint)


def _main_sheet(sheets: dict[str, CalamineSheet], where: str) -> str:
    """The first sheet that holds a table. One much smaller than a later one may be a cover."""
    if not sheets:
        raise DataError("the workbook has no sheets", where=where, hint="check that it was saved in full")
    tables = {name: sheet for name, sheet in sheets.items() if sheet.width > 1 and sheet.height > 1}
    sizes = {name: sheet.width * sheet.height for name, sheet in (tables or sheets).items()}
    first, *others = [name for name, size in sizes.items() if size] or list(sizes)[:1]
    listing = ", ".join(repr(name.replace("\0", "")) for name in [first, *others])
    if any(sizes[name] > 2 * sizes[first] for name in others):
        raise DataError(f"several sheets hold data: {listing}", where=where, hint="choose one with --sheet")
    if others:
        note(f"{where}: of the sheets {listing}, the first is read; --sheet chooses another")
    return first


def _make_durations(cells: list[list[Any]]) -> None:
    """Times of day are durations too if others in their column are, or pass 24:00 into January 1900."""
    for index, column in enumerate(zip(*cells, strict=True)):
        if time in set(map(type, column)) and any(isinstance(cell, date | timedelta) for cell in column):
            for row, cell in zip(cells, column, strict=True):
                if type(cell) is time or (isinstance(cell, date) and cell.year == 1900):
                    row[index] = _seconds(cell)


def _number(value: float) -> str:
    return Stored(repr(value).removesuffix(".0"))


def _seconds(cell: date | time) -> str:
    moment = datetime.fromisoformat(f"1899-12-31 {cell}" if isinstance(cell, time) else str(cell))
    return _number((moment - datetime(1899, 12, 31)).total_seconds())


def _text_or_duration(cell: str) -> str:
    """calamine leaves OpenDocument's durations of a day or more as they are written."""
    if not (parts := _DURATION.fullmatch(cell)):
        return cell
    sign, days, hours, minutes, seconds = parts.groups("0")
    size = ((int(days) * 24 + int(hours)) * 60 + int(minutes)) * 60 + float(seconds)
    return _number(-size if sign else size)


_SPELLERS: dict[type, Callable[[Any], str]] = {
    **dict.fromkeys([int, float], _number),
    **dict.fromkeys([date, datetime, Stored], Stored),
    type(None): lambda _: "",
    str: str,
    bool: lambda cell: str(cell).upper(),
    time: lambda cell: cell.isoformat("milliseconds").removesuffix(".000"),
    timedelta: lambda cell: _number(cell.total_seconds()),
    CellError: lambda cell: cell.value if cell.value in {*ERRORS, "#N/A"} else "#ERROR!",
}
