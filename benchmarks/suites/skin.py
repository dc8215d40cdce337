"""Skin finding, on photos that neither trained a model nor chose a setting.

Accuracy is F1 of the skin class over all the pixels of a set together, by default those of `skin/test`. At
least one person is in both that set and `skin/train`. "Darker" and "lighter" are model-labelled, by how the
skin of most people in a photo looks. "Faces cut off" keeps only what lies below each photo's lowest face, and
"faces hidden" paints each face's box grey. The hands are those of three people, and the scenes without people
are a third of `skin/no_people`; `benchmarks/skin_split.py` names them. Those of `scenes` have next to no
skin. The two classic methods are trained on `skin/train`.

The peer computes the same ten features with OpenCV, in single precision, and predicts with scikit-learn's
default tree, fitted to the same 100,000 pixels. Its prediction uses one core, so ours is also timed on one.
Photos are already decoded, except in whole processes.
"""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

import cv2
import numpy as np
from sklearn.tree import DecisionTreeClassifier

from arfftools.learners.factory import learner
from arfftools.studies.skin.evaluation import evaluate_skin
from arfftools.vision.detection.detector import default_detector
from arfftools.vision.images import load_image
from arfftools.vision.listing import find_images
from arfftools.vision.pairing import MaskedPhoto
from arfftools.vision.pixel_features import EDGE_THRESHOLD
from arfftools.vision.pixel_samples import extract_pixels
from arfftools.vision.skin.classic import PixelModel
from arfftools.vision.skin.saved import load_skin_model
from arfftools.vision.skin.scoring import SkinScore
from arfftools.vision.skin.training import train_skin
from arfftools_datasets.demo_photos import demo_photos
from arfftools_native.arrays import Bytes, Flags, Singles
from benchmarks.harness import Bench, Figure, Race, best_time, cli_cost
from benchmarks.skin_split import held_out

Example = tuple[Bytes, Flags]

_PEER = "OpenCV + scikit-learn"


def run(bench: Bench) -> Iterator[Race | Figure]:
    train, test = (
        (bench.data / f"skin/{part}/images", bench.data / f"skin/{part}/masks") for part in ("train", "test")
    )
    large = sorted(find_images(bench.data / "faces/large"), key=lambda path: load_image(path).size)
    yield from _accuracy(train, test, bench.data)
    yield from _pixel_speed(train, test[0], large[0])
    yield from _best_method_speed(large[-1], bench.scratch)
    arguments = ("extract", "pixels", train[0], "--masks", train[1], "-o", bench.scratch / "pixels.arff")
    yield Figure("`extract pixels`, 28 photos, whole process", _warm_seconds(*arguments), "s")


def _accuracy(train: tuple[Path, Path], test: tuple[Path, Path], data: Path) -> Iterator[Figure]:
    best = evaluate_skin(*test, groups=Path(__file__).parents[1] / "skin_tones.csv").results
    yield Figure("F1, the shipped model", best["f1"], at_least=0.92)
    tones = {tone: score["f1"] for tone, score in best["groups"].items()}
    for tone, f1 in tones.items():
        yield Figure(f"F1, the shipped model, {tone} skin", f1)
    yield Figure("The gap between those two", abs(tones["lighter"] - tones["darker"]), at_most=0.019)
    unseen = held_out(data)
    cut, hidden = _without_faces(unseen.people)
    yield Figure("F1, the shipped model, faces cut off", _f1(cut), at_least=0.85)
    yield Figure("F1, the shipped model, faces hidden", _f1(hidden))
    yield Figure("F1, the shipped model, hands", _f1(hand.load() for hand in unseen.hands), at_least=0.93)
    for name, scenes in {
        "scenes without people": unseen.scenes,
        "`scenes`": find_images(data / "scenes"),
    }.items():
        share = float(np.mean([load_skin_model().mask(scene).mean() for scene in scenes]))
        yield Figure(f"Pixels of {name} that the shipped model takes for skin", 100 * share, "%", at_most=1)
    for model in (train_skin(*train, method="pixels"), train_skin(*train, method="clusters")):
        yield Figure(f"F1, {model.method}", evaluate_skin(*test, model=model).results["f1"])


