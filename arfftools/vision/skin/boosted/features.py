"""What the trees see of each pixel. Saved models depend on every plane here and on their order."""

from collections.abc import Iterator

import cv2
import numpy as np

from arfftools.vision.skin.boosted.view import LOG_LEVEL, View
from arfftools_native.arrays import Bytes, Flags, Floats, Indices, Singles

_LOOK_PLANES, _FACE_PLANES, _GUESS_PLANES = 25, 18, 15
_CORE_RADIUS = 0.33  # Of a face's width: the part that is nearly all skin.
_LEAST_TONE_VARIANCE = np.diag([0.02, 3e-4, 3e-4])
_SURELY_SKIN, _SURELY_NOT = 0.85, 0.05


def plane_count(*, faces: bool, guess: bool) -> int:
    return _LOOK_PLANES + _FACE_PLANES * faces + _GUESS_PLANES * guess


def without_face_planes(rows: Singles) -> Singles:
    """Of (pixels, planes) with a guess, the columns that a photo without faces has too."""
    return np.hstack([rows[:, :_LOOK_PLANES], rows[:, -_GUESS_PLANES:]])


def look_planes(rgb: Bytes, view: View) -> Iterator[Singles]:
    """Colour, texture, contrast with the surroundings, and signs of being background."""
    yield from _planes(view.tone)
    yield from _planes(view.lab)[1:]
    yield from _hue_and_saturation(view.tone)

    # Taken from the whole `rgb`, so that a coarse view still tells hair and cloth from skin.
    fine = cv2.LUT(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), LOG_LEVEL)
    brightness = view.tone[..., 0].copy()
    slope: Singles = np.asarray(
        cv2.magnitude(cv2.Sobel(brightness, -1, 1, 0), cv2.Sobel(brightness, -1, 0, 1))
    )
    for roughness in (view.fitted(np.abs(cv2.Laplacian(fine, -1))), slope):
        yield roughness
        yield from (view.nearby_mean(roughness, spread) for spread in (1, 3))
        yield view.strict_region.mean(roughness)
    for spread in (2, 8):
        yield from _planes(view.tone - view.nearby_mean(view.tone, spread))

    border = np.zeros(brightness.shape, dtype=np.bool_)
    border[0] = border[:, 0] = border[:, -1] = True  # Not the bottom, which people usually run into.
    yield view.edges_crossed(border)
    yield view.colour_sum(view.nearby_mean(border.astype(np.float32), 3)) / view.colour_count
    yield view.strict_region.size / np.float32(view.area)
    yield view.colour_count / np.float32(view.area)


def face_planes(faces: Floats, view: View) -> Iterator[Singles]:
    """Place and colour relative to the faces. Their own colours are left out, to favour no skin tone."""
    xs, ys, widths = (faces * (view.width, view.height, view.area**0.5)).astype(np.float32).T
    across = (np.arange(view.width, dtype=np.float32) + 0.5 - xs[:, None]) / widths[:, None]
    down = (np.arange(view.height, dtype=np.float32) + 0.5 - ys[:, None]) / widths[:, None]
    squared = np.square(down)[:, :, None] + np.square(across)[:, None, :]
    nearest = squared.argmin(axis=0)
    yield np.abs(across[nearest, np.arange(view.width)])
    yield down[nearest, np.arange(view.height)[:, None]]
    yield squared.min(axis=0)
    yield widths[nearest] / view.area**0.5
    yield view.strict_region.size / np.square(widths)[nearest]

    cores = squared <= np.maximum(squared.min(axis=(1, 2), keepdims=True), _CORE_RADIUS**2)
    tones = np.array([np.median(view.tone[core], axis=0) for core in cores])
    yield from _likeness_planes(view, tones, nearest, cores.any(axis=0))


def guess_planes(guess: Singles, view: View) -> Iterator[Singles]:
    """An earlier stage's probabilities, pooled in each way, and the colour of the skin found nearby."""
    guess = view.fitted(guess)
    yield guess
    yield from (view.nearby_mean(guess, spread) for spread in (1, 3, 9))
    yield from (region.mean(guess) for region in (view.strict_region, view.loose_region))
    yield view.colour_sum(guess) / view.colour_count
    yield from (view.edges_crossed(sure) for sure in (guess > _SURELY_SKIN, guess < _SURELY_NOT))

    weight = np.square(guess) + np.float32(1e-12)
    for plane in _planes(view.tone):
        # Far from any skin, the local mean gives way to that of the whole photo.
        overall, trust = np.average(plane, weights=weight), np.float32(1e-4)
        for spread in (3, 20):
            total = view.nearby_mean(plane * weight, spread) + trust * overall
            yield plane - total / (view.nearby_mean(weight, spread) + trust)


def _likeness_planes(view: View, tones: Singles, nearest: Indices, core: Flags) -> Iterator[Singles]:
    """How much each pixel is like the `nearest` of the faces' `tones`, like any one, and like all."""
    offset = view.tone - tones.take(nearest, axis=0)
    yield from _planes(offset)
    yield from _planes(view.tone - np.median(tones, axis=0).astype(np.float32))
    (hue, saturation), (face_hue, face_saturation) = map(_hue_and_saturation, (view.tone, tones))
    yield hue - face_hue[nearest]
    yield saturation / (face_saturation[nearest] + 0.02)

    covariance = offset[core].T @ offset[core] / np.count_nonzero(core) + _LEAST_TONE_VARIANCE
    whitening = np.linalg.inv(np.linalg.cholesky(covariance)).astype(np.float32)
    white = _planes(np.asarray(cv2.transform(view.tone, whitening)))
    distances = np.array([np.square(white - tone[:, None, None]).sum(axis=0) for tone in tones @ whitening.T])
    yield np.take_along_axis(distances, nearest[None], axis=0)[0]
    yield distances.min(axis=0)

    in_faces = view.colour_sum(core.astype(np.float32))
    yield in_faces / np.float32(np.count_nonzero(core))
    yield in_faces / view.colour_count
    yield view.edges_crossed(core)


def _hue_and_saturation(tone: Singles) -> tuple[Singles, Singles]:
    _, red_over_green, green_over_blue = _planes(tone)
    return np.arctan2(green_over_blue, red_over_green), np.hypot(green_over_blue, red_over_green)


def _planes(pixels: Singles) -> Singles:
    return np.ascontiguousarray(np.moveaxis(pixels, -1, 0))
