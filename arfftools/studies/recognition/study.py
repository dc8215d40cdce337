"""The whole recognition study."""

import functools
from dataclasses import asdict
from pathlib import Path
from typing import Any

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError, SetupError, note
from arfftools.core.plurals import counted
from arfftools.core.progress import track
from arfftools.report.blocks import Block, Discussion, Gallery, Paragraph, Picture
from arfftools.report.content import Section
from arfftools.report.model import Report
from arfftools.report.provenance import provenance
from arfftools.studies.discussion import Answers
from arfftools.studies.recognition.face_space import (
    accuracy_by_size,
    pictures_section,
    sizes_section,
    weka_section,
)
from arfftools.studies.recognition.finding import finding_blocks
from arfftools.studies.recognition.methods import Trial, methods_section, mistakes_section, scores
from arfftools.studies.recognition.thresholds import error_chart, threshold_blocks, threshold_figures
from arfftools.vision.images import load_image
from arfftools.vision.listing import ImageSources, find_images, source_paths
from arfftools.vision.recognition.eigenfaces import Eigenfaces, fit_eigenfaces
from arfftools.vision.recognition.gallery import FaceGallery, GalleryLike, load_split
from arfftools.vision.recognition.naming import draw_names, labels_for, recognize
from arfftools.vision.recognition.search import find_faces
from arfftools.vision.recognition.users import METHODS, UserBase
from arfftools.vision.recognition.verification import choose_threshold

_PHOTOS_NAMED = 6


def study_recognition(
    gallery: GalleryLike,
    test: GalleryLike | None = None,
    *,
    first: int | None = None,
    photos: ImageSources | None = None,
    splits: int = 5,
    weka: bool = True,
    seed: int = 1,
    discussion: PathLike | None = None,
) -> Report:
    """Compare the methods of face recognition on your own faces.

    Parameters
    ----------
    gallery
        The faces to enrol, laid out as for `enroll`.
    test
        The faces to test with. Those of people who are not enrolled serve only as impostors in verification.
    first
        Without `test`, enrol this many photos of each person and test with the rest. By default half.
    photos
        Group photos in which to find faces.
    splits, seed
        How many random divisions into enrolled and test faces to try as well, and their seed.
    weka
        Whether to check the eigenfaces against Weka's PrincipalComponents and IBk.
    discussion
        A text file with your own words for the report.

    Returns
    -------
    Report
        Accuracies, the eigenfaces, verification, and each method's mistakes.
    """
    answers = Answers.read(discussion)
    train, probes = load_split(gallery, test, first=first)
    groups = [] if photos is None else find_images(photos)
    people = set(train.names)
    known = probes.take([at for at, name in enumerate(probes.names) if name in people])
    if len(people) < 2 or len(known) < 2:
        raise DataError("a study needs at least two enrolled people, and two test faces of them")
    trials = [Trial.of(UserBase(train, method), known) for method in METHODS]
    methods = {
        trial.users.method: scores(trial, splits=splits, seed=seed) for trial in track(trials, "Methods")
    }
    sizes = accuracy_by_size(train, known)
    results: dict[str, Any] = {
        "methods": {name: asdict(found) for name, found in methods.items()},
        "sizes": sizes,
    }
    sections = [methods_section(methods, len(known)), pictures_section(train, known), sizes_section(sizes)]
    if weka:
        try:
            section, results["weka"] = weka_section(train, known)
            sections.append(section)
        except SetupError as error:
            note(f"the comparison with Weka was left out: {error.message}")
    section, results["verification"] = _verification([trial.users for trial in trials], probes)
    sections += [section, mistakes_section(trials)]
    if groups:
        section, results["finding"] = _group_photos(gallery, trials[0].users, groups)
        sections.append(section)
    given = [sources for sources in (gallery, test, photos) if not isinstance(sources, FaceGallery | None)]
    return Report(
        "Face recognition",
        answers.placed_in(sections),
        provenance(
            {"first": first, "splits": splits, "seed": seed},
            [path for sources in given for path in source_paths(sources)],
            used_weka="weka" in results,
        ),
        results,
        f"{train.summary} enrolled, {counted(len(probes), 'test face')}",
    )


def _verification(bases: list[UserBase], probes: FaceGallery) -> tuple[Section, dict[str, Any]]:
    choices = {str(users.method): choose_threshold(users, probes) for users in bases}
    blocks: list[Block] = [
        Paragraph(
            "Each test face claims to be each person, and is accepted if its distance is within a threshold."
        ),
        *threshold_blocks(choices),
        *(error_chart(choice, method) for method, choice in choices.items() if method != "fisher"),
        Discussion("Which threshold would you choose for a door lock, and which for sorting holiday photos?"),
    ]
    return Section("Verification", blocks), {
        name: threshold_figures(choice) for name, choice in choices.items()
    }


def _group_photos(
    gallery: GalleryLike, users: UserBase, photos: list[Path]
) -> tuple[Section, dict[str, Any]]:
    space = Eigenfaces.of(gallery.faces) if isinstance(gallery, FaceGallery) else fit_eigenfaces(gallery)
    blocks, figures = finding_blocks(functools.partial(find_faces, space), photos, as_many_as_detected=True)
    named = recognize(users, photos[:_PHOTOS_NAMED], detect=True).results
    labels = labels_for(named)
    key = "".join(f" {label} is {name}." for name, label in labels.items() if label != name)
    pictures = [
        Picture.of(
            draw_names(load_image(path), faces, labels),
            f"{path.name}; nearest: {', '.join(face.matches[0].name for face in faces) or 'no face'}",
        )
        for path, faces in named.items()
    ]
    blocks += [
        Gallery(
            pictures,
            3,
            f"Detected faces, named by the aligned method if they are near enough.{key}",
        ),
        Discussion("What wins when the search fails, and when does colour help or mislead?"),
    ]
    return Section("Finding faces in group photos", blocks), figures
