"""Cutting a stream into blocks of whole lines, and finding places in them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

import numpy as np

from arfftools.formats.arff.findings import Findings, Place
from arfftools_native.arrays import Indices
from arfftools_native.text.tokens import BACKSLASH, CR, LF, PADDING

MAX_LINE_BYTES = 1 << 27


class Block:
    """Whole lines, up to `stop`.

    Text that is not the file's own, such as a bag's rows, has an `origin`: where each of its lines came from.
    """

    def __init__(
        self, *parts: bytes | bytearray | memoryview, origin: Callable[[int], Place] | None = None
    ) -> None:
        self.data = bytearray().join((*parts, PADDING))
        self.array = np.frombuffer(self.data, dtype=np.uint8)
        self.stop = len(self.data) - len(PADDING)
        self.first_line = 1
        self.origin = origin

    def place(self, offset: int, attribute: str | None = None) -> Place:
        line = self.line_ends_before(offset)
        if self.origin is not None:
            place = self.origin(line)
            return place._replace(attribute=attribute or place.attribute)
        start = int(self._line_starts[line])
        before, through = self._continuation_bytes.searchsorted((start, offset))
        return Place(self.first_line + line, int(offset - start - (through - before)) + 1, attribute)

    def line_places(self, offsets: Indices) -> list[Place]:
        """`place` for the starts of many lines."""
        lines = (self._line_starts.searchsorted(offsets, side="right") - 1).tolist()
        return [self.origin(line) if self.origin else Place(self.first_line + line, 1) for line in lines]

    def before_line(self, line: int) -> Block:
        """The part of this block above one of the file's lines."""
        above = Block(self.data[: self._line_starts[max(0, line - self.first_line)]])
        above.first_line = self.first_line
        return above

    def line_ends_before(self, offset: int) -> int:
        return int(self._line_starts.searchsorted(offset, side="right")) - 1

    def cuts(self, start: int, pieces: int) -> list[int]:
        """Offsets that part the lines from `start` on into about equal pieces."""
        cuts = [start]
        for piece in range(1, pieces):
            cuts.append(_after_last_line(self.data, cuts[-1], start + (self.stop - start) * piece // pieces))
        return sorted({*cuts, self.stop})

    @cached_property
    def _line_starts(self) -> Indices:
        here, following = self.array[:-1], self.array[1:]
        return np.append(0, np.flatnonzero((here == LF) | ((here == CR) & (following != LF))) + 1)

    @cached_property
    def _continuation_bytes(self) -> Indices:
        return np.flatnonzero(self.array >> 6 == 2)


def line_blocks(pieces: Iterable[bytes], findings: Findings) -> Iterator[Block]:
    unfinished: list[bytes] = []
    waiting = 0
    for piece in pieces:
        if cut := _after_last_line(piece, 0, len(piece)):
            yield Block(*unfinished, memoryview(piece)[:cut])
            unfinished, waiting = [], 0
        unfinished.append(piece[cut:])
        waiting += len(piece) - cut
        if waiting > MAX_LINE_BYTES:
            message = f"a line is longer than the limit of {MAX_LINE_BYTES >> 20} MB"
            raise findings.fatal("limit", Place(), message, hint="check that this is an ARFF file")
    if waiting:
        yield Block(*unfinished)


def _after_last_line(data: bytes | bytearray, start: int, stop: int) -> int:
    """The offset after the last sure line end, or `start`.

    A line end after a backslash may be inside quotes, and a CR at the very end may be half of a CRLF.
    """
    for line_end, limit in ((LF, stop), (CR, stop - 1)):
        while (limit := data.rfind(line_end, start, max(limit, start))) > start:
            if data[limit - 1] != BACKSLASH and (line_end == LF or data[limit + 1] != LF):
                return limit + 1
    return start
