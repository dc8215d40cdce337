"""The native twin of Weka's SimpleKMeans."""

from dataclasses import dataclass

import numpy as np

from arfftools.clusterers.simple_k_means_text import k_means_text
from arfftools.core.clustering import Clusterer, Clustering
from arfftools.core.errors import DataError, UsageError
from arfftools.core.progress import job
from arfftools.core.refused_columns import refuse_types
from arfftools.core.scheme import NotNativeError, Options, Scheme
from arfftools.core.table import Table
from arfftools.filters.base import FittedFilter
from arfftools.filters.registry import make_filter
from arfftools.formats.frames import fits_frames
from arfftools_native.arrays import Flags, Floats, Indices
from arfftools_native.clusters.kmeans import weka_starts
from arfftools_native.clusters.kmeans.lloyd import iterate
from arfftools_native.clusters.kmeans.nearest import nearest_centres
from arfftools_native.clusters.kmeans.points import Points

_START_NAMES = {0: "random", 1: "k-means++", 3: "farthest first"}
_MAX_DENSE_CELLS = 200_000_000
# Weka puts a row whose squared distance to every centre is larger than this in the first cluster.
_FARTHEST_CONSIDERED = 2**31 - 1


class SimpleKMeans(Clusterer):
    """k-means with -N clusters, -S seed, -I most iterations and -init 0, 1 or 3."""

    def __init__(self, scheme: Scheme) -> None:
        if not scheme.is_named("weka.clusterers.SimpleKMeans"):
            raise NotNativeError(f"there is no native clusterer {scheme.name}", hint="use --engine weka")
        options = Options(scheme)
        self._scheme = str(scheme)
        self._k = options.value("-N", int, 2)
        self._seed = options.value("-S", int, 10)
        self._max_passes = options.value("-I", int, 500)
        self._init = options.value("-init", int, 0)
        options.finish()
        if self._k < 1 or self._max_passes < 1:
            raise UsageError("SimpleKMeans needs -N and -I of at least 1")
        if self._init not in _START_NAMES:
            raise NotNativeError(
                f"the native SimpleKMeans has no -init {self._init}", hint="use --engine weka"
            )

    @fits_frames(labelled=False)
    def fit(self, table: Table) -> Clustering:
        _check_data(table)
        filling = make_filter("ReplaceMissingValues", engine="native").fit(table.with_class(None))
        label_counts = np.array([len(attribute.labels) for attribute in table.attributes], dtype=np.intp)
        points = Points.normalised(filling.output.to_numpy(), table.weights, label_counts)
        if np.isinf(points.low).any() or np.isnan(points.scaled).any():
            raise DataError(
                "an infinite value has no distance to others", hint="remove it, or make it missing"
            )
        starts, order = self._starting_rows(points)
        first_centres, points = points.values[starts], points.take(order)
        with job("Clustering") as advance:
            found = iterate(points, first_centres, max_passes=self._max_passes, after_pass=advance)
        scaled_centres = (found.centres - points.low) / points.width
        nearest, _ = nearest_centres(points.scaled, scaled_centres, points.nominal)
        sse = _sum_of_squared_errors(points, found.centres, nearest)
        assignments = np.empty_like(nearest)
        assignments[order] = nearest
        centroids = filling.output.replace(values=found.centres, weights=found.sizes)
        text = k_means_text(filling.output, starts, _START_NAMES[self._init], centroids, found.passes, sse)
        assign = _Assigner(filling, points.low, points.width, scaled_centres, points.nominal)
        return Clustering(self._scheme, "native", text, len(centroids), assignments, assign, sse, centroids)

    def _starting_rows(self, points: Points) -> tuple[list[int], Indices]:
        """The first centres' rows, and the order in which Weka then visits all rows."""
        if self._init == 0:
            return weka_starts.random_rows(points, self._k, self._seed)
        if self._init == 1:
            return weka_starts.spread_rows(points, self._k, self._seed), np.arange(len(points))
        if (points.weights != 1).any():
            raise DataError("SimpleKMeans -init 3 takes no row weights, as in Weka", hint="use -init 0 or 1")
        return weka_starts.farthest_rows(points, self._k), np.arange(len(points))


@dataclass(frozen=True, eq=False)
class _Assigner:
    filling: FittedFilter
    low: Floats
    width: Floats
    scaled_centres: Floats
    nominal: Flags

    def __call__(self, table: Table) -> Indices:
        scaled = (self.filling.apply(table).to_numpy() - self.low) / self.width
        nearest, _ = nearest_centres(scaled, self.scaled_centres, self.nominal)
        squared = (((scaled - self.scaled_centres[nearest]) ** 2)[:, ~self.nominal]).sum(axis=1)
        return np.where(squared < _FARTHEST_CONSIDERED, nearest, 0)


def _check_data(table: Table) -> None:
    if not len(table) or not table.attributes:
        raise DataError("there is nothing to cluster: the data has no rows or no attributes")
    refuse_types("SimpleKMeans", table.with_class(None), ["string", "date", "relational"])
    if not (table.weights > 0).all():
        raise NotNativeError("the native SimpleKMeans needs row weights above 0", hint="use --engine weka")
    if table.is_sparse and len(table) * len(table.attributes) > _MAX_DENSE_CELLS:
        raise NotNativeError(
            "this sparse data is too large for the native SimpleKMeans", hint="use --engine weka"
        )


def _sum_of_squared_errors(points: Points, centres: Floats, assignments: Indices) -> float:
    """Weka prints every digit, so this follows its order: root, square, add up by cluster, then in all."""
    distances = np.sqrt(points.squared_distances(centres, assignments))
    return float(np.cumsum(np.bincount(assignments, distances * (distances * points.weights)))[-1])
