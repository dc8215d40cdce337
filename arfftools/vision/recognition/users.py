"""The user base: enrolled faces, and a method that measures other faces against them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from typing import Literal, Protocol, get_args

import numpy as np

from arfftools.core.archive import USER_BASE, Archive, open_archive, write_archive
from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError, UsageError, note, suggestion
from arfftools.core.plurals import counted
from arfftools.vision.listing import natural_order
from arfftools.vision.recognition.aligned import AlignedMatcher, is_nameable, person_distances
from arfftools.vision.recognition.eigenfaces import Eigenfaces
from arfftools.vision.recognition.elastic import ElasticMatcher
from arfftools.vision.recognition.faces import ImageLike, Size, SizeLike, as_face, face_size
from arfftools.vision.recognition.framing import Framer
from arfftools.vision.recognition.gallery import (
    FaceGallery,
    GalleryLike,
    Naming,
    clean_name,
    load_gallery,
    no_face_error,
)
from arfftools.vision.recognition.packing import (
    FaceKey,
    face_key,
    packed,
    unpacked_gallery,
    unpacked_signatures,
)
from arfftools.vision.recognition.signatures import face_statistics, signatures_of
from arfftools.vision.recognition.subspace import SubspaceMatcher, fisher_matcher
from arfftools_native.arrays import Bytes, Flags, Floats, Indices, Singles

Method = Literal["aligned", "elastic", "eigen", "fisher"]
METHODS: tuple[Method, ...] = get_args(Method)
_WITH_EIGENFACES = ("eigen", "fisher")
_VERSION = 2


class Matcher(Protocol):
    def distances(self, faces: Sequence[Bytes]) -> Floats:
        """A row for each of `faces` and a column for each enrolled face."""


@dataclass(frozen=True)
class Match:
    """An enrolled person, and how far a face is from their photos."""

    name: str
    distance: float


@dataclass(frozen=True, eq=False, repr=False)
class UserBase:
    """The people who can be recognised. `enroll` makes one, and `load_user_base` opens a saved one.

    It keeps the faces themselves, so adding people equals enrolling all at once.

    Parameters
    ----------
    gallery
        The cropped faces and their names.
    method
        How faces are compared: "aligned", "elastic", "eigen" or "fisher".
    count, size
        The number of eigenfaces and their width and height, where the method has any.
    threshold
        The largest distance that verification accepts, if one was chosen.
    """

    gallery: FaceGallery
    method: Method = "aligned"
    count: int | None = None
    size: Size | None = None
    threshold: float | None = None
    # Each face's signature is worked out once, and passed on to the user bases made from this one.
    _known: dict[FaceKey, Singles] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.method not in METHODS:
            raise UsageError(f"the method must be aligned, elastic, eigen or fisher, not {self.method!r}")
        if self.method not in _WITH_EIGENFACES and (self.count, self.size) != (None, None):
            raise UsageError(
                f"the {self.method} method has no face size or number of eigenfaces",
                hint="add --method eigen",
            )
        if not len(self.gallery):
            raise DataError("the gallery is empty", hint="give at least one face")
        object.__setattr__(self, "gallery", _in_fixed_order(self.gallery))

    def __repr__(self) -> str:
        return f"<UserBase: {self.gallery.summary}, {self.method} method>"

    @cached_property
    def people(self) -> list[str]:
        """Each enrolled name once."""
        return self.gallery.people

    @cached_property
    def owners(self) -> Indices:
        """The position among `people` of each enrolled face's person. It never falls."""
        positions = {name: position for position, name in enumerate(self.people)}
        return np.array([positions[name] for name in self.gallery.names])

    @cached_property
    def matcher(self) -> Matcher:
        """What measures the distances for this `method`."""
        faces = self.gallery.faces
        if self.method == "aligned":
            return AlignedMatcher(self.signatures)
        if self.method == "elastic":
            return ElasticMatcher(faces, self.owners, self.framer)
        if self.method == "fisher":
            return fisher_matcher(faces, self.owners, count=self.count, size=self.size)
        return SubspaceMatcher(Eigenfaces.of(faces, count=self.count, size=self.size), faces)

    @cached_property
    def signatures(self) -> Singles:
        """The aligned method's row for each enrolled face."""
        faces = {face_key(face): face for face in self.gallery.faces}
        new = [key for key in faces if key not in self._known]
        self._known.update(zip(new, signatures_of([faces[key] for key in new]), strict=True))
        return np.array([self._known[face_key(face)] for face in self.gallery.faces])

    @cached_property
    def framer(self) -> Framer:
        """What crops a face in a photo as the enrolled faces are cropped."""
        return Framer(self.gallery.faces)

    @property
    def usable_threshold(self) -> float | None:
        """`threshold`, or the aligned method's own. The others have none that is safe on every gallery."""
        if self.threshold is None and self.method == "aligned":
            return face_statistics().threshold
        return self.threshold

    def name_for(self, distances: Floats) -> str | None:
        """The person whom one row of `distances` shows, or None for a stranger.

        Without a threshold strangers cannot be told, and the answer is always the nearest person.
        """
        nearest, limit = self.people[int(distances.argmin())], self.usable_threshold
        if limit is None:
            return nearest
        is_near = is_nameable(distances, limit) if self.method == "aligned" else distances.min() <= limit
        return nearest if is_near else None

    def position_of(self, name: str) -> int:
        """Where a name stands in `people`. It is an error if nobody has it."""
        if (person := clean_name(name)) not in self.people:
            some = ", ".join(self.people[:8]) + (", ..." if len(self.people) > 8 else "")
            hint = suggestion(person, self.people) or f"the names are {some}"
            raise DataError(f"nobody named {person!r} is enrolled", hint=hint)
        return self.people.index(person)

    def distances(self, faces: Sequence[Bytes]) -> Floats:
        """A row for each grey array and a column for each of `people`.

        The aligned method pools a person's photos, and the others take the nearest.
        """
        if self.method == "aligned":
            return person_distances(face_statistics(), signatures_of(faces), self.signatures, self.owners)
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
        """The people most like one cropped face, best first. To tell strangers, use `arfftools.recognize`."""
        return self.ranked(self.distances([as_face(face)])[0], top)

    def add(
        self,
        gallery: GalleryLike,
        *,
        naming: Naming | None = None,
        name: str | None = None,
        cropped: bool = False,
    ) -> UserBase:
        """This user base with more people, or more photos of the same ones. Repeated photos count once.

        The parameters are those of `enroll`. With `name` or `naming`, a photo that is already enrolled as
        someone else moves to its new name.
        """
        more = _checked(gallery, self.method, cropped, naming, name, self.gallery.names)
        kept = self.gallery if name is None and naming is None else _without_renamed(self.gallery, more)
        if self.threshold is None or self.method == "aligned":
            return replace(self, gallery=kept + more)
        note("the saved threshold was dropped, because distances change with the people enrolled")
        return replace(self, gallery=kept + more, threshold=None)

    def with_settings(
        self, *, method: Method | None = None, count: int | None = None, size: SizeLike | None = None
    ) -> UserBase:
        """The same faces under other settings. Those not given stay, as long as the method does."""
        changed = self if method in (None, self.method) else UserBase(self.gallery, method or self.method)
        if count is not None or size is not None:
            changed = UserBase(
                self.gallery,
                changed.method,
                changed.count if count is None else count,
                changed.size if size is None else face_size(size),
            )
        if changed.method in _WITH_EIGENFACES:
            _ = changed.matcher  # What the faces do not allow is refused now, not at the first recognition.
        return changed

    def with_threshold(self, threshold: float) -> UserBase:
        """This user base with `threshold` as the largest distance that verification accepts."""
        return replace(self, threshold=float(threshold))

    def save(self, path: PathLike) -> None:
        """Write a file that holds the enrolled faces, and so deserves the same care as the photos."""
        fields, arrays = packed(self.gallery, self.signatures if self.method == "aligned" else None)
        fields |= {key: getattr(self, key) for key in ("method", "count", "size", "threshold")}
        write_archive(Archive(USER_BASE, _VERSION, fields, arrays), path)


