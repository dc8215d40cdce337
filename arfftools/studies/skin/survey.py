"""Running skin models over photos, and keeping only what a report needs of each."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from arfftools.core.atomic import PathLike
from arfftools.core.errors import note
from arfftools.core.progress import track
from arfftools.report.blocks import Picture
from arfftools.vision.images import load_image, save_image
from arfftools.vision.listing import ImageSources, find_images, output_stems
from arfftools.vision.pairing import MaskedPhoto, match_masks, names_of
from arfftools.vision.skin.model import SkinModel
from arfftools.vision.skin.overlays import skin_overlay
from arfftools.vision.skin.scoring import SkinScore, mean_percentages
from arfftools_native.runtime.threads import parallel_map

Photo = MaskedPhoto | Path

PICTURE_SIDE = 300


@dataclass(frozen=True)
class Finding:
    """What one model found in one photo. Without a mask there is no score."""

    name: str
    overlay: Picture
    score: SkinScore | None


Survey = Mapping[str, Sequence[Finding]]


def photos_to_test(images: ImageSources, masks: PathLike | None) -> list[Photo]:
    """Test photos, with their masks where they have any."""
    if masks is None:
        return list(find_images(images))
    paired, unpaired = match_masks(images, masks)
    if unpaired:
        note(f"no mask, so an overlay but no score, for {names_of(unpaired)}")
    return [*paired, *unpaired]


def survey(
    models: Mapping[str, SkinModel],
    photos: Sequence[Photo],
    output: Path | None = None,
    *,
    threshold: float | None = None,
) -> Survey:
    """Each named model's findings. Full-size overlays go to `output`, as <photo>.<model>.jpg."""
    stems = output_stems([photo.photo if isinstance(photo, MaskedPhoto) else photo for photo in photos])

    def examine(index: int) -> list[Finding]:
        photo, findings = photos[index], []
        rgb, truth = photo.load() if isinstance(photo, MaskedPhoto) else (load_image(photo), None)
        for name, model in models.items():
            found = model.mask(rgb, threshold=threshold)
            overlay = skin_overlay(rgb, found, truth)
            if output is not None:
                save_image(overlay, output / f"{stems[index]}.{name}.jpg")
            score = None if truth is None else SkinScore.of(found, truth)
            findings.append(Finding(stems[index], Picture.of(overlay, longest_side=PICTURE_SIDE), score))
        return findings

    by_photo = list(track(parallel_map(examine, range(len(photos))), "Finding skin", len(photos)))
    return {name: [findings[index] for findings in by_photo] for index, name in enumerate(models)}


def scores_of(findings: Sequence[Finding]) -> dict[str, SkinScore]:
    """The scores of the photos that have masks, by name."""
    return {finding.name: finding.score for finding in findings if finding.score}


def score_results(score: SkinScore) -> dict[str, Any]:
    ratios = {name: getattr(score, name) for name in ("f1", "precision", "recall", "accuracy")}
    return {**ratios, **asdict(score)}


def findings_results(findings: Sequence[Finding]) -> dict[str, Any]:
    """Pooled, averaged and per-photo figures as plain data; nothing if no photo has a mask."""
    if not (scores := scores_of(findings)):
        return {}
    return {
        **score_results(SkinScore.pooled(scores.values())),
        "mean_percent": _percent_results(mean_percentages(scores.values())),
        "images": [
            {"image": name, **score_results(score), "percent": _percent_results(score.percentages)}
            for name, score in scores.items()
        ],
    }


def _percent_results(percentages: Sequence[float]) -> dict[str, float]:
    return dict(zip(("tp", "fn", "fp", "tn"), percentages, strict=True))
