"""The study of skin from single pixels."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arfftools.core.atomic import PathLike, check_output_folder
from arfftools.core.fitted import Engine
from arfftools.core.learning import Model
from arfftools.core.progress import track
from arfftools.core.table import Table
from arfftools.formats.files import write
from arfftools.learners.factory import learner
from arfftools.report.blocks import Block, Discussion, Grid, Listing, Paragraph
from arfftools.report.content import Section
from arfftools.report.model import Report
from arfftools.report.provenance import provenance
from arfftools.scores.text import ENGINE_NAMES
from arfftools.studies.discussion import Answers
from arfftools.studies.skin import blocks
from arfftools.studies.skin.survey import Photo, Survey, findings_results, photos_to_test, scores_of, survey
from arfftools.studies.skin.tree_settings import DEFAULTS, SettingsSweep, stopping_rule, sweep_settings
from arfftools.studies.skin.tree_top import tree_top
from arfftools.vision.listing import ImageSources, source_paths
from arfftools.vision.pairing import MaskedPhoto, pair_masks
from arfftools.vision.pixel_features import EDGE_THRESHOLD, Features, feature_names
from arfftools.vision.pixel_samples import PIXELS_PER_CLASS, sample_pixels
from arfftools.vision.skin.classic import PixelModel
from arfftools.vision.skin.model import require_both_classes
from arfftools.vision.skin.scoring import SkinScore, mean_percentages
from arfftools_native.image.pixel_features import FEATURES

_TREE = "InfoGainTree"
_SCHEMES = (_TREE, "J48", "NaiveBayes")


@dataclass(frozen=True, eq=False)
class _Experiment:
    """One choice of features. `found` holds a survey of the "train" photos and one of the "test" photos."""

    train: Table
    classifiers: Mapping[str, Model]
    found: Mapping[str, Survey]
    sweep: SettingsSweep

    @property
    def features(self) -> list[str]:
        return self.train.names[:-1]

    @property
    def title(self) -> str:
        return "all ten" if len(self.features) == len(FEATURES) else ",".join(self.features)

    @property
    def scored(self) -> dict[str, Survey]:
        """The surveys of photos with masks, the test photos first."""
        return {part: self.found[part] for part in ("test", "train") if scores_of(self.found[part][_TREE])}


def study_skin_pixels(
    images: ImageSources,
    masks: PathLike,
    test_images: ImageSources,
    test_masks: PathLike | None = None,
    *,
    subsets: Iterable[Features] = (),
    engine: Engine = "weka",
    skin: int = PIXELS_PER_CLASS,
    other: int = PIXELS_PER_CLASS,
    edge_threshold: float = EDGE_THRESHOLD,
    seed: int = 1,
    output: PathLike | None = None,
    discussion: PathLike | None = None,
) -> Report:
    """Run InfoGainTree beside J48 and NaiveBayes, on r and g and then on all ten pixel features.

    Parameters
    ----------
    images, masks
        The training photos, and the folder of their masks.
    test_images, test_masks
        The test photos, and the folder of their masks. A photo without a mask gets an overlay and no score.
    subsets
        Further choices of features, such as "H,S". Each adds an experiment.
    engine
        Which engine runs J48 and NaiveBayes.
    skin, other, edge_threshold, seed
        How pixels are drawn and described, as in `extract_pixels`.
    output
        A folder for the ARFF files and for every overlay at full size.
    discussion
        A text file of your own words, which take the place of the report's blank lines.

    Returns
    -------
    Report
        Its `results["experiments"]` holds the scores of each scheme on each choice of features.
    """
    answers = Answers.read(discussion)
    asked = [subsets] if isinstance(subsets, str) else subsets
    check_output_folder(output)
    choices = dict.fromkeys(map(feature_names, ["r,g", None, *asked]))
    learners = {
        scheme: learner(scheme, engine="native" if scheme == _TREE else engine) for scheme in _SCHEMES
    }
    photos: dict[str, Sequence[Photo]] = {"train": pair_masks(images, masks)}
    photos["test"] = photos_to_test(test_images, test_masks)
    sampling: dict[str, Any] = {"skin": skin, "other": other, "edge_threshold": edge_threshold, "seed": seed}
    masked = {part: [p for p in chosen if isinstance(p, MaskedPhoto)] for part, chosen in photos.items()}
    tables = {part: sample_pixels(chosen, **sampling) for part, chosen in masked.items() if chosen}
    require_both_classes(tables["train"].class_values(), "pixel")

    def run(number: int, names: Sequence[str]) -> _Experiment:
        train = tables["train"].select([*names, "C"])
        classifiers = {scheme: learners[scheme].fit(train) for scheme in track(_SCHEMES, "Training")}
        models = {scheme: PixelModel(model, edge_threshold) for scheme, model in classifiers.items()}
        # Numbered, because Windows and macOS would not tell a folder R,G from r,g.
        folder = None if output is None else Path(output, f"experiment-{number}")
        found = {part: survey(models, chosen, folder and folder / part) for part, chosen in photos.items()}
        return _Experiment(train, classifiers, found, sweep_settings(train, tables.get("test")))

    experiments = [run(number, names) for number, names in enumerate(choices, start=1)]
    if output is not None:
        for part, table in tables.items():
            write(table, Path(output, f"{part}.arff"))
    sections = [
        Section(
            "Method", _method_blocks(tables["train"], len(photos["train"]), edge_threshold), in_terminal=False
        ),
        Section("Results", [_summary_grid(experiments, part) for part in experiments[0].scored]),
        *(section for numbered in enumerate(experiments, start=1) for section in _sections(*numbered)),
        Section("Discussion", [Discussion(_QUESTION)], in_terminal=False),
    ]
    inputs = [*source_paths(images), masks, *source_paths(test_images), *filter(None, [test_masks])]
    origin = provenance({**sampling, "engine": engine}, inputs, used_weka=engine == "weka")
    results = {"experiments": list(map(_results, experiments))}
    return Report("Skin from pixels", answers.placed_in(sections), origin, results)


def _method_blocks(train: Table, photo_count: int, edge_threshold: float) -> list[Block]:
    skin = int(train.class_values().sum())
    features = (
        "Each pixel is described by R, G and B; their shares r, g and b of R + G + B; hue, saturation and "
        "value (H, S, V); and T, the number of pixels in the 5 x 5 square around it whose Sobel magnitude "
        f"is over {edge_threshold:g}. The classifiers learn from {skin:,} skin and {len(train) - skin:,} "
        f"other pixels, drawn at random from {photo_count:,} training photos. They then classify every pixel "
        "of every photo."
    )
    schemes = (
        "InfoGainTree cuts each feature's range at a node into ten equal bins, splits on the feature that "
        "gains the most information, and stops where a node's entropy falls under a threshold: here "
        f"{DEFAULTS.entropy:g} of the root's entropy. J48 is C4.5, "
        "which splits in two at the best threshold and then prunes. NaiveBayes fits a normal curve to each "
        "feature of each class."
    )
    return [Paragraph(features), Paragraph(schemes)]


def _summary_grid(experiments: Sequence[_Experiment], part: str) -> Grid:
    rows = []
    for experiment in experiments:
        for scheme, findings in experiment.found[part].items():
            scores = scores_of(findings).values()
            tp, _, fp, _ = blocks.rate_cells(mean_percentages(scores))
            engine = ENGINE_NAMES[experiment.classifiers[scheme].engine]
            rows.append(
                [experiment.title, scheme, engine, *blocks.pooled_cells(SkinScore.pooled(scores)), tp, fp]
            )
    caption = (
        f"{_PHOTOS[part].capitalize()}. F1 to accuracy are over all their pixels together. TP is the "
        "percentage of a photo's skin that was found and FP that of its other pixels taken for skin, "
        "averaged over photos."
    )
    return Grid(["Features", "Scheme", "Engine", *blocks.POOLED_COLUMNS, "TP", "FP"], rows, caption)


def _sections(number: int, experiment: _Experiment) -> list[Section]:
    features, scored = experiment.features, experiment.scored
    judged_part, judged = next(iter(scored.items()))
    x, y = ("H", "S") if len(features) == len(FEATURES) else (features[0], features[:2][-1])
    scores: list[Block] = [
        blocks.class_scatter(experiment.train, x, y, "A sample of the training pixels."),
        Paragraph("The confusion matrices give percentages of each photo's pixels, averaged over photos."),
    ]
    scores += [
        blocks.mean_confusion(found[scheme], f"{scheme} on {_PHOTOS[part]}.")
        for scheme in _SCHEMES
        for part, found in scored.items()
    ]
    scores += [_per_photo_grid(found, part) for part, found in scored.items()]
    overlays: list[Block] = [
        blocks.overlay_gallery(found[_TREE], f"{_TREE} on {_PHOTOS[part]}.")
        for part, found in experiment.found.items()
    ]
    model = experiment.classifiers[_TREE]
    tree = [
        stopping_rule(experiment.train),
        *tree_top(model),
        *experiment.sweep.blocks(),
        Listing(model.describe(), f"The {_TREE}."),
    ]
    worst = f"Of {_PHOTOS[judged_part]}, those with the greatest share of wrong pixels."
    parts: dict[str, list[Block]] = {
        "scores": scores,
        "overlays": overlays,
        "worst failures": blocks.worst_failures(judged, worst),
        "the tree": tree,
    }
    name = f"Experiment {number} ({experiment.title})"
    return [Section(f"{name}: {title}", content, in_terminal=False) for title, content in parts.items()]


def _per_photo_grid(found: Survey, part: str) -> Grid:
    by_scheme = [scores_of(findings) for findings in found.values()]
    rows = [
        [name, *(cell for scores in by_scheme for cell in blocks.rate_cells(scores[name].percentages))]
        for name in by_scheme[0]
    ]
    columns = [f"{scheme} {rate}" for scheme in ("Tree", "J48", "NB") for rate in blocks.RATE_COLUMNS]
    caption = f"Each of {_PHOTOS[part]}, by {_TREE} (Tree), J48 and NaiveBayes (NB). {blocks.RATES_EXPLAINED}"
    return Grid(["Photo", *columns], rows, caption)


def _results(experiment: _Experiment) -> dict[str, Any]:
    runs = [
        {
            "scheme": scheme,
            "engine": classifier.engine,
            **{part: findings_results(found[scheme]) for part, found in experiment.scored.items()},
        }
        for scheme, classifier in experiment.classifiers.items()
    ]
    return {"features": experiment.features, "runs": runs, "tree_settings": experiment.sweep.to_dict()}


_PHOTOS = {"train": "the training photos", "test": "the test photos"}
_QUESTION = (
    "What do the other eight features add to r and g? Which things are taken for skin, and which skin is "
    "missed? Where does a larger tree stop helping on the test photos?"
)
