"""Faces with names, from a folder per person or a file per person."""

from __future__ import annotations

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from arfftools.core.errors import DataError, UsageError, note
from arfftools.core.plurals import counted
from arfftools.vision.batch import process_images
from arfftools.vision.images import load_grey, load_image, to_grey
from arfftools.vision.listing import ImageSources, find_images, source_paths
from arfftools.vision.recognition.faces import ImageLike, as_face, shrunk
from arfftools.vision.recognition.locating import SMALLEST_PHOTO, main_face
from arfftools_native.arrays import Bytes

Naming = Literal["folder", "file"]
# A picture without a face is refused or kept whole; or every picture is trusted to be a cropped face.
Faceless = Literal["refuse", "keep", "trust"]

_CAMERA_NAME = re.compile(
    r"_?(?:IMG|MG|MVIMG|CIMG|DSC[A-Z]?|PXL|PICT|GOPR|DJI|SAM|WIN|WhatsApp Image|Screenshot)[ _-]?E?\d{3}"
    r"|P\d{7}|\d{8}[_-]\d{6}",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False, repr=False)
class FaceGallery:
    """Grey faces, and the name of the person in each."""

    faces: Sequence[Bytes]
    names: Sequence[str]

    @classmethod
    def of(cls, images: Iterable[ImageLike], names: Iterable[str]) -> FaceGallery:
        """Cropped faces, as arrays or files, and the name for each."""
        faces, people = [as_face(image) for image in images], [clean_name(name) for name in names]
        if len(faces) != len(people):
            raise UsageError(f"{len(faces)} faces need as many names, not {len(people)}")
        return cls(faces, people)

    def __len__(self) -> int:
        return len(self.faces)

    def __add__(self, other: FaceGallery) -> FaceGallery:
        return FaceGallery([*self.faces, *other.faces], [*self.names, *other.names])

    def __repr__(self) -> str:
        return f"<FaceGallery: {self.summary}>"

    @property
    def summary(self) -> str:
        """The numbers of faces and people, in words."""
        return f"{counted(len(self), 'face')} of {counted(len(self.people), 'person', 'people')}"

    @property
    def people(self) -> list[str]:
        """Each name once."""
        return list(dict.fromkeys(self.names))

    def take(self, positions: Sequence[int]) -> FaceGallery:
        """The faces at these positions, with their names."""
        return FaceGallery([self.faces[at] for at in positions], [self.names[at] for at in positions])

    def without(self, other: FaceGallery) -> FaceGallery:
        """The faces that are not also in `other`, where they would be matched with themselves."""
        seen = {face.tobytes() for face in other.faces}
        fresh = self.take([at for at, face in enumerate(self.faces) if face.tobytes() not in seen])
        if not len(fresh):
            raise DataError("every test face is also enrolled", hint="test with other photos of these people")
        if len(fresh) < len(self):
            note(f"{len(self) - len(fresh)} test face(s) were left out, because they are also enrolled")
        return fresh

    def split(self, first: int | Mapping[str, int] | None = None) -> tuple[FaceGallery, FaceGallery]:
        """Each person's `first` faces, by default half of them rounded up, and all the other faces."""
        if isinstance(first, Mapping):
            wanted = Counter(first)
        else:
            wanted = Counter({name: first or (total + 1) // 2 for name, total in Counter(self.names).items()})
        kept: list[int] = []
        rest: list[int] = []
        for position, name in enumerate(self.names):
            (kept if wanted[name] > 0 else rest).append(position)
            wanted[name] -= 1
        if not rest:
            raise DataError(
                "nobody has a photo left over to test with",
                hint="give the test photos as well, or set fewer aside for each person",
            )
        return self.take(kept), self.take(rest)


GalleryLike = FaceGallery | ImageSources


def load_gallery(
    sources: GalleryLike,
    *,
    naming: Naming | None = None,
    name: str | None = None,
    enrolled: Sequence[str] = (),
    faceless: Faceless = "refuse",
) -> FaceGallery:
    """Read the main face of each picture, and the name of its person.

    Parameters
    ----------
    sources
        Image files, folders or list files. A `FaceGallery` is returned as it is.
    naming
        Whether people are named after their "folder" or their "file". By default the layout decides.
    name
        One name for every face.
    enrolled
        The name of each face that is enrolled already, which helps to read the layout.
    faceless
        "refuse" stops at pictures without a face and names them, and "keep" takes them whole. "trust" takes
        every picture as a cropped face, without looking.

    Returns
    -------
    FaceGallery
    """
    if isinstance(sources, FaceGallery):
        return sources
    if naming not in (None, "folder", "file"):
        raise UsageError(f"people are named after a folder or a file, not {naming!r}")
    given = source_paths(sources)
    paths = find_images(given)
    names = [name] * len(paths) if name is not None else _names(paths, given, naming, enrolled)
    if naming is None and len(set(names)) > 1 and len(set(map(_folder, paths))) == 1:
        note(
            f"each file in {paths[0].parent} was taken as a different person; "
            "if they all show one, enrol them with --name NAME"
        )
    return FaceGallery(load_faces(paths, faceless=faceless), [clean_name(name) for name in names])


def load_probes(sources: GalleryLike, people: Collection[str]) -> FaceGallery:
    """Read test faces. Each is named as `true_name` says, and a stranger as in any gallery."""
    if isinstance(sources, FaceGallery):
        return sources
    given, known = source_paths(sources), set(people)
    paths = find_images(given)
    layout = _names(paths, given, None, ())
    names = [true_name(path, known) or clean_name(name) for path, name in zip(paths, layout, strict=True)]
    if known.isdisjoint(names):
        raise DataError(
            "none of the test faces is named after an enrolled person",
            hint=f"name each one's folder or file after its person, as in {min(known)!r}",
        )
    return FaceGallery(load_faces(paths), names)


def load_split(
    gallery: GalleryLike, probes: GalleryLike | None = None, *, first: int | None = None
) -> tuple[FaceGallery, FaceGallery]:
    """Faces to learn from and faces to test with: the two sets given, or `FaceGallery.split` of the one."""
    if probes is not None and first is not None:
        raise UsageError("give test faces or the number to set aside for learning, not both")
    known = load_gallery(gallery, faceless="keep")
    train, test = known.split(first) if probes is None else (known, load_probes(probes, known.people))
    return train, test.without(train)


def load_faces(paths: Sequence[Path], *, in_colour: bool = False, faceless: Faceless = "keep") -> list[Bytes]:
    """The main face in each file. Where it is under half of a photo, it is cut out."""

    def load(path: Path) -> tuple[Bytes, bool]:
        photo = load_image(path) if in_colour else load_grey(path)
        is_crop = faceless == "keep" and max(photo.shape[:2]) < SMALLEST_PHOTO  # Whatever it shows, it stays.
        face = None if is_crop or faceless == "trust" else main_face(to_grey(photo))
        if face is None and faceless == "refuse":
            raise no_face_error(path)
        return (shrunk(photo), False) if face is None else (face.crop(photo), not face.fills(photo))

    batch = process_images(paths, load, "Reading faces")
    batch.raise_failures()
    if photos := [path for path, (_, was_cut) in batch.results.items() if was_cut]:
        note(f"the main face was cut out of {counted(len(photos), 'uncropped photo')}, such as {photos[0]}")
    return [face for face, _ in batch.results.values()]


def no_face_error(where: Path | str) -> DataError:
    hint = "leave it out, or use a photo in which the face is upright and both eyes can be seen"
    return DataError("no face was found in this picture", where=where, hint=hint)


def true_name(path: Path, people: Collection[str]) -> str | None:
    """The person whom a test photo's folder, or else its file, is named after."""
    return next((name for name in map(_composed, (_folder(path).name, path.stem)) if name in people), None)


def clean_name(name: str) -> str:
    if not (cleaned := _composed(str(name))):
        raise DataError("a person's name cannot be empty")
    return cleaned


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name).strip()  # macOS spells the accents in file names apart.


def _names(
    paths: list[Path], sources: list[Path], naming: Naming | None, enrolled: Sequence[str]
) -> list[str]:
    if naming is not None:
        return [path.stem if naming == "file" else _folder(path).name for path in paths]
    folders = {_folder(path) for path in paths}
    roots = {_absolute(source) for source in sources if source.is_dir()}
    # These folders are not people themselves, so each file that lies directly in one is a person.
    galleries = roots & {parent for folder in folders for parent in folder.parents}
    if (
        len(folders) == 1
        and not galleries
        and not _is_one_persons_folder(paths, enrolled, is_whole=bool(roots))
    ):
        galleries = folders
    return [path.stem if _folder(path) in galleries else _folder(path).name for path in paths]


def _is_one_persons_folder(paths: list[Path], enrolled: Sequence[str], *, is_whole: bool) -> bool:
    """Whether files in one folder show one person. `is_whole` says that the folder itself was given."""
    photo_counts = Counter(enrolled)
    are_from_camera = _most([bool(_CAMERA_NAME.match(path.stem)) for path in paths])
    if are_from_camera or _composed(_folder(paths[0]).name) in photo_counts:
        return True
    patterns = {_without_numbers(_composed(path.stem)) for path in paths}
    are_numbered = len(patterns) == 1 and len(paths) > 1
    had_folders = _most([count > 1 for count in photo_counts.values()])  # Files give one photo a person.
    are_like_names = not patterns.isdisjoint(map(_without_numbers, photo_counts))
    return had_folders and (is_whole or are_numbered) and not are_like_names


def _most(flags: Sequence[bool]) -> bool:
    return 2 * sum(flags) > len(flags)


def _without_numbers(name: str) -> str:
    return re.sub(r"\d+", "#", name)


def _folder(path: Path) -> Path:
    return _absolute(path).parent


def _absolute(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))  # Not resolved: a link keeps the name that it was given.
