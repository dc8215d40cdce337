"""Describing a photo by the mean r and g of its colour clusters."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from arfftools.core.atomic import PathLike
from arfftools.core.errors import UsageError
from arfftools.core.plurals import counted
from arfftools.core.progress import track
from arfftools.core.table import Attribute, Table
from arfftools.vision.listing import ImageSources
from arfftools.vision.pairing import MaskedPhoto, pair_masks
from arfftools.vision.pixel_features import SKIN_CLASS
from arfftools.vision.segmentation import segment
from arfftools.vision.segmentation.spaces import SPACES, SpaceName
from arfftools_native.arrays import Bytes, Floats, Indices
from arfftools_native.runtime.threads import parallel_map

MOST_CLUSTERS = 8


@dataclass(frozen=True, kw_only=True)
class Clustering:
    """How each photo is clustered. Training and detection must do it alike."""

    k: int = MOST_CLUSTERS
    space: SpaceName = "lab"
    seed: int = 1

    def __post_init__(self) -> None:
        if self.k not in range(1, MOST_CLUSTERS + 1):
            raise UsageError(f"k must be from 1 to {MOST_CLUSTERS}, not {self.k}")
        if self.space not in SPACES:
            raise UsageError(f"space must be one of {', '.join(SPACES)}, not {self.space!r}")

    def clusters(self, rgb: Bytes) -> tuple[Bytes, Floats]:
        """Each pixel's cluster, and each cluster's mean r and g, in whatever space it was found."""
        found = segment(rgb, self.k, space=self.space, seed=self.seed)
        labels, shares = found.labels.ravel().astype(np.intp), SPACES["rg"].embed(rgb)
        sums = [np.bincount(labels, shares[..., channel].ravel(), found.k) for channel in range(2)]
        return found.labels, (np.column_stack(sums) / np.maximum(found.sizes, 1)[:, None]).round(6)


@dataclass(frozen=True, eq=False)
class Centroids:
    """A table of r, g and the class C with a row per cluster, and beside it what each row stands for."""

    table: Table
    photos: Sequence[Path]
    skin_pixels: Indices
    other_pixels: Indices


def extract_centroids(
    images: ImageSources, masks: PathLike, *, k: int = MOST_CLUSTERS, space: SpaceName = "lab", seed: int = 1
) -> Centroids:
    """Divide photos into colour clusters, and make a table with a row for each cluster.

    Parameters
    ----------
    images
        Photos: files, folders or list files.
    masks
        The folder that has a mask for each photo. A cluster is skin if over half of its pixels are.
    k
        The most clusters in one photo.
    space
        Where colours are compared: "lab", "rgb", "rg" or "hsv".
    seed
        The same seed always gives the same clusters.

    Returns
    -------
    Centroids
        Its `table` has each cluster's mean r and g, and the class C. The table's comments, which an ARFF file
        keeps, say which rows come from which photo.
    """
    return label_centroids(pair_masks(images, masks), Clustering(k=k, space=space, seed=seed))


def label_centroids(photos: Sequence[MaskedPhoto], clustering: Clustering) -> Centroids:
    """`extract_centroids` for photos that are already paired."""

    def describe(photo: MaskedPhoto) -> tuple[Floats, Indices, Indices]:
        rgb, is_skin = photo.load_example()
        labels, means = clustering.clusters(rgb)
        skin, other = (np.bincount(labels[part], minlength=len(means)) for part in (is_skin, ~is_skin))
        return means, skin, other

    described = list(track(parallel_map(describe, photos), "Clustering photos", len(photos)))
    means, skin, other = (np.concatenate(parts) for parts in zip(*described, strict=True))
    comments = [
        f" Up to {counted(clustering.k, 'cluster')} a photo, in {clustering.space}; seed {clustering.seed}"
    ]
    origins: list[Path] = []
    for photo, (rows, _, _) in zip(photos, described, strict=True):
        comments.append(f" rows {len(origins) + 1}-{len(origins) + len(rows)}: {photo.photo.as_posix()}")
        origins += [photo.photo] * len(rows)
    return Centroids(centroid_table(means, skin > other).replace(comments=comments), origins, skin, other)


def centroid_table(means: Floats, classes: ArrayLike) -> Table:
    rows = np.column_stack([means, np.broadcast_to(classes, len(means))])
    return Table([Attribute("r"), Attribute("g"), SKIN_CLASS], rows, relation="skin-clusters")
