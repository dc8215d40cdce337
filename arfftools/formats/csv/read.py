"""A CSV file as a source of rows. A large one's first and last lines are parsed apart from its bulk."""

import functools
import re
import tempfile
import threading
import weakref
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError, note
from arfftools.formats import text
from arfftools.formats.csv.dialect import EXCEL_HINT, Dialect, exact_texts, find_dialect
from arfftools.formats.csv.records import MAX_RECORD_BYTES, parse_rows
from arfftools.formats.endings import stem
from arfftools.formats.options import ReadOptions
from arfftools.formats.read_ahead import read_ahead
from arfftools.formats.sheets.columns import Block, Conventions
from arfftools.formats.sheets.layout import Layout
from arfftools.formats.sheets.rows import MAX_COLUMNS, SAMPLE_ROWS, Row
from arfftools.formats.sheets.sheet import Source

if TYPE_CHECKING:
    from arfftools.formats.csv.typed_blocks import Parsed, TypedBlocks

# Less than this is read sooner than polars is imported. It also bounds a wide file's first and last lines.
_FEW_BYTES = 1 << 17
_FEWEST_LINES, _LAST_LINES = 10, 40
# polars spends as long on starting a column as on parsing this many bytes of it.
_BYTES_PER_COLUMN = 4000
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
    opening = next(content(_FEW_BYTES), b"")
    _require_text(opening, where)
    separator, skipped = options.get("separator"), options.get("skip_rows") or 0
    if not skipped and (hint := EXCEL_HINT.match(opening)):
        separator, skipped = separator or hint[1].decode(errors="replace"), 1
    pieces = _whole_lines(content(_FEW_BYTES), skipped, where)
    head = next(pieces, b"")
    while head.count(b"\n") + head.count(b"\r") < 2 * _FEWEST_LINES and (more := next(pieces, b"")):
        head += more
    first = head[: _end_of_first_lines(head)].decode()
    dialect = find_dialect(
        first, separator=separator, quotes=options.get("quotes"), default=default_separator
    )
    is_all = len(first.encode()) == len(head) and not next(pieces, b"")
    sample = parse_rows(first, skipped + 1, dialect, is_last=is_all, where=where)[0]
    if (width := max((len(row.cells) for row in sample), default=0)) > MAX_COLUMNS:
        raise DataError(
            f"{width:,} columns are past the limit of {MAX_COLUMNS:,}", where=where, hint="use sparse ARFF"
        )
    if sample and dialect.quote and dialect.quote in first:
        dialect = replace(dialect, exact=exact_texts(sample))
        sample = parse_rows(first, skipped + 1, dialect, is_last=is_all, where=where)[0]
    file = _File(where, content, dialect, skipped, sample, options)
    return Source(where, stem(path), sample, file.rows, dialect.separator)


@dataclass(frozen=True)
class _File:
    where: str
    content: Callable[[int], Iterator[bytes]]
    dialect: Dialect
    skipped: int
    sample: list[Row]
    options: ReadOptions

    def rows(self, layout: Layout, as_text: Collection[int]) -> Iterator[Row | Block]:
        @functools.cache
        def typed() -> "TypedBlocks":
            from arfftools.formats.csv.typed_blocks import TypedBlocks

            return TypedBlocks(self.dialect, layout, self.sample, as_text, Conventions.of(self.options))

        for part in read_ahead(self._parts(layout.width, typed)):
            if isinstance(part, list):
                yield from part
            elif block := typed().block(part):
                yield block
            else:
                line = int(part.places[0])
                yield from parse_rows(part.text.decode(), line, self.dialect, is_last=True, where=self.where)[
                    0
                ]

    def _parts(self, width: int, typed: Callable[[], "TypedBlocks"]) -> Iterator["list[Row] | Parsed"]:
        """A quoted cell may run on from one piece of text into the next."""
        line, unfinished = self.skipped + 1, b""
        is_usual = self.dialect.separator != " " and self.dialect.quote != "'"
        is_usual = is_usual and (self.options.get("skip_footer") or 0) <= _FEWEST_LINES // 2
        for piece, is_bulk, is_last in self._pieces(
            min(max(text.BLOCK_BYTES, _BYTES_PER_COLUMN * width), 1 << 25)
        ):
            piece = unfinished + piece
            if is_bulk and is_usual and (parsed := typed().parse(piece, line, self.where)):
                line, unfinished = parsed.next_line, piece[len(parsed.text) :]
                yield parsed
                continue
            is_last = is_last or len(unfinished) > MAX_RECORD_BYTES
            rows, line, rest = parse_rows(
                piece.decode(), line, self.dialect, is_last=is_last, where=self.where
            )
            unfinished = rest.encode()
            yield rows

    def _pieces(self, size: int) -> Iterator[tuple[bytes, bool, bool]]:
        """Whole lines, whether they are of the bulk, and whether they are the last."""
        pieces = _whole_lines(self.content(size), self.skipped, self.where)
        piece = next(pieces, b"")
        if len(piece) > _FEW_BYTES:
            yield piece[: (end := _end_of_first_lines(piece))], False, False
            piece = piece[end:]
        for following in pieces:
            if len(following) < _FEW_BYTES:  # The last lines stay together.
                piece += following
            else:
                yield piece, True, False
                piece = following
        if len(piece) > _FEW_BYTES and (start := _start_of_last_lines(piece)):
            yield piece[:start], True, False
            piece = piece[start:]
        yield piece, False, True


