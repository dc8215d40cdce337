"""Lines as rows, through Python's csv module: it is slower than polars, but takes irregular rows."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from arfftools.core.errors import DataError
from arfftools.formats.csv.dialect import Dialect
from arfftools.formats.csv.formulas import TEXT_AS_FORMULA
from arfftools.formats.sheets.rows import Row

MAX_RECORD_BYTES = 1 << 26

_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_NO_QUOTES = "--no-quotes reads quotation marks as ordinary characters"

csv.field_size_limit(max(csv.field_size_limit(), MAX_RECORD_BYTES))


def parse_rows(
    text: str, first_line: int, dialect: Dialect, *, is_last: bool, where: str
) -> tuple[list[Row], int, str]:
    """The rows of whole lines; the number of the line after them; and any row that the text leaves open."""
    written = lines = io.StringIO(text, newline="").readlines()
    if dialect.separator == " ":
        lines = [line.replace("\t", " ").strip() + "\n" for line in lines]
    is_padded = dialect.separator == " " or f"{dialect.separator} {dialect.quote}" in text
    escapes, rows, at = dialect.quote == "'", list[Row](), 0
    while at < len(lines):
        reader = _reader(
            (lines[n] for n in range(at, len(lines))), dialect, padded=is_padded, escapes=escapes
        )
        start = at
        try:
            for cells in reader:
                record = lines[at : start + reader.line_num]  # type: ignore[attr-defined]
                if len(record) > 1:
                    check_quotes(record, len(cells), dialect, f"{where}:{first_line + at}")
                rows.append(
                    Row(first_line + at, _with_quotes(cells, "".join(record), dialect, escapes=escapes))
                )
                at += len(record)
        except csv.Error:
            if start + reader.line_num == len(lines) and not is_last:  # type: ignore[attr-defined]
                break
            rows.append(Row(first_line + at, _irregular(lines[at], dialect, f"{where}:{first_line + at}")))
            at += 1
    return rows, first_line + at, "".join(written[at:])


def check_quotes(lines: Sequence[str], width: int, dialect: Dialect, where: str) -> None:
    """Stop at a row of several lines, if each of them would be a whole row without the quotes."""
    split = (line.rstrip("\r\n").split(dialect.separator) for line in lines)
    are_rows = all(len(cells) == width and all(cell[:1].strip() for cell in cells) for cells in split)
    if are_rows and width > 1 and dialect.checks_quotes:
        raise DataError(
            f"a quotation mark here joins {len(lines):,} lines into one cell, though each looks like a row",
            where=where,
            hint=f"{_NO_QUOTES}; --quotes keeps the lines together",
        )


def _reader(lines: Iterable[str], dialect: Dialect, *, padded: bool, escapes: bool) -> Iterator[list[str]]:
    if escapes:  # The module would take \n for the letter.
        lines = (re.sub(r"\\(.)", lambda pair: "\\" + _ESCAPES.get(pair[1], pair[1]), line) for line in lines)
    return csv.reader(
        lines,
        delimiter=dialect.separator,
        quotechar=dialect.quote,
        quoting=csv.QUOTE_MINIMAL if dialect.quote else csv.QUOTE_NONE,
        escapechar="\\" if escapes else None,
        skipinitialspace=padded,
        strict=True,
    )


def _irregular(line: str, dialect: Dialect, where: str) -> list[str]:
    """A line with blanks after a quote, with \\" for a quote, or with quotation marks that are only text."""
    closed = re.sub(rf'(?<=["\']) +(?={re.escape(dialect.separator)}|\r?$)', "", line)
    for escapes in (False, True):
        with suppress(csv.Error):
            cells = next(_reader([closed], dialect, padded=True, escapes=escapes))
            return _with_quotes(cells, closed, dialect, escapes=escapes)
    cells = next(
        _reader([line], Dialect(dialect.separator, None), padded=dialect.separator == " ", escapes=False)
    )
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
        span = quoted.match(record, at)
        if span or (cell.startswith("=") and re.fullmatch(TEXT_AS_FORMULA, cell)):
            cells[index] = dialect.quoted(cell)
        at = record.find(dialect.separator, span.end() if span else record.find(cell, at) + len(cell)) + 1
    return cells
