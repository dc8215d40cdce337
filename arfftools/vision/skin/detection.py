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


def detect_skin(
    images: ImageSources, folder: PathLike, *, model: SkinModel | None = None
) -> Batch[SkinFiles]:
    """Write each photo's STEM.mask.png (white = skin) and STEM.overlay.png. The default model ships."""
    paths = find_images(images, skipping=folder)
    stems = stems_by_path(paths)
    finder = model or load_skin_model()

    def work(path: Path) -> SkinFiles:
        mask, overlay = (Path(folder, f"{stems[path]}.{kind}.png") for kind in ("mask", "overlay"))
        if mask.exists() and not overlay.exists() and mask.parent.samefile(path.parent):
            raise DataError(f"its output would replace your own mask {mask}", hint="choose another folder")
        rgb = load_image(path)
        if not is_colour(rgb):
            note(f"{path} has no colour, without which skin cannot be found reliably")
        found = finder.mask(rgb)
        pictures = {overlay: skin_overlay(rgb, found), mask: found * np.uint8(255)}
        list(parallel_map(lambda target: save_image(pictures[target], target), pictures))
        return SkinFiles(mask, overlay, np.count_nonzero(found) / found.size)

    return process_images(paths, work, "Finding skin")
