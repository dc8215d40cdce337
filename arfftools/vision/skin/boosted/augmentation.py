"""Making many training scenes out of a few photos, most of which show light skin in good light."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from arfftools.vision.skin.boosted.scene import SCENE_AREA, Scene, with_area
from arfftools_native.arrays import Bytes, Flags, Floats, Singles

# Darker skin takes more from blue than from red.
_DARKENING = np.array([0.38, 0.43, 0.44], dtype=np.float32)
_DIM = 0.3
# The chances that a photo with faces stays whole, is cut around a face, loses its faces, or is cut anywhere.
_WITH_FACES = (0.3, 0.22, 0.33, 0.15)


@dataclass(frozen=True, eq=False)
class Example:
    """A scene, and how much of each of its pixels is skin, from 0 to 255."""

    scene: Scene
    skin: Bytes

    @classmethod
    def of(cls, scene: Scene, is_skin: Flags) -> Example:
        """From a mask at the photo's own size."""
        size = scene.rgb.shape[1::-1]
        return cls(scene, np.asarray(cv2.resize(is_skin * np.uint8(255), size, interpolation=cv2.INTER_AREA)))


def varied(example: Example, backdrops: Sequence[Example], random: Generator) -> Example:
    """A randomly changed copy. `backdrops` are scenes without skin, in front of which skin may be put."""
    has_faces, has_skin = len(example.scene.faces) > 0, example.skin.any()
    if has_faces:
        change = (_whole, _around_a_face, _without_faces, _anywhere)[random.choice(4, p=_WITH_FACES)]
    else:
        change = _anywhere if random.random() < 0.7 else _whole
    example = change(example, random)
    if has_skin and backdrops and random.random() < (0.08 if has_faces else 0.4):
        example = _before(example, _anywhere(backdrops[int(random.integers(len(backdrops)))], random), random)
    rgb, faces = _recoloured(example, random), example.scene.faces
    if random.random() < 0.2:
        small = with_area(rgb, int(SCENE_AREA * random.uniform(0.3, 1) ** 2))
        rgb = np.asarray(cv2.resize(small, example.skin.shape[::-1]))
    faces = _misdetected(faces, random) if len(faces) else faces
    if random.random() < 0.5:
        mirrored = Scene(rgb[:, ::-1].copy(), faces * (-1, 1, 1) + (1, 0, 0))
        return Example(mirrored, example.skin[:, ::-1].copy())
    return Example(Scene(rgb, faces), example.skin)


def _recoloured(example: Example, random: Generator) -> Bytes:
    colours = example.scene.rgb * np.float32(1 / 255)
    skin = np.asarray(cv2.blur(example.skin, (3, 3)))[..., None] * np.float32(1 / 255)
    is_dim = colours.mean() < _DIM
    if is_dim and random.random() < 0.6:
        colours = np.minimum(colours * np.float32(random.uniform(1, 2)), 1)
    if random.random() < 0.15:
        colours += (1 - skin) * (_relit(colours, random, 1.7) - colours)
    if skin.any() and random.random() < 0.4:
        amount = random.uniform(0.3, 1.3)
        colours += skin * (colours ** (1 + 0.3 * amount) * (1 - amount * _DARKENING) - colours)
    return (_relit(colours, random, 1.3) * 255 + 0.5).astype(np.uint8)


def _whole(example: Example, random: Generator) -> Example:
    return example


def _around_a_face(example: Example, random: Generator) -> Example:
    faces, share = example.scene.faces, random.uniform(0.35, 0.8)
    corner = np.clip(random.choice(faces)[:2] - share * random.uniform(0.2, 0.8, 2), 0, 1 - share)
    faces = (faces - (*corner, 0)) / share
    rgb, skin = (_part(pixels, corner, corner + share) for pixels in (example.scene.rgb, example.skin))
    return Example(Scene(rgb, faces[np.all(np.abs(faces[:, :2] - 0.5) <= 0.5 + 1e-9, axis=1)]), skin)


