"""Any of Weka's clusterers, through the bridge."""

from typing import Self

import numpy as np

from arfftools.bridge.clusterers import (
    ClusteredInWeka,
    admit_clusterer,
    weka_assign,
    weka_cluster,
    weka_explain,
)
from arfftools.clusterers.base import FittedClustering, stored_assignments
from arfftools.core.clustering import Clusterer
from arfftools.core.fitted import Arrays, State
from arfftools.core.progress import job
from arfftools.core.scheme import Scheme
from arfftools.core.table import Table
from arfftools.formats.frames import fits_frames
from arfftools.schemes.capabilities import naming_columns
from arfftools_native.arrays import Floats, Indices


class WekaClustering(FittedClustering):
    """`content` is a .model file that Weka opens."""

    state_version = 1

    def __init__(self, header: Table, scheme: str, found: ClusteredInWeka, assignments: Indices) -> None:
        super().__init__(header, scheme, "weka")
        self.cluster_count, self.sse, self.centroids = found.cluster_count, found.sse, found.centroids
        self.has_densities, self.merges = found.has_densities, found.merges
        self.assignments, self.content, self._text = assignments, found.content, found.text

    @classmethod
    def admitted(cls, foreign: bytes) -> Self:
        """From a .model file, which does not hold the training rows' assignments."""
        found = admit_clusterer(foreign)
        return cls(found.header, str(found.scheme), found, np.empty(0, np.intp))

    def describe(self) -> str:
        return self._text

    def state(self) -> State:
        arrays: Arrays = {"content": np.frombuffer(self.content, np.uint8), "assignments": self.assignments}
        return State("clusterer in Weka", self.state_version, self.header, {"scheme": self.scheme}, arrays)

    @classmethod
    def from_state(cls, state: State) -> Self:
        found = admit_clusterer(state.array("content", np.uint8, None).tobytes())
        return cls(
            state.header, str(state.fields["scheme"]), found, stored_assignments(state, found.cluster_count)
        )

    def explained(self, table: Table) -> tuple[Floats, Floats | None]:
        return weka_explain(self.content, table)

    def _assign(self, table: Table) -> Indices:
        return weka_assign(self.content, table)


class WekaClusterer(Clusterer):
    def __init__(self, scheme: Scheme) -> None:
        self.scheme, self.engine, self._scheme = str(scheme), "weka", scheme

    @fits_frames(labelled=False)
    def fit(self, table: Table) -> WekaClustering:
        table = table.with_class(None)
        with job(f"Running {self._scheme.short_name} in Weka"), naming_columns(table):
            return WekaClustering(table.header(), self.scheme, *weka_cluster(self._scheme, table))
