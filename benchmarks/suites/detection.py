"""Face detection and dense HOG.

Detection is timed once over the 130 CMU+MIT images, already decoded to grey, on one thread each. The time and
the average precision come from that same pass: ours with default settings at any threshold, and dlib's
frontal detector with the image doubled twice and its threshold lowered by 1. On FDDB dlib doubles once.
The FDDB photos chose the settings, so their figures are optimistic; CMU+MIT chose none. The turned images are
every third of CMU+MIT, turned alternately left and right, with grey corners.
HOG is of a 1024 x 1024 photo with 6-pixel cells and 9 orientations, on one thread. The plain template is
trained in the run. Training the shipped model takes minutes, so it is timed only if ARFFTOOLS_BENCH_TRAINING
is set.
"""

import os
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from unittest import mock

import cv2
import dlib
import numpy as np
from skimage.feature import hog as skimage_hog
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from arfftools.evaluation.boxes import Box, BoxEvaluation, Detection, evaluate_boxes
from arfftools.vision.detection.descriptors import extract_hog
from arfftools.vision.detection.detector import default_detector
from arfftools.vision.detection.labels import read_labelled
from arfftools.vision.detection.recipe import Recipe
from arfftools.vision.detection.training import train_detector
from arfftools.vision.images import load_grey
from arfftools_native.arrays import Bytes
from arfftools_native.functions.linear_svm import DEFAULT_LAMBDA, fit_linear_svm
from arfftools_native.image.hog import hog
from benchmarks.harness import Bench, Figure, Race, best_time, cli_cost

Finder = Callable[[Bytes], Sequence[Detection]]

_PHOTOS = ("faces/london", "faces/class_photos/group", "skin/train/images", "skin/hands/images")

# One window as large as the image makes OpenCV compute each block once, as a dense HOG does.
_OPENCV_HOG = """
import sys, timeit, cv2, numpy
cv2.setNumThreads(1)
image = numpy.load(sys.argv[1])[:1020, :1020].copy()
hog = cv2.HOGDescriptor((1020, 1020), (12, 12), (6, 6), (6, 6), 9)
print(min(timeit.repeat(lambda: hog.compute(image), number=1, repeat=5)))
"""


def run(bench: Bench) -> Iterator[Race | Figure]:
    with _one_thread():
        yield from _dense_hog(bench)
        yield from _against_dlib(bench)
        yield from _turned(bench)
        yield from _svm(bench)
    yield from _training(bench)
    yield from _whole_processes(bench)


def _against_dlib(bench: Bench) -> Iterator[Race | Figure]:
    ours = partial(default_detector().detect, threshold=-np.inf)
    (mine, seconds), (theirs, peer_seconds) = (_score(find, bench, "cmu_mit") for find in (ours, _dlib(2)))
    yield Race("Detect faces in CMU+MIT, one thread", seconds, {"dlib": peer_seconds}, {"dlib": 4})
    yield Figure("CMU+MIT average precision, shipped model", mine.average_precision, at_least=0.94)
    yield Figure("CMU+MIT average precision, dlib", theirs.average_precision)
    yield from _at_default_threshold("CMU+MIT", mine)
    mine, theirs = (_score(find, bench, "fddb")[0] for find in (ours, _dlib(1)))
    yield Figure("FDDB (validation) average precision, shipped model", mine.average_precision, at_least=0.95)
    yield Figure("FDDB average precision, dlib", theirs.average_precision)
    yield from _at_default_threshold("FDDB", mine)


def _turned(bench: Bench) -> Iterator[Figure]:
    labelled = list(read_labelled(bench.data / "faces/cmu_mit").boxes.items())[::3]
    for degrees, name in ((0, "upright"), (45, "tilted by 45 degrees"), (90, "on its side, `--sideways`")):
        images, truths = zip(
            *(
                _turn(load_grey(path), boxes, degrees * (-1) ** at)
                for at, (path, boxes) in enumerate(labelled)
            ),
            strict=True,
        )
        find = partial(default_detector().detect, threshold=-np.inf, sideways=degrees == 90)
        scored = evaluate_boxes(list(map(find, images)), truths)
        yield Figure(f"A third of CMU+MIT {name}, average precision", scored.average_precision)
        yield from _at_default_threshold(f"A third of CMU+MIT {name},", scored)


def _turn(grey: Bytes, boxes: Sequence[Box], degrees: float) -> tuple[Bytes, list[Box]]:
    """The whole image turned. Each box keeps its size and follows its centre."""
    size = np.array(grey.shape[::-1])
    move = cv2.getRotationMatrix2D(((size - 1) / 2).tolist(), degrees, 1)
    new_size = np.rint(np.abs(move[:, :2]) @ size).astype(int)
    move[:, 2] += (new_size - size) / 2
    corners = np.reshape(boxes, (-1, 2, 2))
    centres = corners.mean(axis=1, keepdims=True)
    moved = np.rint(corners - centres + centres @ move[:, :2].T + move[:, 2]).astype(int)
    turned = cv2.warpAffine(grey, move, new_size.tolist(), flags=cv2.INTER_CUBIC, borderValue=128)
    return turned, list(map(tuple, moved.reshape(-1, 4).tolist()))


