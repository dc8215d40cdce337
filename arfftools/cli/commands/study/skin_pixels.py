"""`arfftools study skin-pixels`."""

from typing import Annotated, Literal

import typer

from arfftools.cli import options, skin_options
from arfftools.cli.output import say, show_report
from arfftools.cli.study_options import DiscussionFile


def command(
    images: options.Images,
    masks: options.Masks,
    test: skin_options.TestImages,
    test_masks: skin_options.TestMasks = None,
    features: Annotated[
        list[str] | None, typer.Option(help="A further experiment's features, such as H,S. May be repeated.")
    ] = None,
    engine: Annotated[
        Literal["weka", "native"], typer.Option(help="Which runs J48 and NaiveBayes.")
    ] = "weka",
    skin: skin_options.SkinPixels = 50_000,
    other: skin_options.OtherPixels = 50_000,
    edge_threshold: skin_options.EdgeThreshold = 100.0,
    seed: options.Seed = 1,
    output: skin_options.StudyFolder = None,
    discussion: DiscussionFile = None,
    as_json: options.AsJson = False,
    report: options.ReportPaths = None,
) -> None:
    """Classify pixels by r,g and by all ten features, with InfoGainTree, J48 and NaiveBayes.

    Example: arfftools study skin-pixels train --masks gt -T test --test-masks test_gt --report out.pdf
    """
    from arfftools.studies.skin.pixels import study_skin_pixels

    found = study_skin_pixels(
        images,
        masks,
        test,
        test_masks,
        subsets=features or (),
        engine=engine,
        skin=skin,
        other=other,
        edge_threshold=edge_threshold,
        seed=seed,
        output=output,
        discussion=discussion,
    )
    show_report(found, as_json=as_json, paths=report)
    if output:
        say(f"Wrote the ARFF files and overlays to {output}")