def enroll(
    gallery: GalleryLike,
    *,
    method: Method = "aligned",
    count: int | None = None,
    size: SizeLike | None = None,
    naming: Naming | None = None,
    name: str | None = None,
    cropped: bool = False,
) -> UserBase:
    """Make a user base. A picture without a face is refused by name.

    Parameters
    ----------
    gallery
        A folder per person or a file per person, list files of them, or a `FaceGallery`.
    method
        "aligned" is the only one that can verify without a threshold of your own. The others are "elastic",
        "eigen" and "fisher".
    count, size
        The number of eigenfaces and their side, or width and height, for "eigen" and "fisher".
    naming
        Whether people are named after their "folder" or their "file". By default the layout decides.
    name
        One name for every face.
    cropped
        Take each picture whole. Only the aligned method then still needs to find a face in it.

    Returns
    -------
    UserBase

    Examples
    --------
    >>> users = arfftools.enroll("gallery").add("carol.jpg", name="carol")
    >>> users.save("users.model")
    """
    faces = _checked(gallery, method, cropped, naming, name, ())
    return UserBase(faces).with_settings(method=method, count=count, size=size)


def _checked(
    gallery: GalleryLike,
    method: Method,
    cropped: bool,
    naming: Naming | None,
    name: str | None,
    enrolled: Sequence[str],
) -> FaceGallery:
    """The faces to enrol. Arrays have no file's name, so one that shows no face is named by its position."""
    faces = load_gallery(
        gallery, naming=naming, name=name, enrolled=enrolled, faceless="trust" if cropped else "refuse"
    )
    if method == "aligned" and len(blank := np.flatnonzero(~signatures_of(faces.faces).any(axis=1))):
        person = faces.names[blank[0]]
        raise no_face_error(f"picture {faces.names[: blank[0] + 1].count(person)} of {person}")
    return faces


