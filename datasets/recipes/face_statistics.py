"""Makes arfftools_datasets/face_statistics.model from the tuning people of the public face collections.

From the checkout: PYTHONPATH=. python datasets/recipes/face_statistics.py DATA_FOLDER OUTPUT.model
"""

import itertools
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from arfftools.vision.recognition.aligned import person_distances
from arfftools.vision.recognition.frontal import FrontalView
from arfftools.vision.recognition.gallery import load_faces
from arfftools.vision.recognition.landmarks import (
    CHIN,
    FOREHEAD,
    LEFT_EYE,
    RIGHT_EYE,
    find_landmarks,
    steadied,
)
from arfftools.vision.recognition.signatures import CUES, FaceStatistics, whitened
from arfftools_native.arrays import Bytes, Flags, Floats, Indices, Singles
from benchmarks.people import COLLECTIONS, photos_by_person
from benchmarks.retakes import CAMERAS, OBSTACLES, retaken

STRANGERS_ACCEPTED = 0.0075  # In the worst trial. The rest of the promised 1% is a margin.
_CHANGES = ((CAMERAS, 3), (OBSTACLES, 2))  # And how many of each kind every photo is put through.
_SHRINKAGE = 0.5
_NUISANCES = 200
_OBSTACLE_WEIGHT = 0.5  # Obstacles change so much that at full weight they would drown the other nuisances.
_TURNED = 0.4  # Radians.
_FEWEST_IN_A_GROUP = 9


@dataclass(frozen=True)
class Sample:
    """One photo, as it is or under a made-up `change`. `rank` numbers the people of a collection."""

    collection: str
    rank: int
    change: str
    face: Bytes
    landmarks: Floats


@dataclass(frozen=True)
class Measured:
    """Arrays with an entry for each sample. A group shares its collection, change and kind of pose."""

    shape: Floats
    cells: Singles
    shown: Singles
    collections: np.ndarray
    ranks: Indices
    people: Indices
    groups: Indices
    is_real: Flags
    is_clear: Flags


def samples(data: Path) -> Iterator[Sample]:
    random = np.random.default_rng(1)
    turns = [(itertools.cycle(changes), count) for changes, count in _CHANGES]
    for collection in COLLECTIONS:
        for rank, paths in enumerate(photos_by_person(data, collection, "tuning").values()):
            for face in load_faces(paths):
                if (found := find_landmarks(face)) is not None:
                    landmarks = steadied(face, found)
                    yield Sample(collection, rank, "", face, landmarks)
                    for change in [next(turn) for turn, count in turns for _ in range(count)]:
                        yield Sample(collection, rank, change, *retaken(face, landmarks, change, random))


def measured(photos: Sequence[Sample]) -> Measured:
    shape = np.mean([_upright(photo.landmarks) for photo in photos if not photo.change], axis=0)
    view = FrontalView(shape)
    cells, shown = map(np.array, zip(*(view.cells(one.face, one.landmarks) for one in photos), strict=True))
    people = [f"{one.collection} {one.rank}" for one in photos]
    groups = [f"{one.collection} {one.change} {abs(view.turn(one.landmarks)) > _TURNED}" for one in photos]
    return Measured(
        shape,
        cells,
        shown,
        np.array([photo.collection for photo in photos]),
        np.array([photo.rank for photo in photos]),
        np.unique(people, return_inverse=True)[1],
        np.unique(groups, return_inverse=True)[1],
        np.array([not photo.change for photo in photos]),
        np.array([photo.change not in OBSTACLES for photo in photos]),
    )


def _upright(landmarks: Floats) -> Floats:
    """Centred, facing the front, and with the eyes' outer corners 1 apart."""
    eyes, down = landmarks[LEFT_EYE] - landmarks[RIGHT_EYE], landmarks[CHIN] - landmarks[FOREHEAD]
    across = eyes / np.linalg.norm(eyes)
    down = down - across * (across @ down)
    down /= np.linalg.norm(down)
    axes = np.column_stack([across, down, np.cross(across, down)])
    return (landmarks - landmarks.mean(axis=0)) @ axes / np.linalg.norm(eyes)


