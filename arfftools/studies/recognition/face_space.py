"""The study's sections on eigenfaces: what they look like, how many are needed, and Weka's answer."""

from typing import Any

import numpy as np

from arfftools.evaluation.protocols import holdout
from arfftools.filters.factory import make_filter
from arfftools.learners.factory import learner
from arfftools.report.blocks import Block, Chart, Discussion, Gallery, Grid, Paragraph, Picture, Series
from arfftools.report.content import Section
from arfftools.vision.recognition.eigenfaces import Eigenfaces
from arfftools.vision.recognition.faces import usual_aspect
from arfftools.vision.recognition.gallery import FaceGallery
from arfftools.vision.recognition.morph import morph, steps
from arfftools.vision.recognition.subspace import SubspaceMatcher
from arfftools.vision.recognition.tables import eigenface_tables, pixel_tables
from arfftools.vision.resizing import resized

SIZES = (10, 15, 20, 25)
_COUNTS = (1, 2, 3, 5, 7, 10, 15, 20, 30, 40, 60, 80, 100)
_PICTURE_WIDTH = 64
_ROW = 8
_WEKA_SIZE, _WEKA_COUNT = 15, 20


def pictures_section(train: FaceGallery, test: FaceGallery) -> Section:
    """The mean face, eigenfaces, a reconstruction and a morph."""
    size = _PICTURE_WIDTH, min(max(round(_PICTURE_WIDTH * usual_aspect(train.faces)), 32), 128)
    space = Eigenfaces.of(train.faces, size=size, usual_count=max(_COUNTS))
    shares = space.components.variances / space.components.total_variance
    eigenfaces = [
        Picture.of(picture, f"{index + 1}: {shares[index]:.1%}")
        for index, picture in enumerate(space.pictures()[: 2 * _ROW - 1])
    ]
    probe = test.faces[0]
    parts = [
        space.first(count) for count in np.unique(np.geomspace(1, len(space), _ROW - 1).round().astype(int))
    ]
    rebuilt = [Picture.of(part.reconstruct(part.project(probe)), str(len(part))) for part in parts]
    positions = steps(-0.2, 1.2, 0.2)
    frames = morph(space, train.faces[0], train.faces[-1], positions)
    blocks: list[Block] = [
        Paragraph(
            "Eigenfaces are the directions in which the enrolled faces' pixels vary most from their mean. A "
            "face is described by its coefficient along each, and is rebuilt by adding them to the mean face."
        ),
        Gallery(
            [Picture.of(space.mean_face(), "mean"), *eigenfaces],
            _ROW,
            "Each eigenface's share of the variance.",
        ),
        Gallery(
            [*rebuilt, Picture.of(resized(probe, size), "photo")],
            _ROW,
            "A test face, rebuilt from ever more eigenfaces.",
        ),
        Gallery(
            [Picture.of(frame, f"{position:g}") for frame, position in zip(frames, positions, strict=True)],
            _ROW,
            f"A morph from {train.names[0]} (0) to {train.names[-1]} (1), and beyond them.",
        ),
    ]
    return Section("Face space", blocks, in_terminal=False)


def accuracy_by_size(train: FaceGallery, test: FaceGallery) -> dict[int, dict[int, float]]:
    """For each face size and number of eigenfaces, the share of test faces whose nearest face is right."""
    accuracies: dict[int, dict[int, float]] = {}
    for size in SIZES:
        space = Eigenfaces.of(train.faces, size=size, usual_count=max(_COUNTS))
        accuracies[size] = {}
        for count in sorted({min(count, len(space)) for count in _COUNTS}):
            nearest = SubspaceMatcher(space.first(count), train.faces).distances(test.faces).argmin(axis=1)
            accuracies[size][count] = float(np.mean(np.array(train.names)[nearest] == np.array(test.names)))
    return accuracies


def sizes_section(accuracies: dict[int, dict[int, float]]) -> Section:
    counts = sorted({count for row in accuracies.values() for count in row})
    rows = [
        [str(count), *(f"{row[count]:.1%}" if count in row else "" for row in accuracies.values())]
        for count in counts
    ]
    series = [
        Series(f"{size} x {size}", list(row), list(row.values()), "marked")
        for size, row in accuracies.items()
    ]
    return Section(
        "How many eigenfaces, and how large",
        [
            Grid(
                ["Eigenfaces", *(line.name for line in series)], rows, "Test faces recognised, by face size."
            ),
            Chart(
                series,
                "Eigenfaces",
                "Accuracy",
                "Accuracy against the number of eigenfaces",
                log_x=True,
                y_range=(0, 1),
            ),
            Discussion(
                "Where do more eigenfaces stop helping, and why does the face size matter as much as it does?"
            ),
        ],
    )


def weka_section(train: FaceGallery, test: FaceGallery) -> tuple[Section, dict[str, Any]]:
    """Our coefficients and nearest faces beside those of Weka's own filter and classifier."""
    count = len(Eigenfaces.of(train.faces, size=_WEKA_SIZE, usual_count=_WEKA_COUNT))
    ours = eigenface_tables(train, test, count=count, size=_WEKA_SIZE)
    pixels = pixel_tables(train, test, size=_WEKA_SIZE)
    scheme = f"PrincipalComponents -C -R 1 -M {count}"
    fitted = make_filter(scheme, engine="weka").fit(pixels[0])
    wekas = [fitted.output, fitted.apply(pixels[1])]
    shared = min(count, len(fitted.output.feature_indices))
    gap = float(
        np.abs(np.abs(ours[1].to_numpy()[:, :shared]) - np.abs(wekas[1].to_numpy()[:, :shared])).max()
    )
    native = holdout(*ours).evaluate(learner("IBk", engine="native")).accuracy
    weka = holdout(*wekas).evaluate(learner("IBk", engine="weka")).accuracy
    blocks: list[Block] = [
        Paragraph(
            f'Weka ran "{scheme}" on the same {_WEKA_SIZE} x {_WEKA_SIZE} pixels. Up to sign, its test '
            f"coefficients differ from ours by at most {gap:.1g} grey levels. IBk scales each coefficient to "
            "one range, so its accuracy need not be that of the eigen method."
        ),
        Grid(
            ["Coefficients", "Classifier", "Accuracy"],
            [
                [f"our {count} eigenfaces", "native IBk", f"{native:.1%}"],
                ["Weka's components", "Weka's IBk", f"{weka:.1%}"],
            ],
        ),
    ]
    return Section("Beside Weka", blocks), {"largest_difference": gap, "native_ibk": native, "weka_ibk": weka}
