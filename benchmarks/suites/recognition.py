"""Principal components and face recognition.

Verification uses the default threshold, on the half of each collection's people who had no part in the
shipped statistics or the settings: 20 each of ORL, London and LFW, and 10 of the class. Each person's first
one or three photos are enrolled, and every other photo claims to be every person. So a rate of true claims
rests on 60 to 180 photos (10 for the class), and is uncertain by several points. With 1,000 enrolled, Caltech
crops make up the number. For `recognize`, each person in turn is the stranger. The obstacles are drawn onto
London's frontal photos by the code that also made training examples, and a failure in those rows led to the
rule on side light. So they are a check, and no independent test.

Accuracies are of the nearest person, and "all" includes the people who chose the settings. ORL has images 1-5
of each person enrolled and 6-10 probed; the class photos have the non-smiling faces enrolled and the smiling
ones probed. Races start from pixels in memory. scikit-learn gets doubles, and the time is that of its fastest
solver, even if that is the approximate one. OpenCV's eigenfaces and ours both keep 50 at 92 x 112. The plain
search is a NumPy loop over the windows of one scale. Weka's times are taken inside its JVM, warm. The large
galleries are Caltech crops, each its own person, probed with relit and recropped copies. `find` uses ORL's
eigenfaces on each held-out person's first photo, and is right if its window holds the tip of the nose and is
at least half as wide as the face.
"""

import json
import subprocess
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.decomposition import PCA

from arfftools.bridge import worker
from arfftools.filters.factory import make_filter
from arfftools.formats.files import read
from arfftools.studies.recognition.methods import Trial, scores
from arfftools.vision.images import load_grey
from arfftools.vision.listing import find_images
from arfftools.vision.recognition.changes import recropped, relit
from arfftools.vision.recognition.eigenfaces import Eigenfaces
from arfftools.vision.recognition.faces import pixel_rows
from arfftools.vision.recognition.gallery import FaceGallery, load_split
from arfftools.vision.recognition.landmarks import find_landmarks
from arfftools.vision.recognition.search import DetailSpace, find_faces
from arfftools.vision.recognition.users import enroll
from arfftools.vision.resizing import resized
from arfftools_native.arrays import Bytes
from benchmarks.harness import Bench, Figure, Race, best_time, cli_cost
from benchmarks.people import photos_by_person
from benchmarks.verification import TITLES, only, verification_figures
from tests.vision.recognition.plain_search import plain_errors

_ORL_SIZE, _COUNT = (92, 112), 50
_NOSE_TIP = 1


def run(bench: Bench) -> Iterator[Race | Figure]:
    photos = bench.data / "faces/class_photos"
    orl = load_split(bench.data / "faces/orl", first=5)
    classmates = load_split(photos / "nonsmiling_cropped", photos / "smiling_cropped")
    for name in ("letter", "waveform5000", "spambase"):
        yield _filter_race(next((bench.data / "arff/real").rglob(f"*{name}.arff")))
    yield _fit_race((orl[0] + orl[1]).faces, _ORL_SIZE, {"scikit-learn": 2})
    yield _fit_race(orl[0].faces, _ORL_SIZE, {"scikit-learn": 2})
    yield _fit_race((orl[0] + orl[1]).faces, (25, 25), {})
    crops = [load_grey(path) for path in find_images(bench.data / "faces/crops")]
    yield _fit_race(crops, (36, 36), {"scikit-learn": 2})
    if bench.opencv4_python:
        yield from _opencv_races(bench, *orl)
    yield _search_race(classmates[0], photos / "group/smiling/00002.tga")
    yield from _accuracies(bench, "ORL", "orl", *orl, at_least=0.97)
    yield Figure(
        "ORL, all, eigen: accuracy", Trial.of(enroll(orl[0], method="eigen"), orl[1]).accuracy, at_least=0.88
    )
    yield from _accuracies(bench, "Class photos", "class_photos", *classmates, at_least=18 / 21)
    yield from verification_figures(bench.data, crops)
    yield from _portraits(bench, Eigenfaces.of(orl[0].faces))
    yield from _large_galleries(crops[:2000])
    yield from _whole_processes(bench, photos)


def _filter_race(path: Path) -> Race:
    table, times = read(path), []
    for _ in range(3):
        with worker.stopwatch() as seconds:
            make_filter("PrincipalComponents", engine="weka").fit(table)
        times.append(seconds["fit"])
    ours = best_time(lambda: make_filter("PrincipalComponents", engine="native").fit(table))
    return Race(f"PrincipalComponents on {path.stem}", ours, {"Weka": min(times)}, {"Weka": 10})


def _fit_race(originals: Sequence[Bytes], size: tuple[int, int], targets: dict[str, float]) -> Race:
    faces, rows = (
        [resized(face, size) for face in originals],
        pixel_rows(originals, size).astype(float),
    )
    names = ["randomized", "arpack", "covariance_eigh" if rows.shape[1] < 2000 else "full"]
    solvers = [PCA(_COUNT, svd_solver=name, random_state=0) for name in names]
    peer = min(best_time(partial(solver.fit, rows), patience=0.7) for solver in solvers)
    ours = best_time(lambda: Eigenfaces.of(faces, count=_COUNT, size=size))
    return Race(
        f"{_COUNT} eigenfaces of {len(faces)} faces, {size[0]} x {size[1]}",
        ours,
        {"scikit-learn": peer},
        targets,
    )


