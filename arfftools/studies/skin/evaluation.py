"""Scoring one skin model against masks."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError
from arfftools.report.blocks import Block, Paragraph
from arfftools.report.content import Section
from arfftools.report.model import Report
from arfftools.report.provenance import provenance
from arfftools.studies.skin import blocks
from arfftools.studies.skin.survey import findings_results, score_results, scores_of, survey
from arfftools.vision.listing import ImageSources, source_paths
from arfftools.vision.pairing import MaskedPhoto, pair_masks
from arfftools.vision.skin.model import SkinModel
from arfftools.vision.skin.saved import load_skin_model
from arfftools.vision.skin.scoring import SkinScore


def evaluate_skin(
    images: ImageSources,
    masks: PathLike,
    *,
    model: SkinModel | PathLike | None = None,
    groups: Mapping[str, str] | PathLike | None = None,
    threshold: float | None = None,
) -> Report:
    """Score a skin model on every pixel of some photos.

    Parameters
    ----------
    images, masks
        The photos, and the folder of their masks.
    model
        A model or a model file. By default, the one that ships.
    groups
        Each photo's group, such as a skin tone, by the photo's name; each group is scored too. It may be a
        file of two columns, photo and group, under a heading row.
    threshold
        The probability above which a pixel is skin, by default the model's own.

    Returns
    -------
    Report
        Its `results` hold "f1", "precision" and "recall", and the same for the "images" and "groups".
    """
    files = [Path(given) for given in (model, groups) if not isinstance(given, SkinModel | Mapping | None)]
    if not isinstance(model, SkinModel):
        model = load_skin_model(model)
    threshold = model.chosen_threshold(threshold)
    photos = pair_masks(images, masks)
    memberships = [] if groups is None else _memberships(photos, groups)
    found = survey({"model": model}, photos, threshold=threshold)
    findings = found["model"]
    scores = list(scores_of(findings).values())
    by_group = _pooled_by_group(scores, memberships) if memberships else {}
    labelled = {f"{group} ({memberships.count(group)})": score for group, score in by_group.items()}
    pooled = {f"all ({len(photos)})": SkinScore.pooled(scores), **labelled}
    summary: list[Block] = [
        Paragraph(f"Method: {model.method}. A pixel is skin if its probability is over {threshold:g}."),
        blocks.pooled_grid(pooled, "Photos", "The skin class, over all the photos' pixels together."),
        blocks.mean_confusion(findings, "Percentages of each photo's pixels, averaged over photos."),
    ]
    failures = blocks.worst_failures(found, "The photos with the greatest share of wrong pixels.")
    sections = [
        Section("Results", summary),
        Section("Each photo", [blocks.per_photo_grid(findings, "Each photo.")]),
        Section("Worst failures", failures, in_terminal=False),
        Section("Overlays", [blocks.overlay_gallery(findings, "The photos.")], in_terminal=False),
    ]
    results = {"method": model.method, "threshold": threshold, **findings_results(findings)}
    results["groups"] = {group: score_results(score) for group, score in by_group.items()}
    inputs = [*source_paths(images), masks, *files]
    origin = provenance({"method": model.method, "threshold": threshold}, inputs, used_weka=model.uses_weka)
    return Report("Skin finding", sections, origin, results)


def _memberships(photos: Sequence[MaskedPhoto], groups: Mapping[str, str] | PathLike) -> list[str]:
    named = groups if isinstance(groups, Mapping) else _read_groups(groups)
    folded = {name.casefold(): group for name, group in named.items()}
    memberships = []
    for path in (photo.photo for photo in photos):
        group = folded.get(path.name.casefold(), folded.get(path.stem.casefold()))
        if group is None:
            raise DataError("the groups do not list this photo", where=path, hint="add a row with its name")
        memberships.append(group)
    return memberships


def _read_groups(path: PathLike) -> dict[str, str]:
    from arfftools.formats.files import read

    table = read(path)
    if len(table.attributes) != 2 or np.isnan(table.to_numpy()).any():
        raise DataError("groups need two full columns: each photo's name, and its group", where=path)
    names, groups = (
        [attribute.labels[int(value)] if attribute.labels else f"{value:g}" for value in table.column(index)]
        for index, attribute in enumerate(table.attributes)
    )
    return dict(zip(names, groups, strict=True))


def _pooled_by_group(scores: Sequence[SkinScore], memberships: Sequence[str]) -> dict[str, SkinScore]:
    members = defaultdict(list)
    for score, group in zip(scores, memberships, strict=True):
        members[group].append(score)
    return {group: SkinScore.pooled(members[group]) for group in sorted(members)}
