"""Training examples: crops of the object, and windows cut from scenes that do not show it."""

from collections.abc import Callable, Sequence
from pathlib import Path

import cv2
import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.progress import track
from arfftools.vision.batch import process_images
from arfftools.vision.detection.pyramid import DEFAULT_REACH, STEP, pyramid
from arfftools.vision.detection.template import Template
from arfftools.vision.detection.window import Window
from arfftools.vision.images import load_grey
from arfftools.vision.listing import ImageSources, find_images
from arfftools_native.arrays import Bytes, Singles
from arfftools_native.runtime.threads import parallel_map

_LONGEST_SCENE_SIDE = 1600  # More pixels of one scene add time and memory, and little variety.


def load_crops(sources: ImageSources, window: Window) -> Bytes:
    """Every image in grey, trimmed about its centre to the window's proportions and scaled to its size."""

    def load(path: Path) -> Bytes:
        grey = load_grey(path)
        zoom = min(grey.shape[0] / window.height, grey.shape[1] / window.width)
        height, width = max(round(window.height * zoom), 1), max(round(window.width * zoom), 1)
        top, left = (grey.shape[0] - height) // 2, (grey.shape[1] - width) // 2
        return _resized(grey[top : top + height, left : left + width], window.width, window.height)

    return np.array(_load_all(sources, load, "Reading crops"))


def load_scenes(sources: ImageSources, window: Window) -> list[Bytes]:
    """Every image in grey, but for those smaller than the window."""

    def load(path: Path) -> Bytes:
        grey = load_grey(path)
        zoom = min(_LONGEST_SCENE_SIDE / max(grey.shape), 1)
        return _resized(grey, *(max(round(side * zoom), 1) for side in grey.shape[::-1]))

    scenes = _load_all(sources, load, "Reading scenes")
    scenes = [scene for scene in scenes if scene.shape[0] >= window.height and scene.shape[1] >= window.width]
    if not scenes:
        raise DataError(
            f"every negative image is smaller than the {window.width} x {window.height} window",
            hint="give whole photos that do not show the object",
        )
    return scenes


def random_windows(scenes: Sequence[Bytes], window: Window, count: int, random: np.random.Generator) -> Bytes:
    """`count` windows from random places and pyramid levels, shared evenly among the scenes."""
    patches = []
    for scene, share in zip(scenes, np.array_split(np.arange(count), len(scenes)), strict=True):
        levels = list(pyramid(scene, window, window.width * DEFAULT_REACH))
        # By side, not by area, or the coarse levels would hardly ever be drawn.
        sides = np.sqrt([level.pixels.size for level in levels])
        for level, drawn in zip(levels, random.multinomial(len(share), sides / sides.sum()), strict=True):
            room = np.subtract(level.pixels.shape[::-1], (window.width, window.height))
            patches.append(level.patches(random.integers(0, room, (drawn, 2), endpoint=True), window))
    return np.concatenate(patches)


def false_alarms(
    template: Template, scenes: Sequence[Bytes], *, floor: float, most: int, views: int = 1
) -> tuple[Bytes, Singles]:
    """The `most` windows that score highest, from `floor` up, and their scores.

    Each further view shows every scene again: mirrored, turned or as a negative, and at other scales.
    """
    window = template.window

    def search(job: tuple[int, Bytes]) -> list[tuple[Bytes, Singles]]:
        view, scene = job
        found = []
        for level in pyramid(
            scene_view(scene, view), window, window.width * DEFAULT_REACH / STEP ** (view * 0.38 % 1)
        ):
            for band in template.bands(level):
                corners, scores = template.scan(band, floor)
                found.append((level.patches(corners, window), scores))
        return found

    held = [(np.zeros((0, window.height, window.width), np.uint8), np.zeros(0, np.float32))]
    jobs, count = [(view, scene) for view in range(views) for scene in scenes], 0
    for found in track(parallel_map(search, jobs), "Finding false alarms", len(jobs)):
        held += found
        if (count := count + sum(len(scores) for _, scores in found)) > 1.5 * most:
            held, count = [_highest(held, most)], most
            floor = float(held[0][1].min())  # Searches yet to start need not cut out what would be dropped.
    return _highest(held, most)


def _highest(found: Sequence[tuple[Bytes, Singles]], most: int) -> tuple[Bytes, Singles]:
    patches, scores = (np.concatenate(arrays) for arrays in zip(*found, strict=True))
    best = np.argsort(-scores, kind="stable")[:most]
    return patches[best], scores[best]


def scene_view(scene: Bytes, view: int) -> Bytes:
    """View 0 is the scene itself. The others are mirrored, turned or negative."""
    turned = np.rot90(scene[:, ::-1] if view % 2 else scene, view // 2)
    return np.ascontiguousarray(255 - turned if view % 3 == 2 else turned)


def _load_all(sources: ImageSources, load: Callable[[Path], Bytes], description: str) -> list[Bytes]:
    batch = process_images(find_images(sources), load, description)
    batch.raise_failures()
    return list(batch.results.values())


def _resized(grey: Bytes, width: int, height: int) -> Bytes:
    method = cv2.INTER_AREA if width < grey.shape[1] else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(grey, (width, height), interpolation=method), np.uint8)
