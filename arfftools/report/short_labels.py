"""Shortening labels for a drawing, never so that one could be taken for another."""

import re
from collections.abc import Iterable

from arfftools.core.printable import printable


def shortened(text: str, letters: int, among: Iterable[str]) -> str:
    """`text` in about this many letters, with … for gaps; or whole, if that could be another of `among`."""
    whole = printable(text)
    if len(whole) <= letters:
        return whole
    head, third = max(2, letters - 1), max(1, letters // 3)
    rivals = [other for other in map(printable, among) if other != whole and other[:third] == whole[:third]]
    parting = max((_shared_letters(whole, other) for other in rivals), default=0)
    start = max(third + 1, parting - third // 2)
    forms = [[whole[:head], ""], [whole[:third], whole[third - head :]]]
    if start + head - third <= len(whole):
        forms.append([whole[:third], whole[start : start + head - third - 1], ""])
    for parts in forms:
        fits = re.compile(".*".join(map(re.escape, parts)), re.DOTALL).fullmatch
        if not any(map(fits, rivals)):
            return "…".join(parts)
    return whole


def all_shortened(texts: Iterable[str], letters: int) -> list[str]:
    """Each of these, `shortened` among the others."""
    listed = list(texts)
    return [shortened(text, letters, listed) for text in listed]


def _shared_letters(one: str, other: str) -> int:
    return next((at for at, letter in enumerate(one) if letter != other[at : at + 1]), len(one))
