"""Images with the true boxes of their objects."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError, UsageError, note
from arfftools.evaluation.boxes import Box
from arfftools.formats.text import read_text
from arfftools.vision.listing import IMAGE_ENDINGS, ImageSources, find_images, source_paths

USUAL_NAME = "ground_truth_bboxes.txt"
_LAYOUT = "each line is: name x_min y_min x_max y_max, in inclusive pixels from 1"
_WORD = re.compile(r"[^\s,;]+")
_NUMBER = re.compile(r"[-+]?\d{1,9}(\.\d*)?")


@dataclass(frozen=True)
class LabelledImages:
    """Each image's true boxes, in inclusive pixels from 0, and the file that they came from."""

    boxes: Mapping[Path, Sequence[Box]]
    source: Path


def read_labelled(images: ImageSources, labels: PathLike | None = None) -> LabelledImages:
    """Pair images with lines of `name x_min y_min x_max y_max`. An image without a line shows no object.

    By default the labels are the ground_truth_bboxes.txt in the images' folder or its parent.
    """
    sources = source_paths(images)
    boxes: dict[Path, list[Box]] = {path: [] for path in find_images(sources)}
    source = _usual_labels(sources[0]) if labels is None else Path(labels)
    by_stem, absent = defaultdict(list), []
    for path in boxes:
        by_stem[path.stem.casefold()].append(path)
    for where, name, box in _lines(source):
        if image := _image_named(name, by_stem, where):
            boxes[image].append(box)
        else:
            absent.append(name)
    if not any(boxes.values()):
        raise DataError("none of these labels is for one of the images given", where=source, hint=_LAYOUT)
    if absent:
        note(f"{source}: left out {len(absent):,} boxes in images that were not given, such as {absent[0]}")
    return LabelledImages(boxes, source)


def _usual_labels(images: Path) -> Path:
    for folder in (images, *images.absolute().parents[:2]):
        if (folder / USUAL_NAME).is_file():
            return folder / USUAL_NAME
    raise UsageError(f"there is no {USUAL_NAME} in or beside {images}", hint="name the file with --labels")


def _lines(source: Path) -> Iterator[tuple[str, str, Box]]:
    has_begun = False
    for number, line in enumerate(read_text(source).replace('"', "").splitlines(), start=1):
        where, words = f"{source}:{number}", list(_WORD.finditer(line))
        numbers = [round(float(word[0])) for word in words[-4:] if _NUMBER.fullmatch(word[0])]
        is_heading = not has_begun and len(numbers) < 2
        if not words or line.lstrip().startswith("#") or is_heading:
            continue
        has_begun = True
        if len(words) < 5 or len(numbers) < 4:
            raise DataError("this is not a name and four numbers", where=where, hint=_LAYOUT)
        x0, y0, x1, y1 = numbers
        if x1 < x0 or y1 < y0:
            raise DataError("this box ends before it begins", where=where, hint=_LAYOUT)
        yield where, line[words[0].start() : words[-5].end()], (x0 - 1, y0 - 1, x1 - 1, y1 - 1)


def _image_named(name: str, by_stem: Mapping[str, Sequence[Path]], where: str) -> Path | None:
    """The image with this stem. Among several, the ending and then the folders in `name` decide."""
    named = PurePosixPath(name.replace("\\", "/").casefold())
    namesakes = by_stem.get(named.stem if named.suffix in IMAGE_ENDINGS else named.name, [])

    def likeness(path: Path) -> list[bool]:
        pairs = zip(reversed(named.parts), reversed(path.absolute().parts), strict=False)
        return [wanted == part.casefold() for wanted, part in pairs]

    ranked = sorted(namesakes, key=likeness, reverse=True)
    if len(ranked) > 1 and likeness(ranked[0]) == likeness(ranked[1]):
        raise DataError(
            f"{name!r} could be {ranked[0]} or {ranked[1]}", where=where, hint="add its folder and ending"
        )
    return ranked[0] if ranked else None
