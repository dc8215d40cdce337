"""The report of `faces evaluate`."""

from arfftools.core.atomic import PathLike
from arfftools.core.errors import UsageError
from arfftools.evaluation.boxes import DEFAULT_OVERLAP
from arfftools.report.blocks import Paragraph
from arfftools.report.content import Section
from arfftools.report.model import Report
from arfftools.report.provenance import provenance
from arfftools.studies.detection.trial import (
    curves,
    outcome_galleries,
    photo_gallery,
    run_trial,
    summary_grid,
    template_gallery,
    threshold_grid,
)
from arfftools.vision.detection.detector import Detector, load_detector
from arfftools.vision.detection.labels import read_labelled
from arfftools.vision.listing import ImageSources, source_paths


def evaluate_detector(
    images: ImageSources,
    labels: PathLike | None = None,
    *,
    detector: Detector | PathLike | None = None,
    threshold: float = 0.0,
    smallest: float | None = None,
    overlap: float = DEFAULT_OVERLAP,
) -> Report:
    """Score a detector on labelled images.

    Parameters
    ----------
    images
        Image files, folders or list files.
    labels
        Lines of `name x_min y_min x_max y_max`, from 1. By default a nearby ground_truth_bboxes.txt.
    detector
        A detector or its file. By default, the face detector that ships.
    threshold
        The lowest score kept in the counts and pictures. It does not affect average precision.
    smallest
        The width, in pixels, of the narrowest box looked for.
    overlap
        The intersection over union that makes a hit.

    Returns
    -------
    Report
        Its `results` hold "average_precision", "hits" and "false_positives".
    """
    if not 0 < overlap <= 1:
        raise UsageError(f"the overlap must be above 0 and at most 1, not {overlap}")
    sources = source_paths(images)
    labelled = read_labelled(sources, labels)
    finder = detector if isinstance(detector, Detector) else load_detector(detector)
    model_files = [] if detector is None or isinstance(detector, Detector) else [detector]
    trial = run_trial(finder, labelled, smallest=smallest, overlap=overlap)
    figures, trials = trial.figures(threshold), {"Shipped" if detector is None else "This model": trial}
    summary = (
        f"Average precision is {figures['average_precision']:.3f}. At threshold {threshold:g} it finds "
        f"{figures['hits']:,} of the {figures['objects']:,} objects in {figures['images']:,} images, with "
        f"{figures['false_positives']:,} false positives. "
        f"A hit overlaps an unclaimed true box by at least {overlap:g}."
    )
    sections = [
        Section("Accuracy", [Paragraph(summary), summary_grid(trials), threshold_grid(trial, threshold)]),
        Section("Curves", curves(trials), in_terminal=False),
        Section("What was learnt", [template_gallery(finder)], in_terminal=False),
        Section("Whole photos", [photo_gallery(trial, "The detector", threshold)], in_terminal=False),
        Section("Hits, misses and false alarms", outcome_galleries(trial, threshold), in_terminal=False),
    ]
    options = {"threshold": threshold, "smallest": smallest, "overlap": overlap}
    return Report(
        "Detection", sections, provenance(options, [*sources, labelled.source, *model_files]), figures
    )
