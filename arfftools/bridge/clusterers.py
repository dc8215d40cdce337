"""Weka's clusterers."""

from dataclasses import dataclass

import numpy as np

from arfftools.bridge.bulk import java_map, method
from arfftools.bridge.instances import INSTANCE, rows_of, to_instances, to_table
from arfftools.bridge.java import JavaObject, java, timed
from arfftools.bridge.schemes import CLUSTERER, make
from arfftools.bridge.serialization import freeze, thaw
from arfftools.bridge.worker import in_worker
from arfftools.core.matching import match_header
from arfftools.core.scheme import Scheme
from arfftools.core.table import Table
from arfftools_native.arrays import Indices


@dataclass(frozen=True, eq=False)
class WekaClustering:
    """A fitted clusterer. `assignments` are the training rows'. Only k-means has `sse` and `centroids`."""

    header: Table
    text: str
    cluster_count: int
    assignments: Indices
    sse: float | None
    centroids: Table | None
    content: bytes

    def assign(self, table: Table) -> Indices:
        """Each row's cluster. Attributes are matched by name."""
        return _assign(self.content, match_header(table, self.header))


@in_worker
def weka_cluster(scheme: Scheme, table: Table) -> WekaClustering:
    """Cluster on all of the table's attributes: select them first to leave a class out."""
    table = table.with_class(None)
    clusterer = make(scheme, CLUSTERER)
    instances = to_instances(table)
    with timed("fit"):
        clusterer.buildClusterer(instances)
    is_k_means = isinstance(clusterer, java("weka.clusterers.SimpleKMeans"))
    return WekaClustering(
        header=table.header(),
        text=str(clusterer.toString()),
        cluster_count=int(clusterer.numberOfClusters()),
        sse=float(clusterer.getSquaredError()) if is_k_means else None,
        centroids=to_table(clusterer.getClusterCentroids()) if is_k_means else None,
        content=freeze(clusterer),
        assignments=_assignments(clusterer, instances),
    )


@in_worker
def _assign(content: bytes, table: Table) -> Indices:
    return _assignments(thaw(content), to_instances(table))


def _assignments(clusterer: JavaObject, instances: JavaObject) -> Indices:
    assign = method(CLUSTERER.base, "clusterInstance", INSTANCE).bindTo(clusterer)
    with timed("predict"):
        return np.array(java_map(assign, rows_of(instances)), dtype=np.intp)
