"""Weka's lists of attribute positions, such as `first-3,5,last`."""

from __future__ import annotations

import re
from dataclasses import dataclass

from arfftools.core.errors import UsageError
from arfftools.schemes.options import switch, value

_SPAN = re.compile(r"(first|last|[0-9]+)(?:-(first|last|[0-9]+))?")


@dataclass(frozen=True)
class ColumnRange:
    """The attributes that the options -R and -V choose."""

    text: str
    is_inverted: bool

    def listed(self, width: int) -> list[int]:
        """The positions from 0 that -R names, once each and in its order."""
        return list(dict.fromkeys(self.spelled(width)))

    def spelled(self, width: int, *, may_fall: bool = False) -> list[int]:
        """`listed` with any repeats. 3-1 rises unless it `may_fall`."""
        positions: list[int] = []
        for part in filter(None, map(str.strip, self.text.lower().split(","))):
            if (span := _SPAN.fullmatch(part)) is None:
                raise UsageError(
                    f"-R cannot hold {part!r}",
                    hint="give positions from 1, as in -R first-3,5,last; `arfftools info` lists them",
                )
            first, last = (_position(end, width) for end in (span[1], span[2] or span[1]))
            rising = range(min(first, last), max(first, last) + 1)
            positions += reversed(rising) if may_fall and first > last else rising
        return positions

    def unlisted(self, width: int) -> list[int]:
        return sorted(set(range(width)).difference(self.listed(width)))

    def chosen(self, width: int) -> list[int]:
        return self.unlisted(width) if self.is_inverted else sorted(self.listed(width))


def columns_option(default: str) -> str:
    return value("-R", default, "The attributes, by position from 1, as in first-3,5,last", quiet=not default)


def inverted_option() -> bool:
    return switch("-V", "Take the attributes that -R does not list")


def _position(word: str, width: int) -> int:
    number = 1 if word == "first" else width if word == "last" else int(word)
    if not 1 <= number <= width:
        raise UsageError(f"-R names attribute {number}, but the data has attributes 1 to {width}")
    return number - 1
