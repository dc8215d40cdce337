"""Training a skin model by any of the three methods."""

from typing import Any, Literal

from arfftools.core.atomic import PathLike
from arfftools.core.errors import UsageError
from arfftools.core.fitted import Engine
from arfftools.core.learning import Learner, Model
from arfftools.core.progress import job
from arfftools.core.table import Table
from arfftools.learners.factory import learner
from arfftools.vision.centroid_features import Clustering, label_centroids
from arfftools.vision.listing import ImageSources, find_images
from arfftools.vision.pairing import pair_masks
from arfftools.vision.pixel_features import EDGE_THRESHOLD, Features
from arfftools.vision.pixel_samples import extract_pixels
from arfftools.vision.segmentation.spaces import SpaceName
from arfftools.vision.skin.classic import ClusterModel, PixelModel
from arfftools.vision.skin.model import SkinModel, require_both_classes

Method = Literal["boosted", "pixels", "clusters"]

_SETTINGS: dict[Method, tuple[str, ...]] = {
    "boosted": ("negatives",),
    "pixels": ("scheme", "engine", "features", "skin", "other", "edge_threshold"),
    "clusters": ("scheme", "engine", "k", "space"),
}


def train_skin(
    images: ImageSources,
    masks: PathLike,
    *,
    method: Method | None = None,
    negatives: ImageSources | None = None,
    scheme: str | None = None,
    engine: Engine | None = None,
    features: Features = None,
    skin: int | None = None,
    other: int | None = None,
    edge_threshold: float | None = None,
    k: int | None = None,
    space: SpaceName | None = None,
    seed: int = 1,
) -> SkinModel:
    """Learn to find skin from photos and masks.

    Parameters
    ----------
    images, masks
        The photos, and the folder of their masks.
    method
        "boosted" is the best; "pixels" and "clusters" are the classic exercises. By default it is the first
        of these three that has all the settings given.
    negatives
        For "boosted": photos without any skin, which need no masks.
    scheme, engine
        The classifier: by default InfoGainTree for "pixels", and NaiveBayes for "clusters".
    features, skin, other, edge_threshold
        For "pixels", as in `extract_pixels`.
    k, space
        For "clusters", as in `extract_centroids`.
    seed
        The same seed gives the same model.

    Returns
    -------
    SkinModel
        Its `save` writes a file for `load_skin_model`.
    """
    sampling = _given(features=features, skin=skin, other=other, edge_threshold=edge_threshold)
    clustering = _given(k=k, space=space)
    others = _given(scheme=scheme, engine=engine, negatives=negatives)
    method = _chosen_method(method, {*others, *sampling, *clustering})
    if method == "boosted":
        from arfftools.vision.skin.boosted.training import train_boosted

        return train_boosted(
            pair_masks(images, masks), find_images(negatives) if negatives else (), seed=seed
        )
    if method == "pixels":
        chosen = learner(scheme or "InfoGainTree", engine=engine)
        classifier = _fit(chosen, extract_pixels(images, masks, seed=seed, **sampling), "pixel")
        return PixelModel(classifier, sampling.get("edge_threshold", EDGE_THRESHOLD))
    chosen, settings = learner(scheme or "NaiveBayes", engine=engine), Clustering(seed=seed, **clustering)
    centroids = label_centroids(pair_masks(images, masks), settings)
    return ClusterModel(_fit(chosen, centroids.table, "cluster"), settings)


def _given(**settings: object) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value is not None}


def _chosen_method(method: Method | None, given: set[str]) -> Method:
    if method is not None and method not in _SETTINGS:
        raise UsageError(f"the method must be one of {', '.join(_SETTINGS)}, not {method!r}")
    if method is None:
        method = min(_SETTINGS, key=lambda name: len(given.difference(_SETTINGS[name])))
    if foreign := given.difference(_SETTINGS[method]):
        raise UsageError(
            f"the {method} method has no setting {min(foreign)!r}",
            hint="leave it out, or choose another method",
        )
    return method


def _fit(chosen: Learner, table: Table, unit: str) -> Model:
    require_both_classes(table.class_values(), unit)
    with job(f"Training {chosen.scheme}"):
        return chosen.fit(table)