def _without_renamed(enrolled: FaceGallery, more: FaceGallery) -> FaceGallery:
    """Left under its old name too, a face would be its own person's closest rival."""
    keys = list(map(face_key, more.faces))
    faces, pairs = set(keys), set(zip(keys, more.names, strict=True))
    moves = [
        key in faces and (key, name) not in pairs
        for key, name in zip(map(face_key, enrolled.faces), enrolled.names, strict=True)
    ]
    if moved := list(compress(enrolled.names, moves)):
        note(f"renamed {counted(len(moved), 'photo')} enrolled before, such as one of {moved[0]!r}")
    return enrolled.take([at for at, is_moved in enumerate(moves) if not is_moved])


def load_user_base(path: PathLike) -> UserBase:
    """Open a user base.

    Parameters
    ----------
    path
        A file from `UserBase.save` or `faces enroll`.

    Returns
    -------
    UserBase
    """
    with open_archive(path, USER_BASE, newest_version=_VERSION) as archive:
        fields, gallery = archive.fields, unpacked_gallery(archive)
        count, size, threshold = fields["count"], fields["size"], fields["threshold"]
        # In version 1 elastic was the default, and its own threshold let strangers in.
        was_default = archive.version == 1 and fields["method"] == "elastic" and threshold is None
        return UserBase(
            gallery,
            "aligned" if was_default else fields["method"],
            None if count is None else int(count),
            None if size is None else face_size(size),
            None if threshold is None else float(threshold),
            unpacked_signatures(archive, gallery.faces),
        )


def _in_fixed_order(gallery: FaceGallery) -> FaceGallery:
    """Each face once, sorted by name and pixels, so that the order of enrolment cannot change a result."""
    pairs = zip(gallery.names, gallery.faces, strict=True)
    keys = [(name, face.shape, face.tobytes()) for name, face in pairs]
    firsts = {key: position for position, key in reversed(list(enumerate(keys)))}
    return gallery.take([firsts[key] for key in sorted(firsts, key=lambda key: (natural_order(key[0]), key))])
