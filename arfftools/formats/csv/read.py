"""A CSV file as a source of rows."""

import functools
import re
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

import polars as pl

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError, note
from arfftools.formats import text
from arfftools.formats.csv.dialect import EXCEL_HINT, find_dialect
from arfftools.formats.csv.formulas import GUARDED, TEXT_AS_FORMULA
from arfftools.formats.csv.records import Records, split_records
from arfftools.formats.endings import stem
from arfftools.formats.options import ReadOptions
from arfftools.formats.sheets import missing
from arfftools.formats.sheets.footer import TOTAL
from arfftools.formats.sheets.layout import is_figure
from arfftools.formats.sheets.rows import LITERAL, MAX_COLUMNS, SAMPLE_ROWS, Rows, Source, rows_per_block

_SAMPLE_BYTES = 1 << 20
# polars spends as long on starting a column as on parsing this many bytes of it.
_BYTES_PER_COLUMN = 2000
_LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n)")
_NOT_TEXT = {
    rb"PK\x03\x04": "a workbook or zip file",
    rb"%PDF-": "a PDF file",
    rb"(?i)\s*<(!doctype|html|\?xml)": "a web page or XML",
    rb'\s*(\[\s*)?\{\s*"[^"]*"\s*:': "JSON",
    rb"(?i)(\s*+%.*\n)*+\s*@relation\s": "ARFF",
}


def open_csv(path: PathLike, options: ReadOptions, *, default_separator: str = ",") -> Source:
    """Find the dialect and read the first rows. The rest is read when asked for."""
    where, content = text.input_name(path), _rereadable(path, options.get("encoding"))
    opening = next(_at_least(content(), _SAMPLE_BYTES), b"")
    _require_text(opening, where)
    skipped = options.get("skip_rows") or 0
    dialect = find_dialect(
        _after_lines(opening, skipped)[:_SAMPLE_BYTES],
        separator=options.get("separator"),
        default=default_separator,
    )
    skipped = skipped or int(bool(EXCEL_HINT.match(opening)))

    def records(size: int) -> Iterator[Records]:
        blocks = _at_least(content(), size)
        blocks = chain([_after_lines(next(blocks, b""), skipped)], blocks)
        return split_records(blocks, dialect, first_line=skipped + 1, where=where)

    sample = _sample(records(_SAMPLE_BYTES), dialect.separator, where)
    exact = _exact_quotes(sample)

    def blocks(width: int) -> Iterator[Rows]:
        for each in records(max(_SAMPLE_BYTES, min(_BYTES_PER_COLUMN * width, 1 << 24))):
            columns = min(width, int(each.lengths.max()))
            step = rows_per_block(columns)
            for start in range(0, len(each.ends), step):
                rows = _parsed(each, slice(start, start + step), columns, dialect.separator, where)
                yield _with_exact_quotes(rows, exact) if LITERAL.encode() in each.text else rows

    return Source(
        where,
        stem(path),
        _with_exact_quotes(sample, exact),
        blocks,
        dialect.separator,
        dialect.separator == ",",
    )


def _rereadable(path: PathLike, encoding: str | None) -> Callable[[], Iterator[bytes]]:
    """Types come from whole columns, which takes two passes, so a pipe is first copied to a scratch file."""

    @functools.cache  # Once, however many passes there are.
    def tell(found: str, _: bool) -> None:
        if encoding is None and not found.startswith("utf"):
            note(f"{text.input_name(path)}: read as {found}; if letters look wrong, give --encoding")

    def decoded() -> Iterator[bytes]:
        return text.utf8_blocks(path, encoding=encoding, on_encoding=tell)

    if not text.is_standard_stream(path) and (Path(path).is_file() or not Path(path).exists()):
        return decoded
    copy = tempfile.TemporaryFile()  # noqa: SIM115 - It lives as long as the function below.
    copy.writelines(decoded())

    lock = threading.Lock()  # One pass may still be reading ahead when the next starts.

    def block_at(position: int) -> bytes:
        with lock:
            copy.seek(position)
            return copy.read(text.BLOCK_BYTES)

    def blocks() -> Iterator[bytes]:
        position = 0
        while block := block_at(position):
            position += len(block)
            yield block

    weakref.finalize(blocks, copy.close)
    return blocks


