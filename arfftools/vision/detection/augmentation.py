"""Random changes of pose, focus and light that make many training examples out of few."""

import cv2
import numpy as np

from arfftools_native.arrays import Bytes, Floats, Singles
from arfftools_native.image.warp import warp_patches


def augment(patches: Bytes, random: np.random.Generator, *, strength: float = 1.0) -> Bytes:
    """A changed copy of each patch.

    Objects and background must both go through this, or a model learns to spot the changes themselves.
    """
    pixels = _repose(patches, random, strength) / np.float32(255)
    _cover(pixels, random, 0.2 * strength)
    _cut_off(pixels, random, 0.12 * strength)
    pixels = _relight(_refocus(pixels, random, strength), random, strength)
    return (np.clip(pixels, 0, 1) * 255 + 0.5).astype(np.uint8)


def fragments(patches: Bytes, random: np.random.Generator) -> Bytes:
    """A magnified, turned part of each patch: what a window sees when it is far too small for the object."""
    count, height, width = patches.shape
    size = random.uniform(0.3, 0.55, (count,))
    maps = _turns(random.uniform(-np.pi, np.pi, (count,)), size, size)
    maps[:, :, 2] = random.uniform(-0.55, 0.55, (count, 2)) * (1 - size[:, None]) * (width, height)
    return warp_patches(patches, maps, np.zeros(count)).astype(np.uint8)


def tilted(patches: Bytes, degrees: Floats) -> Bytes:
    """Each patch leaning clockwise by its angle. What would come from beyond its corners is smeared in."""
    ones = np.ones(len(patches))
    return warp_patches(patches, _turns(-np.radians(degrees), ones, ones), 0 * ones).astype(np.uint8)


def _repose(patches: Bytes, random: np.random.Generator, strength: float) -> Singles:
    count, height, width = patches.shape
    size = np.exp(random.uniform(-0.16, 0.1, count) * strength)
    stretch = np.exp(random.normal(0, 0.06 * strength, count))
    maps = _turns(random.normal(0, 0.22 * strength, (count,)), size * stretch, size / stretch)
    maps[:, :, 2] = random.normal(0, 0.04 * strength, (count, 2)) * (width, height)
    bends = random.uniform(-0.28, 0.28, count) * _sometimes(random, count, 0.5)[:, 0, 0] * strength * width
    return warp_patches(patches, maps, bends)


def _turns(angles: Floats, across: Floats, down: Floats) -> Floats:
    cos, sin, zero = np.cos(angles), np.sin(angles), np.zeros(len(angles))
    return np.stack([across * cos, -across * sin, zero, down * sin, down * cos, zero], 1).reshape(-1, 2, 3)


def _cover(pixels: Singles, random: np.random.Generator, chance: float) -> None:
    """Hide a part of some patches behind a piece of another, upside down."""
    count, height, width = pixels.shape
    for index in np.flatnonzero(random.random(count) < chance):
        y, x, tall, wide = (
            random.uniform((0, 0, 0.15, 0.15), (0.85, 0.85, 0.45, 0.45)) * ((height, width) * 2)
        ).astype(int)
        part = np.s_[y : y + tall, x : x + wide]
        pixels[index][part] = pixels[index - 1, ::-1][part]


def _cut_off(pixels: Singles, random: np.random.Generator, chance: float) -> None:
    """Replace one side of some patches: as the image's edge does, or with a side of another patch."""
    for index in np.flatnonzero(random.random(len(pixels)) < chance):
        turns = random.choice((0, 1, 1, 2, 3, 3))
        patch = np.rot90(pixels[index], turns)
        depth = int(random.uniform(0.15, 0.42) * len(patch))
        patch[:depth] = (
            patch[depth] if random.random() < 0.6 else np.rot90(pixels[index - 1], turns + 2)[:depth]
        )


def _refocus(pixels: Singles, random: np.random.Generator, strength: float) -> Singles:
    """Blur some patches and sharpen others."""
    amounts = random.uniform(-2.0, 1.0, len(pixels)).astype(np.float32)
    spreads = np.ones(len(pixels))
    far = random.random(len(pixels)) < 0.12 * strength
    amounts[far], spreads[far] = 1, random.uniform(1, 2.5, far.sum())
    blurred = np.array(
        [cv2.GaussianBlur(one, (0, 0), spread) for one, spread in zip(pixels, spreads, strict=True)]
    )
    return np.asarray(pixels + amounts[:, None, None] * (blurred - pixels))


def _relight(pixels: Singles, random: np.random.Generator, strength: float) -> Singles:
    """Change the gamma, light from one side, overexpose or dim, and add grain."""
    count, height, width = pixels.shape

    def normal(spread: float) -> Singles:
        return random.standard_normal((count, 1, 1), np.float32) * np.float32(spread * strength)

    y, x = (np.linspace(-1, 1, side, dtype=np.float32) for side in (height, width))
    pixels = np.clip(pixels, 1e-3, 1) ** np.exp(normal(0.35))
    shadow = np.tanh(3 * (x + normal(0.3))) * normal(0.5) * _sometimes(random, count, 0.4)
    pixels *= np.exp(shadow + normal(0.15)) * np.exp(y[:, None] * normal(0.2))
    pixels /= np.maximum(pixels.max(axis=(1, 2), keepdims=True) / 1.15, 1)
    np.minimum(pixels, 1, out=pixels)
    grain = random.random(pixels.shape, np.float32) - np.float32(0.5)
    pixels += grain * (normal(0.1) * _sometimes(random, count, 0.5))
    pixels *= np.exp(-np.abs(normal(0.6)))
    return pixels


def _sometimes(random: np.random.Generator, count: int, chance: float) -> Singles:
    return (random.random((count, 1, 1)) < chance).astype(np.float32)
