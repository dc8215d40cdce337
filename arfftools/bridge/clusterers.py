"""Weka's clusterers."""

from dataclasses import dataclass

import numpy as np

from arfftools.bridge.bulk import java_map, joined, method
from arfftools.bridge.instances import INSTANCE, rows_of, to_instances, to_table
from arfftools.bridge.java import JavaObject, java, timed
from arfftools.bridge.schemes import make, scheme_of
from arfftools.bridge.serialization import freeze, private_field, thaw, thaw_foreign
from arfftools.bridge.worker import in_worker
from arfftools.core.clustering import Merge
from arfftools.core.errors import DataError
from arfftools.core.scheme import CLUSTERER, Scheme
from arfftools.core.table import Table
from arfftools_native.arrays import Floats, Indices

_WITH_DENSITIES = "weka.clusterers.DensityBasedClusterer"
_HIERARCHICAL = "weka.clusterers.HierarchicalClusterer"


@dataclass(frozen=True, eq=False)
class ClusteredInWeka:
    """`content` is a .model file: the fitted clusterer and its header, as Weka serialises them."""

    header: Table
    scheme: Scheme
    text: str
    cluster_count: int
    sse: float | None
    centroids: Table | None
    has_densities: bool
    merges: tuple[Merge, ...]
    content: bytes


@in_worker
def weka_cluster(scheme: Scheme, table: Table) -> tuple[ClusteredInWeka, Indices]:
    """The clusterer fitted on all of the table's attributes, and each row's cluster."""
    clusterer, instances = make(scheme, CLUSTERER), to_instances(table.with_class(None))
    with timed("fit"):
        clusterer.buildClusterer(instances)
    return _clustered(clusterer, table.header()), _assignments(clusterer, instances)


@in_worker
def admit_clusterer(foreign: bytes) -> ClusteredInWeka:
    """A .model file, once vetted. The Explorer ends one with the positions of the attributes it ignored."""
    clusterer, *rest = thaw_foreign(foreign, most=3)
    if not isinstance(clusterer, java(CLUSTERER.base)):
        raise DataError("this Java object is not a Weka clusterer")
    if not rest or not isinstance(rest[0], java("weka.core.Instances")):
        raise DataError(
            "this clusterer was saved without its attributes, so data cannot be matched to it",
            hint="save it from the Explorer or with Weka's -d",
        )
    header = to_table(rest[0].stringFreeStructure())
    ignored = list(rest[1]) if len(rest) > 1 and isinstance(rest[1], java("int")[:]) else []
    return _clustered(clusterer, header.select([at for at in header.feature_indices if at not in ignored]))


@in_worker
def weka_assign(content: bytes, table: Table) -> Indices:
    return _assignments(thaw(content), to_instances(table))


@in_worker
def weka_explain(content: bytes, table: Table) -> tuple[Floats, Floats | None]:
    """Each row's memberships, and its log density if the clusterer has those."""
    clusterer, rows = thaw(content), rows_of(to_instances(table))
    count, densities = int(clusterer.numberOfClusters()), None
    with timed("predict"):
        shares = java_map(method(CLUSTERER.base, "distributionForInstance", INSTANCE).of(clusterer), rows)
        if isinstance(clusterer, java(_WITH_DENSITIES)):
            density = method(_WITH_DENSITIES, "logDensityForInstance", INSTANCE).of(clusterer)
            densities = np.array(java_map(density, rows), dtype=np.float64)
    return joined(shares, len(table) * count).reshape(len(table), count), densities


def _clustered(clusterer: JavaObject, header: Table) -> ClusteredInWeka:
    is_k_means = isinstance(clusterer, java("weka.clusterers.SimpleKMeans"))
    return ClusteredInWeka(
        header=header,
        scheme=scheme_of(clusterer),
        text=str(clusterer.toString()),
        cluster_count=int(clusterer.numberOfClusters()),
        sse=float(clusterer.getSquaredError()) if is_k_means else None,
        centroids=to_table(clusterer.getClusterCentroids()) if is_k_means else None,
        has_densities=isinstance(clusterer, java(_WITH_DENSITIES)),
        merges=_merges(clusterer) if isinstance(clusterer, java(_HIERARCHICAL)) else (),
        content=freeze(clusterer, to_instances(header)),
    )


def _assignments(clusterer: JavaObject, instances: JavaObject) -> Indices:
    assign = method(CLUSTERER.base, "clusterInstance", INSTANCE).of(clusterer)
    with timed("predict"):
        return np.array(java_map(assign, rows_of(instances)), dtype=np.intp)


def _merges(clusterer: JavaObject) -> tuple[Merge, ...]:
    """From Weka's own nodes, since its Newick text does not say which row a leaf is."""

    def of(node: JavaObject, name: str) -> JavaObject:
        return private_field(node, f"{_HIERARCHICAL}$Node", name)

    nodes = [root for root in private_field(clusterer, _HIERARCHICAL, "m_clusters") or () if root is not None]
    rows, merges = len(private_field(clusterer, _HIERARCHICAL, "m_nClusterNr") or ()), []
    for node in nodes:
        sides = []
        for side in ("Left", "Right"):
            if (child := of(node, f"m_{side.lower()}")) is None:
                sides.append(int(of(node, f"m_i{side}Instance")))
            else:
                sides.append(rows + len(nodes))
                nodes.append(child)
        merges.append(Merge(sides[0], sides[1], float(of(node, "m_fHeight"))))
        if len(nodes) > rows:
            raise DataError("this clusterer's tree is damaged", hint="copy the file again")
    return tuple(merges)
