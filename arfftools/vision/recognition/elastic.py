"""The default method: each patch of an enrolled face finds its best match nearby in the probe.

Patches are described by HOG cells, which lighting changes little, and may move on their own, which absorbs
expression, pose and framing. Nothing is learnt, so one photo of one person is enough.
"""

from __future__ import annotations

import functools
from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from arfftools.core.progress import track
from arfftools.vision.recognition.faces import stacked
from arfftools.vision.recognition.framing import Framer
from arfftools_native.arrays import Bytes, Flags, Floats, Indices, Singles
from arfftools_native.image.hog import hog
from arfftools_native.runtime.threads import parallel_map

_CELL = 6  # Pixels. The other lengths are in cells.
_SIDE = 17
_PATCH = 3
_STRIDE = 2
_REACH = 4
_ORIENTATIONS = 6
_HIGHEST_FREQUENCY = 3
_BRIGHTENED = np.rint(255 * np.sqrt(np.arange(256) / 255)).astype(np.uint8)

_USUAL_MISMATCH = 0.46  # Between strangers. It counts as one more person, which steadies a small gallery.
_COHORT = 48
# Fixed block sizes keep the products in the cache, and their rounding the same at any thread count.
_PROBES_AT_ONCE = 8
_ENROLLED_AT_ONCE = 256


def elastic_threshold(people: int) -> float:
    """The largest distance accepted. It is stricter for a few people, who say little about who is bland."""
    return round(0.8 - 0.1 / people, 3)


class ElasticMatcher:
    """Distances are near 1 between strangers and 0 between copies of one photo.

    A probe that is framed unlike the gallery gets two more tries: cut again, in case it is far looser, and
    against the middles of the enrolled faces, in case it is far tighter.
    """

    def __init__(self, faces: Sequence[Bytes], owners: Indices, framer: Framer) -> None:
        self._faces, self._owners, self._framer = faces, owners, framer
        self._whole = _EnrolledPatches(faces, owners)

    def distances(self, faces: Sequence[Bytes]) -> Floats:
        distances = self._whole.distances(faces)
        if rows := [row for row, face in enumerate(faces) if not self._framer.is_well_framed(face)]:
            misfits = [faces[row] for row in rows]
            recut = self._whole.distances(list(parallel_map(self._framer.reframed, misfits)))
            distances[rows] = np.min([distances[rows], recut, self._middles.distances(misfits)], axis=0)
        return distances

    @functools.cached_property
    def _middles(self) -> _EnrolledPatches:
        return _EnrolledPatches([_middle(face) for face in self._faces], self._owners)


class _EnrolledPatches:
    """Mismatches, each divided by how much the two faces usually mismatch other people.

    Without that a bland face, which is a little like everyone, would win too often.
    """

    def __init__(self, faces: Sequence[Bytes], owners: Indices) -> None:
        self._owners = owners
        self._people = int(owners[-1]) + 1
        self._blocks = list(parallel_map(_enrolled_patches, _in_blocks(faces, _ENROLLED_AT_ONCE)))
        cohort = np.unique(np.linspace(0, len(faces) - 1, _COHORT).round().astype(np.intp))
        mismatches = self._mismatches([faces[member] for member in cohort])
        self._usual = self._usual_mismatch(mismatches.T, owners[:, None] != owners[cohort])

    def distances(self, faces: Sequence[Bytes]) -> Floats:
        mismatches = self._mismatches(faces)
        nearest = self._owners[mismatches.argmin(axis=1)]
        usual = self._usual_mismatch(mismatches, nearest[:, None] != self._owners)
        return mismatches * _USUAL_MISMATCH / np.outer(usual, self._usual)

    def _usual_mismatch(self, mismatches: Floats, is_stranger: Flags) -> Floats:
        mean = (mismatches * is_stranger).sum(axis=1) / np.maximum(is_stranger.sum(axis=1), 1)
        return np.asarray((mean * (self._people - 1) + _USUAL_MISMATCH) / self._people)

    def _mismatches(self, faces: Sequence[Bytes]) -> Floats:
        def compare(probes: Sequence[Bytes]) -> Singles:
            pixels = _pixels(probes)
            patches = _patches(np.concatenate([pixels, pixels[..., ::-1]]))
            return np.hstack([_mismatch(patches, block) for block in self._blocks])

        batches = _in_blocks(faces, _PROBES_AT_ONCE)
        rows = track(parallel_map(compare, batches), "Comparing faces", len(batches))
        return np.vstack([np.zeros((0, len(self._owners))), *rows])


def _mismatch(probes: Singles, enrolled: Singles) -> Singles:
    """One less the mean cosine of each enrolled patch with its best match in a probe or its mirror image."""
    count, length = probes.shape[2] // 2, probes.shape[3]
    total = np.zeros((count, enrolled.shape[2]), np.float32)
    for row, column in np.ndindex(enrolled.shape[:2]):
        nearby = probes[_around(row), _around(column)].reshape(-1, length)
        total += (nearby @ enrolled[row, column].T).reshape(-1, *total.shape).max(axis=0)
    return np.asarray(np.maximum(1 - total / (enrolled.shape[0] * enrolled.shape[1]), 0))


def _middle(face: Bytes) -> Bytes:
    """Two thirds of each side, low enough to keep the mouth."""
    height, width = face.shape
    return face[height // 5 : height - height * 2 // 15, width // 6 : width - width // 6]


def _around(step: int) -> slice:
    return slice(max(step * _STRIDE - _REACH, 0), step * _STRIDE + _REACH + 1)


def _in_blocks(faces: Sequence[Bytes], length: int) -> list[Sequence[Bytes]]:
    return [faces[start : start + length] for start in range(0, len(faces), length)]


def _pixels(faces: Sequence[Bytes]) -> Bytes:
    return np.asarray(_BRIGHTENED[stacked(faces, (_SIDE * _CELL, _SIDE * _CELL))])


def _enrolled_patches(faces: Sequence[Bytes]) -> Singles:
    return _patches(_pixels(faces), _STRIDE)


def _patches(pixels: Bytes, stride: int = 1) -> Singles:
    """Unit descriptors of shape (rows, columns, faces, length)."""
    cells = np.sqrt(hog(pixels, cell_size=_CELL, orientations=_ORIENTATIONS)[:, : 2 * _ORIENTATIONS])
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
