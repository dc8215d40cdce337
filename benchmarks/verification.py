"""Both error rates of the default method, by collection, photos each and number of people enrolled."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from arfftools.vision.images import load_grey
from arfftools.vision.listing import find_images
from arfftools.vision.recognition.gallery import FaceGallery, load_faces
from arfftools.vision.recognition.landmarks import find_landmarks
from arfftools.vision.recognition.locating import locate_faces
from arfftools.vision.recognition.users import UserBase
from arfftools_native.arrays import Bytes, Flags
from benchmarks.harness import Figure
from benchmarks.people import COLLECTIONS, photos_by_person
from benchmarks.retakes import OBSTACLES, retaken

TITLES = {"orl": "ORL", "london": "London", "lfw": "LFW", "class_photos": "Class photos"}
_LEAST_ACCEPTED = {1: 0.5, 3: 0.7}
_CROWD = 1000


def verification_figures(data: Path, crops: Sequence[Bytes]) -> Iterator[Figure]:
    """`crops` are of other people, and fill up the largest user base."""
    crowd = UserBase(FaceGallery(crops[:_CROWD], [f"other {number}" for number in range(_CROWD)]))
    yield _crowd_figure(crowd)
    for collection in COLLECTIONS:
        people = photos_by_person(data, collection, "held out")
        names = [name for name, paths in people.items() for _ in paths]
        faces = FaceGallery(load_faces([path for paths in people.values() for path in paths]), names)
        for photos in [count for count in _LEAST_ACCEPTED if count < len(faces) // len(people)]:
            title = f"{TITLES[collection]}, {photos} photo{'s' * (photos > 1)} each"
            yield from _verified(title, *faces.split(photos), crowd, _LEAST_ACCEPTED[photos])
            yield from _named(title, *faces.split(photos))
    yield from _obstacle_figures(data)
    scenes = find_images(data / "skin/no_people")
    found = sum(bool(locate_faces(load_grey(path))) for path in scenes)
    yield Figure(
        f"Scenes of animals, rock and wood in which a face is seen, of {len(scenes)}", found, at_most=1
    )


def _verified(
    title: str, known: FaceGallery, probes: FaceGallery, crowd: UserBase, least: float
) -> Iterator[Figure]:
    people = known.people
    alone = [UserBase(only(known, [name])) for name in people]
    filled = replace(crowd, gallery=known + crowd.gallery.take(range(_CROWD - len(people))))
    is_true = np.array(probes.names)[:, None] == np.array(people)
    for enrolled, bases in ((1, alone), (len(people), [UserBase(known)]), (_CROWD, [filled])):
        accepted = np.hstack([_accepted(users, probes, people) for users in bases])
        row = f"{title}, {enrolled:,} enrolled"
        yield Figure(f"{row}: strangers accepted", float(accepted[~is_true].mean()), at_most=0.01)
        yield Figure(f"{row}: true claims accepted", float(accepted[is_true].mean()), at_least=least)


def _accepted(users: UserBase, probes: FaceGallery, people: Sequence[str]) -> Flags:
    columns = [users.position_of(name) for name in people if name in users.people]
    return users.distances(probes.faces)[:, columns] <= users.usable_threshold


def _named(title: str, known: FaceGallery, probes: FaceGallery) -> Iterator[Figure]:
    """Each person is in turn the one stranger, with everyone else enrolled."""
    strangers, rightly = [], []
    for stranger in known.people:
        users = UserBase(only(known, [name for name in known.people if name != stranger]))
        for name, distances in zip(probes.names, users.distances(probes.faces), strict=True):
            answer = users.name_for(distances)
            if name == stranger:
                strangers.append(answer is not None)
            else:
                rightly.append(answer == name)
    yield Figure(f"{title}, `recognize`: strangers named", float(np.mean(strangers)))
    yield Figure(f"{title}, `recognize`: users named", float(np.mean(rightly)))


def _crowd_figure(crowd: UserBase) -> Figure:
    """A collection that had no part at all in the statistics or the settings."""
    distances = crowd.distances(crowd.gallery.faces[:200])
    accepted = distances[~crowd.truth(crowd.gallery.names[:200])] <= crowd.usable_threshold
    return Figure(
        f"Caltech crops, {_CROWD:,} enrolled: strangers accepted", float(accepted.mean()), at_most=0.01
    )


def _obstacle_figures(data: Path) -> Iterator[Figure]:
    people = photos_by_person(data, "london", "held out")
    neutral, smiling = (load_faces([paths[photo] for paths in people.values()]) for photo in (0, 1))
    photos, names = [(face, find_landmarks(face)) for face in (*neutral, *smiling)], list(people)
    for seed, obstacle in enumerate(OBSTACLES):
        # One seed for all, so that everyone wears the very same glasses or stands in the very same light.
        faces = [retaken(*photo, obstacle, np.random.default_rng(seed))[0] for photo in photos]
        users = UserBase(FaceGallery(faces[: len(names)], names))
        accepted = _accepted(users, FaceGallery(faces[len(names) :], names), names)
        let_in = float(accepted[~np.eye(len(names), dtype=bool)].mean())
        yield Figure(f"London, {obstacle} for all: strangers accepted", let_in, at_most=0.01)


def only(gallery: FaceGallery, people: Sequence[str]) -> FaceGallery:
    """The faces of these people."""
    return gallery.take([at for at, name in enumerate(gallery.names) if name in people])
