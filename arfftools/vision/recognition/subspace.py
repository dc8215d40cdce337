"""The classic methods: the mean squared error between faces' coefficients in a linear subspace."""

from collections.abc import Sequence

import numpy as np

from arfftools.core.errors import DataError
from arfftools.vision.recognition.eigenfaces import Eigenfaces
from arfftools.vision.recognition.faces import Size
from arfftools_native.arrays import Bytes, Floats, Indices
from arfftools_native.image.fisher import fisher_directions

_FISHER_EIGENFACES = 200


class SubspaceMatcher:
    """Compares eigenface coefficients, after multiplying them by `transform` if there is one."""

    def __init__(self, space: Eigenfaces, faces: Sequence[Bytes], transform: Floats | None = None) -> None:
        self._space = space
        self._transform = transform
        self._enrolled = self._coefficients(faces)

    def distances(self, faces: Sequence[Bytes]) -> Floats:
        probes, enrolled = self._coefficients(faces), self._enrolled
        squared = (probes**2).sum(axis=1)[:, None] + (enrolled**2).sum(axis=1) - 2 * probes @ enrolled.T
        return np.asarray(np.maximum(squared, 0) / enrolled.shape[1])

    def _coefficients(self, faces: Sequence[Bytes]) -> Floats:
        coefficients = self._space.project_all(faces)
        return coefficients if self._transform is None else coefficients @ self._transform


def fisher_matcher(
    faces: Sequence[Bytes], owners: Indices, *, count: int | None, size: Size | None
) -> SubspaceMatcher:
    """Fisherfaces (Belhumeur, Hespanha and Kriegman, 1997), with a regularised scatter within people."""
    if not owners.any():
        raise DataError("Fisherfaces need at least two people", hint="add someone, or use the default method")
    space = Eigenfaces.of(faces, count=count, size=size, usual_count=_FISHER_EIGENFACES)
    directions = fisher_directions(space.project_all(faces), owners, space.components.variances.mean())
    if not directions.size:
        raise DataError("Fisherfaces need people who differ, and these have the same photos")
    return SubspaceMatcher(space, faces, directions)
