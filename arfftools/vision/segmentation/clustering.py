"""Clustering one image's colours."""

from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike

from arfftools.core.atomic import PathLike
from arfftools.core.errors import UsageError
from arfftools.vision.images import as_rgb
from arfftools.vision.segmentation.elbow import elbow
from arfftools.vision.segmentation.result import Segmentation
from arfftools.vision.segmentation.spaces import SPACES, SpaceName
from arfftools_native.arrays import Floats
from arfftools_native.clusters.kmeans import colour_starts
from arfftools_native.clusters.kmeans.cells import colour_cells
from arfftools_native.clusters.kmeans.lloyd import Clusters, iterate
from arfftools_native.clusters.kmeans.nearest import nearest_centres
from arfftools_native.clusters.kmeans.points import Points

Seeding = Literal["random", "spread", "histogram", "kmeans++"]
AutoMethod = Literal["sweep", "peaks"]

MAX_CLUSTERS = 256  # A label is one byte.
LARGEST_SWEPT_K = 10
_MAX_PASSES = 300
_PLUS_PLUS_STARTS = 4


def segment(
    image: ArrayLike | PathLike,
    k: int | Literal["auto"] = 5,
    *,
    space: SpaceName = "rgb",
    init: Seeding = "kmeans++",
    seed: int = 1,
    auto: AutoMethod = "sweep",
    peak_share: float = 0.05,
) -> Segmentation:
    """Cluster the colours of an image into `k` groups.

    Parameters
    ----------
    image
        A path, or an RGB or grey array.
    k
        The number of clusters, from 1 to 256, or "auto".
    space
        The colour space in which distances are measured.
    init
        How the first centroids are chosen.
    seed
        The same seed always gives the same clusters.
    auto
        How `k="auto"` chooses. "sweep" tries 1 to 10, and takes the k at which the error stops falling
        quickly. "peaks" counts the peaks of the colour histogram.
    peak_share
        The share of the pixels that a peak must hold to be counted.

    Returns
    -------
    Segmentation
        Each pixel's cluster and the centroids. After a sweep, its `curve` holds the error at each k.

    Examples
    --------
    >>> bars = np.repeat(np.eye(3, dtype=np.uint8)[None] * 200, 10, axis=1)
    >>> arfftools.segment(bars, "auto").k
    3
    """
    _check_options(k, space, init, auto, peak_share)
    rgb, coordinates = as_rgb(image), SPACES[space]
    colours = coordinates.embed(rgb).reshape(-1, 3)
    cells = colour_cells(
        colours, low=coordinates.low, span=coordinates.span, k=LARGEST_SWEPT_K if k == "auto" else k
    )
    swept = np.zeros(0)
    if k != "auto":
        clusters = _cluster(cells, k, init, seed)
    elif auto == "peaks":
        dominant = np.count_nonzero(colour_starts.histogram_peaks(cells)[1] >= peak_share)
        clusters = _cluster(cells, min(max(2, int(dominant)), MAX_CLUSTERS), init, seed)
    else:
        sweep = [_cluster(cells, count, init, seed) for count in range(1, LARGEST_SWEPT_K + 2)]
        swept = np.array([_error(cells, candidate) for candidate in sweep])
        clusters = sweep[elbow(swept, coordinates.span) - 1]
    centres = clusters.centres[np.argsort(-clusters.sizes, kind="stable")]
    labels, error = nearest_centres(colours, centres, label_type=np.uint8)
    inside_cells = max(error / len(colours) - _error(cells, clusters), 0)  # Much the same at every k.
    return Segmentation(
        image=rgb,
        labels=labels.reshape(rgb.shape[:2]),
        centroids=coordinates.read_out(centres),
        space=space,
        error=error / len(colours),
        passes=clusters.passes,
        curve=dict(enumerate((swept[:LARGEST_SWEPT_K] + inside_cells).tolist(), start=1)),
    )


def _check_options(k: object, space: str, init: str, auto: str, peak_share: float) -> None:
    if k != "auto" and not (isinstance(k, int | np.integer) and 1 <= k <= MAX_CLUSTERS):
        raise UsageError(f"k must be a whole number from 1 to {MAX_CLUSTERS}, or auto, not {k!r}")
    for name, value, choices in (
        ("space", space, SpaceName),
        ("init", init, Seeding),
        ("auto", auto, AutoMethod),
    ):
        if value not in get_args(choices):
            raise UsageError(f"{name} must be one of {', '.join(get_args(choices))}, not {value!r}")
    if not 0 < peak_share <= 1:
        raise UsageError(f"a peak's share must be above 0 and at most 1, not {peak_share}")


def _cluster(cells: Points, k: int, init: Seeding, seed: int) -> Clusters:
    k, rng = min(k, len(cells)), np.random.default_rng(seed % 2**64)
    if init == "kmeans++":
        starts = [colour_starts.plus_plus(cells, k, rng) for _ in range(_PLUS_PLUS_STARTS)]
        return max((_converge(cells, start, k) for start in starts), key=_between)
    if init == "histogram":
        return _converge(cells, colour_starts.histogram_peaks(cells)[0][:k], k)
    draw = colour_starts.random_colours if init == "random" else colour_starts.spread_pixels
    return _converge(cells, draw(cells, k, rng), k)


def _converge(cells: Points, centres: Floats, k: int) -> Clusters:
    """Iterate, starting a new cluster for each that runs empty."""
    passes = 0
    while True:
        run = iterate(cells, colour_starts.topped_up(cells, centres, k), max_passes=_MAX_PASSES)
        centres, passes = run.centres, passes + run.passes
        if len(centres) == k or passes > k * _MAX_PASSES:
            return Clusters(centres, run.labels, run.sizes, passes)


def _between(clusters: Clusters) -> float:
    """The spread between clusters. It and the spread within them add up to a constant."""
    mean = clusters.sizes @ clusters.centres / clusters.sizes.sum()
    return float(clusters.sizes @ ((clusters.centres - mean) ** 2).sum(axis=1))


def _error(cells: Points, clusters: Clusters) -> float:
    return float(
        np.average(cells.squared_distances(clusters.centres, clusters.labels), weights=cells.weights)
    )
