"""What every way of finding skin provides."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError
from arfftools.vision.images import as_rgb
from arfftools_native.arrays import Bytes, Flags


class SkinModel(ABC):
    """A trained skin finder."""

    def mask(self, image: ArrayLike | PathLike) -> Flags:
        """(height, width), true where an image or an image file shows skin."""
        return self._mask(as_rgb(image))

    def save(self, path: PathLike) -> None:
        """Write a file that `load_skin_model` reads."""
        from arfftools.vision.skin.saved import save_skin_model

        save_skin_model(self, path)

    @property
    @abstractmethod
    def method(self) -> str:
        """The method in a few words."""

    @property
    def uses_weka(self) -> bool:
        return False

    @abstractmethod
    def _mask(self, rgb: Bytes) -> Flags: ...

    def __repr__(self) -> str:
        return f"<SkinModel: {self.method}>"


def require_both_classes(is_skin: ArrayLike, unit: str) -> None:
    """Refuse examples that could only teach a model to give one answer."""
    if not np.any(is_skin) or np.all(is_skin):
        hint = "a mask must be white on skin and black elsewhere"
        raise DataError(
            f"there is nothing to learn: {'every' if np.any(is_skin) else 'no'} training {unit} is skin",
            hint=f"{hint}, and a cluster is skin only if most of it is" if unit == "cluster" else hint,
        )
