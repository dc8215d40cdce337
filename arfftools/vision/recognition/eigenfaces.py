"""Face space: the mean face and the eigenfaces (Turk and Pentland, 1991)."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from arfftools.core.archive import Archive, open_archive, write_archive
from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError, UsageError
from arfftools.vision.images import save_image, to_grey
from arfftools.vision.listing import ImageSources, find_images, output_stems
from arfftools.vision.recognition.colour import Colour, average_colour, unit_colour
from arfftools.vision.recognition.faces import (
    ImageLike,
    Size,
    SizeLike,
    as_face,
    face_size,
    pixel_rows,
    size_for,
)
from arfftools.vision.recognition.gallery import load_faces
from arfftools_native.arrays import Bytes, Floats
from arfftools_native.columns.pca import Components, principal_components

USUAL_COUNT = 50
MOST_DIMENSIONS = 12_000  # Of the eigenproblem, whose time grows with the cube.
_KIND, _VERSION = "face space", 1


@dataclass(frozen=True, eq=False, repr=False)
class Eigenfaces:
    """Principal components of grey faces of one `size`, and the faces' average `colour` if they had any."""

    components: Components
    size: Size
    colour: Colour | None = None

    @classmethod
    def of(
        cls,
        faces: Sequence[Bytes],
        *,
        count: int | None = None,
        size: SizeLike | None = None,
        usual_count: int = USUAL_COUNT,
    ) -> Eigenfaces:
        """Fit grey arrays. Without a `count` there are `usual_count`, or as many as the faces allow."""
        if count is not None and count < 1:
            raise UsageError(f"there must be at least one eigenface, not {count}")
        if len(faces) < 2:
            raise DataError(f"eigenfaces need at least two faces, not {len(faces)}")
        width, height = size_for(faces, size)
        if min(len(faces), width * height) > MOST_DIMENSIONS:
            raise DataError(
                f"over {MOST_DIMENSIONS:,} faces of over {MOST_DIMENSIONS:,} pixels are too many",
                hint="use a smaller --size",
            )
        components = principal_components(pixel_rows(faces, (width, height)), count=count or usual_count)
        if (found := len(components.axes)) == 0:
            raise DataError("eigenfaces need faces that differ, and these are all the same")
        if count is not None and found < count:
            raise DataError(
                f"{count} eigenfaces were asked for, but these {len(faces)} faces of {width} x {height} "
                f"pixels allow only {found}",
                hint=f"ask for {found} or fewer, or add faces",
            )
        return cls(components, (width, height))

    def __len__(self) -> int:
        return len(self.components.axes)

    def __repr__(self) -> str:
        return f"<Eigenfaces: {len(self)} of {self.size[0]} x {self.size[1]} pixels>"

    @property
    def explained_variance(self) -> float:
        """The share of the training faces' variance that lies in this space."""
        return float(self.components.variances.sum() / self.components.total_variance)

    def first(self, count: int) -> Eigenfaces:
        """The space of the leading `count` eigenfaces."""
        if not 1 <= count <= len(self):
            raise UsageError(f"this face space has 1 to {len(self)} eigenfaces, not {count}")
        return replace(self, components=self.components.first(count))

    def project(self, face: ImageLike) -> Floats:
        """One face's coefficients."""
        return np.asarray(self.project_all([as_face(face)])[0])

    def project_all(self, faces: Sequence[Bytes]) -> Floats:
        """A row of coefficients for each grey array."""
        return self.components.project(pixel_rows(faces, self.size))

    def reconstruct(self, coefficients: ArrayLike) -> Bytes:
        """The face with these coefficients."""
        if np.shape(coefficients) != (len(self),):
            raise UsageError(f"{len(self)} coefficients are needed, not shape {np.shape(coefficients)}")
        return self._picture(self.components.reconstruct(coefficients))

    def mean_face(self) -> Bytes:
        """The average of the training faces, as a grey picture."""
        return self._picture(self.components.mean)

    def pictures(self) -> list[Bytes]:
        """Each eigenface, stretched so that zero is middle grey."""
        return [self._picture(127.5 * (1 + axis / np.abs(axis).max())) for axis in self.components.axes]

    def save_pictures(self, folder: PathLike, *, reconstructing: Sequence[Path] = ()) -> None:
        """Write mean.png, eigenface_001.png and so on, and STEM.reconstructed.png for each face given."""
        for path, stem in zip(reconstructing, output_stems(reconstructing), strict=True):
            save_image(self.reconstruct(self.project(path)), Path(folder, f"{stem}.reconstructed.png"))
        save_image(self.mean_face(), Path(folder, "mean.png"))
        for number, picture in enumerate(self.pictures(), start=1):
            save_image(picture, Path(folder, f"eigenface_{number:03}.png"))

    def save(self, path: PathLike) -> None:
        """Write a file that `load_eigenfaces` reads."""
        parts = self.components
        fields = {"size": self.size, "colour": self.colour, "total_variance": parts.total_variance}
        arrays = {"mean": parts.mean, "axes": parts.axes, "variances": parts.variances}
        write_archive(Archive(_KIND, _VERSION, fields, arrays), path)

    def _picture(self, row: Floats) -> Bytes:
        return np.asarray(row.round().clip(0, 255), np.uint8).reshape(self.size[::-1])


def fit_eigenfaces(
    faces: ImageSources, *, count: int | None = None, size: SizeLike | None = None
) -> Eigenfaces:
    """Compute the mean face and the eigenfaces.

    Parameters
    ----------
    faces
        Image files, folders or list files. The main face is cut out of any that is not cropped.
    count
        How many eigenfaces to keep. By default 50, or all that the faces allow.
    size
        A side, or a width and height, in pixels. By default 32 wide, in the faces' own proportions.

    Returns
    -------
    Eigenfaces

    Examples
    --------
    >>> space = arfftools.fit_eigenfaces("gallery", count=10, size=25)
    >>> rebuilt = space.reconstruct(space.project("crop.png"))
    """
    crops = load_faces(find_images(faces), in_colour=True)
    space = Eigenfaces.of([to_grey(crop) for crop in crops], count=count, size=size)
    return replace(space, colour=average_colour(crops))


def load_eigenfaces(path: PathLike) -> Eigenfaces:
    """Open a face space.

    Parameters
    ----------
    path
        A file from `Eigenfaces.save` or `faces eigen`.

    Returns
    -------
    Eigenfaces
    """
    with open_archive(path, _KIND, newest_version=_VERSION) as archive:
        width, height = face_size(archive.fields["size"])
        mean, axes, variances = (archive.arrays[name].astype(float) for name in ("mean", "axes", "variances"))
        if mean.shape != (width * height,) or axes.shape != (len(variances), len(mean)) or not len(axes):
            raise ValueError("its arrays do not fit its face size")
        if not all(np.isfinite(array).all() for array in (mean, axes, variances)):
            raise ValueError("it holds values that are not numbers")
        colour = archive.fields["colour"]
        components = Components(mean, axes, variances, float(archive.fields["total_variance"]))
        return Eigenfaces(components, (width, height), colour and unit_colour(colour))
