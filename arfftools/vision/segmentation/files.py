"""Segmenting image files into a folder of pictures and centroids."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

from arfftools.core.atomic import PathLike, write_bytes
from arfftools.vision.batch import Batch, process_images
from arfftools.vision.images import save_image
from arfftools.vision.listing import ImageSources, find_images, stems_by_path
from arfftools.vision.segmentation.clustering import segment
from arfftools.vision.segmentation.result import Segmentation

PictureFormat = Literal["png", "ppm"]


def segment_files(
    images: ImageSources,
    folder: PathLike,
    *,
    method: Callable[[Path], Segmentation] = segment,
    picture_format: PictureFormat = "png",
) -> Batch[dict[str, Any]]:
    """Segment many images, and write the results as files.

    Parameters
    ----------
    images
        Files, folders or list files.
    folder
        It gets each image's STEM.labels, STEM.coloured and STEM.mean pictures, and its STEM.centroids.json.
    method
        What segments one file. For other settings than the defaults, pass `functools.partial(segment, k=8)`.
    picture_format
        "png" or "ppm".

    Returns
    -------
    Batch
        Its `results` hold what each JSON file says, and its `failures` the error of each image that failed.
    """
    paths = find_images(images, skipping=folder)
    stems = stems_by_path(paths)

    def work(path: Path) -> dict[str, Any]:
        found, base = method(path), Path(folder, stems[path])
        save_image(found.labels, f"{base}.labels.{'pgm' if picture_format == 'ppm' else 'png'}")
        save_image(found.coloured_image(), f"{base}.coloured.{picture_format}")
        save_image(found.mean_image(), f"{base}.mean.{picture_format}")
        summary = {"image": str(path), **_summary(found)}
        write_bytes(f"{base}.centroids.json", json.dumps(summary).encode())
        return summary

    return process_images(paths, work, "Segmenting")


def _summary(found: Segmentation) -> dict[str, Any]:
    return {
        "k": found.k,
        "space": found.space,
        "axes": list(found.axes),
        "centroids": found.centroids.tolist(),
        "mean_colours": found.mean_colours.tolist(),
        "sizes": found.sizes.tolist(),
        "error": found.error,
        "passes": found.passes,
        "curve": [{"k": k, "error": error} for k, error in found.curve.items()],
    }
