"""`arfftools study segmentation`."""

from typing import Annotated

import typer

from arfftools.cli.options import AsJson, Images, ReportPaths, Seed
from arfftools.cli.output import show_report
from arfftools.cli.study_options import DiscussionFile


def command(
    images: Images,
    k: Annotated[
        int, typer.Option("-k", min=2, max=256, help="The fixed k, set beside the automatic ones.")
    ] = 5,
    shown: Annotated[int, typer.Option(min=0, help="How many images get picture grids.")] = 4,
    seed: Seed = 1,
    discussion: DiscussionFile = None,
    as_json: AsJson = False,
    report: ReportPaths = None,
) -> None:
    """Compare seedings, colour spaces and choices of k, and Weka's k-means.

    Example: arfftools study segmentation portraits scenes --report segmentation.pdf
    """
    from arfftools.studies.segmentation import study_segmentation

    found = study_segmentation(images, k=k, shown=shown, seed=seed, discussion=discussion)
    show_report(found, as_json=as_json, paths=report)
