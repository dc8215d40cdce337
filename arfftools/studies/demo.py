"""The whole path on the photos that ship: photos, ARFF files, Weka beside native, a report."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from arfftools.core.atomic import PathLike
from arfftools.evaluation.comparison import Comparison, compare_schemes
from arfftools.evaluation.protocols import holdout
from arfftools.formats.files import read, write
from arfftools.report.blocks import Block, Gallery, Paragraph, Picture
from arfftools.report.content import Section
from arfftools.report.model import Report
from arfftools.report.provenance import provenance
from arfftools.studies.compare_sections import comparison_sections
from arfftools.studies.skin import blocks
from arfftools.studies.skin.survey import Survey, findings_results, scores_of, survey
from arfftools.vision.images import load_image
from arfftools.vision.pairing import MaskedPhoto, pair_masks
from arfftools.vision.pixel_samples import sample_pixels
from arfftools.vision.skin.classic import PixelModel
from arfftools.vision.skin.scoring import SkinScore
from arfftools_datasets.demo_photos import demo_photos

_SCHEMES = ("J48", "NaiveBayes", "InfoGainTree")
_PIXELS_PER_CLASS = 10_000
_SEED = 1

_DATA = (
    "Five photos were each cut in two. The classifiers learn from the left parts and are tested on the "
    f"right parts, with {_PIXELS_PER_CLASS:,} skin and {_PIXELS_PER_CLASS:,} other pixels drawn from each "
    "side. A pixel is described by its colour (R, G, B, their shares r, g, b, and H, S, V) and its texture "
    "T; the class C is 1 for skin. Both parts of a photo show the same person in the same light, so these "
    "scores are far higher than new photos would give."
)
_CREDIT = (
    "Public domain: Eileen Collins by NASA, Grace Hopper by James S. Davis for the US Navy, the rocket by "
    "SpaceX. CC0: the cat by Stefan van der Walt, the coffee by Rachel Michetti. The masks are "
    "model-labelled."
)


def run_demo(output: PathLike = "arfftools-demo") -> Report:
    """Go from the photos that ship to ARFF files, and compare learners on them natively and in Weka.

    Parameters
    ----------
    output
        The folder for train.arff, test.arff, overlays/, and report.html, .pdf and .json.

    Returns
    -------
    Report
        The one that was written.
    """
    folder, data = Path(output), demo_photos()
    train, test = pair_masks(data.train, data.train_masks), pair_masks(data.test, data.test_masks)
    files = folder / "train.arff", folder / "test.arff"
    for photos, file in zip((train, test), files, strict=True):
        write(sample_pixels(photos, skin=_PIXELS_PER_CLASS, other=_PIXELS_PER_CLASS, seed=_SEED), file)
    comparison = compare_schemes(_SCHEMES, holdout(*map(read, files)), engines=("native", "weka"))
    found = survey(_skin_models(comparison), test, folder / "overlays")

    results, agreement, *details = comparison_sections(comparison)
    sections = [
        Section("The data", [Paragraph(_DATA), _photo_gallery(train)], in_terminal=False),
        results,
        agreement,
        Section("Skin in the test photos", _skin_blocks(found), in_terminal=False),
        *(replace(section, in_terminal=False) for section in details),
    ]
    report = Report(
        "Finding skin: Weka beside arfftools",
        sections,
        provenance({"schemes": "; ".join(_SCHEMES), "seed": _SEED}, files, used_weka=True),
        {
            **comparison.to_dict(),
            "photos": {scheme: findings_results(each) for scheme, each in found.items()},
        },
        subtitle="The demo: from photos to ARFF files to a comparison",
    )
    for ending in ("html", "pdf", "json"):
        report.save(folder / f"report.{ending}")
    return report


def _skin_models(comparison: Comparison) -> dict[str, PixelModel]:
    return {entry.scheme: PixelModel(entry.runs[0].model) for entry in comparison.entries}


def _photo_gallery(photos: Sequence[MaskedPhoto]) -> Gallery:
    pictures = [Picture.of(load_image(each.photo), each.photo.stem, longest_side=300) for each in photos]
    return Gallery(pictures, len(pictures), f"The training photos. {_CREDIT}")


def _skin_blocks(found: Survey) -> list[Block]:
    pooled = {scheme: SkinScore.pooled(scores_of(findings).values()) for scheme, findings in found.items()}
    caption = "The skin class over every pixel of the test photos, where skin is rarer than in the sample."
    galleries = [blocks.overlay_gallery(findings, f"{scheme}.") for scheme, findings in found.items()]
    return [blocks.pooled_grid(pooled, "Scheme", caption), *galleries]
