"""Taking options out of a command line, as Weka does."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from arfftools.core.errors import UsageError
from arfftools.core.scheme import Kind, NotNativeError, Scheme

if TYPE_CHECKING:
    from arfftools.core.table import Table

T = TypeVar("T")


class Arguments:
    """The words after a class's name. General options are taken out first, and the scheme gets the rest.

    Words after `--` always belong to a scheme.
    """

    def __init__(self, class_name: str, words: Sequence[str]) -> None:
        self.class_name, self.words = class_name, list(words)

    def switch(self, flag: str) -> bool:
        if (place := self.place(flag)) is not None:
            del self.words[place]
        return place is not None

    def text(self, flag: str) -> str:
        """The word after the flag, or nothing if the flag is not there."""
        if (place := self.place(flag)) is None:
            return ""
        if place + 1 == len(self.words):
            raise UsageError(f"option {flag} needs a value")
        del self.words[place]
        return self.words.pop(place)

    def needed(self, flag: str) -> str:
        """`text` for the flag that names the data. Without it, Weka lists its options or reads a model."""
        if not (word := self.text(flag)):
            raise NotNativeError(f"there is no {flag}")
        return word

    def number(self, flag: str, of_type: Callable[[str], T], default: T) -> T:
        word = self.text(flag)
        try:
            return of_type(word) if word else default
        except ValueError:
            kind = "a whole number" if of_type is int else "a number"
            raise UsageError(f"{flag} must be {kind}, not {word!r}") from None

    def place(self, flag: str) -> int | None:
        own = self.words[: self.words.index("--")] if "--" in self.words else self.words
        return own.index(flag) if flag in own else None

    def scheme(self, kind: Kind) -> Any:
        """The twin, with all the words that are left as its options."""
        from arfftools.schemes.declaration import native_scheme

        return native_scheme(kind, Scheme(self.class_name, tuple(self.words)))


def read_arff(path: str, class_position: str) -> Table:
    """Data with its class at "first", "last" or a position from 1, or else without a class.

    Other formats are left to Java, whose readers have ways of their own that show in the output.
    """
    from arfftools.formats.files import read

    if not path.lower().endswith((".arff", ".arff.gz")):
        raise NotNativeError("only Weka reads this file as Weka does")
    return read(path).with_class(class_position or None)


def timed(work: Callable[..., T], *arguments: object) -> tuple[T, float]:
    """The result, and the seconds that it took."""
    start = time.perf_counter()
    result = work(*arguments)
    return result, time.perf_counter() - start
