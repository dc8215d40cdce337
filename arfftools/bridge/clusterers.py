"""Weka's clusterers."""

from dataclasses import dataclass

import numpy as np

from arfftools.bridge.bulk import java_map, method
from arfftools.bridge.instances import INSTANCE, rows_of, to_instances, to_table
from arfftools.bridge.java import JavaObject, java, timed
from arfftools.bridge.schemes import make
from arfftools.bridge.serialization import freeze, thaw, thaw_foreign
from arfftools.bridge.worker import in_worker
from arfftools.core.errors import DataError
from arfftools.core.scheme import CLUSTERER, Scheme
from arfftools.core.table import Table
from arfftools_native.arrays import Indices


@dataclass(frozen=True, eq=False)
class ClusteredInWeka:
    """`content` is the fitted clusterer as Weka serialises it. Only k-means has `sse` and `centroids`."""

    text: str
    cluster_count: int
    sse: float | None
    centroids: Table | None
    content: bytes


@in_worker
def weka_cluster(scheme: Scheme, table: Table) -> tuple[ClusteredInWeka, Indices]:
    """The clusterer fitted on all of the table's attributes, and each row's cluster."""
    clusterer, instances = make(scheme, CLUSTERER), to_instances(table.with_class(None))
    with timed("fit"):
        clusterer.buildClusterer(instances)
    return _clustered(clusterer), _assignments(clusterer, instances)


@in_worker
def admit_clusterer(foreign: bytes) -> ClusteredInWeka:
    """A fitted clusterer that was read from a file, once vetted."""
    (clusterer,) = thaw_foreign(foreign, most=1)
    if not isinstance(clusterer, java(CLUSTERER.base)):
        raise DataError("this Java object is not a Weka clusterer")
    return _clustered(clusterer)


@in_worker
def weka_assign(content: bytes, table: Table) -> Indices:
    return _assignments(thaw(content), to_instances(table))


def _clustered(clusterer: JavaObject) -> ClusteredInWeka:
    is_k_means = isinstance(clusterer, java("weka.clusterers.SimpleKMeans"))
    return ClusteredInWeka(
        text=str(clusterer.toString()),
        cluster_count=int(clusterer.numberOfClusters()),
        sse=float(clusterer.getSquaredError()) if is_k_means else None,
        centroids=to_table(clusterer.getClusterCentroids()) if is_k_means else None,
        content=freeze(clusterer),
    )


def _assignments(clusterer: JavaObject, instances: JavaObject) -> Indices:
    assign = method(CLUSTERER.base, "clusterInstance", INSTANCE).bindTo(clusterer)
    with timed("predict"):
        return np.array(java_map(assign, rows_of(instances)), dtype=np.intp)
