"""The colour spaces in which pixels can be clustered."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from arfftools_native.arrays import Bytes, Floats, Singles

SpaceName = Literal["rgb", "rg", "hsv", "lab"]


@dataclass(frozen=True)
class Space:
    """`embed` turns RGB into three Euclidean coordinates, each from `low` to under `low + span`.

    `read_out` turns centres in those coordinates into values on the named `axes`.
    """

    axes: tuple[str, ...]
    low: float
    span: float
    embed: Callable[[Bytes], NDArray[Any]]
    read_out: Callable[[Floats], Floats] = np.asarray


def _chromaticity(rgb: Bytes) -> Singles:
    plane = rgb.astype(np.float32)
    plane[(rgb[..., 0] | rgb[..., 1] | rgb[..., 2]) == 0] = (
        1  # Black counts as grey, as in the pixel features.
    )
    plane[..., :2] /= (plane[..., 0] + plane[..., 1] + plane[..., 2])[..., None]
    plane[..., 2] = 0
    return plane


def _cylinder(rgb: Bytes) -> Singles:
    """Hue is the angle and saturation the radius, so the reds at both ends of the scale meet."""
    import cv2

    hsv = np.asarray(cv2.cvtColor(rgb * np.float32(1 / 255), cv2.COLOR_RGB2HSV), dtype=np.float32)
    angle, radius = np.radians(hsv[..., 0]), hsv[..., 1].copy()
    hsv[..., 0], hsv[..., 1] = radius * np.cos(angle), radius * np.sin(angle)
    return hsv


def _from_cylinder(centres: Floats) -> Floats:
    x, y, value = centres.T
    return np.column_stack([np.arctan2(y, x) / (2 * np.pi) % 1, np.hypot(x, y), value])


def _lab(rgb: Bytes) -> Singles:
    import cv2

    return np.asarray(cv2.cvtColor(rgb * np.float32(1 / 255), cv2.COLOR_RGB2Lab), dtype=np.float32)


SPACES: dict[str, Space] = {
    "rgb": Space(("R", "G", "B"), 0.0, 256.0, np.asarray),
    "rg": Space(("r", "g"), 0.0, 1.001, _chromaticity, lambda centres: centres[:, :2]),
    "hsv": Space(("H", "S", "V"), -1.001, 2.002, _cylinder, _from_cylinder),
    "lab": Space(("L", "a", "b"), -110.0, 211.0, _lab),
}