def _without_faces(photos: Iterable[MaskedPhoto]) -> tuple[list[Example], list[Example]]:
    """What lies below the faces, where that is a fifth of the photo or more; and the faces painted over."""
    cut, hidden = [], []
    for rgb, truth in (photo.load() for photo in photos):
        boxes = [face.box for face in default_detector().detect(rgb)]
        below = max((box[3] for box in boxes), default=len(rgb))
        if below < 0.8 * len(rgb):
            cut.append((rgb[below:], truth[below:]))
        rgb, truth = rgb.copy(), truth.copy()
        for x0, y0, x1, y1 in boxes:
            rgb[y0 : y1 + 1, x0 : x1 + 1], truth[y0 : y1 + 1, x0 : x1 + 1] = 128, False
        hidden.append((rgb, truth))
    return cut, hidden


def _f1(examples: Iterable[Example]) -> float:
    return SkinScore.pooled(SkinScore.of(load_skin_model().mask(rgb), truth) for rgb, truth in examples).f1


def _pixel_speed(train: tuple[Path, Path], test_images: Path, large: Path) -> Iterator[Race]:
    table = extract_pixels(*train)
    tree = DecisionTreeClassifier(random_state=1).fit(table.to_numpy()[:, :-1], table.class_values())
    sets = {"the 25 test photos": find_images(test_images), "a 3-megapixel photo": [large]}
    for name, paths in sets.items():
        photos = list(map(load_image, paths))
        peer = {_PEER: best_time(lambda photos=photos: [tree.predict(_peer_features(rgb)) for rgb in photos])}
        for scheme in ("InfoGainTree", "J48"):
            model = PixelModel(learner(scheme, engine="native").fit(table))
            work = partial(_masks, model, photos)
            yield Race(f"Features and {scheme} over {name}", best_time(work), peer, {_PEER: 3})
            with patch.dict(os.environ, ARFFTOOLS_THREADS="1"):
                yield Race(f"Features and {scheme} over {name}, one core", best_time(work), peer)


def _masks(model: PixelModel, photos: list[Bytes]) -> None:
    for rgb in photos:
        model.mask(rgb)


def _peer_features(rgb: Bytes) -> Singles:
    colours = rgb.astype(np.float32)
    shares = cv2.divide(colours, cv2.transform(colours, np.ones((3, 3))) + np.float32(1e-6))
    hsv = cv2.transform(cv2.cvtColor(colours, cv2.COLOR_RGB2HSV), np.diag([1 / 360, 1, 1 / 255]))
    grey = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY)
    edges = (
        cv2.magnitude(cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1)) > EDGE_THRESHOLD
    )
    texture = cv2.boxFilter(edges.view(np.uint8), cv2.CV_32F, (5, 5), normalize=False)
    return cv2.merge([colours, shares, hsv, texture]).reshape(-1, 10)


def _best_method_speed(large: Path, scratch: Path) -> Iterator[Race | Figure]:
    rgb, name, target = load_image(large), "our face detector", {"our face detector": 0.5}
    detecting = best_time(lambda: default_detector().detect(rgb), runs=2)
    finding = best_time(lambda: load_skin_model().mask(rgb))
    yield Race("The shipped model on 16 megapixels", finding, {name: detecting}, target)
    cost, faces = cli_cost("skin", "detect", large, "-o", scratch), cli_cost("faces", "detect", large)
    yield Race("`skin detect` on 16 megapixels, whole process", cost.seconds, {name: faces.seconds}, target)
    yield Figure("`skin detect` on 16 megapixels, peak memory", cost.peak_megabytes, "MB", at_most=2000)
    small = _warm_seconds("skin", "detect", demo_photos().portrait, "-o", scratch)
    yield Figure("`skin detect` on 0.26 megapixels, whole process", small, "s")


def _warm_seconds(*arguments: object) -> float:
    return min(cli_cost(*arguments).seconds for _ in range(2))
