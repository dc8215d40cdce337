"""Lines as rows, through Python's csv module: it is slower than polars, but takes irregular rows."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from arfftools.core.errors import DataError
from arfftools.formats.csv.dialect import TEXT_AS_FORMULA, Dialect
from arfftools.formats.sheets.cells import Row

MAX_RECORD_BYTES = 1 << 26
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_NO_QUOTES = "--no-quotes reads quotation marks as ordinary characters"

csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_BYTES))


def parse_rows(
    text: str, line: int, dialect: Dialect, is_last: bool, where: str
) -> tuple[list[Row], int, str]:
    """The rows of a text that starts on `line`; the next line's number; and any row that is left open."""
    written = lines = io.StringIO(text, newline="").readlines()
    if dialect.separator == " ":
        lines = [each.replace("\t", " ").strip() + "\n" for each in lines]
    is_padded = dialect.separator == " " or f"{dialect.separator} {dialect.quote}" in text
    escapes, rows, at = dialect.quote == "'", list[Row](), 0
    while (start := at) < len(lines):
        reader = _reader((lines[n] for n in range(start, len(lines))), dialect, is_padded, escapes=escapes)
        try:
            for cells in reader:
                if len(record := lines[at : start + reader.line_num]) > 1:
                    check_quotes(record, len(cells), dialect, f"{where}:{line + at}")
                rows.append(Row(line + at, _with_quotes(cells, "".join(record), dialect, escapes=escapes)))
                at += len(record)
        except csv.Error:
            if start + reader.line_num == len(lines) and not is_last:
                break
            rows.append(Row(line + at, _irregular(lines[at], dialect, f"{where}:{line + at}")))
            at += 1
    return rows, line + at, "".join(written[at:])


def check_quotes(lines: Sequence[str], width: int, dialect: Dialect, where: str) -> None:
    """Stop at a row of several lines, if each of them would be a whole row without the quotes."""
    split = (line.rstrip("\r\n").split(dialect.separator) for line in lines)
    are_rows = all(len(row) == width and all(cell[:1].strip() for cell in row) for row in split)
    if are_rows and width > 1 and dialect.checks_quotes:
        message = f"a quotation mark here joins {len(lines):,} lines, though each of them looks like a row"
        raise DataError(message, where=where, hint=f"{_NO_QUOTES}; --quotes keeps the lines together")


def _reader(lines: Iterable[str], dialect: Dialect, is_padded: bool, *, escapes: bool) -> Any:
    if escapes:  # The module would take \n for the letter.
        lines = (re.sub(r"\\(.)", lambda pair: "\\" + _ESCAPES.get(pair[1], pair[1]), line) for line in lines)
    style: dict[str, Any] = {"quotechar": dialect.quote, "escapechar": "\\" if escapes else None}
    return csv.reader(lines, delimiter=dialect.separator, skipinitialspace=is_padded, strict=True, **style)


def _irregular(line: str, dialect: Dialect, where: str) -> list[str]:
    """A line with blanks after a quote, with \\" for a quote, or with quotation marks that are only text."""
    separator = dialect.separator
    closed = re.sub(rf'(?<=["\']) +(?={re.escape(separator)}|\r?$)', "", line)
    for escapes in (False, True):
        with suppress(csv.Error):
            parsed = next(_reader([closed], dialect, True, escapes=escapes))
            return _with_quotes(parsed, closed, dialect, escapes=escapes)
    cells: list[str] = next(_reader([line], Dialect(separator, None), separator == " ", escapes=False))
    opened = (cell for cell in cells if cell.lstrip()[:1] == dialect.quote and cell.count(dialect.quote) % 2)
    if dialect.separator != "\t" and (cell := next(opened, None)):  # Most writers of tabs know no quoting.
        hint = f'close it, and write a quote within quotes as ""; or else {_NO_QUOTES}'
        raise DataError(f"the quote that opens {cell[:40]!r} is never closed", where=where, hint=hint)
    return cells


def _with_quotes(cells: list[str], record: str, dialect: Dialect, *, escapes: bool) -> list[str]:
    """The module does not tell which cells stood in quotes, so they are looked up in their record."""
    if (quote := dialect.quote) is None or quote not in record:
        return cells
    inside = rf"[^{quote}\\]++|\\." if escapes else '[^"]++|""'
    quoted, at = re.compile(rf" *{quote}(?:{inside})*+{quote}"), 0
    for index, cell in enumerate(cells):
        if (span := quoted.match(record, at)) or (cell[:1] == "=" and re.fullmatch(TEXT_AS_FORMULA, cell)):
            cells[index] = dialect.quoted(cell)
        at = record.find(dialect.separator, span.end() if span else record.find(cell, at) + len(cell)) + 1
    return cells
