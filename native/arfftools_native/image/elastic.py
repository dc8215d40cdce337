"""Elastic matching: each patch of one face finds its best match nearby in another.

Patches are described by HOG cells, which lighting changes little, and may move on their own, which absorbs
expression, pose and framing.
"""

import functools

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from arfftools_native.arrays import Bytes, Singles
from arfftools_native.image.hog import BRIGHTENED, hog

_CELL = 6  # Pixels. The other lengths are in cells.
_SIDE = 17
_PATCH = 3
_STRIDE = 2
_REACH = 4
_ORIENTATIONS = 6
_HIGHEST_FREQUENCY = 3

FACE_SIDE = _SIDE * _CELL


def enrolled_patches(faces: Bytes) -> Singles:
    """The patches of (faces, FACE_SIDE, FACE_SIDE) pixels that will look for a match."""
    return _patches(faces, _STRIDE)


def probe_patches(faces: Bytes) -> Singles:
    """Every patch of (faces, FACE_SIDE, FACE_SIDE) pixels, and of their mirror images."""
    return _patches(np.concatenate([faces, faces[..., ::-1]]), 1)


def mismatch(probes: Singles, enrolled: Singles) -> Singles:
    """One less the mean cosine of each enrolled patch with its best match in a probe or its mirror image."""
    count, length = probes.shape[2] // 2, probes.shape[3]
    total = np.zeros((count, enrolled.shape[2]), np.float32)
    for row, column in np.ndindex(enrolled.shape[:2]):
        nearby = probes[_around(row), _around(column)].reshape(-1, length)
        total += (nearby @ enrolled[row, column].T).reshape(-1, *total.shape).max(axis=0)
    return np.asarray(np.maximum(1 - total / (enrolled.shape[0] * enrolled.shape[1]), 0))


def _around(step: int) -> slice:
    return slice(max(step * _STRIDE - _REACH, 0), step * _STRIDE + _REACH + 1)


def _patches(pixels: Bytes, stride: int) -> Singles:
    """Unit descriptors of shape (rows, columns, faces, length)."""
    if pixels.shape[1:] != (FACE_SIDE, FACE_SIDE):
        raise ValueError(f"need faces of {FACE_SIDE} x {FACE_SIDE} pixels, got {pixels.shape}")
    bright = BRIGHTENED[pixels]
    cells = np.sqrt(hog(bright, cell_size=_CELL, orientations=_ORIENTATIONS)[:, : 2 * _ORIENTATIONS])
    windows = sliding_window_view(cells, (_PATCH, _PATCH), axis=(2, 3))[:, :, ::stride, ::stride]
    windows = windows.transpose(2, 3, 0, 1, 4, 5)
    patches = windows.reshape(-1, len(_basis())) @ _basis()
    patches /= np.maximum(np.linalg.norm(patches, axis=1, keepdims=True), 1e-3)
    return np.asarray(patches.reshape(*windows.shape[:3], -1))


@functools.cache
def _basis() -> Singles:
    """Low frequencies over direction and position, the coarsest turned down since all patches share them."""
    angles = np.arange(2 * _ORIENTATIONS) * np.pi / _ORIENTATIONS
    harmonics = [wave(n * angles) for n in range(1, _HIGHEST_FREQUENCY + 1) for wave in (np.cos, np.sin)]
    cosines = np.cos(np.outer(np.arange(_PATCH), np.arange(_PATCH) + 0.5) * np.pi / _PATCH)
    cosines /= np.linalg.norm(cosines, axis=1, keepdims=True)
    shapes = [
        np.outer(cosines[down], cosines[across]).ravel() * max(np.sqrt(down + across), 0.5)
        for down, across in np.ndindex(_PATCH, _PATCH)
        if down + across <= _HIGHEST_FREQUENCY
    ]
    products = np.kron([np.full(len(angles), np.sqrt(0.5)), *harmonics], shapes)
    return np.ascontiguousarray(products[1:].T, np.float32)  # The first is only the patch's contrast.
