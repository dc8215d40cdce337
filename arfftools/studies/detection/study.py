"""The report of `study detection`: a plain detector, changed in one way at a time."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from arfftools.core.atomic import PathLike
from arfftools.report.blocks import Discussion, Gallery, Paragraph, Picture
from arfftools.report.content import Section
from arfftools.report.model import Report
from arfftools.report.provenance import provenance
from arfftools.studies.detection.trial import (
    Trial,
    curves,
    outcome_galleries,
    photo_gallery,
    run_trial,
    summary_grid,
    template_gallery,
    threshold_grid,
)
from arfftools.studies.discussion import Answers
from arfftools.vision.detection.detector import Detector, load_detector
from arfftools.vision.detection.examples import load_crops, load_scenes
from arfftools.vision.detection.labels import read_labelled
from arfftools.vision.detection.recipe import Recipe
from arfftools.vision.detection.template_training import varied
from arfftools.vision.detection.training import fit_detector
from arfftools.vision.detection.window import Window
from arfftools.vision.listing import ImageSources, source_paths
from arfftools_native.arrays import Bytes

_BASELINE = "Baseline"
_CELL_SIZES = (9, 4, 3)
_CROPS_SHOWN = 12


def study_detection(
    positives: ImageSources,
    negatives: ImageSources,
    test: ImageSources,
    labels: PathLike | None = None,
    *,
    extra_positives: ImageSources | None = None,
    model: PathLike | None = None,
    random_negatives: int = 10_000,
    seed: int = 1,
    discussion: PathLike | None = None,
) -> Report:
    """Train a plain detector, change it in one way at a time, and score each beside a finished model.

    Parameters
    ----------
    positives, negatives
        Crops of the object, and whole images that do not show it.
    test, labels
        The images to score on, and their boxes as for `evaluate_detector`.
    extra_positives
        More crops, to see what adding them does.
    model
        The finished model's file. By default, the face detector that ships.
    random_negatives
        How many windows are cut from the negatives.
    seed
        The same seed gives the same detectors.
    discussion
        A text file of your own words, which take the place of the report's blank lines.

    Returns
    -------
    Report
        Its `results["detectors"]` holds each detector's figures.
    """
    answers = Answers.read(discussion)
    crop_sources, scene_sources, test_sources = map(source_paths, (positives, negatives, test))
    extra_sources = source_paths(extra_positives or [])
    labelled, finished = read_labelled(test_sources, labels), load_detector(model)
    window = Window(cell_size=6)
    plain = Recipe(
        window=window,
        mirror=False,
        augment=False,
        mining_rounds=0,
        epochs=0,
        random_negatives=random_negatives,
        seed=seed,
    )
    crops, scenes = load_crops(crop_sources, window), load_scenes(scene_sources, window)
    extended = np.concatenate([crops, load_crops(extra_sources, window)]) if extra_sources else None

    def trial(recipe: Recipe) -> Trial:
        return run_trial(fit_detector(crops, scenes, recipe), labelled)

    baseline = fit_detector(crops, scenes, plain)
    start = {_BASELINE: run_trial(baseline, labelled)}
    scales = {"One scale": run_trial(baseline, labelled, smallest=window.width, largest=window.width)}
    scales["Pyramid, shrinking only"] = run_trial(baseline, labelled, smallest=window.width)
    cells = {f"Cells of {size}": trial(replace(plain, window=Window(cell_size=size))) for size in _CELL_SIZES}
    data = {
        "Mirroring": trial(replace(plain, mirror=True)),
        "Augmentation": trial(replace(plain, augment=True)),
    }
    if extended is not None:
        data["Extra positives"] = run_trial(fit_detector(extended, scenes, plain), labelled)
    data["Hard negatives"] = trial(replace(plain, mining_rounds=1))
    final = run_trial(finished, labelled)
    stages = {
        "Model's template alone": run_trial(Detector(finished.template), labelled),
        "Whole model": final,
    }
    everything = start | scales | cells | data | stages
    sections = [
        _overview(everything, len(crops), len(scenes), plain),
        _baseline_section(baseline, start[_BASELINE]),
        _comparison("One scale against many", start | scales, "Which objects can a single scale never find?"),
        _comparison("Cell size", start | cells, "What do smaller cells buy, and what do they cost?"),
        _comparison(
            "Training data",
            start | data,
            "Which change helped most, and did any do harm? Why?",
            _crop_gallery(crops, seed),
        ),
        _comparison(
            "Later passes", start | stages, "What can the networks tell apart that a template cannot?"
        ),
        _thresholds(start[_BASELINE], final),
        Section(
            "The finished model",
            [template_gallery(finished, "Its templates"), photo_gallery(final, "The finished model")],
            in_terminal=False,
        ),
        Section("The model's hits, misses and false alarms", outcome_galleries(final), in_terminal=False),
    ]
    inputs = [
        *crop_sources,
        *scene_sources,
        *extra_sources,
        *test_sources,
        labelled.source,
        *filter(None, [model]),
    ]
    record = provenance({"random negatives": random_negatives, "seed": seed}, inputs)
    results = {"detectors": {name: one.figures() for name, one in everything.items()}}
    return Report("Detection with HOG and a sliding window", answers.placed_in(sections), record, results)


def _overview(trials: Mapping[str, Trial], crops: int, scenes: int, plain: Recipe) -> Section:
    tested = trials[_BASELINE]
    text = (
        f"The baseline is one linear template with cells of {plain.window.cell_size} pixels, trained on "
        f"{crops:,} crops and {plain.random_negatives:,} random windows from {scenes:,} scenes. Its pyramid "
        "starts at one and a half times the image's size. Each row below changes one thing, but for the last "
        f"two, which are a finished model. All are scored on {len(tested.paths):,} images that hold "
        f"{tested.evaluation.object_count:,} objects. For reference, a course implementation scored 0.302 on "
        "CMU+MIT at one scale, 0.861 with a pyramid and 0.843 with mirroring."
    )
    return Section("Overview", [Paragraph(text), summary_grid(trials)])


def _baseline_section(baseline: Detector, trial: Trial) -> Section:
    blocks = [
        template_gallery(baseline, "The template that this study trained,"),
        photo_gallery(trial, "The baseline"),
    ]
    return Section("The baseline", blocks, in_terminal=False)


def _crop_gallery(crops: Bytes, seed: int) -> Gallery:
    random = np.random.default_rng(seed)
    chosen = crops[np.linspace(0, len(crops) - 1, min(len(crops), _CROPS_SHOWN)).astype(int)]
    rows = [chosen, chosen[:, :, ::-1], varied(chosen, random), varied(chosen, random)]
    pictures = [Picture.of(crop.repeat(3, axis=0).repeat(3, axis=1)) for row in rows for crop in row]
    caption = (
        "Some training crops. Below them are their mirror images, and then two augmented copies of each."
    )
    return Gallery(pictures, len(chosen), caption)


def _comparison(title: str, trials: Mapping[str, Trial], question: str, *pictures: Gallery) -> Section:
    precisions = {name: trial.evaluation.average_precision for name, trial in trials.items()}
    start = precisions.pop(_BASELINE)
    changes = "; ".join(
        f"{name.lower()}, {value:.3f} ({value - start:+.3f})" for name, value in precisions.items()
    )
    text = f"Average precision is {start:.3f} for the baseline. Against that: {changes}."
    return Section(
        title, [Paragraph(text), *curves(trials), *pictures, Discussion(question)], in_terminal=False
    )


def _thresholds(baseline: Trial, final: Trial) -> Section:
    grids = [
        threshold_grid(baseline, caption="The baseline."),
        threshold_grid(final, caption="The whole model."),
    ]
    question = Discussion("Which threshold would you choose for a photo album, and which for blurring faces?")
    return Section("Thresholds", [*grids, question])
