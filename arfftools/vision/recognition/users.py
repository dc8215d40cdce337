"""The user base: enrolled faces, and a method that measures other faces against them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Protocol, get_args

import numpy as np

from arfftools.core.archive import USER_BASE, Archive, open_archive, write_archive
from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError, UsageError, note, suggestion
from arfftools.vision.listing import natural_order
from arfftools.vision.recognition.eigenfaces import Eigenfaces
from arfftools.vision.recognition.elastic import ElasticMatcher, elastic_threshold
from arfftools.vision.recognition.faces import LONGEST_SIDE, ImageLike, Size, SizeLike, as_face, face_size
from arfftools.vision.recognition.framing import Framer
from arfftools.vision.recognition.gallery import FaceGallery, GalleryLike, Naming, clean_name, load_gallery
from arfftools.vision.recognition.subspace import SubspaceMatcher, fisher_matcher
from arfftools_native.arrays import Bytes, Flags, Floats, Indices

Method = Literal["elastic", "eigen", "fisher"]
METHODS: tuple[Method, ...] = get_args(Method)
_VERSION = 1


class Matcher(Protocol):
    def distances(self, faces: Sequence[Bytes]) -> Floats:
        """A row for each of `faces` and a column for each enrolled face."""


@dataclass(frozen=True)
class Match:
    name: str
    distance: float


@dataclass(frozen=True, eq=False, repr=False)
class UserBase:
    """Made by `enroll`. It keeps the faces themselves, so adding people equals enrolling all at once.

    `count` and `size` are those of the eigenfaces, where the method has any. `threshold` is the largest
    distance that verification accepts, if one was chosen.
    """

    gallery: FaceGallery
    method: Method = "elastic"
    count: int | None = None
    size: Size | None = None
    threshold: float | None = None

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise UsageError(f"the method must be elastic, eigen or fisher, not {self.method!r}")
        if self.method == "elastic" and (self.count, self.size) != (None, None):
            raise UsageError(
                "the elastic method has no face size or number of eigenfaces", hint="add --method eigen"
            )
        if not len(self.gallery):
            raise DataError("the gallery is empty", hint="give at least one face")
        object.__setattr__(self, "gallery", _in_fixed_order(self.gallery))

    def __repr__(self) -> str:
        return f"<UserBase: {self.gallery.summary}, {self.method} method>"

    @cached_property
    def people(self) -> list[str]:
        return self.gallery.people

    @cached_property
    def owners(self) -> Indices:
        """The position among `people` of each enrolled face's person. It never falls."""
        positions = {name: position for position, name in enumerate(self.people)}
        return np.array([positions[name] for name in self.gallery.names])

    @cached_property
    def matcher(self) -> Matcher:
        faces = self.gallery.faces
        if self.method == "elastic":
            return ElasticMatcher(faces, self.owners, self.framer)
        if self.method == "fisher":
            return fisher_matcher(faces, self.owners, count=self.count, size=self.size)
        return SubspaceMatcher(Eigenfaces.of(faces, count=self.count, size=self.size), faces)

    @cached_property
    def framer(self) -> Framer:
        return Framer(self.gallery.faces)

    @property
    def usable_threshold(self) -> float | None:
        """`threshold`, or the method's own. Eigenfaces and Fisherfaces have none: their scale varies."""
        if self.threshold is None and self.method == "elastic":
            return elastic_threshold(len(self.people))
        return self.threshold

    def position_of(self, name: str) -> int:
        if (person := clean_name(name)) not in self.people:
            some = ", ".join(self.people[:8]) + (", ..." if len(self.people) > 8 else "")
            hint = suggestion(person, self.people) or f"the names are {some}"
            raise DataError(f"nobody named {person!r} is enrolled", hint=hint)
        return self.people.index(person)

    def distances(self, faces: Sequence[Bytes]) -> Floats:
        """A row for each grey array and a column for each of `people`: the distance to their best photo."""
        firsts = np.flatnonzero(np.diff(self.owners, prepend=-1))
        return np.minimum.reduceat(self.matcher.distances(faces), firsts, axis=1)

    def truth(self, names: Sequence[str]) -> Flags:
        """Laid out as `distances`: whether each face's name is that person's."""
        return np.asarray(np.array(names)[:, None] == np.array(self.people))

    def ranked(self, distances: Floats, top: int) -> list[Match]:
        """The `top` people of one row of `distances`, best first."""
        if top < 1:
            raise UsageError(f"at least one match must be asked for, not {top}")
        order = np.argsort(distances, kind="stable")[:top]
        return [Match(self.people[person], float(distances[person])) for person in order]

    def recognize(self, face: ImageLike, *, top: int = 1) -> list[Match]:
        """The people most like one cropped face, best first."""
        return self.ranked(self.distances([as_face(face)])[0], top)

    def add(self, gallery: GalleryLike, *, naming: Naming | None = None, name: str | None = None) -> UserBase:
        """This user base with more people, or more photos of the same ones. Repeated photos count once."""
        both = self.gallery + load_gallery(gallery, naming=naming, name=name, enrolled=self.gallery.names)
        if self.threshold is not None:
            note("the saved threshold was dropped, because distances change with the people enrolled")
        return replace(self, gallery=both, threshold=None)

    def with_settings(
        self, *, method: Method | None = None, count: int | None = None, size: SizeLike | None = None
    ) -> UserBase:
        """The same faces under other settings. Those not given stay, as long as the method does."""
        kept = self if method in (None, self.method) else UserBase(self.gallery, method or self.method)
        changed = UserBase(
            self.gallery,
            kept.method,
            kept.count if count is None else count,
            kept.size if size is None else face_size(size),
        )
        if changed.method != "elastic":
            _ = changed.matcher  # What the faces do not allow is refused now, not at the first recognition.
        return changed

    def with_threshold(self, threshold: float) -> UserBase:
        return replace(self, threshold=float(threshold))

    def save(self, path: PathLike) -> None:
        """Write a file that holds the enrolled faces, and so deserves the same care as the photos."""
        faces = self.gallery.faces
        fields = {key: getattr(self, key) for key in ("method", "count", "size", "threshold")}
        fields["names"] = list(self.gallery.names)
        arrays = {
            "shapes": np.array([face.shape for face in faces], np.int32),
            "pixels": np.concatenate([face.ravel() for face in faces]),
        }
        write_archive(Archive(USER_BASE, _VERSION, fields, arrays), path)