def fit(faces: Measured, chosen: Flags) -> FaceStatistics:
    """The statistics of the chosen samples, as yet without a threshold."""
    shown, people, groups = faces.shown[chosen, None], faces.people[chosen], faces.groups[chosen]
    clear = faces.is_clear[chosen]  # Obstacles are nuisances, and have no part in what a usual face is like.
    usual = (faces.cells[chosen] * shown)[clear].sum(axis=0) / shown[clear].sum(axis=0)
    cells = (faces.cells[chosen] - usual) * shown
    whitenings = {
        name: _whitening(cue.blocks(cells[clear]), people[clear], cue.length) for name, cue in CUES.items()
    }
    rows = whitened(cells, whitenings)
    centre = rows[clear].mean(axis=0)
    weights = np.where(clear, 1, _OBSTACLE_WEIGHT).astype(np.float32)
    within = _within_people(rows, people, weights) * np.sqrt(weights / clear.sum(), dtype=np.float32)[:, None]
    large = np.flatnonzero(np.bincount(groups[clear]) >= _FEWEST_IN_A_GROUP)
    between = np.array([rows[groups == group].mean(axis=0) - centre for group in large]) / len(large) ** 0.5
    changes = np.vstack([within, between])
    variances, mixes = (part[..., -_NUISANCES:] for part in np.linalg.eigh(changes @ changes.T))
    floor = np.square(within[clear]).sum() / len(centre)
    damping = 1 - np.sqrt(floor / (floor + variances))
    return FaceStatistics(
        faces.shape, usual, whitenings, centre, (mixes / variances**0.5).T @ changes, damping
    )


def _whitening(blocks: Singles, people: Indices, length: int) -> Singles:
    """For each block, its leading components, scaled so that one person's photos vary alike in them all."""
    axes = np.linalg.eigh(blocks.mT @ blocks)[1][..., -length:]
    within = _within_people(blocks @ axes, people, np.ones(len(people), np.float32))
    variances, turns = np.linalg.eigh(within.mT @ within / len(people))
    return axes @ (turns / np.sqrt(variances + _SHRINKAGE * variances.mean(axis=1, keepdims=True))[:, None])


def _within_people(rows: Singles, people: Indices, weights: Singles) -> Singles:
    """Each row less the weighted mean of its person's."""
    members = (people[:, None] == np.unique(people)).astype(np.float32)
    shares = members * weights[:, None]
    return rows - members @ ((shares / shares.sum(axis=0)).T @ rows)


def trials(faces: Measured) -> dict[tuple[str, str, int], tuple[Floats, Floats]]:
    """The distances of true claims and of strangers, under statistics that were fitted without them.

    Left out are half of every collection's people, and then each collection as a whole, which stands for a
    studio that the statistics have never met. The keys are what was left out, the collection, and the photos
    enrolled.
    """
    folds = [("people", faces.ranks % 2 == half) for half in (0, 1)]
    folds += [("collection", faces.collections == name) for name in COLLECTIONS]
    found: dict[tuple[str, str, int], list[tuple[Floats, Floats]]] = {}
    for kind, is_out in folds:
        statistics = fit(faces, ~is_out)
        for collection in np.unique(faces.collections[is_out]).tolist():
            tested = is_out & faces.is_real & (faces.collections == collection)
            signatures, people = (
                statistics.signatures(faces.cells[tested], faces.shown[tested]),
                faces.people[tested],
            )
            for photos in (1, 3, 5):
                if photos < np.bincount(people).max():
                    claims = _claims(statistics, signatures, people, photos)
                    found.setdefault((kind, collection, photos), []).append(claims)
    return {key: tuple(map(np.concatenate, zip(*parts, strict=True))) for key, parts in found.items()}


def _claims(
    statistics: FaceStatistics, signatures: Singles, people: Indices, photos: int
) -> tuple[Floats, Floats]:
    """Every run of `photos` of a person's photos is enrolled, and every other photo claims to be it."""
    own = [np.flatnonzero(people == person) for person in np.unique(people)]
    runs = np.array([np.roll(places, -start)[:photos] for places in own for start in range(len(places))])
    owners = np.repeat(np.arange(len(runs)), photos)
    distances = person_distances(statistics, signatures, signatures[runs.ravel()], owners)
    is_true = people[:, None] == people[runs[:, 0]]
    is_enrolled = (np.arange(len(people))[:, None, None] == runs).any(axis=2)
    return distances[is_true & ~is_enrolled], distances[~is_true]


def calibrated(faces: Measured) -> FaceStatistics:
    """The statistics of all the samples, with the largest threshold that is safe in every trial."""
    results = trials(faces)
    threshold = min(np.quantile(strangers, STRANGERS_ACCEPTED) for _, strangers in results.values())
    # The nearest strangers thin out about exponentially, and the mean of such a tail is its scale.
    strangers = np.concatenate([strangers for _, strangers in results.values()])
    tail = np.mean(threshold - strangers[strangers < threshold])
    for key, distances in results.items():
        accepted, let_in = (np.mean(side <= threshold) for side in distances)
        print("{} left out, {}, {} enrolled:".format(*key), f"{accepted:.0%} true, {let_in:.2%} strangers")
    print(f"threshold {threshold:.3f}, tail {tail:.4f}")
    statistics = fit(faces, np.ones(len(faces.people), bool))
    return replace(statistics, threshold=round(float(threshold), 3), tail=round(float(tail), 4))


if __name__ == "__main__":
    calibrated(measured(list(samples(Path(sys.argv[1]))))).save(sys.argv[2])
