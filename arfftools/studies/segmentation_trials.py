"""The measurements behind the segmentation study."""

import itertools
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, get_args

import numpy as np
from PIL import Image

from arfftools.bridge.worker import stopwatch
from arfftools.clusterers.factory import clusterer
from arfftools.core.table import Attribute, Table
from arfftools.evaluation.timing import timed
from arfftools.report.blocks import Picture
from arfftools.vision.images import load_image
from arfftools.vision.segmentation import Segmentation, segment
from arfftools.vision.segmentation.clustering import AutoMethod, Seeding
from arfftools.vision.segmentation.spaces import SpaceName
from arfftools_native.arrays import Bytes

Choice = Literal["fixed", "sweep", "peaks"]
SPACE_NAMES: tuple[SpaceName, ...] = get_args(SpaceName)
SEEDINGS: tuple[Seeding, ...] = get_args(Seeding)
CHOICES: tuple[Choice, ...] = get_args(Choice)

STUDY_SIDE = 480
WEKA_SIDE = 240
_PICTURE_SIDE = 260


@dataclass(frozen=True)
class Trial:
    """One setting on one image. `error` is in the space's own units; `rgb_error` compares across spaces."""

    image: Path
    space: SpaceName
    init: Seeding
    choice: Choice
    k: int
    error: float
    rgb_error: float
    passes: int
    seconds: float
    curve: Sequence[float]  # The errors from k = 1 up, if k was found by a sweep.


@dataclass(frozen=True)
class Rival:
    """One k-means program on one image's pixels."""

    name: str
    rgb_error: float
    seconds: float
    rows_unlike_weka: int | None
    picture: Picture


def study_image(path: Path, longest_side: int = STUDY_SIDE) -> Bytes:
    image = Image.fromarray(load_image(path))
    image.thumbnail((longest_side, longest_side))
    return np.array(image)


def run_trials(path: Path, k: int, seed: int) -> list[Trial]:
    """Every seeding, in every space, with every way of choosing k."""
    rgb, trials = study_image(path), []
    for space, init, choice in itertools.product(SPACE_NAMES, SEEDINGS, CHOICES):
        start = time.perf_counter()
        found = _segment(rgb, space, init, choice, k, seed)
        seconds = time.perf_counter() - start
        rgb_error = _rgb_error(rgb, found.mean_image())
        costs = (found.error, rgb_error, found.passes, seconds)
        trials.append(Trial(path, space, init, choice, found.k, *costs, list(found.curve.values())))
    return trials


def trial_picture(trial: Trial, seed: int, caption: str, *, distinct_colours: bool = False) -> Picture:
    found = _segment(study_image(trial.image), trial.space, trial.init, trial.choice, trial.k, seed)
    pixels = found.coloured_image() if distinct_colours else found.mean_image()
    return Picture.of(pixels, caption, longest_side=_PICTURE_SIDE)


def original_picture(path: Path) -> Picture:
    return Picture.of(study_image(path), path.name, longest_side=_PICTURE_SIDE)


def run_rivals(path: Path, k: int, seed: int) -> list[Rival]:
    """Weka's SimpleKMeans, its native twin and `segment`, on the same RGB pixels."""
    rgb = study_image(path, WEKA_SIDE)
    pixels, scheme = Table(map(Attribute, "RGB"), rgb.reshape(-1, 3)), f"SimpleKMeans -N {k} -S {seed}"
    with stopwatch() as inside_weka:
        weka = clusterer(scheme, engine="weka").fit(pixels)
    twin, twin_seconds = timed(lambda: clusterer(scheme, engine="native").fit(pixels))
    ours, our_seconds = timed(lambda: segment(rgb, k, seed=seed))
    differing = int(np.count_nonzero(twin.assignments != weka.assignments))
    rivals = []
    for name, labels, seconds, unlike in (
        ("Weka SimpleKMeans", weka.assignments, inside_weka["fit"] + inside_weka["predict"], None),
        ("native SimpleKMeans", twin.assignments, twin_seconds, differing),
        ("segment", ours.labels, our_seconds, None),
    ):
        image_labels = labels.reshape(rgb.shape[:2]).astype(np.uint8)
        painted = Segmentation(rgb, image_labels, np.empty((k, 3)), "rgb", 0.0, 0).mean_image()
        error = _rgb_error(rgb, painted)
        picture = Picture.of(painted, f"{name}: RGB error {error:.1f}, {1000 * seconds:,.0f} ms")
        rivals.append(Rival(name, error, seconds, unlike, picture))
    return rivals


def _segment(rgb: Bytes, space: SpaceName, init: Seeding, choice: Choice, k: int, seed: int) -> Segmentation:
    auto: AutoMethod = "peaks" if choice == "peaks" else "sweep"
    return segment(rgb, k if choice == "fixed" else "auto", space=space, init=init, seed=seed, auto=auto)


def _rgb_error(rgb: Bytes, painted: Bytes) -> float:
    """The root mean square distance, in grey levels, from each pixel to the colour that stands for it."""
    return float(np.sqrt(3 * np.square(rgb.astype(np.float32) - painted).mean()))