def enroll(
    gallery: GalleryLike,
    *,
    method: Method = "elastic",
    count: int | None = None,
    size: SizeLike | None = None,
    naming: Naming | None = None,
    name: str | None = None,
) -> UserBase:
    """A user base from a folder per person or a file per person. See `load_gallery` for the names."""
    return UserBase(load_gallery(gallery, naming=naming, name=name)).with_settings(
        method=method, count=count, size=size
    )


def load_user_base(path: PathLike) -> UserBase:
    """Open what `UserBase.save` wrote."""
    with open_archive(path, USER_BASE, newest_version=_VERSION) as archive:
        fields, shapes, pixels = (
            archive.fields,
            archive.arrays["shapes"].astype(int),
            archive.arrays["pixels"],
        )
        names = list(map(str, fields["names"]))
        if shapes.shape != (len(names), 2) or pixels.dtype != np.uint8:
            raise ValueError("its faces and names do not pair up")
        if not 1 <= shapes.min() <= shapes.max() <= LONGEST_SIDE:
            raise ValueError("a face has an impossible size")
        rows = np.split(pixels, shapes.prod(axis=1).cumsum()[:-1])
        faces = [row.reshape(shape) for row, shape in zip(rows, shapes, strict=True)]
        count, size, threshold = fields["count"], fields["size"], fields["threshold"]
        return UserBase(
            FaceGallery(faces, names),
            fields["method"],
            None if count is None else int(count),
            None if size is None else face_size(size),
            None if threshold is None else float(threshold),
        )


def _in_fixed_order(gallery: FaceGallery) -> FaceGallery:
    """Each face once, sorted by name and pixels, so that the order of enrolment cannot change a result."""
    pairs = zip(gallery.names, gallery.faces, strict=True)
    keys = [(name, face.shape, face.tobytes()) for name, face in pairs]
    firsts = {key: position for position, key in reversed(list(enumerate(keys)))}
    return gallery.take([firsts[key] for key in sorted(firsts, key=lambda key: (natural_order(key[0]), key))])
