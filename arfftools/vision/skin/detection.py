"""Finding the skin in photo files, and writing it as masks and overlays."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError, note
from arfftools.vision.batch import Batch, process_images
from arfftools.vision.images import is_colour, load_image, save_image
from arfftools.vision.listing import ImageSources, find_images, stems_by_path
from arfftools.vision.skin.model import SkinModel
from arfftools.vision.skin.overlays import skin_overlay
from arfftools.vision.skin.saved import load_skin_model
from arfftools_native.runtime.threads import parallel_map


@dataclass(frozen=True)
class SkinFiles:
    """The files written for one photo, and the share of its pixels that are skin."""

    mask: Path
    overlay: Path
    skin_share: float
    probability: Path | None = None


def detect_skin(
    images: ImageSources,
    folder: PathLike,
    *,
    model: SkinModel | None = None,
    threshold: float | None = None,
    probability: bool = False,
) -> Batch[SkinFiles]:
    """Write each photo's STEM.mask.png (white = skin) and STEM.overlay.png.

    Parameters
    ----------
    images
        Image files, folders or list files.
    folder
        Where the pictures go.
    model
        By default, the one that ships.
    threshold
        The probability above which a pixel is skin, by default the model's own.
    probability
        Also write STEM.probability.png, in which black is 0 and white is 1.

    Returns
    -------
    Batch
        Its `results` give each photo's files, and `raise_failures()` reports unreadable photos.
    """
    paths = find_images(images, skipping=folder)
    stems = stems_by_path(paths)
    finder = model or load_skin_model()
    threshold = finder.chosen_threshold(threshold)

    def work(path: Path) -> SkinFiles:
        kinds = ("mask", "overlay", "probability")
        mask, overlay, shades = (Path(folder, f"{stems[path]}.{kind}.png") for kind in kinds)
        if mask.exists() and not overlay.exists() and mask.parent.samefile(path.parent):
            raise DataError(f"its output would replace your own mask {mask}", hint="choose another folder")
        rgb = load_image(path)
        if not is_colour(rgb):
            note(f"{path} has no colour, without which skin cannot be found reliably")
        chances = finder.probabilities(rgb)
        found = chances > threshold
        pictures = {overlay: skin_overlay(rgb, found), mask: found * np.uint8(255)}
        if probability:
            pictures[shades] = np.rint(chances * 255).astype(np.uint8)
        list(parallel_map(lambda target: save_image(pictures[target], target), pictures))
        return SkinFiles(mask, overlay, np.count_nonzero(found) / found.size, shades if probability else None)

    return process_images(paths, work, "Finding skin")
