"""A detector's run over labelled images, and the report's blocks that show it."""

import functools
import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from arfftools.core.plurals import counted
from arfftools.evaluation.boxes import DEFAULT_OVERLAP, Box, BoxEvaluation, evaluate_boxes
from arfftools.report.blocks import Block, Chart, Gallery, Grid, Paragraph, Picture, Series
from arfftools.vision.detection.detector import Detector
from arfftools.vision.detection.drawing import GREEN, RED, YELLOW, Colour, close_up, draw_template, overview
from arfftools.vision.detection.files import detect_in_files
from arfftools.vision.detection.labels import LabelledImages
from arfftools.vision.images import load_image
from arfftools_native.arrays import Floats

# Detection rate by false positives on CMU+MIT, by their own scorer (Viola and Jones, CVPR 2001).
_VIOLA_JONES = {10: 0.761, 50: 0.914, 167: 0.939}
_CMU_MIT_IMAGES_AND_FACES = (130, 511)
_THRESHOLDS = (-0.75, -0.5, -0.25, 0.0, 0.25, 0.5, 1.0)
_MOST_FALSE_POSITIVES = 500
_GALLERY_COLUMNS, _GALLERY_SIZE = 8, 24
_WHOLE_PHOTOS = 9


@dataclass(frozen=True, eq=False)
class Trial:
    """What a detector found in `paths` at any threshold, and the seconds that reading and searching took."""

    paths: Sequence[Path]
    evaluation: BoxEvaluation
    seconds: float

    def figures(self, threshold: float = 0.0) -> dict[str, Any]:
        hits, false_positives = self.evaluation.counts_at(threshold)
        return {
            "average_precision": self.evaluation.average_precision,
            "images": len(self.paths),
            "objects": self.evaluation.object_count,
            "threshold": threshold,
            "hits": hits,
            "false_positives": false_positives,
            "recall_at_false_positives": {
                str(count): self.evaluation.recall_at(count) for count in _VIOLA_JONES
            },
            "seconds": self.seconds,
        }


def run_trial(
    detector: Detector,
    labelled: LabelledImages,
    *,
    smallest: float | None = None,
    largest: float | None = None,
    overlap: float = DEFAULT_OVERLAP,
) -> Trial:
    """Detect and score. An unreadable image is an error: figures for the rest would not be comparable."""
    start, paths = time.perf_counter(), list(labelled.boxes)
    batch = detect_in_files(paths, detector=detector, threshold=-math.inf, smallest=smallest, largest=largest)
    batch.raise_failures()
    seconds = time.perf_counter() - start
    found, true = [batch.results[path] for path in paths], list(labelled.boxes.values())
    return Trial(paths, evaluate_boxes(found, true, overlap=overlap), seconds)


def summary_grid(trials: Mapping[str, Trial]) -> Grid:
    columns = [
        "Detector",
        "Average precision",
        *(f"Found at {count} FP" for count in _VIOLA_JONES),
        "Seconds",
    ]
    rows = [
        [
            name,
            f"{trial.evaluation.average_precision:.3f}",
            *(f"{trial.evaluation.recall_at(count):.1%}" for count in _VIOLA_JONES),
            f"{trial.seconds:.1f}",
        ]
        for name, trial in trials.items()
    ]
    if _is_cmu_mit(trials):
        rows.append(
            ["Viola and Jones, published", "", *(f"{rate:.1%}" for rate in _VIOLA_JONES.values()), ""]
        )
    return Grid(columns, rows, "FP: false positives in all the images together.")


def threshold_grid(trial: Trial, chosen: float = 0.0, caption: str = "") -> Grid:
    rows, objects = [], trial.evaluation.object_count
    for threshold in sorted({*_THRESHOLDS, chosen}):
        hits, false = trial.evaluation.counts_at(threshold)
        precision = f"{hits / (hits + false):.1%}" if hits + false else ""
        rows.append(
            [
                str(threshold).removesuffix(".0"),
                f"{hits:,}",
                f"{objects - hits:,}",
                f"{false:,}",
                f"{hits / objects:.1%}",
                precision,
            ]
        )
    return Grid(["Threshold", "Hits", "Misses", "False positives", "Recall", "Precision"], rows, caption)


