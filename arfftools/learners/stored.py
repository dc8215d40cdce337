"""What a model provides so that it can be saved, and a check for the arrays that it gets back."""

from collections.abc import Mapping
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import DTypeLike, NDArray

from arfftools.core.table import Table

Fields = Mapping[str, Any]
Arrays = Mapping[str, NDArray[Any]]


class Storable(Protocol):
    """A model that is listed in `saved.STORED_MODELS`. Its header and scheme are saved for it."""

    def state(self) -> tuple[Fields, Arrays]:
        """JSON fields and plain arrays."""

    @classmethod
    def from_state(cls, header: Table, scheme: str, fields: Fields, arrays: Arrays) -> Self:
        """The model again. The file may be damaged: raise ValueError for anything that does not fit."""


def stored_array(arrays: Arrays, name: str, dtype: DTypeLike, *shape: int | None) -> NDArray[Any]:
    """A loaded array, which must have this type and shape. None stands for any length."""
    array = arrays[name]
    if array.ndim != len(shape) or any(
        size not in (None, got) for size, got in zip(shape, array.shape, strict=True)
    ):
        raise ValueError(f"{name} has the wrong shape")
    return np.ascontiguousarray(array.astype(dtype, casting="equiv"))
