"""String attributes whose texts stay in one array until someone asks for them."""

import itertools
from collections.abc import Callable
from dataclasses import fields
from functools import cache, cached_property
from typing import Any

from arfftools.core.table import Attribute
from arfftools_native.arrays import Indices
from arfftools_native.text.pool import Pool, pool_of_entries, texts_of

Packed = tuple[Pool, Indices]  # A pool, and which of its entries the labels are.

_TEXTS_AT_A_TIME = 1 << 11


class PackedAttribute(Attribute):
    """To its users an `Attribute` like any other: `labels` is a tuple, made when it is first read.

    Making Python's strings takes longer than reading the file, and a conversion never needs them.
    """

    pack: Callable[[], Packed] | None = None

    @classmethod
    def of(cls, attribute: Attribute, pack: Callable[[], Packed]) -> Attribute:
        """`attribute` with the texts that `pack` will give."""
        lazy = object.__new__(cls)
        vars(lazy).update(vars(attribute), pack=cache(pack))
        for name in ("labels", "label_index"):
            vars(lazy).pop(name, None)
        return lazy

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """Decoded in pieces that stay in the processor's cache."""
        assert self.pack, "any other has been given its labels"
        pool, entries = self.pack()
        pieces = (entries[at : at + _TEXTS_AT_A_TIME] for at in range(0, len(entries), _TEXTS_AT_A_TIME))
        return tuple(itertools.chain.from_iterable(texts_of(pool_of_entries(pool, each)) for each in pieces))

    def __eq__(self, other: object) -> bool:
        return self is other or self._plain() == (
            other._plain() if isinstance(other, PackedAttribute) else other
        )

    def __hash__(self) -> int:
        return hash(self._plain())

    def __repr__(self) -> str:
        return repr(self._plain())

    def __reduce__(self) -> tuple[Any, ...]:
        return Attribute, tuple(getattr(self, field.name) for field in fields(self))

    def _plain(self) -> Attribute:
        return Attribute(*self.__reduce__()[1])


def packed_texts(attribute: Attribute) -> Packed | None:
    return attribute.pack() if isinstance(attribute, PackedAttribute) and attribute.pack else None