def _without_faces(example: Example, random: Generator) -> Example:
    """The bodies alone: what lies below the faces, or the photo with the faces painted over."""
    rgb, skin = example.scene.rgb.copy(), example.skin.copy()
    height, width = skin.shape
    xs, ys, reaches = (example.scene.faces * (width, height, 0.7 * skin.size**0.5)).T
    chin = random.choice(ys + reaches) / height
    if chin < 0.8 and random.random() < 0.75:
        across = random.uniform(0.4, 1)
        left = random.uniform(0, 1 - across)
        start, stop = np.array([left, chin]), np.array([left + across, 1])
        rgb, skin = _part(rgb, start, stop), _part(skin, start, stop)
    else:
        paint = random.integers(256) if random.random() < 0.7 else random.integers(256, size=3)
        for x, y, reach in np.column_stack([xs, ys, reaches]).astype(int):
            box = np.s_[max(y - reach, 0) : y + reach, max(x - reach, 0) : x + reach]
            rgb[box], skin[box] = paint, 0
    return Example(Scene(rgb, example.scene.faces[:0]), skin)


def _anywhere(example: Example, random: Generator) -> Example:
    """A part of any shape, at times on its side. In photos without a face, limbs come in from every side."""
    shares, turns = random.uniform(0.3, 0.95, 2), int(random.choice((0, 0, 0, 1, 2, 3)))
    corner = random.uniform(0, 1 - shares)
    turned = (np.rot90(pixels, turns) for pixels in (example.scene.rgb, example.skin))
    rgb, skin = (_part(pixels, corner, corner + shares) for pixels in turned)
    return Example(Scene(rgb, example.scene.faces[:0]), skin)


def _before(example: Example, backdrop: Example, random: Generator) -> Example:
    """The skin alone, turned and shrunk, in front of another scene."""
    size, own_size = backdrop.skin.shape[::-1], example.skin.shape[::-1]
    centre = (own_size[0] / 2, own_size[1] / 2)
    move = cv2.getRotationMatrix2D(centre, random.normal(0, 45), random.uniform(0.35, 1.1))
    move[:, 2] += random.uniform(0.3, 0.7, 2) * size - centre
    rgb, skin = (
        np.asarray(cv2.warpAffine(each, move, size), np.uint8) for each in (example.scene.rgb, example.skin)
    )
    cover = skin * np.float32(1 / 255)
    rgb = np.asarray(cv2.blendLinear(rgb, backdrop.scene.rgb, cover, 1 - cover), np.uint8)
    return Example(Scene(rgb, backdrop.scene.faces), skin)


def _part(pixels: Bytes, start: Floats, stop: Floats) -> Bytes:
    """What lies between two (x, y) corners, given as shares of the picture, at a scene's size."""
    size = pixels.shape[1::-1]
    (left, top), (right, bottom) = (start * size).astype(int), np.ceil(stop * size).astype(int)
    return with_area(np.ascontiguousarray(pixels[top:bottom, left:right]), SCENE_AREA)


def _relit(colours: Singles, random: Generator, spread: float) -> Singles:
    """Another gamma, exposure, white balance and saturation."""
    gamma, exposure, saturation = np.exp(random.normal(0, (0.15, 0.1, 0.15)) * spread).tolist()
    gains = exposure * np.exp(random.normal(0, 0.04 * spread, 3))
    mixing = (saturation * np.eye(3) + (1 - saturation) / 3) * gains
    return np.asarray(cv2.transform(np.maximum(colours, 0) ** gamma, mixing)).clip(0, 1)


def _misdetected(faces: Floats, random: Generator) -> Floats:
    """What a less lucky search would give: some faces missed, all a little off, at times a false one."""
    kept = faces[(random.random(len(faces)) > 0.15) | (np.arange(len(faces)) == 0)]
    kept = kept + kept[:, 2:] * random.normal(0, (0.03, 0.03, 0.06), kept.shape)
    false = random.uniform((0, 0, 0.04), (1, 1, 0.12))
    return np.vstack([kept, false]) if random.random() < 0.25 else kept
