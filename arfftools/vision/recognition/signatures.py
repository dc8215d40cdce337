"""A face's signature: what sets it apart from other people's, and the conditions in which it was taken.

The statistics behind it ship with arfftools. datasets/arfftools_datasets/face_statistics.md says how they
were made.
"""

from __future__ import annotations

import functools
import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib import resources
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from arfftools.core.archive import Archive, open_archive, write_archive
from arfftools.core.atomic import PathLike
from arfftools.core.progress import track
from arfftools.vision.recognition.frontal import EDGES, PATTERNS, TONES, Description, FrontalView
from arfftools.vision.recognition.landmarks import crop_landmarks, steadied
from arfftools_native.arrays import Bytes, Floats, Singles
from arfftools_native.runtime.blas import one_blas_thread
from arfftools_native.runtime.threads import parallel_map

_KIND, _VERSION = "set of face statistics", 1
_EVIDENCE_POWER = 0.1  # Strangers match by chance more easily where a crop shows only part of the face.
_REMEMBERED = 1024  # Faces. A study enrols the same photos many times over.


class Cue(NamedTuple):
    """Square blocks of `side` cells, `stride` apart, each reduced to `length` numbers."""

    channels: slice
    side: int
    stride: int
    length: int
    weight: float

    def blocks(self, cells: Singles) -> Singles:
        """(blocks, faces, values) from (faces, channels, rows, columns)."""
        windows = sliding_window_view(cells[:, self.channels], (self.side, self.side), axis=(2, 3))
        windows = windows[:, :, :: self.stride, :: self.stride].transpose(2, 3, 0, 1, 4, 5)
        return windows.reshape(windows.shape[0] * windows.shape[1], len(cells), -1)


class Parts(NamedTuple):
    """What signatures hold: two vectors of about length 1 for each face, and its `Description.side_light`."""

    identity: Singles
    conditions: Singles
    side_light: Singles


CUES = {
    "edges": Cue(EDGES, side=2, stride=1, length=16, weight=1.0),
    "patterns": Cue(PATTERNS, side=3, stride=2, length=32, weight=0.8),
    "tones": Cue(TONES, side=3, stride=2, length=24, weight=0.7),
}


@dataclass(frozen=True, eq=False)
class FaceStatistics:
    """How faces differ between people, and how photos of one person differ.

    `shape` holds the average landmarks and `usual_cells` the average cells. `whitenings` has a matrix for
    each block of each cue, and `centre` is the average of what they give. Lighting, pose, expression and
    camera move a face along the orthonormal rows of `nuisances`; `damping` is the share of each to take out.
    Masks, glasses and hard shadows move what is left along the rows of `obstacles`.

    `threshold` is the distance that keeps strangers out of one person's account. `tail` is how much lower it
    must be to let in e times fewer.
    """

    shape: Floats
    usual_cells: Singles
    whitenings: Mapping[str, Singles]
    centre: Singles
    nuisances: Singles
    damping: Singles
    obstacles: Singles
    threshold: float = 0.0
    tail: float = 0.0

    @functools.cached_property
    def view(self) -> FrontalView:
        return FrontalView(self.shape)

    @functools.cached_property
    def fingerprint(self) -> str:
        """Signatures can be compared only if this was the same when they were made."""
        return hashlib.sha256(self.centre.tobytes() + self.damping.tobytes()).hexdigest()[:16]

    @property
    def length(self) -> int:
        return len(self.centre) + len(self.nuisances) + 1

    def signatures(self, faces: Description) -> Singles:
        """A row for each face, which `parts` takes apart."""
        cells, shown, side_light = faces
        rows = whitened((cells - self.usual_cells) * shown[:, None], self.whitenings) - self.centre
        conditions = rows @ self.nuisances.T * self.damping
        evidence = shown.mean(axis=(1, 2))[:, None] ** _EVIDENCE_POWER
        return np.hstack(
            [unit(rows - conditions @ self.nuisances) * evidence, unit(conditions), side_light[:, None]]
        )

    def parts(self, signatures: Singles) -> Parts:
        identity, conditions = np.split(signatures[:, :-1], [len(self.centre)], axis=1)
        return Parts(identity, conditions, signatures[:, -1])

    def shares_shown(self, signatures: Singles) -> Singles:
        """How much of each face its picture shows, which the length of its identity records."""
        lengths = np.linalg.norm(self.parts(signatures).identity, axis=1)
        return np.asarray(np.maximum(lengths ** (1 / _EVIDENCE_POWER), 1e-3))

    def save(self, path: PathLike) -> None:
        names = ("shape", "usual_cells", "centre", "nuisances", "damping", "obstacles")
        arrays = {name: getattr(self, name) for name in names} | dict(self.whitenings)
        halved = {name: array.astype(np.float16) for name, array in arrays.items()}
        fields = {"threshold": self.threshold, "tail": self.tail}
        write_archive(Archive(_KIND, _VERSION, fields, halved), path)


@functools.cache
def face_statistics() -> FaceStatistics:
    """The statistics that ship with arfftools."""
    with (
        resources.as_file(resources.files("arfftools_datasets") / "face_statistics.model") as path,
        open_archive(path, _KIND, newest_version=_VERSION) as archive,
    ):
        arrays = {name: array.astype(np.float32) for name, array in archive.arrays.items()}
        return FaceStatistics(
            arrays["shape"].astype(float),
            arrays["usual_cells"],
            {name: arrays[name] for name in CUES},
            arrays["centre"],
            arrays["nuisances"],
            arrays["damping"],
            arrays["obstacles"],
            **archive.fields,
        )


def signatures_of(faces: Sequence[Bytes]) -> Singles:
    """A row for each cropped grey face. It is all zeros for a picture that shows no face."""
    with one_blas_thread():
        rows = parallel_map(lambda face: _signature(face.shape, face.tobytes()), faces)
        empty = np.zeros((0, face_statistics().length))
        return np.vstack([empty, *track(rows, "Measuring faces", len(faces))], dtype=np.float32)


@functools.lru_cache(_REMEMBERED)
def _signature(shape: tuple[int, ...], pixels: bytes) -> Singles:
    statistics, face = face_statistics(), np.frombuffer(pixels, np.uint8).reshape(shape)
    if (landmarks := crop_landmarks(face)) is None:
        return np.zeros((1, statistics.length), np.float32)
    description = statistics.view.describe(face, steadied(face, landmarks))
    as_one_of_many = Description(*(part[None] for part in description))
    # Rounded as in a saved user base, so that saving changes no distance.
    return statistics.signatures(as_one_of_many).astype(np.float16).astype(np.float32)


def whitened(cells: Singles, whitenings: Mapping[str, Singles]) -> Singles:
    """A row for each face's centred cells. Each block has the same length, so that none dominates."""
    parts = []
    for name, cue in CUES.items():
        blocks = unit(cue.blocks(cells) @ whitenings[name])
        parts.append(cue.weight * unit(blocks.transpose(1, 0, 2).reshape(len(cells), -1)))
    return np.hstack(parts)


def unit(rows: Singles) -> Singles:
    """Each row at length 1. Zeros stay zeros."""
    return np.asarray(rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-6))