def _at_default_threshold(name: str, scored: BoxEvaluation) -> Iterator[Figure]:
    hits, false_positives = scored.counts_at(0)
    yield Figure(f"{name} share of faces found at the default threshold", hits / scored.object_count)
    yield Figure(f"{name} false positives at the default threshold", false_positives)


def _dense_hog(bench: Bench) -> Iterator[Race]:
    photo = load_grey(bench.data / "faces/large/4476_2017_class_easy.jpg")
    image = np.asarray(cv2.resize(photo, (1024, 1024), interpolation=cv2.INTER_AREA), np.uint8)
    peers = {"scikit-image": best_time(lambda: skimage_hog(image, 9, (6, 6), (2, 2)))}
    targets = {"scikit-image": 10.0}
    if bench.opencv4_python:
        np.save(saved := bench.scratch / "hog_image.npy", image)
        peers["OpenCV 4"] = float(subprocess.check_output([bench.opencv4_python, "-c", _OPENCV_HOG, saved]))
        targets["OpenCV 4"] = 1
    yield Race("Dense HOG, 1024 x 1024, one thread", best_time(lambda: hog(image)), peers, targets)


def _svm(bench: Bench) -> Iterator[Race | Figure]:
    values = extract_hog(bench.data / "faces/crops", bench.data / "faces/non_faces").to_numpy()
    rows, signs = np.ascontiguousarray(values[:, :-1]), 2 * values[:, -1] - 1
    peer = LinearSVC(
        C=1 / (DEFAULT_LAMBDA * len(rows)), loss="hinge", tol=1e-3, max_iter=10**5, random_state=1
    )
    ours, theirs = (
        best_time(lambda: fit_linear_svm(rows, signs > 0)),
        best_time(lambda: peer.fit(rows, signs)),
    )
    yield Race(f"Linear SVM on {len(rows):,} HOG descriptors", ours, {"scikit-learn": theirs})
    plane = fit_linear_svm(rows, signs > 0)
    objectives = [
        DEFAULT_LAMBDA / 2 * (weights @ weights + bias**2)
        + np.maximum(1 - signs * (rows @ weights + bias), 0).mean()
        for weights, bias in ((plane.weights, plane.bias), (peer.coef_[0], peer.intercept_[0]))
    ]
    yield Figure("Its objective over scikit-learn's", objectives[0] / objectives[1], at_most=1.001)


def _training(bench: Bench) -> Iterator[Figure]:
    crops, scenes = bench.data / "faces/crops", bench.data / "faces/non_faces"
    start = time.perf_counter()
    plain = train_detector(crops, scenes, Recipe(epochs=0))
    yield Figure("Train the plain template", time.perf_counter() - start, "s")
    scored, _ = _score(partial(plain.detect, threshold=-np.inf), bench, "cmu_mit")
    yield Figure("CMU+MIT average precision, plain template", scored.average_precision, at_least=0.87)
    if os.environ.get("ARFFTOOLS_BENCH_TRAINING"):
        photos = [word for folder in _PHOTOS for word in ("--photos", bench.data / folder)]
        cost = cli_cost("faces", "train", crops, "-n", scenes, *photos, "-d", bench.scratch / "faces.model")
        yield Figure("Train the shipped model, whole process", cost.seconds, "s", at_most=600)


def _whole_processes(bench: Bench) -> Iterator[Figure]:
    faces = bench.data / "faces"
    small = min((faces / "fddb/images").iterdir())
    cold = cli_cost("faces", "detect", small, env={"NUMBA_CACHE_DIR": str(bench.scratch / "detection_cache")})
    yield Figure("faces detect on a small photo, first run", cold.seconds, "s")
    yield Figure("faces detect on a small photo", cli_cost("faces", "detect", small).seconds, "s")
    for photo in sorted((faces / "large").iterdir(), key=lambda path: path.stat().st_size):
        work = f"faces detect -o on {load_grey(photo).size / 1e6:.0f} megapixels"
        cost = cli_cost("faces", "detect", photo, "-o", bench.scratch / "boxes")
        yield Figure(work, cost.seconds, "s")
        yield Figure(f"{work}, peak memory", cost.peak_megabytes, "MB", at_most=1000)


def _score(find: Finder, bench: Bench, name: str) -> tuple[BoxEvaluation, float]:
    truths = read_labelled(bench.data / "faces" / name).boxes
    images = [load_grey(path) for path in truths]
    find(images[0])
    start = time.perf_counter()
    found = [find(image) for image in images]
    seconds = time.perf_counter() - start
    return evaluate_boxes(found, list(truths.values())), seconds


def _dlib(doublings: int) -> Finder:
    detector = dlib.get_frontal_face_detector()

    def find(image: Bytes) -> list[Detection]:
        boxes, scores, _ = detector.run(image, doublings, -1.0)
        return [
            Detection((box.left(), box.top(), box.right(), box.bottom()), score)
            for box, score in zip(boxes, scores, strict=True)
        ]

    return find


@contextmanager
def _one_thread() -> Iterator[None]:
    before = cv2.getNumThreads()
    cv2.setNumThreads(1)
    try:
        with mock.patch.dict(os.environ, ARFFTOOLS_THREADS="1"), threadpool_limits(1):
            yield
    finally:
        cv2.setNumThreads(before)
