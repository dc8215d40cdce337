"""`arfftools study skin-clusters`."""

from typing import Annotated

import typer

from arfftools.cli import options, skin_options
from arfftools.cli.output import say, show_report
from arfftools.cli.study_options import DiscussionFile


def command(
    images: options.Images,
    masks: options.Masks,
    test: skin_options.TestImages,
    test_masks: skin_options.TestMasks = None,
    scheme: Annotated[
        list[str] | None,
        typer.Option(help="A classifier, in place of the usual seven. May be repeated; the first two paint."),
    ] = None,
    k: skin_options.Clusters = 8,
    space: skin_options.Space = "lab",
    seed: options.Seed = 1,
    output: skin_options.StudyFolder = None,
    discussion: DiscussionFile = None,
    as_json: options.AsJson = False,
    report: options.ReportPaths = None,
) -> None:
    """Classify each photo's colour clusters, with Weka's classifiers beside the native ones.

    Example: arfftools study skin-clusters train --masks gt -T test --test-masks test_gt --report out.pdf
    """
    from arfftools.studies.skin.clusters import SCHEMES, study_skin_clusters

    found = study_skin_clusters(
        images,
        masks,
        test,
        test_masks,
        schemes=scheme or SCHEMES,
        k=k,
        space=space,
        seed=seed,
        output=output,
        discussion=discussion,
    )
    show_report(found, as_json=as_json, paths=report)
    if output:
        say(f"Wrote the ARFF files and overlays to {output}")