def _whole_lines(blocks: Iterator[bytes], skipped: int, where: str) -> Iterator[bytes]:
    """Pieces that end with a line, without the first `skipped` lines or the Ctrl-Z that DOS put last."""
    rest = b""
    for block in blocks:
        # A final return may be half of a line end.
        cut = block.rfind(b"\n") + 1 or block.rfind(b"\r", 0, -1) + 1
        piece, rest = (b"".join((rest, memoryview(block)[:cut])), block[cut:]) if cut else (b"", rest + block)
        if skipped:
            lines = piece.splitlines(keepends=True)
            piece, skipped = b"".join(lines[skipped:]), max(0, skipped - len(lines))
        if len(rest) > MAX_RECORD_BYTES:
            raise DataError(f"a line is longer than the limit of {MAX_RECORD_BYTES >> 20} MB", where=where)
        if piece:
            yield piece
    if not skipped and (rest := rest.rstrip(b"\x1a")):
        yield rest + b"\n"


def _end_of_first_lines(piece: bytes) -> int:
    end = 0
    for count in range(SAMPLE_ROWS):
        if not (line := _LINE.match(piece, end)) or (count >= _FEWEST_LINES and end > _FEW_BYTES):
            break
        end = line.end()
    return end


def _start_of_last_lines(piece: bytes) -> int:
    start = len(piece)
    for count in range(_LAST_LINES):
        if start and (count < _FEWEST_LINES or len(piece) - start < _FEW_BYTES):
            start = piece.rfind(b"\n", 0, start - 1) + 1
    return start


def _rereadable(path: PathLike, encoding: str | None) -> Callable[[int], Iterator[bytes]]:
    """Types come from whole columns, which takes two passes, so a pipe is first copied to a scratch file."""

    @functools.cache  # Once, however many passes there are.
    def tell(found: str, _: bool) -> None:
        if encoding is None and not found.startswith("utf"):
            note(f"{text.input_name(path)}: read as {found}; if letters look wrong, give --encoding")

    def decoded(size: int) -> Iterator[bytes]:
        return text.utf8_blocks(path, encoding=encoding, size=size, on_encoding=tell)

    if not text.is_standard_stream(path) and (Path(path).is_file() or not Path(path).exists()):
        return decoded
    copy = tempfile.TemporaryFile()  # noqa: SIM115 - It lives as long as the function below.
    copy.writelines(decoded(text.BLOCK_BYTES))

    length, lock = copy.tell(), threading.Lock()  # One pass may still be reading ahead when the next starts.

    def blocks(size: int) -> Iterator[bytes]:
        for position in range(0, length, size):
            with lock:
                copy.seek(position)
                block = copy.read(size)
            yield block

    weakref.finalize(blocks, copy.close)
    return blocks


def _require_text(opening: bytes, where: str) -> None:
    for magic, kind in _NOT_TEXT.items():
        if re.match(magic, opening):
            raise DataError(
                f"this is {kind}, not CSV", where=where, hint="fetch the raw data, or correct the ending"
            )
