"""The study of skin from colour clusters."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from arfftools.core.atomic import PathLike, check_output_folder
from arfftools.core.plurals import counted
from arfftools.evaluation.comparison import Comparison, Run, compare_schemes
from arfftools.evaluation.protocols import cross_validation, holdout
from arfftools.formats.files import write
from arfftools.report.blocks import Block, Discussion, Gallery, Grid, Paragraph, Picture
from arfftools.report.content import Section
from arfftools.report.model import Report
from arfftools.report.provenance import provenance
from arfftools.scores.text import ENGINE_NAMES
from arfftools.studies.classify_blocks import model_blocks
from arfftools.studies.compare_sections import agreement_blocks
from arfftools.studies.discussion import Answers
from arfftools.studies.skin import blocks
from arfftools.studies.skin.survey import PICTURE_SIDE, Photo, Survey, photos_to_test, score_results, survey
from arfftools.vision.centroid_features import MOST_CLUSTERS, Centroids, Clustering, label_centroids
from arfftools.vision.images import load_image
from arfftools.vision.listing import ImageSources, source_paths
from arfftools.vision.pairing import MaskedPhoto, pair_masks
from arfftools.vision.segmentation import segment
from arfftools.vision.segmentation.spaces import SpaceName
from arfftools.vision.skin.classic import ClusterModel
from arfftools.vision.skin.model import require_both_classes
from arfftools.vision.skin.scoring import SkinScore
from arfftools_native.arrays import Flags, Indices

SCHEMES = (
    "NaiveBayes",
    "J48",
    "InfoGainTree",
    "IBk -K 5",
    "Logistic",
    "MultilayerPerceptron",
    "RandomForest",
)

_PAINTED_SCHEMES = 2
_FOLDS = 10


def study_skin_clusters(
    images: ImageSources,
    masks: PathLike,
    test_images: ImageSources,
    test_masks: PathLike | None = None,
    *,
    schemes: Sequence[str] = SCHEMES,
    k: int = MOST_CLUSTERS,
    space: SpaceName = "lab",
    seed: int = 1,
    output: PathLike | None = None,
    discussion: PathLike | None = None,
) -> Report:
    """Classify clusters' mean r and g with each scheme, natively and in Weka, and score by cluster and pixel.

    Parameters
    ----------
    images, masks
        The training photos, and the folder of their masks.
    test_images, test_masks
        The test photos, and the folder of their masks. A photo without a mask gets an overlay and no score.
    schemes
        The classifiers to compare. The first two also paint the test photos.
    k, space, seed
        How each photo is clustered, as in `extract_centroids`.
    output
        A folder for the ARFF files and for the overlays at full size.
    discussion
        A text file of your own words, which take the place of the report's blank lines.

    Returns
    -------
    Report
        Its `results` hold each of the "runs", and the scores of "never_skin" and of the "ceiling".
    """
    answers = Answers.read(discussion)
    clustering = Clustering(k=k, space=space, seed=seed)
    check_output_folder(output)
    train_photos, test_photos = pair_masks(images, masks), photos_to_test(test_images, test_masks)
    train = label_centroids(train_photos, clustering)
    require_both_classes(train.table.class_values(), "cluster")
    if masked := [photo for photo in test_photos if isinstance(photo, MaskedPhoto)]:
        tested = label_centroids(masked, clustering)
        protocol = holdout(train.table, tested.table)
    else:
        tested, protocol = train, cross_validation(train.table, min(_FOLDS, len(train.table)), seed=seed)
    comparison = compare_schemes(schemes, protocol, engines=("native", "weka"))
    painters = [entry.runs[0] for entry in comparison.entries[:_PAINTED_SCHEMES]]
    if output is not None:
        for name, part in {"train": train, **({"test": tested} if masked else {})}.items():
            write(part.table, Path(output, f"{name}.arff"))
    painted = _painted_sections(painters, clustering, test_photos, output)

    rows = protocol.truth.rows
    by_pixel = [_pixel_score(tested, rows, run.evaluation.predicted == 1) for run in comparison.runs]
    ceiling = _pixel_score(tested, rows, protocol.truth.actual == 1)
    never = _pixel_score(tested, rows, np.zeros(len(rows), np.bool_))
    models = [block for run in painters for block in model_blocks(run.model, run.scheme)]
    sections = [
        _method_section(train, len(train_photos), clustering),
        Section("Results", _result_blocks(comparison, by_pixel, never, ceiling)),
        Section("Agreement between engines", agreement_blocks(comparison)),
        *painted,
        Section("Models", models, in_terminal=False),
        Section("Discussion", [Discussion(_QUESTION)], in_terminal=False),
    ]
    results = {**comparison.to_dict(), "never_skin": score_results(never), "ceiling": score_results(ceiling)}
    for figures, score in zip(results["runs"], by_pixel, strict=True):
        figures["by_pixel"] = score_results(score)
    inputs = [*source_paths(images), masks, *source_paths(test_images), *filter(None, [test_masks])]
    origin = provenance(asdict(clustering), inputs, used_weka=comparison.used_weka)
    return Report("Skin from colour clusters", answers.placed_in(sections), origin, results)


def _pixel_score(centroids: Centroids, rows: Indices, is_skin: Flags) -> SkinScore:
    """The score over pixels when all those of each cluster in `rows` get the class in `is_skin`."""
    sizes = (centroids.skin_pixels[rows], centroids.other_pixels[rows])
    return SkinScore(*(int(pixels[chosen].sum()) for pixels in sizes for chosen in (is_skin, ~is_skin)))


def _method_section(train: Centroids, photo_count: int, clustering: Clustering) -> Section:
    skin = np.count_nonzero(train.table.class_values())
    text = (
        f"k-means divides each photo's colours into at most "
        f"{counted(clustering.k, 'cluster')} in {clustering.space} "
        "space. A cluster becomes one row: the mean over its pixels of r = R / (R + G + B) and g = G / (R + "
        "G + B), which keep colour and drop brightness. It is labelled skin if over half of its pixels are "
        f"skin in the mask. The {photo_count:,} training photos gave {len(train.table):,} rows, {skin:,} of "
        "them skin. A new photo is clustered in the same way, and each pixel takes the class predicted for "
        "its cluster."
    )
    scatter = blocks.class_scatter(train.table, "r", "g", "The training clusters.")
    return Section("Method", [Paragraph(text), scatter], in_terminal=False)


def _result_blocks(
    comparison: Comparison, by_pixel: Sequence[SkinScore], never: SkinScore, ceiling: SkinScore
) -> list[Block]:
    rows = [
        [run.scheme, ENGINE_NAMES[run.engine], blocks.percent(run.evaluation.accuracy), *_pixel_cells(score)]
        for run, score in zip(comparison.runs, by_pixel, strict=True)
    ]
    other_share = float(np.mean(comparison.protocol.truth.actual == 0))
    rows.append(["Never skin", "", blocks.percent(other_share), *_pixel_cells(never)])
    rows.append(["Every cluster right", "", blocks.percent(1), *_pixel_cells(ceiling)])
    columns = ["Scheme", "Engine", "By cluster", "By pixel", *blocks.POOLED_COLUMNS[:-1]]
    caption = (
        "Accuracy by cluster and by pixel, then the skin class's scores over all pixels. Never skin "
        "calls everything other, and shows what accuracy comes for nothing. The last line is the best "
        "accuracy that these clusters allow, since many hold both skin and other pixels."
    )
    protocol = comparison.protocol
    why = "" if protocol.test is not None else ", since no test photo has a mask"
    tested = Paragraph(f"Tested by {protocol.description}{why}.")
    return [tested, Grid(columns, rows, caption), *_verdicts(comparison.runs, by_pixel)]


def _verdicts(runs: Sequence[Run], by_pixel: Sequence[SkinScore]) -> Iterator[Paragraph]:
    scores = {run.scheme: score for run, score in zip(runs, by_pixel, strict=True) if score.tp + score.fn}
    if finders := {scheme: score.f1 for scheme, score in scores.items() if score.tp}:
        best = max(finders, key=finders.__getitem__)
        yield Paragraph(f"By F1, which rewards only finding skin, the best is {best}: {finders[best]:.3f}.")
    if idle := [scheme for scheme in scores if scheme not in finders]:
        yield Paragraph(f"No skin at all was found by {', '.join(idle)}, whatever the accuracy.", "bad")


def _pixel_cells(score: SkinScore) -> list[str]:
    *ratios, accuracy = blocks.pooled_cells(score)
    return [accuracy, *ratios]


def _painted_sections(
    runs: Sequence[Run], clustering: Clustering, photos: Sequence[Photo], output: PathLike | None
) -> list[Section]:
    # These names go into file names, where a scheme's options could not.
    names = [run.scheme.split()[0].rpartition(".")[2] for run in runs]
    if len(set(names)) < len(names):
        names = [f"{name}-{number}" for number, name in enumerate(names, start=1)]
    models = {name: ClusterModel(run.model, clustering) for name, run in zip(names, runs, strict=True)}
    found = survey(models, photos, None if output is None else Path(output, "overlays"))
    gallery = _side_by_side(photos, clustering, found)
    sections = [Section("Skin painted on the test photos", [gallery], in_terminal=False)]
    if failures := blocks.worst_failures(found, "The test photos with the greatest share of wrong pixels."):
        sections.append(Section("Worst failures", failures, in_terminal=False))
    return sections


def _side_by_side(photos: Sequence[Photo], clustering: Clustering, found: Survey) -> Gallery:
    """A row for each photo: as it is, in its clusters' mean colours, and with each scheme's skin."""
    pictures, named = [], next(iter(found.values()))
    for row, photo in enumerate(photos[: blocks.MOST_OVERLAYS]):
        rgb = load_image(photo.photo if isinstance(photo, MaskedPhoto) else photo)
        clusters = segment(rgb, clustering.k, space=clustering.space, seed=clustering.seed)
        name = blocks.short(named[row], named)
        pictures += [
            Picture.of(rgb, name, longest_side=PICTURE_SIDE),
            Picture.of(clusters.mean_image(), counted(clusters.k, "cluster"), longest_side=PICTURE_SIDE),
            *(blocks.captioned(findings[row], scheme) for scheme, findings in found.items()),
        ]
    caption = f"Each test photo, its clusters, and the skin found by {' and by '.join(found)}."
    return Gallery(pictures, 2 + len(found), caption + blocks.overlay_key(next(iter(found.values()))))


_QUESTION = (
    "How much of the error comes from the classifiers, and how much from clusters that mix skin with other "
    "things? Why is accuracy high even for a scheme that finds little skin?"
)
