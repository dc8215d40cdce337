"""What the clusterers share, beyond the interface in core."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np

from arfftools.core.clustering import Clusterer, Clustering
from arfftools.core.errors import DataError
from arfftools.core.fitted import State
from arfftools.core.matching import match_header
from arfftools.core.scheme import NotNativeError
from arfftools.core.table import Data, Table
from arfftools.formats.frames import as_table, fits_frames
from arfftools.schemes.capabilities import Capabilities, check_labels
from arfftools.schemes.declaration import WithCommonOptions
from arfftools.schemes.engines import or_in_weka
from arfftools_native.arrays import Floats, Indices


class FittedClustering(Clustering):
    """Takes data frames as well as tables."""

    def assign(self, table: Data) -> Indices:
        return self._assign(self._matched(table))

    def memberships(self, table: Data) -> Floats:
        return self.explained(self._matched(table))[0]

    def log_densities(self, table: Data) -> Floats:
        densities = self.explained(self._matched(table))[1] if self.has_densities else None
        return super().log_densities(table) if densities is None else densities

    def explained(self, table: Table) -> tuple[Floats, Floats | None]:
        """The memberships, and the log densities if it has those, of rows that have exactly this header."""
        return (self._assign(table)[:, np.newaxis] == np.arange(self.cluster_count)).astype(float), None

    def _matched(self, table: Data) -> Table:
        return match_header(as_table(table, like=self.header), self.header)

    @abstractmethod
    def _assign(self, table: Table) -> Indices:
        """`assign` for a table that has exactly this header."""


class NativeClusterer(WithCommonOptions, Clusterer):
    """A twin of one of Weka's clusterers. A subclass declares its options, clusters, and restores."""

    capabilities: ClassVar[Capabilities] = Capabilities(classes=(), attributes=("nominal", "numeric"))

    @abstractmethod
    def clustered(self, table: Table) -> Clustering:
        """Fit on checked data that has no class."""

    @fits_frames(labelled=False)
    @or_in_weka
    def fit(self, table: Table) -> Clustering:
        if not len(table) or not table.attributes:
            raise DataError("there is nothing to cluster: the data has no rows or no attributes")
        table = table.with_class(None)
        self.capabilities.check_columns(self.name(), table)
        self.capabilities.check_rows(self.name(), table.weights)
        check_labels(table, range(len(table.attributes)))
        if not (table.weights > 0).all():
            raise NotNativeError(
                f"the native {self.name()} needs row weights above 0", hint="use --engine weka"
            )
        return self.clustered(table)


def stored_assignments(state: State, cluster_count: int) -> Indices:
    assignments = state.array("assignments", np.intp, None)
    if np.any((assignments < 0) | (assignments >= cluster_count)):
        raise ValueError("its rows are in clusters that it lacks")
    return assignments
