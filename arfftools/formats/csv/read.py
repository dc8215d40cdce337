"""A CSV file as a source of rows. A large one's first and last lines are parsed apart from its bulk."""

import functools
import re
import tempfile
import weakref
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError, note
from arfftools.formats import text
from arfftools.formats.csv.dialect import exact_texts, find_dialect, has_wekas_quotes
from arfftools.formats.csv.records import MAX_RECORD_BYTES, parse_rows
from arfftools.formats.endings import stem
from arfftools.formats.options import ReadOptions
from arfftools.formats.read_ahead import read_ahead
from arfftools.formats.sheets.cells import SAMPLE_ROWS, Row
from arfftools.formats.sheets.columns import Block, Conventions
from arfftools.formats.sheets.layout import Layout
from arfftools.formats.sheets.sheet import Source

if TYPE_CHECKING:
    from arfftools.formats.csv.typed_blocks import Piece, TypedBlocks

MAX_COLUMNS = 200_000
_FEW_BYTES = 1 << 17  # Less is read sooner than polars is imported.
_BYTES_PER_COLUMN = 4000  # polars spends as long on starting a column as on parsing this much of it.
_FEWEST_LINES, _LAST_LINES = 10, 40
_LINES = rb"(?:[^\r\n]*+(?:\r\n|\r(?=[^\n])|\n)){0,%d}"
_EXCEL_HINT = rb'(?i)"?sep=([^\r\n"])"?[^\w\r\n]*[\r\n]'
_WRONG_KIND = "fetch the raw data, or correct the ending"
_NOT_TEXT = {
    rb"PK\x03\x04": "a workbook or zip file",
    rb"%PDF-": "a PDF file",
    rb"(?i)\s*<(!doctype|html|\?xml)": "a web page or XML",
    rb'\s*(\[\s*)?\{\s*"[^"]*"\s*:': "JSON",
    rb"(?i)(\s*+%.*\n)*+\s*@relation\s": "ARFF",
}


def open_csv(path: PathLike, options: ReadOptions, *, default_separator: str = ",") -> Source:
    """Find the dialect and read the first rows. The rest is read when asked for."""
    file = _File(path, options, default_separator)
    return Source(file.where, stem(path), file.sample, file.rows, file.dialect.separator)


