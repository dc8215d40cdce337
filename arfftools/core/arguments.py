"""Arguments that take a list, and that callers may give one thing."""

from collections.abc import Iterable
from typing import Any


def one_or_many(given: object) -> list[Any]:
    """A list, in which a lone text is not taken letter by letter, nor a data frame column by column."""
    if isinstance(given, str) or hasattr(given, "columns") or not isinstance(given, Iterable):
        return [given]
    return list(given)


def as_texts(given: object) -> list[str]:
    """`one_or_many` for names, labels and schemes. A number stands for its spelling."""
    return list(map(str, one_or_many(given)))
