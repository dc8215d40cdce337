"""What every engine's clusterers provide."""

from abc import ABC, abstractmethod

import numpy as np

from arfftools.core.fitted import Engine, Fitted
from arfftools.core.table import Data, Table
from arfftools_native.arrays import Indices


class Clustering(Fitted):
    """A fitted clusterer. `assignments` are the training rows'. Only k-means has `sse` and `centroids`."""

    cluster_count: int
    assignments: Indices
    sse: float | None = None
    centroids: Table | None = None

    @abstractmethod
    def assign(self, table: Data) -> Indices:
        """Put rows into the clusters that were found.

        Parameters
        ----------
        table
            A table or data frame. Its attributes are matched to the training data's by name.

        Returns
        -------
        array of (rows,)
            Each row's cluster, from 0.
        """

    @property
    def text(self) -> str:
        """Weka's text for the model."""
        return self.describe()

    @property
    def sizes(self) -> Indices:
        """The number of training rows in each cluster."""
        return np.bincount(self.assignments, minlength=self.cluster_count)

    def __repr__(self) -> str:
        return f"<Clustering {self.scheme!r}, {self.engine} engine, {self.cluster_count} clusters>"


class Clusterer(ABC):
    """A clustering scheme with its options, on one engine."""

    scheme: str
    engine: Engine

    @abstractmethod
    def fit(self, table: Data) -> Clustering:
        """Cluster on all of the table's attributes. To leave a class out, select the others first."""

    def __repr__(self) -> str:
        return f"<Clusterer {self.scheme!r}, {self.engine} engine>"
