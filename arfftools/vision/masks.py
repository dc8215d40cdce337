"""Reading a mask, however it was saved, as true where it marks skin."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError
from arfftools.vision.images import open_image
from arfftools_native.arrays import Flags

# Soft brushes and JPEG ringing leave a rim of in-between pixels. A photo has them all over.
MOST_IN_BETWEEN = 0.2


def load_mask(path: PathLike) -> Flags:
    """Read a mask, which is a picture that is bright on skin and dark elsewhere.

    Parameters
    ----------
    path
        An image file. Its two levels may be 0 and 1, 0 and 255, or 0 and 65535.

    Returns
    -------
    array of (height, width)
        True where the mask is over half of its own brightest level.
    """
    levels = _levels(open_image(path))
    brightest = float(levels.max())
    is_skin: Flags = levels > brightest / 2
    if brightest > 1 and np.any(levels == 1) and np.all(is_skin | (levels <= 1)):
        _refuse_class_numbers(levels, path)
    in_between = np.count_nonzero((levels > brightest / 8) & (levels < brightest * 7 / 8))
    if in_between > MOST_IN_BETWEEN * levels.size:
        raise DataError(
            f"this is not a two-tone mask: {in_between / levels.size:.0%} of it is neither black nor white",
            where=path,
            hint="paint skin white and all else black, and check that photos and masks are not swapped",
        )
    return is_skin


def _levels(image: Image.Image) -> NDArray[Any]:
    """Each pixel's brightest channel as seen over black, or its opacity if that is all that varies."""
    if image.mode.startswith(("I", "F")):
        return np.asarray(image)
    red, green, blue, opacity = np.moveaxis(np.asarray(image.convert("RGBA")), -1, 0)
    levels: NDArray[Any] = np.maximum(np.maximum(red, green), blue)
    if opacity.min() == opacity.max():
        return levels
    visible = opacity > opacity.max() / 2
    return np.asarray(levels * visible if levels[visible].any() else opacity)


def _refuse_class_numbers(levels: NDArray[Any], path: PathLike) -> None:
    """With just 0, 1 and 255, the 1s may be skin and the 255s an outline to ignore, or the 255s skin."""
    used = np.unique(levels)
    if len(used) == 3 and np.count_nonzero(levels == 1) > levels.size / 1000:
        raise DataError(
            f"this mask has the three levels 0, 1 and {used[-1]}, so it is unclear which is skin",
            where=path,
            hint="save it with two levels, the brighter for skin",
        )
