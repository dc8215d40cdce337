"""`arfftools skin evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from arfftools.cli import options
from arfftools.cli.output import show_report


def command(
    images: options.Images,
    masks: options.Masks,
    load: options.OptionalLoadModel = None,
    groups: Annotated[
        Path | None,
        typer.Option(help="A CSV file with the columns photo and group. Each group is also scored apart."),
    ] = None,
    as_json: options.AsJson = False,
    report: options.ReportPaths = None,
) -> None:
    """Score a skin model against masks, over all pixels and for each photo.

    Example: arfftools skin evaluate photos --masks masks --report skin.pdf
    """
    from arfftools.studies.skin.evaluation import evaluate_skin

    show_report(evaluate_skin(images, masks, model=load, groups=groups), as_json=as_json, paths=report)
