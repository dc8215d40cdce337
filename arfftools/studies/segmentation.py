"""The segmentation study: seeding x colour space x choice of k, and Weka's k-means beside ours."""

import itertools
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from arfftools.core.atomic import PathLike
from arfftools.core.plurals import counted
from arfftools.core.progress import track
from arfftools.evaluation.timing import compiled_kernels
from arfftools.report.blocks import Chart, Discussion, Gallery, Grid, Paragraph, Picture, Series
from arfftools.report.content import Section
from arfftools.report.model import Report
from arfftools.report.provenance import provenance
from arfftools.studies.discussion import Answers
from arfftools.studies.segmentation_trials import (
    CHOICES,
    SEEDINGS,
    SPACE_NAMES,
    STUDY_SIDE,
    WEKA_SIDE,
    Rival,
    Trial,
    original_picture,
    run_rivals,
    run_trials,
    study_image,
    trial_picture,
)
from arfftools.vision.batch import process_images
from arfftools.vision.listing import ImageSources, find_images, source_paths
from arfftools.vision.segmentation import segment

_METHOD = [
    "k-means gives each pixel to its nearest centroid and moves each centroid to the mean of its pixels, "
    "until nothing changes. It runs in RGB; in normalised rg, which discards brightness; in HSV, with hue "
    "as an angle; and in Lab, where equal distances look about equally different.",
    "The first centroids are random colours; or spread: sampled pixels, each accepted only if far from "
    "those so far; or the peaks of the colour histogram, with no randomness; or k-means++, which favours "
    "distant pixels and keeps the best of four starts. k is fixed; or found by a sweep from 1 to 10, as "
    "the point where the error stops falling quickly; or set to the number of histogram peaks that hold 5% "
    "of the pixels.",
    "Error is the mean squared distance to the centroid in the space's own units, so it compares seedings "
    "but not spaces. RGB error is the root mean square distance, in levels, between the photo and its "
    f"mean-colour picture. Images are first scaled to at most {STUDY_SIDE} pixels a side.",
]
_WORST_SHOWN = 3


