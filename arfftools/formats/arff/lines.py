"""Lines of tokens, for the header and for rows that are not plain."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from arfftools.formats.arff.blocks import Block
from arfftools_native.text.pool import Pool, pool_of_tokens, texts_of
from arfftools_native.text.tokens import DOUBTFUL, ESCAPED, LINE_END, PERCENT, WORD, tokenize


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
        rest = slice(count, None)
        return Line(
            self.data,
            self.kinds[rest],
            self.texts[rest],
            self.starts[rest],
            self.ends[rest],
            self.delimiters[rest],
        )

    def source(self, *, with_comment: bool = False) -> str:
        """The line as it was written, from its first token."""
        stop = self.ends[-1] if with_comment else self.starts[-1]
        return self.data[self.starts[0] : stop].decode().rstrip(" \t\r\n")

    def touching(self) -> list[int]:
        """Each word or quoted text that follows another with no gap between them."""
        kinds = self.kinds
        tight = (index for index in range(1, len(kinds)) if self.ends[index - 1] == self.starts[index])
        return [index for index in tight if kinds[index] <= DOUBTFUL and kinds[index - 1] <= DOUBTFUL]


class Tokens:
    """A block, tokenized in one pass."""

    def __init__(self, block: Block) -> None:
        room, count = 0, block.stop // 3 + 1
        while count > room:
            room, found = count, np.empty((count, 4), dtype=np.intp)
            count = tokenize.sized(block.stop)(block.array, block.stop, found)
        self._block, self._tokens = block, found[:count]
        self._firsts = np.append(0, np.flatnonzero(self._tokens[:, 0] == LINE_END) + 1)
        self._pool = pool_of_tokens(block.array, self._tokens)

    def __len__(self) -> int:
        return len(self._firsts) - 1

    def start(self, index: int) -> int:
        """The offset of a line's first token."""
        return int(self._tokens[self._firsts[index], 1])

    def line(self, index: int) -> Line:
        first, stop = self._firsts[index : index + 2].tolist()
        kinds, starts, ends, delimiters = self._tokens[first:stop].T.tolist()
        texts = texts_of(Pool(self._pool.data, self._pool.starts[first : stop + 1]))
        return Line(self._block.data, kinds, texts, starts, ends, delimiters)

    def outlines(self) -> tuple[list[str], list[str], list[str]]:
        """Each line's first two tokens, and the rest as written: empty unless the second is a plain text."""
        firsts, lasts = self._firsts[:-1], self._firsts[1:] - 1
        seconds = np.minimum(firsts + 1, lasts)
        parts = self._tokens.take(np.column_stack((firsts, seconds, seconds)).ravel(), axis=0)
        rests = parts[2::3]
        rests[:, 1] = rests[:, 2]
        rests[:, 2] = np.where(rests[:, 0] <= ESCAPED, self._tokens[lasts, 2], rests[:, 1])
        rests[:, 0] = WORD
        texts = texts_of(pool_of_tokens(self._block.array, parts))
        return texts[::3], texts[1::3], texts[2::3]
