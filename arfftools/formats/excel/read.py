"""A sheet of a workbook as a source of rows."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from xml.etree import ElementTree

import fastexcel
import numpy as np
import polars as pl

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError, UsageError, note, suggestion
from arfftools.formats import text
from arfftools.formats.endings import stem
from arfftools.formats.options import ReadOptions
from arfftools.formats.sheets.numbers import DOUBTFUL_POINT
from arfftools.formats.sheets.rows import LITERAL, SAMPLE_ROWS, Rows, Source, rows_per_block

# Our writer's keyword. It leaves missing cells empty, so every text in such a workbook is exact.
EXACT_TEXT = "arfftools-exact-text-1"
# The one exception marks a row whose values are all missing, in a spelling that pandas knows too.
BLANK_ROW = "#N/A N/A"
MAX_UNZIPPED_BYTES = 1 << 32
MAX_SHEET_CELLS = 100_000_000

_SPELLED_NUMBER = r"^\PL{0,3}[0-9][0-9.,]*[.,][0-9]+\PL{0,3}$"
_TIME_OR_DAY_ALONE = r"^1899-12-31 ([0-9:.]+)$|^([0-9]{4}-[0-9]{2}-[0-9]{2}) 00:00:00$"
_DIMENSION = re.compile(rb'<dimension ref="(?:[A-Z]+[0-9]+:)?([A-Z]{1,3})([0-9]{1,8})"')


@dataclass(frozen=True)
class _Properties:
    comments: tuple[str, ...] = ()
    exact_text: bool = False


def open_excel(path: PathLike, options: ReadOptions) -> Source:
    """Cells become text that spells their exact values, and are then typed as a CSV file's are."""
    where, content = text.input_name(path), b"".join(text.byte_blocks(path))
    try:
        properties = _inspect_zip(content, where) if content.startswith(b"PK") else _Properties()
        workbook = fastexcel.read_excel(content)
        name = _chosen_sheet(workbook, options.get("sheet"), where)
        frame, in_doubt = _cells(workbook, name, options, exact_text=properties.exact_text)
    except (fastexcel.FastExcelError, zipfile.BadZipFile, zlib.error, ElementTree.ParseError) as error:
        raise DataError(
            f"cannot read as a workbook: {str(error).partition(chr(10))[0]}",
            where=where,
            hint="save it again as .xlsx, without a password; if it is really CSV, add --from csv",
        ) from error
    first = min(options.get("skip_rows") or 0, frame.height)

    def rows(start: int, count: int) -> Rows:
        part = frame.slice(start, count)
        return Rows(part, start + 1 + np.arange(part.height), np.full(part.height, frame.width))

    def blocks(_: int) -> Iterator[Rows]:
        step = rows_per_block(frame.width)
        return (rows(start, step) for start in range(first, frame.height, step))

    return Source(
        where, stem(path), rows(first, SAMPLE_ROWS), blocks, None, not in_doubt, properties.comments
    )


