"""What polars does not tell: each record's line, its count of cells, and which cells were quoted.

polars wants standard quoting, so text with any other kind is first rewritten.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from arfftools.core.errors import DataError
from arfftools.formats.csv.dialect import Dialect
from arfftools.formats.sheets.rows import LITERAL
from arfftools_native.arrays import Bytes, Flags, Indices

MAX_RECORD_BYTES = 1 << 26

_QUOTE, _LINE_FEED, _RETURN = b'"\n\r'
_ESCAPES = {b"n": b"\n", b"r": b"\r", b"t": b"\t"}


@dataclass(frozen=True, eq=False)
class Records:
    """Records in standard quoting, each quoted cell marked `LITERAL`. Record i ends before `ends[i]`."""

    text: bytes
    ends: Indices
    lines: Indices
    lengths: Indices


def split_records(
    blocks: Iterable[bytes], dialect: Dialect, *, first_line: int, where: str
) -> Iterator[Records]:
    """The records of UTF-8 text that arrives in blocks of any size."""
    rest, line, pending = b"", first_line, iter(blocks)
    following: bytes | None = next(pending, b"")
    while following is not None:
        text, following = rest + following, next(pending, None)
        if following is None:
            whole, rest = text.rstrip(b"\x1a").removesuffix(b"\n") + b"\n", b""
        else:  # A final return may be half of a line end.
            cut = max(text.rfind(b"\n"), text.rfind(b"\r", 0, len(text) - 1)) + 1
            whole, rest = text[:cut], text[cut:]
        if not _is_standard(whole, dialect):
            whole, unfinished = _standardised(
                whole, dialect, is_last=following is None, line=line, where=where
            )
            rest = unfinished + rest
        if len(rest) > MAX_RECORD_BYTES:
            raise DataError(
                f"a row is longer than the limit of {MAX_RECORD_BYTES >> 20} MB",
                where=f"{where}:{line}",
                hint="look for a quote that is never closed",
            )
        if whole:
            records, line = _measured(whole, ord(dialect.separator), line)
            yield records


def _is_standard(text: bytes, dialect: Dialect) -> bool:
    """Whether every quote opens a cell, closes one, or is doubled within one."""
    if dialect.single_quotes or dialect.separator == " ":
        return False
    if b'"' not in text:
        return True
    letters = np.frombuffer(text, dtype=np.uint8)
    quotes = np.flatnonzero(letters == _QUOTE)
    neighbours = [ord(dialect.separator), _QUOTE, _LINE_FEED, _RETURN]
    beside = np.concatenate((letters[quotes[::2] - 1], letters[quotes[1::2] + 1]))
    return len(quotes) % 2 == 0 and bool(np.isin(beside, neighbours).all())


def _standardised(
    text: bytes, dialect: Dialect, *, is_last: bool, line: int, where: str
) -> tuple[bytes, bytes]:
    """The records of `text` in standard quoting, and the start of one that goes on in the next block."""
    separator, quote = dialect.separator.encode(), b"'" if dialect.single_quotes else b'"'
    records, cells, start = list[bytes](), list[bytes](), 0
    for match in _cell_pattern(dialect).finditer(text):
        doubled, escaped, bare, end = match.groups()
        if bare is not None and bare.lstrip(b" ").startswith(quote) and bare.count(quote) % 2:
            if not is_last and quote not in text[match.end() :].replace(quote * 2, b""):
                return b"".join(records), text[start:]
            if dialect.separator != "\t":  # Most writers of tab-separated text know no quoting.
                raise _unclosed(bare, f"{where}:{line + len(text[: match.start() + 1].splitlines()) - 1}")
        if escaped is not None:
            doubled = re.sub(rb"\\(.)", lambda pair: _ESCAPES.get(pair[1], pair[1]), escaped).replace(
                b'"', b'""'
            )
        elif bare is not None and b'"' in bare:
            doubled = bare.strip().replace(b'"', b'""')
        cells.append(bare if doubled is None else b'"%b"' % doubled)
        if end.endswith((b"\n", b"\r")):
            records.append(separator.join(cells) + b"\n")
            cells, start = [], match.end()
    return b"".join(records), b""


def _cell_pattern(dialect: Dialect) -> re.Pattern[bytes]:
    """A cell in standard quotes, in quotes with backslashes, or bare, and then what ends it."""
    blanks = dialect.separator == " "
    stop, quote = r" \t" if blanks else re.escape(dialect.separator), "'" if dialect.single_quotes else '"'
    padding = " *+" if dialect.separator == "\t" else r"[ \t]*+"
    quoted = rf'"((?:[^"]++|"")*+)"|{quote}((?:[^{quote}\\\r\n]++|\\.)*+){quote}'
    end = rf"{padding}(?:\r\n?|\n)|{padding[:-2] + '++' if blanks else padding + stop}"
    return re.compile(rf"{padding}(?:{quoted}|([^{stop}\r\n]*+))({end})".encode())


def _unclosed(cell: bytes, where: str) -> DataError:
    return DataError(
        f"the quote that opens {cell[:40].decode(errors='replace')!r} is never closed",
        where=where,
        hint='close it, and write a quote within quotes as ""',
    )


def _measured(text: bytes, separator: int, first_line: int) -> tuple[Records, int]:
    """The records of standard text that ends in a line end, and the number of the line after them."""
    letters: Bytes = np.frombuffer(text, dtype=np.uint8)
    quotes = np.flatnonzero(letters == _QUOTE) if b'"' in text else np.empty(0, dtype=np.intp)
    if b"\r" in text:
        letters = _with_line_feeds(letters, quotes)
    if len(quotes):
        opening = quotes[::2][letters[quotes[::2] - 1] != _QUOTE]
        letters = np.insert(letters, opening + 1, ord(LITERAL))
        quotes = np.flatnonzero(letters == _QUOTE)
    breaks, separators = np.flatnonzero(letters == _LINE_FEED), letters == separator
    closing = np.flatnonzero(np.searchsorted(quotes, breaks) % 2 == 0)
    if len(quotes):
        separators &= ~np.logical_xor.accumulate(letters == _QUOTE)
    ends = breaks[closing] + 1
    lengths = np.diff(_count_before(separators, ends), prepend=0) + 1
    lines = first_line + np.concatenate(([0], closing[:-1] + 1))
    return Records(
        letters.tobytes() if letters.flags.owndata else text, ends, lines, lengths
    ), first_line + len(breaks)


def _count_before(flags: Flags, places: Indices) -> Indices:
    """How many flags are set before each place. They are counted 64 at a time."""
    packed = np.packbits(flags, bitorder="little")
    words = np.pad(packed, (0, 8 - len(packed) % 8)).view("<u8")
    beyond = np.bitwise_count(words[places >> 6] >> (places & 63).astype(np.uint64))
    counts: Indices = np.cumsum(np.bitwise_count(words), dtype=np.intp)[places >> 6] - beyond
    return counts


def _with_line_feeds(letters: Bytes, quotes: Indices) -> Bytes:
    """polars takes CRLF and LF as line ends, but not the lone CR of old Macs."""
    returns = np.flatnonzero(letters == _RETURN)
    lone = returns[letters[np.minimum(returns + 1, len(letters) - 1)] != _LINE_FEED]
    if len(lone := lone[np.searchsorted(quotes, lone) % 2 == 0]):
        letters = letters.copy()
        letters[lone] = _LINE_FEED
    return letters
