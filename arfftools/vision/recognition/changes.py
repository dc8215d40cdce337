"""Made-up changes of lighting and framing, to see how well a method stands up to them."""

import cv2
import numpy as np

from arfftools_native.arrays import Bytes


def relit(face: Bytes, random: np.random.Generator) -> Bytes:
    """Lit from a random side, down to a fifth of the light in the shadow, with another gamma and noise."""
    y, x = np.meshgrid(*(np.linspace(-1, 1, side) for side in face.shape), indexing="ij")
    angle, hardness = random.uniform(0, 2 * np.pi), random.uniform(1, 8)
    light = 0.2 + 0.9 / (1 + np.exp(-hardness * (np.cos(angle) * x + np.sin(angle) * y)))
    levels = 255 * light * (face / 255) ** np.exp(random.uniform(-0.5, 0.5))
    return np.asarray((levels + random.normal(0, 2, face.shape)).clip(0, 255), np.uint8)


def recropped(face: Bytes, random: np.random.Generator) -> Bytes:
    """Zoomed by up to 15%, shifted by up to 8% and turned by up to 6 degrees."""
    height, width = face.shape
    angle, zoom = random.uniform(-6, 6), float(np.exp(random.uniform(-0.15, 0.15)))
    motion = np.asarray(cv2.getRotationMatrix2D((width / 2, height / 2), angle, zoom), np.float64)
    motion[:, 2] += random.uniform(-0.08, 0.08, 2) * (width, height)
    return np.asarray(
        cv2.warpAffine(face, motion, (width, height), borderMode=cv2.BORDER_REPLICATE), np.uint8
    )
