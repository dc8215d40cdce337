"""`arfftools study recognition`."""

from pathlib import Path
from typing import Annotated

import typer

from arfftools.cli.face_options import FirstPhotos, Gallery, TestFaces
from arfftools.cli.options import AsJson, ReportPaths, Seed
from arfftools.cli.output import show_report
from arfftools.cli.study_options import DiscussionFile


def command(
    gallery: Gallery,
    test: TestFaces = None,
    first: FirstPhotos = None,
    photos: Annotated[
        list[Path] | None, typer.Option(help="Group photos to find and name faces in. May be repeated.")
    ] = None,
    splits: Annotated[int, typer.Option(min=0, max=100, help="Random splits to confirm the result on.")] = 5,
    weka: Annotated[bool, typer.Option(help="Check against Weka's PrincipalComponents and IBk.")] = True,
    seed: Seed = 1,
    discussion: DiscussionFile = None,
    as_json: AsJson = False,
    reports: ReportPaths = None,
) -> None:
    """Study eigenfaces and the three other methods on a gallery: accuracy, verification and mistakes.

    Example: arfftools study recognition orl --first 5 --report recognition.pdf
    """
    from arfftools.studies.recognition.study import study_recognition

    report = study_recognition(
        gallery, test, first=first, photos=photos, splits=splits, weka=weka, seed=seed, discussion=discussion
    )
    show_report(report, as_json=as_json, paths=reports)
