"""`arfftools faces evaluate`."""

from typing import Annotated

import typer

from arfftools.cli import detection_options, options
from arfftools.cli.output import show_report


def command(
    images: options.Images,
    labels: detection_options.Labels = None,
    load: options.OptionalLoadModel = None,
    threshold: detection_options.Threshold = 0.0,
    smallest: detection_options.Smallest = None,
    overlap: Annotated[float, typer.Option(help="The intersection over union that makes a hit.")] = 0.3,
    as_json: options.AsJson = False,
    report: options.ReportPaths = None,
) -> None:
    """Score a detector on labelled images: average precision, curves, and its hits, misses and false alarms.

    Example: arfftools faces evaluate photos --labels boxes.txt --report detection.pdf
    """
    from arfftools.studies.detection.evaluate import evaluate_detector

    result = evaluate_detector(
        images, labels, detector=load, threshold=threshold, smallest=smallest, overlap=overlap
    )
    show_report(result, as_json=as_json, paths=report)
