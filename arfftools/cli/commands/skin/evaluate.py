"""`arfftools skin evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from arfftools.cli import options, skin_options
from arfftools.cli.output import show_report


def command(
    images: options.Images,
    masks: options.Masks,
    load: options.OptionalLoadModel = None,
    groups: Annotated[
        Path | None,
        typer.Option(help="A CSV file with the columns photo and group. Each group is also scored apart."),
    ] = None,
    threshold: skin_options.Threshold = None,
    as_json: options.AsJson = False,
    report: options.ReportPaths = None,
) -> None:
    """Score a skin model against masks, over all pixels and for each photo.

    Example: arfftools skin evaluate photos --masks masks --report skin.pdf
    """
    from arfftools.studies.skin.evaluation import evaluate_skin

    found = evaluate_skin(images, masks, model=load, groups=groups, threshold=threshold)
    show_report(found, as_json=as_json, paths=report)
