"""Lines of tokens, for the header and for rows that are not plain."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from arfftools.formats.arff.blocks import Block
from arfftools_native.text.pool import pool_of_tokens, texts_of
from arfftools_native.text.tokens import DOUBTFUL, LINE_END, PERCENT, WORD, tokenize


@dataclass(frozen=True)
class Line:
    """Parallel lists, one entry for each token. The last token is the line's end, with any comment.

    `delimiters` counts the commas and tabs before each token. A DOUBTFUL token's text is as it was written.
    """

    data: bytearray
    kinds: list[int]
    texts: list[str]
    starts: list[int]
    ends: list[int]
    delimiters: list[int]

    @classmethod
    def of(cls, text: str) -> Line:
        return Tokens(Block(text.encode(), b"\n")).line(0)

    def __len__(self) -> int:
        """The tokens before the line's end."""
        return len(self.kinds) - 1

    @property
    def comment(self) -> str | None:
        return self.texts[-1][1:].rstrip("\r\n") if self.texts[-1].startswith("%") else None

    @property
    def has_tight_comment(self) -> bool:
        """True if a `%` cuts a bare word short."""
        follows_word = len(self) > 0 and self.kinds[-2] == WORD and self.ends[-2] == self.starts[-1]
        return follows_word and self.data[self.starts[-1]] == PERCENT

    def after(self, count: int) -> Line:
        lists = (self.kinds, self.texts, self.starts, self.ends, self.delimiters)
        return Line(self.data, *(entries[count:] for entries in lists))  # type: ignore[arg-type]

    def source(self, *, with_comment: bool = False) -> str:
        """The line as it was written, from its first token."""
        stop = self.ends[-1] if with_comment else self.starts[-1]
        return self.data[self.starts[0] : stop].decode().rstrip(" \t\r\n")

    def touching(self) -> list[int]:
        """Each word or quoted text that follows another with no gap between them."""
        kinds = self.kinds
        tight = (
            index for index, (end, start) in enumerate(zip(self.ends, self.starts[1:]), 1) if end == start
        )
        return [index for index in tight if kinds[index] <= DOUBTFUL and kinds[index - 1] <= DOUBTFUL]


class Tokens:
    """A block, tokenized in one pass. Line i has the tokens from `firsts[i]` up to `firsts[i + 1]`."""

    def __init__(self, block: Block) -> None:
        room, count = 0, block.stop // 3 + 1
        while count > room:
            room, found = count, np.empty((count, 4), dtype=np.intp)
            count = tokenize.sized(1.5 * block.stop)(block.array, block.stop, found)
        found = found[:count]
        self.data = block.data
        self.texts = texts_of(pool_of_tokens(block.array, found))
        self.kinds, self.starts, self.ends, self.delimiters = found.T.tolist()
        self.firsts: list[int] = [0, *(np.flatnonzero(found[:, 0] == LINE_END) + 1).tolist()]

    def __len__(self) -> int:
        return len(self.firsts) - 1

    def line(self, index: int) -> Line:
        span = slice(self.firsts[index], self.firsts[index + 1])
        lists = (self.kinds, self.texts, self.starts, self.ends, self.delimiters)
        return Line(self.data, *(entries[span] for entries in lists))
