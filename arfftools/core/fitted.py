"""What every fitted thing provides, be it a classifier, a clustering or a filter, on any engine."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike, NDArray

from arfftools.core.errors import UsageError
from arfftools.core.preview import display_text
from arfftools.core.table import Table

NOTHING: Mapping[str, Any] = MappingProxyType({})

Engine = Literal["native", "weka", "sklearn"]
Fields = Mapping[str, Any]
Arrays = Mapping[str, NDArray[Any]]


@dataclass(frozen=True, eq=False)
class State:
    """A fitted thing as plain data: JSON `fields`, `arrays`, and the states of its parts.

    `tag` names what it is, in every release, and `version` is that of this tag's contents.
    """

    tag: str
    version: int
    header: Table
    fields: Fields = field(default_factory=dict)
    arrays: Arrays = field(default_factory=dict)
    children: Sequence[State] = ()

    def array(self, name: str, dtype: DTypeLike, *shape: int | None) -> NDArray[Any]:
        """An array from a file that may be damaged. It must have this type and shape; None is any size."""
        found = self.arrays[name]
        if found.ndim != len(shape) or any(
            size not in (None, got) for size, got in zip(shape, found.shape, strict=True)
        ):
            raise ValueError(f"{name} has the wrong shape")
        return np.ascontiguousarray(found.astype(dtype, casting="equiv", copy=False))


class Fitted(ABC):
    """`header` is the training table without its rows."""

    _repr_pretty_ = display_text

    def __init__(self, header: Table, scheme: str, engine: Engine) -> None:
        self.header = header
        self.scheme = scheme
        self.engine = engine

    @property
    def unneeded(self) -> list[str]:
        """The attributes of `header` that new rows may lack, since they are dropped unread."""
        return []

    @abstractmethod
    def describe(self) -> str:
        """What was learned, as text. Where Weka has the scheme, this is the text that Weka prints."""

    def state(self) -> State:
        """What was learned, as the plain data that gets saved."""
        raise UsageError(
            f"a model of the {self.engine} engine cannot be saved as plain data",
            hint="fit it with the native or the weka engine",
        )

    def __str__(self) -> str:
        return self.describe()
