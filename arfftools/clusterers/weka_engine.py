"""Any of Weka's clusterers, through the bridge."""

from typing import Self

import numpy as np

from arfftools.bridge.clusterers import ClusteredInWeka, admit_clusterer, weka_assign, weka_cluster
from arfftools.clusterers.base import FittedClustering, stored_assignments
from arfftools.core.clustering import Clusterer
from arfftools.core.fitted import Arrays, State
from arfftools.core.progress import job
from arfftools.core.scheme import Scheme
from arfftools.core.table import Table
from arfftools.formats.frames import fits_frames
from arfftools.schemes.capabilities import naming_columns
from arfftools_native.arrays import Indices


class WekaClustering(FittedClustering):
    state_version = 1

    def __init__(self, header: Table, scheme: str, found: ClusteredInWeka, assignments: Indices) -> None:
        super().__init__(header, scheme, "weka")
        self.cluster_count, self.sse, self.centroids = found.cluster_count, found.sse, found.centroids
        self.assignments, self._found = assignments, found

    def describe(self) -> str:
        return self._found.text

    def state(self) -> State:
        arrays: Arrays = {
            "content": np.frombuffer(self._found.content, np.uint8),
            "assignments": self.assignments,
        }
        return State("clusterer in Weka", self.state_version, self.header, {"scheme": self.scheme}, arrays)

    @classmethod
    def from_state(cls, state: State) -> Self:
        found = admit_clusterer(state.array("content", np.uint8, None).tobytes())
        return cls(
            state.header, str(state.fields["scheme"]), found, stored_assignments(state, found.cluster_count)
        )

    def _assign(self, table: Table) -> Indices:
        return weka_assign(self._found.content, table)


class WekaClusterer(Clusterer):
    def __init__(self, scheme: Scheme) -> None:
        self.scheme, self.engine, self._scheme = str(scheme), "weka", scheme

    @fits_frames(labelled=False)
    def fit(self, table: Table) -> WekaClustering:
        table = table.with_class(None)
        with job(f"Running {self._scheme.short_name} in Weka"), naming_columns(table):
            return WekaClustering(table.header(), self.scheme, *weka_cluster(self._scheme, table))
