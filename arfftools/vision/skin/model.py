"""What every way of finding skin provides."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arfftools.core.archive import Archive, write_archive
from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError, UsageError
from arfftools.vision.images import as_rgb
from arfftools_native.arrays import Bytes, Flags, Singles

KIND, VERSION = "skin model", 2  # In version 1, a boosted model has no network and no threshold.

State = tuple[dict[str, Any], Mapping[str, NDArray[Any]]]


class SkinModel(ABC):
    """A trained skin finder. Its `threshold` is the probability above which `mask` says skin by default."""

    threshold: float = 0.5

    def probabilities(self, image: ArrayLike | PathLike) -> Singles:
        """How likely each pixel is to be skin.

        Parameters
        ----------
        image
            An RGB or grey array, or an image file.

        Returns
        -------
        array of (height, width)
            Values from 0 to 1.
        """
        return self._probabilities(as_rgb(image))

    def mask(self, image: ArrayLike | PathLike, *, threshold: float | None = None) -> Flags:
        """Where an image shows skin.

        Parameters
        ----------
        image
            An RGB or grey array, or an image file.
        threshold
            The probability above which a pixel is skin, by default the model's own. Lower it to miss less
            skin, and raise it to mark less that is not skin.

        Returns
        -------
        array of (height, width)
            True on skin.

        Examples
        --------
        >>> sky = np.full((40, 60, 3), (30, 60, 200), dtype=np.uint8)
        >>> int(arfftools.load_skin_model().mask(sky).sum())
        0
        """
        return self.chosen_threshold(threshold) < self.probabilities(image)

    def chosen_threshold(self, threshold: float | None) -> float:
        """The one given, which must be a probability, or else the model's own."""
        if threshold is not None and not 0 <= threshold <= 1:
            raise UsageError(f"the threshold must be a probability from 0 to 1, not {threshold:g}")
        return self.threshold if threshold is None else threshold

    def save(self, path: PathLike) -> None:
        """Write a file that `load_skin_model` reads."""
        write_archive(Archive(KIND, VERSION, *self._state()), path)

    @property
    @abstractmethod
    def method(self) -> str:
        """The method in a few words."""

    @property
    def uses_weka(self) -> bool:
        """True if finding skin with this model starts Java."""
        return False

    @abstractmethod
    def _probabilities(self, rgb: Bytes) -> Singles: ...

    @abstractmethod
    def _state(self) -> State: ...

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
