"""Finding each photo's mask by its name."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError, note
from arfftools.vision.images import is_colour, load_image
from arfftools.vision.listing import ImageSources, find_images, find_masks, is_output, source_paths
from arfftools.vision.masks import load_mask
from arfftools_native.arrays import Bytes, Flags

_AFFIX = r"(?:skin[ ._-]?mask|masks?|ground[ ._-]?truth|gt|labels?|seg|segmentation|skin)"
_AFFIXES = (re.compile(rf"(.+?)[ ._-]*{_AFFIX}"), re.compile(rf"{_AFFIX}[ ._-]*(.+)"))
_MOST_NAMED = 20


@dataclass(frozen=True)
class MaskedPhoto:
    photo: Path
    mask: Path

    def load(self) -> tuple[Bytes, Flags]:
        """The RGB pixels, and which of them are skin."""
        rgb, is_skin = load_image(self.photo), load_mask(self.mask)
        if rgb.shape[:2] != is_skin.shape:
            turned = rgb.shape[:2] == is_skin.shape[::-1]
            raise DataError(
                f"the photo is {rgb.shape[1]} x {rgb.shape[0]} pixels, "
                f"but its mask {self.mask} is {is_skin.shape[1]} x {is_skin.shape[0]}",
                where=self.photo,
                hint="turn the mask to match the photo as a viewer shows it, EXIF rotation applied"
                if turned
                else "save the mask at the photo's size",
            )
        return rgb, is_skin

    def load_example(self) -> tuple[Bytes, Flags]:
        """`load`, with a note if the photo is grey and so a poor one to learn from."""
        rgb, is_skin = self.load()
        if not is_colour(rgb):
            note(f"{self.photo} has no colour, so its skin counts as grey; consider leaving it out")
        return rgb, is_skin


def pair_masks(images: ImageSources, masks: PathLike) -> list[MaskedPhoto]:
    """Each photo with its mask. Extension, letter case and affixes such as `_mask` or `gt_` do not matter."""
    paired, unpaired = match_masks(images, masks)
    if unpaired:
        raise DataError(
            f"no mask for {names_of(unpaired)}",
            where=masks,
            hint=f"add a mask such as {unpaired[0].stem}.png or {unpaired[0].stem}_mask.png "
            "(all black if there is no skin), or leave the photo out",
        )
    return paired


def match_masks(images: ImageSources, masks: PathLike) -> tuple[list[MaskedPhoto], list[Path]]:
    """The photos that have a mask, and those that have none. Masks may lie among the photos."""
    sources = source_paths(images)
    photos = find_images(sources, skipping=masks if Path(masks).is_dir() else None)
    mask_files = find_masks(masks)
    exact, affixed = _index_masks(mask_files)
    identity = {path: path.resolve() for path in (*photos, *mask_files)}
    photo_files = {identity[photo] for photo in photos}

    def candidates(photo: Path) -> list[Path]:
        names = (_plain(photo.name), _plain(photo.stem))
        groups = [index.get(name, []) for index in (exact, affixed) for name in names]
        # A namesake among the photos is this photo itself or another one, not a mask.
        groups[1] = [mask for mask in groups[1] if identity[mask] not in photo_files]
        return _closest(photo, next(filter(None, groups), []))

    chosen = {photo: candidates(photo) for photo in photos}
    used = {identity[mask] for found in chosen.values() for mask in found}
    chosen = {photo: found for photo, found in chosen.items() if identity[photo] not in used}
    _refuse_ambiguity(chosen)
    accounted_for = used | photo_files
    spare = [mask for mask in mask_files if identity[mask] not in accounted_for and not is_output(mask)]
    if spare and all(source.is_dir() for source in sources):
        note(f"no photo for the mask{'s' * (len(spare) > 1)} {names_of(spare)}")
    paired = [MaskedPhoto(photo, found[0]) for photo, found in chosen.items() if found]
    return paired, [photo for photo, found in chosen.items() if not found]


def _index_masks(masks: Sequence[Path]) -> tuple[dict[str, list[Path]], dict[str, list[Path]]]:
    """Masks by their stems, and by what is left of their stems without an affix."""
    exact, affixed = defaultdict(list), defaultdict(list)
    for mask in masks:
        stem = _plain(mask.stem)
        exact[stem].append(mask)
        for name in {match[1] for pattern in _AFFIXES if (match := pattern.fullmatch(stem))}:
            affixed[name].append(mask)
    return exact, affixed


def _closest(photo: Path, masks: list[Path]) -> list[Path]:
    """Of several masks of one name, those that also match in their folders' names and in letter case.

    The user's own mask always comes before that of `skin detect`, and that before `segment`'s labels.
    """

    def likeness(mask: Path) -> tuple[int, int, bool]:
        shared_folders = len(set(photo.parent.parts) & set(mask.parent.parts))
        origin = mask.name.endswith(".mask.png") if is_output(mask) else 2
        return origin, shared_folders, photo.stem in mask.stem

    best = max(map(likeness, masks), default=None)
    return [mask for mask in masks if likeness(mask) == best]


def _refuse_ambiguity(chosen: dict[Path, list[Path]]) -> None:
    owners: dict[Path, Path] = {}
    for photo, found in chosen.items():
        if len(found) > 1:
            raise DataError(f"its mask could be any of {names_of(found)}", where=photo, hint="keep only one")
        if found and owners.setdefault(found[0], photo) != photo:
            raise DataError(
                f"this mask fits the names of both {owners[found[0]]} and {photo}",
                where=found[0],
                hint="give each photo a name and a mask of its own",
            )


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()  # macOS stores accents as separate characters.


def names_of(paths: Sequence[Path]) -> str:
    """Paths for a message, as the user gave them."""
    more = f" and {len(paths) - _MOST_NAMED} more" if len(paths) > _MOST_NAMED else ""
    return ", ".join(map(str, paths[:_MOST_NAMED])) + more