def _require_text(opening: bytes, where: str) -> None:
    for magic, kind in _NOT_TEXT.items():
        if re.match(magic, opening):
            raise DataError(
                f"this is {kind}, not CSV", where=where, hint="fetch the raw data, or correct the ending"
            )


def _at_least(blocks: Iterable[bytes], size: int) -> Iterator[bytes]:
    gathered = b""
    for block in blocks:
        if len(gathered := gathered + block) >= size:
            yield gathered
            gathered = b""
    if gathered:
        yield gathered


def _after_lines(block: bytes, count: int) -> bytes:
    position = 0
    for _ in range(count):
        if not (line := _LINE.match(block, position)):
            return b""
        position = line.end()
    return block[position:]


def _sample(records: Iterator[Records], separator: str, where: str) -> Rows:
    first = next(records)
    width = int(first.lengths[:SAMPLE_ROWS].max())
    if width > MAX_COLUMNS:
        raise DataError(
            f"{width:,} columns are past the limit of {MAX_COLUMNS:,}", where=where, hint="use sparse ARFF"
        )
    return _parsed(first, slice(0, min(SAMPLE_ROWS, max(8, 20_000 // width))), width, separator, where)


def _parsed(records: Records, span: slice, width: int, separator: str, where: str) -> Rows:
    start, ends = records.ends[span.start - 1] if span.start else 0, records.ends[span]
    # polars takes the first line for the number of columns, and looks for magic numbers in it.
    names = separator.join(f'"{column}"' for column in range(width)).encode()
    try:
        frame = pl.read_csv(
            b"\n".join((names, memoryview(records.text)[start : ends[-1]])),
            separator=separator,
            infer_schema=False,
            truncate_ragged_lines=True,
        )
    except pl.exceptions.PolarsError as error:
        raise DataError(f"cannot read as CSV: {str(error).splitlines()[0]}", where=where) from error
    return Rows(frame, records.lines[span], records.lengths[span])


def _exact_quotes(sample: Rows) -> frozenset[str] | None:
    """Which quoted texts are exact: all (None) if the writer quotes only where it must.

    Others quote all text, as R does, so that only NA differs from "NA"; or every cell, which tells nothing.
    """
    first, *later = map(sample.cells, range(len(sample)))
    cells = {cell for row in later for cell in row if cell}
    bare = [cell for cell in (*first, *cells) if cell and not cell.startswith(LITERAL)]
    # A name may be quoted to set it apart from numbers, so those do not count.
    needless = any(map(_is_quoted_word, [*cells, *(name for name in first if not is_figure(name))]))
    if not needless or not all(is_figure(cell) or cell in missing.ANYWHERE for cell in bare):
        return None
    return frozenset({"NA"} if bare else ())


def _is_quoted_word(cell: str) -> bool:
    word = cell.removeprefix(LITERAL)
    is_special = word in missing.ANYWHERE or TOTAL.match(word)
    return word != cell and not is_special and re.fullmatch(r"(?a)\w[\w .-]*(?<! )", word) is not None


def _with_exact_quotes(rows: Rows, exact: frozenset[str] | None) -> Rows:
    cells = pl.all().str.replace(f"{GUARDED}|{TEXT_AS_FORMULA}", "$1$2$3$4")
    if exact is not None:
        plain = cells.str.strip_prefix(LITERAL)
        cells = pl.when(plain.is_in(list(exact))).then(cells).otherwise(plain) if exact else plain
    return replace(rows, frame=rows.frame.select(cells))