def study_segmentation(
    images: ImageSources, *, k: int = 5, shown: int = 4, seed: int = 1, discussion: PathLike | None = None
) -> Report:
    """Run every seeding, colour space and choice of k on every image.

    Parameters
    ----------
    images
        Image files, folders or list files.
    k
        The fixed number of clusters, which is set beside the automatic ones.
    shown
        How many images, spread evenly over those given, get picture grids and are clustered by Weka too.
    seed
        The same seed always gives the same clusters.
    discussion
        A text file of your own words, which take the place of the report's blank lines.

    Returns
    -------
    Report
        Its `results["trials"]` holds the figures of each setting on each image.
    """
    answers = Answers.read(discussion)
    paths = find_images(images)
    process_images(paths, lambda path: study_image(path).shape, "Reading").raise_failures()
    shown = min(shown, len(paths))
    examples = [paths[(2 * index + 1) * len(paths) // (2 * shown)] for index in range(shown)]
    with compiled_kernels():
        for space in SPACE_NAMES:  # So that no trial is charged for loading the kernels.
            segment(study_image(paths[0]), k, space=space)
        trials = [trial for path in track(paths, "Segmenting") for trial in run_trials(path, k, seed)]
        rivals = {path: run_rivals(path, k, seed) for path in track(examples or paths[:1], "Running Weka")}
    sections = [
        Section("Method", [Paragraph(text) for text in _METHOD], in_terminal=False),
        _seeding_section([trial for trial in trials if trial.choice == "fixed"], k),
        _choice_section([trial for trial in trials if trial.init == "kmeans++"]),
        *(
            _picture_section(path, [trial for trial in trials if trial.image == path], seed)
            for path in examples
        ),
        _weka_section(rivals, k),
        _worst_section(trials, seed),
        Section(
            "Discussion", [Discussion("Which space keeps objects whole, and which k suits which photo?")]
        ),
    ]
    return Report(
        title="Colour segmentation by k-means",
        subtitle=f"{len(trials) // len(paths)} settings on {counted(len(paths), 'image')}",
        sections=answers.placed_in(sections),
        provenance=provenance({"k": k, "seed": seed}, source_paths(images), used_weka=True),
        results={"trials": [{**vars(trial), "image": trial.image.name} for trial in trials]},
    )


def _seeding_section(trials: Sequence[Trial], k: int) -> Section:
    least: dict[tuple[Path, str], float] = {}
    for trial in trials:
        least[trial.image, trial.space] = min(trial.error, least.get((trial.image, trial.space), trial.error))
    rows, excess, passes = [], {}, {}
    for setting in itertools.product(SPACE_NAMES, SEEDINGS):
        group = [trial for trial in trials if (trial.space, trial.init) == setting]
        gaps = [100 * (t.error / best - 1) if (best := least[t.image, t.space]) else 0.0 for t in group]
        excess[setting], passes[setting] = round(fmean(gaps), 1), round(fmean(t.passes for t in group), 1)
        scores = [f"{fmean(t.error for t in group):.4g}", f"{excess[setting]:.1f}%", f"{passes[setting]:.1f}"]
        rows.append([*setting, *scores, *_common_cells(group)])
    columns = ["Space", "Seeding", "Error", "Above the best", "Passes", "RGB error", "Time, ms"]
    charts = [
        Chart(
            [Series(i, SPACE_NAMES, [values[s, i] for s in SPACE_NAMES], "bars") for i in SEEDINGS],
            "",
            unit,
            text,
        )
        for values, unit, text in (
            (excess, "%", "Error above the best seeding"),
            (passes, "passes", "Passes"),
        )
    ]
    return Section(
        "Seeding and colour space", [Grid(columns, rows, f"Means over the images, k = {k}"), *charts]
    )


def _choice_section(trials: Sequence[Trial]) -> Section:
    rows = []
    for setting in itertools.product(SPACE_NAMES, CHOICES):
        group = [trial for trial in trials if (trial.space, trial.choice) == setting]
        counts = [trial.k for trial in group]
        rows.append(
            [*setting, f"{fmean(counts):.1f}", f"{min(counts)} to {max(counts)}", *_common_cells(group)]
        )
    columns = ["Space", "Choice of k", "Mean k", "Range", "RGB error", "Time, ms"]
    return Section("Choosing k", [Grid(columns, rows, "Means over the images, seeded by k-means++")])


def _common_cells(trials: Sequence[Trial]) -> list[str]:
    return [f"{fmean(t.rgb_error for t in trials):.1f}", f"{1000 * fmean(t.seconds for t in trials):.1f}"]


def _picture_section(path: Path, trials: Sequence[Trial], seed: int) -> Section:
    def cost(trial: Trial) -> str:
        passes = counted(trial.passes, "pass", "passes")
        return f"error {trial.error:.4g}, {passes}, {1000 * trial.seconds:.0f} ms"

    fixed = [trial_picture(t, seed, f"{t.space}, {t.init}\n{cost(t)}") for t in trials if t.choice == "fixed"]
    automatic = [
        trial_picture(t, seed, f"{t.space}, {t.choice}: k = {t.k}\n{cost(t)}", distinct_colours=True)
        for choice in ("sweep", "peaks")
        for t in trials
        if (t.choice, t.init) == (choice, "kmeans++")
    ]
    galleries = [
        Gallery([original_picture(path)], 4),
        Gallery(fixed, 4, "Mean colours: a row per space, a column per seeding"),
        Gallery(automatic, 4, "Automatic k, each cluster in its own colour: by sweep above, by peaks below"),
    ]
    sweeps = [t for t in trials if (t.choice, t.init) == ("sweep", "kmeans++")]
    return Section(path.name, [*galleries, _sweep_chart(sweeps)])


def _sweep_chart(sweeps: Sequence[Trial]) -> Chart:
    shares = [[100 * (error / (t.curve[0] or 1)) ** 0.5 for error in t.curve] for t in sweeps]
    series = [
        Series(f"{t.space} (k = {t.k})", list(range(1, len(curve) + 1)), curve)
        for t, curve in zip(sweeps, shares, strict=True)
    ]
    chosen = [curve[t.k - 1] for t, curve in zip(sweeps, shares, strict=True)]
    series.append(Series("chosen", [t.k for t in sweeps], chosen, "points"))
    caption = "The sweep: root mean square error, as a percentage of that with one cluster"
    return Chart(series, "k", "Error, %", caption, y_range=(0, 100))


def _weka_section(rivals: dict[Path, list[Rival]], k: int) -> Section:
    rows = [
        [path.name, r.name, f"{r.rgb_error:.2f}", f"{1000 * r.seconds:,.1f}", _count(r.rows_unlike_weka)]
        for path, programs in rivals.items()
        for r in programs
    ]
    pictures: list[Picture] = []
    for path, programs in rivals.items():
        pictures += [original_picture(path), *(rival.picture for rival in programs)]
    text = (
        f"All three cluster the same RGB pixels, at most {WEKA_SIDE} a side, with k = {k}. "
        "SimpleKMeans stretches each channel to a range of 1 and starts once, from random pixels; segment "
        "uses its defaults."
    )
    columns = ["Image", "Program", "RGB error", "Time, ms", "Pixels unlike Weka's"]
    return Section("Beside Weka", [Paragraph(text), Grid(columns, rows), Gallery(pictures, 4)])


def _count(count: int | None) -> str:
    return "" if count is None else f"{count:,}"


def _worst_section(trials: Sequence[Trial], seed: int) -> Section:
    defaults = [t for t in trials if (t.space, t.init, t.choice) == ("rgb", "kmeans++", "fixed")]
    pictures = []
    for trial in sorted(defaults, key=lambda trial: -trial.rgb_error)[:_WORST_SHOWN]:
        mean = trial_picture(trial, seed, f"RGB error {trial.rgb_error:.1f}")
        pictures += [
            original_picture(trial.image),
            mean,
            trial_picture(trial, seed, "", distinct_colours=True),
        ]
    return Section(
        "Worst results", [Gallery(pictures, 3, "The images that the default setting renders worst")]
    )
