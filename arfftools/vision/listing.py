"""Which images a user means by files, folders and list files, and what to call their outputs."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from arfftools.core.atomic import PathLike, check_output_folder
from arfftools.core.errors import DataError, note
from arfftools.core.overwriting import protect
from arfftools.core.plurals import counted

IMAGE_ENDINGS = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".gif", ".webp"}
    | {".ppm", ".pgm", ".pbm", ".pnm", ".tga", ".bmp", ".tif", ".tiff"}
)
# Photos that cannot be read. They are listed all the same, so that they are named rather than passed over.
_OTHER_PHOTO_ENDINGS = frozenset({".heic", ".heif", ".avif", ".jp2", ".jxl"})
_PAPERWORK = frozenset({"README", "LICENSE", "LICENCE", "COPYING", "NOTICE"})
_LIST_ENDINGS = frozenset({".txt", ".lst", ".list"})
_OUTPUT_NAME = re.compile(
    r".+\.(?:(?:mask|overlay|probability|named|found|reconstructed)\.png|boxes\.jpg|(?:labels|coloured|mean)\.p(?:ng|pm|gm))"
    r"|eigenface_\d{3,}\.png"
)
_CROP_NAME = re.compile(r"(.+)\.face\d+\.png")

ImageSources = PathLike | Iterable[PathLike]


def source_paths(sources: ImageSources) -> list[Path]:
    """One path or several, as a list."""
    return [Path(sources)] if isinstance(sources, str | os.PathLike) else [Path(path) for path in sources]


def find_images(sources: ImageSources, *, skipping: PathLike | None = None) -> list[Path]:
    """The images named by files, folders (with their subfolders) and list files, each once.

    A folder's images come in natural order, 2 before 10, without its `masks` subfolders and the pictures that
    arfftools wrote. Finding none is an error. `skipping` is the output folder, which is left out as well.
    """
    check_output_folder(skipping)
    skipped = None if skipping is None else Path(skipping).resolve()
    found = _find(sources, lambda folder: _without_outputs(_in_folder(folder, skipped, with_masks=False)))
    protect(*found)  # Some are opened only after the first output has been written.
    return found


def find_masks(source: PathLike) -> list[Path]:
    """As `find_images`, with nothing left out."""
    if Path(source).is_file() and Path(source).suffix.lower() not in IMAGE_ENDINGS | _LIST_ENDINGS:
        problem = "this is a file, but neither a mask nor a list of them"
        raise DataError(problem, where=source, hint="name the folder that holds the masks")
    return _find(source, lambda folder: _in_folder(folder, None, with_masks=True))


def is_output(path: Path) -> bool:
    """Whether a picture is named as arfftools names those that it writes."""
    is_mean_face = path.name == "mean.png" and path.with_name("eigenface_001.png").exists()
    return is_mean_face or bool(_OUTPUT_NAME.fullmatch(path.name))


def _find(sources: ImageSources, list_folder: Callable[[Path], list[Path]]) -> list[Path]:
    found: dict[str, Path] = {}
    for source in source_paths(sources):
        if source.is_dir():
            images = list_folder(source)
        elif source.suffix.lower() in _LIST_ENDINGS and source.exists():
            images = _in_list(source)
        elif source.exists():
            images = [source]
        else:
            raise DataError("there is no such file or folder", where=source)
        if not images:
            raise DataError("there are no images here", where=source, hint="give JPEG, PNG or similar files")
        for image in images:
            found.setdefault(os.path.normpath(image.absolute()), image)
    if not found:
        raise DataError("no images were given")
    return list(found.values())


def output_stems(paths: Sequence[Path]) -> list[str]:
    """A distinct name for each image's outputs: its stem, with its folder or ending where stems clash."""
    stems = [path.stem for path in paths]
    for longer in (_with_folder, _with_ending):
        counts = Counter(stem.casefold() for stem in stems)  # Windows and macOS ignore letter case.
        renamed = [longer(path, stem) for path, stem in zip(paths, stems, strict=True)]
        variety = Counter(old for old, _ in {(a.casefold(), b) for a, b in zip(stems, renamed, strict=True)})
        helps = [counts[stem.casefold()] > 1 and variety[stem.casefold()] > 1 for stem in stems]
        stems = [new if useful else old for old, new, useful in zip(stems, renamed, helps, strict=True)]
    taken: set[str] = set()
    for position, stem in enumerate(stems):
        copy = 1
        while stems[position].casefold() in taken:
            copy += 1
            stems[position] = f"{stem}-{copy}"
        taken.add(stems[position].casefold())
    return stems


def stems_by_path(paths: Sequence[Path]) -> dict[Path, str]:
    """Each image's `output_stems` name."""
    return dict(zip(paths, output_stems(paths), strict=True))


def natural_order(text: str) -> list[str | int]:
    """A sort key that puts "s2" before "s10"."""
    return [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", text.casefold())]


def _with_folder(path: Path, stem: str) -> str:
    return f"{path.absolute().parent.name}_{stem}"


def _with_ending(path: Path, stem: str) -> str:
    return f"{stem}_{path.suffix[1:]}"


def _without_outputs(images: list[Path]) -> list[Path]:
    """Outputs with no photo among them were meant. So were cut-out faces, unless their photo is here too."""
    stems = {image.stem for image in images}
    outputs = {
        image
        for image in images
        if is_output(image) or ((crop := _CROP_NAME.fullmatch(image.name)) and crop[1] in stems)
    }
    if len(outputs) in (0, len(images)):
        return images
    note(f"left out {counted(len(outputs), 'picture')} named like arfftools' outputs, such as {min(outputs)}")
    return [image for image in images if image not in outputs]


def _in_folder(folder: Path, skipping: Path | None, *, with_masks: bool) -> list[Path]:
    images = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        folders[:] = [name for name in folders if Path(parent, name).resolve() != skipping]
        for name in [name for name in folders if name.casefold() == "masks" and not with_masks]:
            note(f"{Path(parent, name)} was left out as a folder of masks; to use it, name it as well")
            folders.remove(name)
        for path in (Path(parent, name) for name in names if not name.startswith(".")):
            if path.suffix.lower() in IMAGE_ENDINGS | _OTHER_PHOTO_ENDINGS:
                images.append(path)
            elif not path.suffix and path.name.upper() not in _PAPERWORK:
                note(f"{path} was left out: its name has no image ending such as .jpg")
    return sorted(images, key=lambda path: (natural_order(path.as_posix()), path))


def _in_list(listing: Path) -> list[Path]:
    from arfftools.formats.text import read_text

    folder = listing.parent
    parent = folder.parent if folder.name not in ("", "..") else folder / ".."
    images = []
    for number, line in enumerate(read_text(listing).splitlines(), start=1):
        entry = line.strip().strip('"').replace("\\", "/")
        if entry and not entry.startswith("#"):
            image = next((base / entry for base in (folder, parent) if (base / entry).is_file()), None)
            if image is None:
                raise DataError(
                    f"there is no image {entry!r}",
                    where=f"{listing}:{number}",
                    hint="give one path a line, relative to the list's folder or its parent",
                )
            images.append(image)
    return images