def curves(trials: Mapping[str, Trial]) -> list[Chart]:
    """Precision against recall, and the detection rate against the number of false positives."""
    precisions, rates = [], []
    for name, trial in trials.items():
        scored = trial.evaluation
        precisions.append(_series(name, scored.recall[scored.is_hit], scored.precision[scored.is_hit]))
        counts = np.arange(1.0, _MOST_FALSE_POSITIVES + 1)
        rates.append(_series(name, counts, np.array([scored.recall_at(int(count)) for count in counts])))
    if _is_cmu_mit(trials):
        rates.append(Series("Viola and Jones", list(_VIOLA_JONES), list(_VIOLA_JONES.values()), "points"))
    return [
        Chart(precisions, "Recall", "Precision", "Precision against recall"),
        Chart(
            rates, "False positives", "Detection rate", "Detection rate against false positives", log_x=True
        ),
    ]


def template_gallery(detector: Detector, whose: str = "The linear template") -> Gallery:
    pictures = [
        Picture.of(draw_template(detector.template), "Edges that count for the object"),
        Picture.of(draw_template(detector.template, against=True), "Edges that count against it"),
    ]
    for tilted in detector.tilted:
        side = "right" if tilted.degrees > 0 else "left"
        pictures.append(Picture.of(draw_template(tilted.template), f"For it, leaning to the {side}"))
    return Gallery(pictures, 4, f"{whose} as HOG glyphs: brighter strokes weigh more.")


def photo_gallery(trial: Trial, whose: str, threshold: float = 0.0) -> Gallery:
    """Whole photos, spread evenly over those tested, with the true boxes and the found ones."""
    scored, pictures = trial.evaluation, []
    for image in _spread(len(trial.paths), _WHOLE_PHOTOS):
        kept = [
            (scored.detections[at].box, bool(scored.is_hit[at]))
            for at in np.flatnonzero(scored.images == image).tolist()
            if scored.detections[at].score >= threshold
        ]
        hits, alarms = ([box for box, is_hit in kept if is_hit == wanted] for wanted in (True, False))
        true = scored.truths[image]
        canvas = overview(load_image(trial.paths[image]), {YELLOW: true, GREEN: hits, RED: alarms})
        counts = f"{len(hits)} of {len(true)} found, {counted(len(alarms), 'false alarm')}"
        pictures.append(Picture.of(canvas, f"{trial.paths[image].name}: {counts}"))
    key = "True boxes are yellow, hits green and false alarms red."
    return Gallery(pictures, 3, f"{whose} on whole photos, at threshold {threshold:g}. {key}")


def outcome_galleries(trial: Trial, threshold: float = 0.0) -> list[Block]:
    """Close-ups of hits from the surest to the least sure, of misses, and of the surest false alarms."""
    scored = trial.evaluation
    kept = [
        (int(image), int(claim), detection)
        for image, claim, detection in zip(scored.images, scored.claims, scored.detections, strict=True)
        if detection.score >= threshold
    ]
    claimed = {(image, claim) for image, claim, _ in kept}
    hits = [(image, found.box, f"{found.score:.2f}") for image, claim, found in kept if claim >= 0]
    alarms = [(image, found.box, f"{found.score:.2f}") for image, claim, found in kept if claim < 0]
    misses = [
        (image, box, f"{box[2] - box[0] + 1} px")
        for image, boxes in enumerate(scored.truths)
        for index, box in enumerate(boxes)
        if (image, index) not in claimed
    ]
    load = functools.lru_cache(4)(lambda image: load_image(trial.paths[image]))

    def gallery(title: str, total: int, shown: Sequence[tuple[int, Box, str]], colour: Colour) -> Block:
        pictures = [Picture.of(close_up(load(image), box, colour=colour), text) for image, box, text in shown]
        caption = f"{title} at threshold {threshold:g}: {len(shown)} of {total:,}."
        return Gallery(pictures, _GALLERY_COLUMNS, caption) if shown else Paragraph(f"No {title.lower()}.")

    return [
        gallery("Hits", len(hits), [hits[index] for index in _spread(len(hits))], GREEN),
        gallery("Misses", len(misses), [misses[index] for index in _spread(len(misses))], YELLOW),
        gallery("False alarms", len(alarms), alarms[:_GALLERY_SIZE], RED),
    ]


def _spread(count: int, most: int = _GALLERY_SIZE) -> list[int]:
    return [round(position) for position in np.linspace(0, count - 1, min(count, most))]


def _series(name: str, x: Floats, y: Floats) -> Series:
    return Series(name, x.round(4).tolist(), y.round(4).tolist())


def _is_cmu_mit(trials: Mapping[str, Trial]) -> bool:
    """The published points mean something only on the set that they were measured on."""
    trial = next(iter(trials.values()))
    return (len(trial.paths), trial.evaluation.object_count) == _CMU_MIT_IMAGES_AND_FACES
