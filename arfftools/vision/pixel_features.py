"""Each pixel's vector [R, G, B, r, g, b, H, S, V, T], and tables of them."""

import re
from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import ArrayLike

from arfftools.core.atomic import PathLike
from arfftools.core.errors import UsageError
from arfftools.core.table import Attribute, Table
from arfftools.vision.images import as_rgb
from arfftools_native.arrays import Bytes, Floats, Int32s
from arfftools_native.image.pixel_features import FEATURES, features_of_codes

EDGE_THRESHOLD = 100.0
SKIN_CLASS = Attribute.nominal("C", ("0", "1"))

Features = str | Iterable[str] | None


def feature_names(features: Features) -> tuple[str, ...]:
    """The names in a choice such as "r,g" or ["H", "S"]. None and "all" stand for all ten."""
    if features is None or (isinstance(features, str) and features.strip().lower() == "all"):
        return FEATURES
    given = re.findall(r"[^,;\s]+", features) if isinstance(features, str) else features
    names = tuple(name for name in dict.fromkeys(given) if name != SKIN_CLASS.name)
    unknown = [name for name in names if name not in FEATURES]
    if unknown or not names:
        raise UsageError(
            f"there is no pixel feature {unknown[0]!r}" if unknown else "no pixel feature was chosen",
            hint=f"choose from {','.join(FEATURES)}; letter case matters, since R is red and r is its share",
        )
    return names


def pixel_features(
    image: ArrayLike | PathLike, *, features: Features = None, edge_threshold: float = EDGE_THRESHOLD
) -> Floats:
    """The colour and texture of every pixel of a picture.

    Parameters
    ----------
    image
        An RGB or grey array, or an image file.
    features
        Some of R, G, B, r, g, b, H, S, V and T, as a list or as text such as "r,g". By default all ten.
    edge_threshold
        The Sobel magnitude above which a pixel is an edge. T counts the edges among the 5 x 5 around a pixel.

    Returns
    -------
    array of (height, width, features)
        The features are in the order given.
    """
    columns = [FEATURES.index(name) for name in feature_names(features)]
    codes = pixel_codes(as_rgb(image), edge_threshold)
    return features_of_codes(codes.ravel())[:, columns].reshape(*codes.shape, len(columns))


def pixel_codes(rgb: Bytes, edge_threshold: float | None) -> Int32s:
    """Each pixel's colour and T in one integer. Without a threshold T is not needed, and is left at 0."""
    packed = cv2.cvtColor(rgb, cv2.COLOR_RGB2RGBA)
    packed[..., 3] = 0 if edge_threshold is None else edge_counts(rgb, edge_threshold)
    return packed.view(np.int32)[..., 0]


def edge_counts(rgb: Bytes, threshold: float) -> Bytes:
    """T: how many of the 5 x 5 pixels around each have a Sobel magnitude over `threshold`."""
    if not threshold >= 0:
        raise UsageError(f"the edge threshold must be 0 or more, not {threshold}")
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    across = cv2.Sobel(grey, cv2.CV_32F, 1, 0, borderType=cv2.BORDER_REFLECT)
    down = cv2.Sobel(grey, cv2.CV_32F, 0, 1, borderType=cv2.BORDER_REFLECT)
    # Squares of these whole numbers are exact in single precision, which a square root would not be.
    squared = np.add(np.square(across, out=across), np.square(down, out=down), out=across)
    edges = (squared > np.floor(threshold * threshold)).view(np.uint8)
    return np.asarray(cv2.boxFilter(edges, -1, (5, 5), normalize=False, borderType=cv2.BORDER_REFLECT))


def pixel_table(codes: Int32s, *, classes: ArrayLike | None = None, features: Features = None) -> Table:
    """A row for each pixel code, with the chosen features and then the class C, missing unless given."""
    rows = features_of_codes(codes)
    if classes is not None:
        rows[:, -1] = classes
    table = Table([*map(Attribute, FEATURES), SKIN_CLASS], rows, relation="skin-pixels")
    names = feature_names(features)
    return table if names == FEATURES else table.select([*names, SKIN_CLASS.name])