class _File:
    def __init__(self, path: PathLike, options: ReadOptions, default: str) -> None:
        self.where, self._path, self._options = text.input_name(path), path, options
        self._skipped, separator, self._encoding = options.get("skip_rows") or 0, options.get("separator"), ""
        if text.is_standard_stream(path) or (Path(path).exists() and not Path(path).is_file()):
            folder = tempfile.TemporaryDirectory()  # Types take two passes, so a pipe is copied.
            weakref.finalize(self, folder.cleanup)
            with (Path(folder.name) / "input").open("wb") as copy:
                copy.writelines(text.byte_blocks(path))
            self._path = copy.name
        head, _, is_last = next(self._pieces(_FEW_BYTES, 1))
        for kind in (kind for magic, kind in _NOT_TEXT.items() if re.match(magic, head)):
            raise DataError(f"this is {kind}, not CSV", where=self.where, hint=_WRONG_KIND)
        if not self._skipped and (hint := re.match(_EXCEL_HINT, head)):
            separator, self._skipped = separator or hint[1].decode(errors="replace"), 1
            head, _, is_last = next(self._pieces(_FEW_BYTES, 1))
        first, quotes = head.decode(), options.get("quotes")
        self.dialect = find_dialect(first, separator=separator, quotes=quotes, default=default)
        self._first_lines = first
        self.sample = parse_rows(first, self._skipped + 1, self.dialect, is_last, self.where)[0]
        if (width := max((len(row.cells) for row in self.sample), default=0)) > MAX_COLUMNS:
            message = f"{width:,} columns are past the limit of {MAX_COLUMNS:,}"
            raise DataError(message, where=self.where, hint="use sparse ARFF")
        if str(self.dialect.quote) in first and (exact := exact_texts(self.sample)) is not None:
            self.dialect = self.dialect._replace(exact=exact)
            self.sample = parse_rows(first, self._skipped + 1, self.dialect, is_last, self.where)[0]

    def rows(self, layout: Layout, as_text: Collection[int]) -> Iterator[Row | Block]:
        @functools.cache
        def typed() -> "TypedBlocks":
            from arfftools.formats.csv.typed_blocks import TypedBlocks

            return TypedBlocks(self.dialect, layout, self.sample, as_text, Conventions(self._options))

        def parsed(part: "list[Row] | Piece") -> list[Row] | list[Block]:
            if isinstance(part, list):
                return part
            if block := typed().block(part):
                return [block]
            return parse_rows(part.text.decode(), int(part.lines[0]), self.dialect, True, self.where)[0]

        for items in read_ahead(map(parsed, read_ahead(self._parts(layout.width, typed)))):
            yield from items

    def _parts(self, width: int, typed: Callable[[], "TypedBlocks"]) -> Iterator["list[Row] | Piece"]:
        """A quoted cell may run on from one piece of text into the next."""
        line, rest, footer = self._skipped + 1, b"", self._options.get("skip_footer") or 0
        is_usual = self.dialect.separator != " " and footer < _FEWEST_LINES // 2
        is_unquoted = self.dialect.quote == '"'
        size = min(max(text.BLOCK_BYTES, _BYTES_PER_COLUMN * width), 1 << 25)
        for lines, is_bulk, is_last in self._pieces(size, width):
            lines = rest + lines
            if is_unquoted and any(mark in lines for mark in (b"'", b'"', b"\\")):
                # Weka quotes only where it must, so its first quote may come far down in the file.
                is_unquoted = False
                if b"'" in lines and has_wekas_quotes(self._first_lines + lines.decode()):
                    self.dialect = self.dialect._replace(quote="'")
            is_typed = is_bulk and is_usual and self.dialect.quote != "'"
            if lines and is_typed and (piece := typed().piece(lines, line, self.where)):
                line, rest = int(piece.lines[-1]), lines[len(piece.text) :]
                yield piece
                continue
            is_last = is_last or len(rest) > MAX_RECORD_BYTES
            rows, line, unfinished = parse_rows(lines.decode(), line, self.dialect, is_last, self.where)
            rest = unfinished.encode()
            yield rows

    def _pieces(self, size: int, width: int) -> Iterator[tuple[bytes, bool, bool]]:
        """Whole lines, whether they are of the bulk, and whether they are the last."""
        pieces, piece = self._whole_lines(size), b""
        while len(piece) <= _FEW_BYTES or _end_of(_FEWEST_LINES, piece) == len(piece):
            if not (more := next(pieces, b"")):
                break
            piece += more
        end = max(_end_of(_FEWEST_LINES, piece), _end_of(SAMPLE_ROWS, piece[:_FEW_BYTES]))
        yield piece[:end], False, not more and end == len(piece)
        piece = piece[end:]
        for following in pieces:
            if len(following) > _FEW_BYTES:  # Otherwise the last lines would be torn apart.
                yield piece, True, False
            piece = following if len(following) > _FEW_BYTES else piece + following
        start = len(piece.rsplit(b"\n", _LAST_LINES if width < 1000 else _FEWEST_LINES)[0]) + 1
        if start > _FEW_BYTES:
            yield piece[:start], True, False
        yield piece[start if start > _FEW_BYTES else 0 :], False, True

    def _whole_lines(self, size: int) -> Iterator[bytes]:
        """Text that ends with a line, without the skipped lines or the Ctrl-Z that DOS put last."""
        rest, skipped, encoding = b"", self._skipped, self._options.get("encoding")
        for block in text.utf8_blocks(self._path, encoding=encoding, size=size, on_encoding=self._tell):
            cut = block.rfind(b"\n") + 1 or block.rfind(b"\r", 0, -1) + 1  # A last CR may be half of CRLF.
            piece = b"".join((rest, memoryview(block)[:cut])) if cut else b""
            rest = block[cut:] if cut else rest + block
            if skipped:
                lines = piece.splitlines(keepends=True)
                piece, skipped = b"".join(lines[skipped:]), max(0, skipped - len(lines))
            if len(rest) > MAX_RECORD_BYTES:
                raise DataError(f"a line is past the limit of {MAX_RECORD_BYTES >> 20} MB", where=self.where)
            yield from filter(None, [piece])
        if not skipped and (rest := rest.rstrip(b"\x1a")):
            yield rest + b"\n"

    def _tell(self, encoding: str, _: bool) -> None:
        if not (self._encoding or self._options.get("encoding") or encoding.startswith("utf")):
            note(f"{self.where}: read as {encoding}; if letters look wrong, give --encoding")
        self._encoding = encoding


def _end_of(lines: int, piece: bytes) -> int:
    return match.end() if (match := re.match(_LINES % lines, piece)) else 0