def _opencv_races(bench: Bench, train: FaceGallery, test: FaceGallery) -> Iterator[Race | Figure]:
    labels, truth = (
        np.array([train.people.index(name) for name in part.names], np.int32) for part in (train, test)
    )
    np.savez(
        path := bench.scratch / "orl.npz", train=train.faces, labels=labels, test=test.faces, truth=truth
    )
    script = Path(__file__).parents[1] / "opencv_recognisers.py"
    peers = json.loads(subprocess.check_output([str(bench.opencv4_python), script, path, str(_COUNT)]))
    ours = best_time(
        lambda: enroll(train, method="eigen", count=_COUNT, size=_ORL_SIZE).distances(test.faces)
    )
    yield Race("ORL, eigen: enrol and recognise", ours, {"OpenCV": peers["eigen"][0]}, {"OpenCV": 2})
    ours = best_time(lambda: enroll(train, method="elastic").distances(test.faces))
    yield Race("ORL, elastic: enrol and recognise", ours, {"OpenCV LBPH": peers["LBPH"][0]})
    for name, (_, accuracy) in peers.items():
        yield Figure(f"ORL, OpenCV's {name}: accuracy", accuracy)


def _search_race(gallery: FaceGallery, photo: Path) -> Race:
    space, grey = (
        DetailSpace.of(Eigenfaces.of(gallery.faces, count=10, size=25)),
        resized(load_grey(photo), (320, 240)),
    )
    np.testing.assert_allclose(space.errors(grey), plain_errors(space, grey), rtol=1e-2)
    plain = best_time(lambda: plain_errors(space, grey), runs=2)
    ours = best_time(lambda: space.errors(grey))
    return Race("Score every 25 x 25 window of 320 x 240", ours, {"plain loop": plain}, {"plain loop": 50})


def _accuracies(
    bench: Bench, title: str, collection: str, train: FaceGallery, test: FaceGallery, *, at_least: float
) -> Iterator[Figure]:
    held_out = list(photos_by_person(bench.data, collection, "held out"))
    known, probes = only(train, held_out), only(test, held_out)
    found = scores(Trial.of(enroll(known), probes), splits=0, seed=2)
    yield Figure(f"{title}, held out, aligned: accuracy", found.accuracy, at_least=at_least)
    yield Figure(f"{title}, held out, aligned: relit probes", found.relit)
    yield Figure(f"{title}, held out, aligned: recropped probes", found.recropped)
    for method in ("aligned", "elastic"):
        accuracy = Trial.of(enroll(train, method=method), test).accuracy
        yield Figure(f"{title}, all, {method}: accuracy", accuracy, at_least=at_least)


def _portraits(bench: Bench, space: Eigenfaces) -> Iterator[Figure]:
    for collection in ("london", "lfw"):
        hits = []
        for first, *_ in photos_by_person(bench.data, collection, "held out").values():
            landmarks = find_landmarks(load_grey(first))
            (x, y, _), (x0, y0, x1, y1) = landmarks[_NOSE_TIP], find_faces(space, first)[0].box
            hits.append(x0 <= x <= x1 and y0 <= y <= y1 and x1 - x0 >= np.ptp(landmarks[:, 0]) / 2)
        yield Figure(
            f"{TITLES[collection]}: portraits in which `find` is right", float(np.mean(hits)), at_least=0.9
        )


def _large_galleries(faces: Sequence[Bytes]) -> Iterator[Figure]:
    random, names = np.random.default_rng(1), [str(number) for number in range(len(faces))]
    probes = FaceGallery([recropped(relit(face, random), random) for face in faces[:50]], names[:50])

    def trial(people: int) -> Trial:
        return Trial.of(enroll(FaceGallery(faces[:people], names[:people]), method="elastic"), probes)

    small, large = (best_time(partial(trial, people), runs=2) for people in (200, 2000))
    yield Figure("Elastic, 2,000 people against 200, 50 probes", large / small, "times as long", at_most=15)
    yield Figure("Elastic, 2,000 people: accuracy", trial(2000).accuracy)


def _whole_processes(bench: Bench, photos: Path) -> Iterator[Figure]:
    users, space = bench.scratch / "users.model", bench.scratch / "space.model"
    group = photos / "group/smiling/00002.tga"
    commands = {
        "`faces enroll`, 21 faces": ("enroll", photos / "nonsmiling_cropped", "-d", users, "--replace"),
        "`faces recognize`, 21 faces": ("recognize", photos / "smiling_cropped", "-l", users),
        "`faces recognize`, a group photo": ("recognize", group, "-l", users),
        "`faces eigen`, 21 faces": ("eigen", photos / "nonsmiling_cropped", "--size", 25, "-d", space),
        "`faces find`, 640 x 480": ("find", group, "-l", space, "-n", 3),
    }
    for work, arguments in commands.items():
        yield Figure(
            f"{work}, whole process", min(cli_cost("faces", *arguments).seconds for _ in range(2)), "s"
        )
