"""Parquet's checksums, which polars neither writes nor checks.

Other writers put a CRC-32 in each page's header. Our files get one for the whole file, in their metadata.
"""

import mmap
import re
import zlib
from collections.abc import Iterator
from typing import Any

KEY = "arfftools-crc32"
BLANK = "0" * 24  # The file's size and its checksum, in hexadecimal.

Content = bytes | mmap.mmap

_STAMP = re.compile(KEY.encode() + rb"..([0-9a-f]{16})([0-9a-f]{8})", re.DOTALL)
# The numbers of fields in parquet.thrift.
_ROW_GROUPS, _COLUMNS, _COLUMN_METADATA = 4, 1, 3
_CHUNK_BYTES, _FIRST_DATA_PAGE, _DICTIONARY_PAGE = 7, 9, 11
_PAGE_BYTES, _PAGE_CRC = 3, 4


def stamp(content: mmap.mmap) -> None:
    """Fill in the `BLANK` of a file that has just been written."""
    found = _stamp_in(content)
    assert found, "the writer leaves a blank"
    content[found.start(1) : found.end(1)] = b"%016x" % len(content)
    content[found.start(2) : found.end(2)] = _crc_around(content, found)


def is_intact(content: Content) -> bool:
    """Whether all checksums hold. What is no Parquet file at all is left for its reader to refuse."""
    if content[:4] != b"PAR1" or content[-4:] != b"PAR1":
        return True
    # Another program may have copied our metadata into a file of its own, which then has another size.
    if (found := _stamp_in(content)) and int(found[1], 16) == len(content):
        return found[2] == _crc_around(content, found)
    try:
        if _PAGE_CRC not in _Thrift(content, 4).struct():
            return True
    except (LookupError, RecursionError):
        return True
    try:
        return all(crc is None or crc % 2**32 == zlib.crc32(page) for crc, page in _pages(content))
    except (LookupError, TypeError, RecursionError):
        return False


def _footer_start(content: Content) -> int:
    return max(0, len(content) - 8 - int.from_bytes(content[-8:-4], "little"))


def _stamp_in(content: Content) -> re.Match[bytes] | None:
    at = content.rfind(KEY.encode(), _footer_start(content))
    return None if at < 0 else _STAMP.match(content, at)


def _crc_around(content: Content, found: re.Match[bytes]) -> bytes:
    with memoryview(content) as view:
        return b"%08x" % zlib.crc32(view[found.end(2) :], zlib.crc32(view[: found.start(2)]))


def _pages(content: Content) -> Iterator[tuple[int | None, bytes]]:
    for group in _Thrift(content, _footer_start(content)).struct()[_ROW_GROUPS]:
        for column in (each[_COLUMN_METADATA] for each in group[_COLUMNS]):
            reader = _Thrift(content, column.get(_DICTIONARY_PAGE) or column[_FIRST_DATA_PAGE])
            stop = reader.at + column[_CHUNK_BYTES]
            while reader.at < stop:
                header = reader.struct()
                yield header.get(_PAGE_CRC), reader.take(header[_PAGE_BYTES])


class _Thrift:
    """As much of Thrift's compact protocol as Parquet uses."""

    def __init__(self, content: Content, at: int) -> None:
        self._content, self.at = content, at

    def take(self, count: int) -> bytes:
        if not 0 <= count <= len(self._content) - self.at:
            raise IndexError(count)
        self.at += count
        return self._content[self.at - count : self.at]

    def struct(self) -> dict[int, Any]:
        fields, number = {}, 0
        while head := self.take(1)[0]:
            number = number + (head >> 4) if head >> 4 else self._integer()
            fields[number] = head & 15 == 1 if head & 15 < 3 else self._value(head & 15)
        return fields

    def _value(self, kind: int) -> Any:
        match kind:
            case 1 | 2 | 3:
                return self.take(1)
            case 4 | 5 | 6:
                return self._integer()
            case 7:
                return self.take(8)
            case 8:
                return self.take(self._unsigned())
            case 9 | 10:
                count, kind = divmod(self.take(1)[0], 16)
                return [self._value(kind) for _ in range(self._unsigned() if count == 15 else count)]
            case 12:
                return self.struct()
        raise KeyError(kind)

    def _integer(self) -> int:
        zigzag = self._unsigned()
        return (zigzag >> 1) ^ -(zigzag & 1)

    def _unsigned(self) -> int:
        number = 0
        for shift in range(0, 70, 7):
            number |= ((byte := self.take(1)[0]) & 127) << shift
            if byte < 128:
                return number
        raise IndexError(number)
