"""Reading ARFF files, whole or in batches."""

import itertools
from collections.abc import Iterator, Sequence

from arfftools.core.atomic import PathLike
from arfftools.core.progress import job
from arfftools.core.table import Table
from arfftools.formats.arff.blocks import line_blocks
from arfftools.formats.arff.findings import Findings, Place
from arfftools.formats.arff.header import read_header
from arfftools.formats.arff.rows import RowReader
from arfftools.formats.arff.values import CellOptions
from arfftools.formats.date_pattern import DEFAULT_CENTURY
from arfftools.formats.read_ahead import read_ahead
from arfftools.formats.text import input_name, is_file, plain_size, utf8_blocks
from arfftools_native.runtime.threads import thread_count

_BYTES_PER_THREAD = 1 << 21
_LARGEST_BLOCK = 1 << 23


def read_arff(
    path: PathLike,
    *,
    encoding: str | None = None,
    repair: bool = False,
    century: int = DEFAULT_CENTURY,
    zone: str = "UTC",
) -> Table:
    """Read an ARFF file, which may be gzipped, or standard input for "-".

    `repair` makes a stated choice wherever the file has no one meaning, and lists each in a note. Two-digit
    years fall in the hundred years from `century`, and times that name no zone are in `zone`.
    """
    (table,) = open_arff(path, streaming=False, encoding=encoding, repair=repair, century=century, zone=zone)
    return table


def read_arff_batches(
    path: PathLike,
    *,
    encoding: str | None = None,
    repair: bool = False,
    century: int = DEFAULT_CENTURY,
    zone: str = "UTC",
    batch_bytes: int | None = None,
) -> Iterator[Table]:
    """Like `read_arff`, as one or more tables of about `batch_bytes` of text each (a few megabytes).

    They share a header, but each has its own strings and bags. Repair can add labels up to the last row, so
    with `repair` there is only one batch.
    """
    return open_arff(
        path,
        streaming=True,
        encoding=encoding,
        repair=repair,
        century=century,
        zone=zone,
        batch_bytes=batch_bytes,
    )


def open_arff(
    path: PathLike,
    *,
    streaming: bool,
    encoding: str | None = None,
    repair: bool = False,
    century: int = DEFAULT_CENTURY,
    zone: str = "UTC",
    missing: Sequence[str] = (),
    batch_bytes: int | None = None,
) -> Iterator[Table]:
    """`read_arff_batches` if `streaming`, or else one table. Cells spelled as in `missing` need not fit."""
    findings, cells = (
        Findings(input_name(path), repair=repair),
        CellOptions(century, zone, frozenset(missing)),
    )
    whole = repair or not streaming
    yield from read_tables(path, findings, cells, encoding=encoding, whole=whole, block_bytes=batch_bytes)
    findings.announce()


def read_tables(
    path: PathLike,
    findings: Findings,
    options: CellOptions,
    *,
    encoding: str | None,
    whole: bool,
    block_bytes: int | None = None,
) -> Iterator[Table]:
    """The file as one table, or as a table for each block, with its problems going to `findings`."""
    size = block_bytes or min(_BYTES_PER_THREAD * thread_count(), _LARGEST_BLOCK)
    watch = _EncodingWatch(findings)
    blocks = line_blocks(utf8_blocks(path, encoding=encoding, size=size, on_encoding=watch.found), findings)
    blocks = read_ahead(blocks) if is_file(path) else blocks
    opening = read_header(blocks, findings)
    reader = RowReader(opening.header, options, findings)
    total, line, done, given = plain_size(path), opening.first_line, 0, False
    with job("Reading", total) as advance:
        for block in itertools.chain([opening.block], blocks):
            start = opening.start if block is opening.block else 0
            if not start:
                block.first_line = line
            # A little over what the file's size suggests, so that the arrays seldom have to move again.
            growth = 1.1 * total / done if total and done > size / 4 and whole else 2.0
            line += reader.feed(block, start, growth)
            done += block.stop - start
            advance(block.stop)
            if not whole and reader.row_count:
                given = True
                yield watch.checked(reader.take())
    reader.finish()
    if not given:
        yield watch.checked(reader.take())


class _EncodingWatch:
    """Weka takes UTF-8 without a byte-order mark. Another encoding does it no harm in comments alone."""

    def __init__(self, findings: Findings) -> None:
        self._findings = findings
        self._foreign: str | None = None

    def found(self, encoding: str, marked: bool) -> None:
        if marked or encoding.startswith(("utf-16", "utf-32")):
            message = f"the file is {encoding.upper()}{' with a byte-order mark' * marked}"
            self._findings.remark("encoding", Place(1), message, "refuses")
        elif encoding not in ("utf-8", "utf-8-sig"):
            self._foreign = encoding

    def checked(self, table: Table) -> Table:
        if self._foreign and not _is_ascii(table):
            hint = "if accented letters look wrong, name the right encoding with --encoding"
            self._findings.remark(
                "encoding", Place(), f"the file is read as {self._foreign}", "misreads", hint=hint
            )
            self._foreign = None
        return table


def _is_ascii(table: Table) -> bool:
    return table.relation.isascii() and all(
        column.name.isascii()
        and all(map(str.isascii, column.labels))
        and all(map(_is_ascii, column.bags[:1]))
        for column in table.attributes
    )
