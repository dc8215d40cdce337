"""Which images a user means by files, folders and list files, and what to call their outputs."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError, note

IMAGE_ENDINGS = frozenset(
    {".jpg", ".jpeg", ".jpe", ".jfif", ".png", ".gif", ".webp"}
    | {".ppm", ".pgm", ".pbm", ".pnm", ".tga", ".bmp", ".tif", ".tiff"}
)
# Photos that cannot be read. They are listed all the same, so that they are named rather than passed over.
_OTHER_PHOTO_ENDINGS = frozenset({".heic", ".heif", ".avif", ".jp2", ".jxl"})
_PAPERWORK = frozenset({"README", "LICENSE", "LICENCE", "COPYING", "NOTICE"})
_LIST_ENDINGS = frozenset({".txt", ".lst", ".list"})

ImageSources = PathLike | Iterable[PathLike]


def source_paths(sources: ImageSources) -> list[Path]:
    """One path or several, as a list."""
    return [Path(sources)] if isinstance(sources, str | os.PathLike) else [Path(path) for path in sources]


def find_images(sources: ImageSources, *, skipping: PathLike | None = None) -> list[Path]:
    """The images named by files, folders (with their subfolders) and list files, each once.

    A folder's images come in natural order, 2 before 10. Finding none is an error. `skipping` is the output
    folder: if it lies inside a source, a second run must not take the first one's pictures for photos.
    """
    found: dict[str, Path] = {}
    for source in source_paths(sources):
        if source.is_dir():
            images = _in_folder(source, skipping and Path(skipping).resolve())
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


def natural_order(text: str) -> list[str | int]:
    """A sort key that puts "s2" before "s10"."""
    return [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", text.casefold())]


def _with_folder(path: Path, stem: str) -> str:
    return f"{path.absolute().parent.name}_{stem}"


def _with_ending(path: Path, stem: str) -> str:
    return f"{stem}_{path.suffix[1:]}"


def _in_folder(folder: Path, skipping: object) -> list[Path]:
    images = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith((".", "__MACOSX"))]
        folders[:] = [name for name in folders if Path(parent, name).resolve() != skipping]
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
