"""`arfftools study detection`."""

from pathlib import Path
from typing import Annotated

import typer

from arfftools.cli import detection_options, options
from arfftools.cli.output import show_report
from arfftools.cli.study_options import DiscussionFile


def command(
    crops: detection_options.Crops,
    negatives: detection_options.Negatives,
    test: Annotated[list[Path], typer.Option("-T", "--test", help="Labelled images to score on.")],
    labels: detection_options.Labels = None,
    extra: Annotated[
        list[Path] | None, typer.Option(help="More crops, to see what adding them does.")
    ] = None,
    load: options.OptionalLoadModel = None,
    random_negatives: detection_options.RandomNegatives = 10_000,
    seed: options.Seed = 1,
    discussion: DiscussionFile = None,
    as_json: options.AsJson = False,
    report: options.ReportPaths = None,
) -> None:
    """Show what scales, cell sizes, thresholds, mirroring, more crops and hard negatives do to a detector.

    Example: arfftools study detection crops --negatives scenes --test photos --report detection.pdf
    """
    from arfftools.studies.detection.study import study_detection

    result = study_detection(
        crops,
        negatives,
        test,
        labels,
        extra_positives=extra,
        model=load,
        random_negatives=random_negatives,
        seed=seed,
        discussion=discussion,
    )
    show_report(result, as_json=as_json, paths=report)