def _inspect_zip(content: bytes, where: str) -> _Properties:
    """Refuse a workbook that would fill the memory, and read the properties that our writer sets."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        sheets = [name for name in archive.namelist() if name.startswith("xl/worksheets/")]
        too_large = sum(member.file_size for member in archive.infolist()) > MAX_UNZIPPED_BYTES
        if too_large or any(_cell_count(archive, name) > MAX_SHEET_CELLS for name in sheets):
            raise DataError(
                f"the workbook is past the limit of {MAX_SHEET_CELLS:,} cells in a sheet "
                f"or {MAX_UNZIPPED_BYTES >> 30} GB unzipped",
                where=where,
                hint="delete stray cells far from the table, or save the sheet as CSV",
            )
        if "docProps/core.xml" not in archive.namelist():
            return _Properties()
        core = ElementTree.fromstring(archive.read("docProps/core.xml"))
    if core.findtext("{*}keywords") != EXACT_TEXT:
        return _Properties()
    comments = core.findtext("{*}description")
    return _Properties(tuple(comments.split("\n")) if comments else (), exact_text=True)


def _cell_count(archive: zipfile.ZipFile, name: str) -> int:
    with archive.open(name) as stream:
        corner = _DIMENSION.search(stream.read(4096))
    if corner is None:
        return 0
    return int(corner[2]) * sum((letter - 64) * 26**place for place, letter in enumerate(reversed(corner[1])))


def _chosen_sheet(workbook: fastexcel.ExcelReader, wanted: str | int | None, where: str) -> str:
    names = workbook.sheet_names
    if wanted in names or (wanted is None and len(names) == 1):
        return str(wanted or names[0])
    if wanted is None:
        return _main_sheet(workbook, where)
    if str(wanted).isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    hint = suggestion(str(wanted), names) or f"its sheets are {', '.join(map(repr, names))}"
    raise UsageError(f"there is no sheet {wanted!r}", where=where, hint=hint)


def _main_sheet(workbook: fastexcel.ExcelReader, where: str) -> str:
    """The first visible sheet that holds a table. One much smaller than a later one may be a cover."""
    sheets = [workbook.load_sheet(name, header_row=None, dtypes="string") for name in workbook.sheet_names]
    sheets = [sheet for sheet in sheets if sheet.visible == "visible"] or sheets
    tables = [sheet for sheet in sheets if sheet.width > 1 and sheet.height > 1]
    sizes = {sheet.name: sheet.width * sheet.height for sheet in tables or sheets}
    first, *others = [name for name, size in sizes.items() if size] or sizes
    listing = ", ".join(map(repr, [first, *others]))
    if any(sizes[name] > 2 * sizes[first] for name in others):
        raise DataError(f"several sheets hold data: {listing}", where=where, hint="choose one with --sheet")
    if others:
        note(f"{where}: of the sheets {listing}, the first is read; --sheet chooses another")
    return first


def _cells(
    workbook: fastexcel.ExcelReader, name: str, options: ReadOptions, *, exact_text: bool
) -> tuple[pl.DataFrame, bool]:
    """The cells as text, and whether some numbers were typed as text with a point or comma."""
    # fastexcel gives a column one type. As text it rounds numbers, and as numbers it parses 007, so each
    # cell is put together from three readings; only true numbers and booleans have a truth value.
    texts, numbers, truths = (
        workbook.load_sheet(name, header_row=None, skip_rows=0, dtypes=kind).to_polars()
        for kind in ("string", "float", "boolean")
    )
    typed = (cells.filter(truth.is_null()) for cells, truth in zip(texts, truths, strict=True))
    in_doubt = not exact_text and any(cells.str.contains(_SPELLED_NUMBER).any() for cells in typed)
    columns = {}
    for index, (cells, values, truth) in enumerate(zip(texts, numbers, truths, strict=True)):
        spelled = _spelled(values, options.get("decimal") or ".", in_doubt=in_doubt)
        spelled = cells.str.to_uppercase().zip_with(cells.is_in(["true", "false"]), spelled)
        cells = cells.str.replace(_TIME_OR_DAY_ALONE, "$1$2")
        if exact_text:
            cells = (LITERAL + cells).replace(LITERAL + BLANK_ROW, "?")
        columns[str(index)] = spelled.zip_with(truth.is_not_null(), cells)
    return pl.DataFrame(columns), in_doubt


def _spelled(values: pl.Series, decimal: str, *, in_doubt: bool) -> pl.Series:
    spelled = values.cast(pl.String).str.replace(r"^(-?[0-9]{1,15})\.0$", "$1")
    if in_doubt:  # A fourth decimal sets a true 1.234 apart from a typed one, which may be thousands.
        spelled = (spelled + "0").zip_with(spelled.str.contains(DOUBTFUL_POINT), spelled)
    return spelled.str.replace(".", decimal, literal=True)
