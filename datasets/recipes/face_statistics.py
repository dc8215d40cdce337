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
from arfftools.vision.recognition.frontal import Description, FrontalView
from arfftools.vision.recognition.gallery import load_faces
from arfftools.vision.recognition.landmarks import (
    CHIN,
    FOREHEAD,
    LEFT_EYE,
    RIGHT_EYE,
    find_landmarks,
    steadied,
)
from arfftools.vision.recognition.signatures import CUES, FaceStatistics, unit, whitened
from arfftools_native.arrays import Bytes, Flags, Floats, Indices, Singles
from benchmarks.people import COLLECTIONS, photos_by_person
from benchmarks.retakes import CAMERAS, OBSTACLES, retaken

STRANGERS_ACCEPTED = 0.0075  # In the worst trial. The rest of the promised 1% is a margin.
_CHANGES = ((CAMERAS, 3), (OBSTACLES, 2))  # And how many of each kind every photo is put through.
_SHRINKAGE = 0.5
_NUISANCES = 160
_OBSTACLE_AXES = 12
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
    side_light: Singles
    collections: np.ndarray
    ranks: Indices
    people: Indices
    groups: Indices
    is_real: Flags
    is_clear: Flags

    def described(self, chosen: Flags) -> Description:
        return Description(self.cells[chosen], self.shown[chosen], self.side_light[chosen])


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
    cells, shown, side_light = map(
        np.array, zip(*(view.describe(one.face, one.landmarks) for one in photos), strict=True)
    )
    people = [f"{one.collection} {one.rank}" for one in photos]
    groups = [f"{one.collection} {one.change} {abs(view.turn(one.landmarks)) > _TURNED}" for one in photos]
    return Measured(
        shape,
        cells,
        shown,
        side_light,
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
    statistics = _fit_clear(faces, chosen & faces.is_clear)
    identities = unit(statistics.parts(statistics.signatures(faces.described(chosen))).identity)
    people, clear = faces.people[chosen], faces.is_clear[chosen]
    # Whatever an obscured face shares with its person's clear photos is the person, and not the obstacle.
    own = unit((people[~clear, None] == people[clear]).astype(np.float32) @ identities[clear])
    changes = identities[~clear] - own * (identities[~clear] * own).sum(axis=1, keepdims=True)
    return replace(statistics, obstacles=_leading_axes(changes, _OBSTACLE_AXES)[0])


def _fit_clear(faces: Measured, chosen: Flags) -> FaceStatistics:
    shown, people, groups = faces.shown[chosen, None], faces.people[chosen], faces.groups[chosen]
    usual = (faces.cells[chosen] * shown).sum(axis=0) / shown.sum(axis=0)
    cells = (faces.cells[chosen] - usual) * shown
    whitenings = {name: _whitening(cue.blocks(cells), people, cue.length) for name, cue in CUES.items()}
    rows = whitened(cells, whitenings)
    centre = rows.mean(axis=0)
    within = _within_people(rows, people) / len(rows) ** 0.5
    large = np.flatnonzero(np.bincount(groups) >= _FEWEST_IN_A_GROUP)
    between = np.array([rows[groups == group].mean(axis=0) - centre for group in large]) / len(large) ** 0.5
    nuisances, variances = _leading_axes(np.vstack([within, between]), _NUISANCES)
    floor = np.square(within).sum() / len(centre)
    damping = 1 - np.sqrt(floor / (floor + variances))
    return FaceStatistics(faces.shape, usual, whitenings, centre, nuisances, damping, obstacles=nuisances[:0])


def _leading_axes(rows: Singles, count: int) -> tuple[Singles, Singles]:
    """The directions in which the rows reach furthest from zero, and the sum of squares along each."""
    squares, mixes = (part[..., -count:] for part in np.linalg.eigh(rows @ rows.T))
    return (mixes / squares**0.5).T @ rows, squares


def _whitening(blocks: Singles, people: Indices, length: int) -> Singles:
    """For each block, its leading components, scaled so that one person's photos vary alike in them all."""
    axes = np.linalg.eigh(blocks.mT @ blocks)[1][..., -length:]
    within = _within_people(blocks @ axes, people)
    variances, turns = np.linalg.eigh(within.mT @ within / len(people))
    return axes @ (turns / np.sqrt(variances + _SHRINKAGE * variances.mean(axis=1, keepdims=True))[:, None])


def _within_people(rows: Singles, people: Indices) -> Singles:
    members = (people[:, None] == np.unique(people)).astype(np.float32)
    return rows - members @ ((members / members.sum(axis=0)).T @ rows)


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
                statistics.signatures(faces.described(tested)),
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
