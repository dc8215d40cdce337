"""Making many training scenes out of a few photos, most of which show light skin in good light."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from arfftools.vision.skin.boosted.scene import SCENE_AREA, Scene, with_area
from arfftools_native.arrays import Bytes, Flags, Floats, Singles

# Darker skin takes more from blue than from red.
_DARKENING = np.array([0.38, 0.43, 0.44], dtype=np.float32)
# Trees that compare colours with the faces' can learn from far odder light than those with no such guide.
_LIGHT_SPREAD_WITH_FACES = 1.8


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


def varied(example: Example, random: Generator) -> Example:
    """A randomly changed copy, which keeps at least one face if it had any."""
    has_faces = len(example.scene.faces) > 0
    if random.random() < (0.33 if has_faces else 0.65):
        example = (_around_a_face if has_faces else _anywhere)(example, random)
    scene = example.scene
    colours = scene.rgb * np.float32(1 / 255)
    skin = np.asarray(cv2.blur(example.skin, (3, 3)))[..., None] * np.float32(1 / 255)
    if random.random() < (0.25 if has_faces else 0.1):
        colours = _relit(colours, random, 1.7) * (1 - skin) + colours * skin
    if random.random() < 0.35:
        amount = random.uniform(0.3, 1)
        colours += skin * (colours ** (1 + 0.3 * amount) * (1 - amount * _DARKENING) - colours)
    colours = _relit(colours, random, _LIGHT_SPREAD_WITH_FACES if has_faces else 1)
    rgb = (colours * 255 + 0.5).astype(np.uint8)
    if random.random() < 0.2:
        small = with_area(rgb, int(SCENE_AREA * random.uniform(0.3, 1) ** 2))
        rgb = np.asarray(cv2.resize(small, example.skin.shape[::-1]))
    return Example(Scene(rgb, _misdetected(scene.faces, random) if has_faces else scene.faces), example.skin)


def _around_a_face(example: Example, random: Generator) -> Example:
    faces, share = example.scene.faces, random.uniform(0.35, 0.8)
    corner = np.clip(random.choice(faces)[:2] - share * random.uniform(0.2, 0.8, 2), 0, 1 - share)
    faces = (faces - (*corner, 0)) / share
    rgb, skin = (_part(pixels, corner, corner + share) for pixels in (example.scene.rgb, example.skin))
    return Example(Scene(rgb, faces[np.all(np.abs(faces[:, :2] - 0.5) <= 0.5 + 1e-9, axis=1)]), skin)


def _anywhere(example: Example, random: Generator) -> Example:
    """A part of any shape, any way up. In photos without a face, limbs come in from every side."""
    shares, turns = random.uniform(0.3, 0.9, 2), int(random.integers(4))
    corner = random.uniform(0, 1 - shares)
    turned = (np.rot90(pixels, turns) for pixels in (example.scene.rgb, example.skin))
    rgb, skin = (_part(pixels, corner, corner + shares) for pixels in turned)
    return Example(Scene(rgb, example.scene.faces), skin)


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
