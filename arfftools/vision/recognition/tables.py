"""Faces as tables, for Weka and for the learners."""

from collections.abc import Sequence

import numpy as np

from arfftools.core.table import Attribute, Table
from arfftools.vision.recognition.eigenfaces import Eigenfaces
from arfftools.vision.recognition.faces import SizeLike, pixel_rows, size_for
from arfftools.vision.recognition.gallery import FaceGallery
from arfftools_native.arrays import Bytes, Floats


def eigenface_tables(
    train: FaceGallery, *tests: FaceGallery, count: int | None = None, size: SizeLike | None = None
) -> list[Table]:
    """Turn faces into tables of eigenface coefficients, with the person as the class.

    Parameters
    ----------
    train
        The faces that the eigenfaces are fitted on.
    tests
        More faces, which are only projected.
    count, size
        As in `fit_eigenfaces`.

    Returns
    -------
    list of Table
        One for `train` and one for each of `tests`, all with the same attributes.
    """
    space = Eigenfaces.of(train.faces, count=count, size=size)
    names = [f"eigenface{number}" for number in range(1, len(space) + 1)]
    galleries = [train, *tests]
    return _tables("eigenfaces", names, galleries, [space.project_all(part.faces) for part in galleries])


def pixel_tables(train: FaceGallery, *tests: FaceGallery, size: SizeLike | None = None) -> list[Table]:
    """A table of grey levels for `train` and for each of `tests`."""
    width, height = size_for(train.faces, size)
    names = [f"x{x}y{y}" for y in range(height) for x in range(width)]
    galleries = [train, *tests]
    return _tables(
        "face pixels", names, galleries, [pixel_rows(part.faces, (width, height)) for part in galleries]
    )


def _tables(
    relation: str, names: list[str], galleries: list[FaceGallery], values: Sequence[Floats | Bytes]
) -> list[Table]:
    person = Attribute.nominal("person", dict.fromkeys(name for part in galleries for name in part.names))
    attributes = [*map(Attribute, names), person]
    return [
        Table(
            attributes,
            np.column_stack([rows, [person.label_index[name] for name in part.names]]),
            relation=relation,
        )
        for part, rows in zip(galleries, values, strict=True)
    ]
