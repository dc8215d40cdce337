"""The native twin of Weka's SimpleKMeans."""

from __future__ import annotations

import numpy as np

from arfftools.clusterers.base import FittedClustering, NativeClusterer, stored_assignments
from arfftools.clusterers.simple_k_means_text import k_means_text
from arfftools.core.errors import DataError
from arfftools.core.fitted import Arrays, State
from arfftools.core.progress import job
from arfftools.core.scheme import PART
from arfftools.core.table import Table, label_counts
from arfftools.filters.base import FittedFilter
from arfftools.filters.missing import ReplaceMissingValues
from arfftools.schemes.capabilities import refuse_beyond
from arfftools.schemes.distances import EuclideanDistance
from arfftools.schemes.options import nested, value
from arfftools.schemes.storage import restore
from arfftools_native.arrays import Floats, Indices
from arfftools_native.clusters.kmeans import weka_starts
from arfftools_native.clusters.kmeans.lloyd import iterate
from arfftools_native.clusters.kmeans.nearest import nearest_centres
from arfftools_native.clusters.kmeans.points import Points
from arfftools_native.clusters.kmeans.weka_runs import squared_error

MOST_PASSES = 500
_START_NAMES = {0: "random", 1: "k-means++", 3: "farthest first"}
# Weka puts a row whose squared distance to every centre is larger than this in the first cluster.
_FARTHEST_CONSIDERED = 2**31 - 1
_LARGEST_VALUE = 1e290  # Its weighted sum over all the rows must be finite.


class SimpleKMeans(NativeClusterer):
    """k-means, on attributes scaled to run from 0 to 1."""

    examples = ("-N 4 -init 1 -S 3", "-N 3 -I 2")

    start: int = value(
        "-init", 0, "Start at random (0), by k-means++ (1) or farthest first (3)", only=_START_NAMES
    )
    canopy_candidates: int = value("-max-candidates", 100, "For canopies, which only Weka has", inert=True)
    canopy_pruning: int = value("-periodic-pruning", 10_000, "For canopies", inert=True)
    canopy_density: float = value("-min-density", 2.0, "For canopies", inert=True)
    canopy_loose: float = value("-t1", -1.25, "For canopies", inert=True)
    canopy_tight: float = value("-t2", -1.0, "For canopies", inert=True)
    clusters: int = value("-N", 2, "The number of clusters", at_least=1)
    distance: EuclideanDistance = nested("-A", PART, "EuclideanDistance", "The distance", inert=True)
    max_passes: int = value("-I", MOST_PASSES, "The most iterations", at_least=1)
    slots: int = value("-num-slots", 1, "Weka's threads; the native engine uses every core", inert=True)
    seed: int = value("-S", 10, "The seed")

    def restored(self, state: State) -> KMeansClustering:
        filling, width = restore(state.children[0], FittedFilter), len(state.header.attributes)
        centres = state.array("centres", np.float64, None, width)
        centroids = state.header.replace(
            values=centres, weights=state.array("sizes", np.float64, len(centres))
        )
        if not len(centres) or filling.header.attributes != state.header.attributes:
            raise ValueError("its parts do not fit each other")
        made = KMeansClustering(self, filling, centroids, state.array("scaling", np.float64, 2, width))
        made.assignments, made.sse = stored_assignments(state, len(centres)), float(state.fields["sse"])
        made.model_text = str(state.fields["text"])
        return made

    def clustered(self, table: Table) -> KMeansClustering:
        refuse_beyond(self.name(), table, _LARGEST_VALUE)
        filling = ReplaceMissingValues().fit(table)
        points = k_means_points(filling.output)
        starts, order = self._starting_rows(points)
        first_centres, points = points.values[starts], points.shuffled(order)
        with job("Clustering") as advance:
            found = iterate(points, first_centres, max_passes=self.max_passes, after_pass=advance)
        centroids = filling.output.replace(values=found.centres, weights=found.sizes)
        made = KMeansClustering(self, filling.without_rows(), centroids, np.array([points.low, points.width]))
        sse, nearest = squared_error(points, found.centres)
        made.sse = sse
        made.assignments = np.empty_like(nearest)
        made.assignments[order] = nearest
        made.model_text = k_means_text(
            filling.output, starts, _START_NAMES[self.start], centroids, found.passes, sse
        )
        return made

    def _starting_rows(self, points: Points) -> tuple[list[int], Indices]:
        """The first centres' rows, and the order in which Weka then visits all rows."""
        if self.start == 0:
            return weka_starts.random_rows(points, self.clusters, self.seed)
        if self.start == 1:
            return weka_starts.spread_rows(points, self.clusters, self.seed), np.arange(len(points))
        if (points.weights != 1).any():
            raise DataError("SimpleKMeans -init 3 takes no row weights, as in Weka", hint="use -init 0 or 1")
        return weka_starts.farthest_rows(points, self.clusters), np.arange(len(points))


class KMeansClustering(FittedClustering):
    """`scaling` holds each attribute's least training value and its range. Centroids weigh their sizes."""

    centroids: Table
    model_text: str

    def __init__(
        self, learner: SimpleKMeans, filling: FittedFilter, centroids: Table, scaling: Floats
    ) -> None:
        super().__init__(filling.header, learner.scheme, "native")
        self.centroids, self.cluster_count = centroids, len(centroids)
        self._learner, self._filling, self._scaling = learner, filling, scaling
        self.scaled_centres = self._scaled(centroids)

    def describe(self) -> str:
        return self.model_text

    def state(self) -> State:
        centroids, fields = self.centroids, {"sse": self.sse, "text": self.model_text}
        arrays: Arrays = {
            "assignments": self.assignments,
            "centres": centroids.to_numpy(),
            "sizes": centroids.weights,
            "scaling": self._scaling,
        }
        return self._learner.state_of(self.header, fields=fields, arrays=arrays, children=[self._filling])

    def _assign(self, table: Table) -> Indices:
        nominal = np.array([attribute.is_nominal for attribute in self.header.attributes])
        with np.errstate(all="ignore"):  # A row at no finite distance goes to the first cluster too.
            scaled = self._scaled(self._filling.apply(table))
            nearest, _ = nearest_centres(scaled, self.scaled_centres, nominal)
            squared = (((scaled - self.scaled_centres[nearest]) ** 2)[:, ~nominal]).sum(axis=1)
        return np.where(squared < _FARTHEST_CONSIDERED, nearest, 0)

    def _scaled(self, table: Table) -> Floats:
        scaled: Floats = (table.to_numpy() - self._scaling[0]) / self._scaling[1]
        return scaled


def k_means_points(table: Table) -> Points:
    """Rows without missing values, scaled as Weka's distance scales them."""
    return Points.normalised(table.to_numpy(), table.weights, label_counts(table), as_sparse=table.is_sparse)
