"""Drawn faces of nobody, so that the tests need no photos."""

import cv2
import numpy as np

from arfftools.vision.images import save_image
from arfftools.vision.recognition.gallery import FaceGallery

SKIN = np.array([1.0, 0.68, 0.45])


def face(person, photo=0):
    """A 56 x 48 face. The person decides its features and freckles; the photo its mouth, shift and noise."""
    own, chance = np.random.default_rng(person), np.random.default_rng([person, photo])
    canvas = np.full((56, 48), 70, np.uint8)
    cv2.ellipse(canvas, (24, 28), (int(own.integers(18, 23)), 26), 0, 0, 360, int(own.integers(150, 200)), -1)
    gap, level = int(own.integers(8, 11)), int(own.integers(20, 23))
    for x in (24 - gap, 24 + gap):
        cv2.ellipse(canvas, (x, level), (4, 2), 0, 0, 360, 40, -1)
    cv2.line(canvas, (24, 24), (24, int(own.integers(31, 35))), 110, 2)
    cv2.ellipse(canvas, (24, 41), (int(own.integers(6, 10)), int(chance.integers(1, 4))), 0, 0, 180, 60, 2)
    freckles = cv2.GaussianBlur(own.normal(0, 90, canvas.shape), (0, 0), 2)
    levels = cv2.GaussianBlur(canvas, (0, 0), 0.8) + freckles + chance.normal(0, 2, canvas.shape)
    return np.roll(levels, chance.integers(0, 2), axis=1).clip(0, 255).astype(np.uint8)


def coloured(grey, tint=SKIN):
    return (grey[..., None] * tint).astype(np.uint8)


def gallery(people, photos):
    pairs = [(person, photo) for person in people for photo in photos]
    return FaceGallery.of([face(*pair) for pair in pairs], [f"p{person}" for person, _ in pairs])


def write_folders(root, people, photos):
    for person in people:
        for photo in photos:
            save_image(coloured(face(person, photo)), root / f"p{person}" / f"{photo}.png")
    return root


def scene(placed):
    """A shaded wall with a striped cloth, and each RGB face at its (x, y)."""
    wall = coloured(np.tile(np.linspace(120, 220, 260), (150, 1)), (1.0, 0.95, 0.9))
    wall[115:] = coloured(np.tile(110 + 60 * np.sin(np.arange(260) / 3), (35, 1)))
    for (x, y), pixels in placed.items():
        wall[y : y + pixels.shape[0], x : x + pixels.shape[1]] = pixels
    return wall
