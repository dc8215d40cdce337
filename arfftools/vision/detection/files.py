"""Running a detector over image files, and what it found as records, CSV and pictures."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from arfftools.core.atomic import PathLike
from arfftools.core.errors import UsageError
from arfftools.core.table import Attribute, Table
from arfftools.evaluation.boxes import Detection
from arfftools.vision.batch import Batch, process_images
from arfftools.vision.detection.detector import Detector, default_detector
from arfftools.vision.detection.drawing import draw_boxes
from arfftools.vision.images import load_grey, load_image, save_image
from arfftools.vision.listing import IMAGE_ENDINGS, ImageSources, find_images, stems_by_path


def detect_in_files(
    images: ImageSources,
    *,
    detector: Detector | None = None,
    threshold: float = 0.0,
    smallest: float | None = None,
    largest: float | None = None,
    sideways: bool = False,
    pictures: PathLike | None = None,
) -> Batch[list[Detection]]:
    """Search many image files. One that cannot be read does not stop the others.

    Parameters
    ----------
    images
        Image files, folders or list files.
    detector
        By default, the face detector that ships.
    threshold, smallest, largest, sideways
        As in `Detector.detect`.
    pictures
        A folder that gets a STEM.boxes.jpg for each image, with its boxes drawn.

    Returns
    -------
    Batch
        Its `results` give each path's detections, and `raise_failures()` reports unreadable files.
    """
    paths = find_images(images, skipping=pictures)
    stems = stems_by_path(paths)
    finder = detector or default_detector()

    def work(path: Path) -> list[Detection]:
        pixels = load_grey(path) if pictures is None else load_image(path)
        found = finder.detect(
            pixels, threshold=threshold, smallest=smallest, largest=largest, sideways=sideways
        )
        if pictures is not None:
            target = Path(pictures, f"{stems[path]}.boxes.jpg")
            save_image(draw_boxes(pixels, found), target)
        return found

    return process_images(paths, work, "Detecting")


def detection_records(found: Mapping[Path, Sequence[Detection]]) -> list[dict[str, object]]:
    """One plain dictionary for each detection, as --json prints them."""
    return [
        {"image": str(path), "box": list(detection.box), "score": detection.score}
        for path, detections in found.items()
        for detection in detections
    ]


def write_detections(found: Mapping[Path, Sequence[Detection]], path: PathLike) -> None:
    """Write CSV with a row of image, x0, y0, x1, y1 and score for each detection."""
    from arfftools.formats.csv.write import write_csv

    if Path(path).suffix.lower() in IMAGE_ENDINGS:
        raise UsageError("this is the name of an image, not of a table", where=path, hint="end it in .csv")
    rows = [
        (image, *detection.box, detection.score)
        for image, detections in enumerate(found.values())
        for detection in detections
    ]
    names = Attribute("image", "string", tuple(map(str, found)))
    attributes = [names, *map(Attribute, ("x0", "y0", "x1", "y1", "score"))]
    write_csv([Table(attributes, np.reshape(rows, (-1, len(attributes))), class_index=None)], path)
