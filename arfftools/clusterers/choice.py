"""From a clusterer's name and options to the engine that runs it."""

from dataclasses import dataclass

from arfftools.bridge.catalogue import best_match, class_names
from arfftools.clusterers.simple_k_means import SimpleKMeans
from arfftools.core.clustering import Clusterer, Clustering
from arfftools.core.errors import UsageError
from arfftools.core.learning import Engine
from arfftools.core.refused_columns import naming_columns
from arfftools.core.scheme import NotNativeError, Scheme
from arfftools.core.table import Table
from arfftools.formats.frames import as_table, fits_frames


def clusterer(scheme: str, *, engine: Engine | None = None) -> Clusterer:
    """A clusterer from Weka's name and options, such as "SimpleKMeans -N 4" or "EM".

    By default it is native where we have the scheme with those options, and otherwise Weka's own.
    """
    parsed = Scheme.parse(scheme)
    match engine:
        case "native":
            return SimpleKMeans(parsed)
        case "weka":
            return WekaClusterer(parsed)
        case None:
            return _NativeElseWeka(parsed)
    raise UsageError(f"clusterers run on the native or weka engine, not {engine!r}")


def is_clusterer(scheme: str) -> bool:
    """Whether a scheme's name is that of one of Weka's clusterers."""
    return best_match(Scheme.parse(scheme).name, class_names("weka.clusterers")) is not None


@dataclass(frozen=True)
class WekaClusterer(Clusterer):
    scheme: Scheme

    @fits_frames(labelled=False)
    def fit(self, table: Table) -> Clustering:
        from arfftools.bridge.clusterers import weka_cluster

        with naming_columns(table):
            found = weka_cluster(self.scheme, table)
        header = table.header()
        outcome = (
            found.text,
            found.cluster_count,
            found.assignments,
            lambda rows: found.assign(as_table(rows, like=header)),
            found.sse,
            found.centroids,
        )
        return Clustering(str(self.scheme), "weka", *outcome)


@dataclass(frozen=True)
class _NativeElseWeka(Clusterer):
    scheme: Scheme

    @fits_frames(labelled=False)
    def fit(self, table: Table) -> Clustering:
        try:
            return SimpleKMeans(self.scheme).fit(table)
        except NotNativeError:
            return WekaClusterer(self.scheme).fit(table)
