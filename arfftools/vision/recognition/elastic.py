"""The elastic method: patches of whole cropped faces, hair and outline included. Nothing is learnt."""

from __future__ import annotations

import functools
from collections.abc import Sequence

import numpy as np

from arfftools.core.progress import track
from arfftools.vision.recognition.faces import stacked
from arfftools.vision.recognition.framing import Framer
from arfftools_native.arrays import Bytes, Flags, Floats, Indices, Singles
from arfftools_native.image.elastic import FACE_SIDE, enrolled_patches, mismatch, probe_patches
from arfftools_native.runtime.threads import parallel_map

_USUAL_MISMATCH = 0.46  # Between strangers. It counts as one more person, which steadies a small gallery.
_COHORT = 48
# Fixed block sizes keep the products in the cache, and their rounding the same at any thread count.
_PROBES_AT_ONCE = 8
_ENROLLED_AT_ONCE = 256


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
        self._blocks = list(
            parallel_map(enrolled_patches, map(_pixels, _in_blocks(faces, _ENROLLED_AT_ONCE)))
        )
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
            patches = probe_patches(_pixels(probes))
            return np.hstack([mismatch(patches, block) for block in self._blocks])

        batches = _in_blocks(faces, _PROBES_AT_ONCE)
        rows = track(parallel_map(compare, batches), "Comparing faces", len(batches))
        return np.vstack([np.zeros((0, len(self._owners))), *rows])


def _middle(face: Bytes) -> Bytes:
    """Two thirds of each side, low enough to keep the mouth."""
    height, width = face.shape
    return face[height // 5 : height - height * 2 // 15, width // 6 : width - width // 6]


def _in_blocks(faces: Sequence[Bytes], length: int) -> list[Sequence[Bytes]]:
    return [faces[start : start + length] for start in range(0, len(faces), length)]


def _pixels(faces: Sequence[Bytes]) -> Bytes:
    return stacked(faces, (FACE_SIDE, FACE_SIDE))
