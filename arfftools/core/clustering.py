"""What every engine's clusterers provide."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np

from arfftools.core.errors import UsageError
from arfftools.core.fitted import Engine, Fitted
from arfftools.core.table import Data, Table
from arfftools_native.arrays import Floats, Indices


class Merge(NamedTuple):
    """Two groups become one. With n training rows, a group below n is that row, and n + i is merge i."""

    left: int
    right: int
    height: float


class Clustering(Fitted):
    """A fitted clusterer. It prints as Weka's text. New rows are matched to its attributes by name.

    Attributes
    ----------
    assignments
        Each training row's cluster, from 0. It is empty for one that was loaded from a file of Weka's.
    has_densities
        Whether it is a model of probabilities, as EM is, and so has a `log_likelihood`.
    sse, centroids
        For k-means, the sum of squared errors and a table of the centres.
    trials
        For the native EM, the cross-validated log likelihoods of 1, 2, 3... clusters, if it chose a number.
    merges
        For HierarchicalClusterer, how the training rows were joined.
    """

    cluster_count: int
    assignments: Indices
    sse: float | None = None
    centroids: Table | None = None
    has_densities = False
    trials: tuple[float, ...] = ()
    merges: tuple[Merge, ...] = ()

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

    @abstractmethod
    def memberships(self, table: Data) -> Floats:
        """Say how likely each row is to belong to each cluster.

        Parameters
        ----------
        table
            As for `assign`.

        Returns
        -------
        array of (rows, clusters)
            Probabilities. They are 0 or 1 for a clusterer that only assigns rows.
        """

    def log_densities(self, table: Data) -> Floats:
        """Say how well each row fits the clusters. This needs a clusterer that `has_densities`.

        Parameters
        ----------
        table
            As for `assign`.

        Returns
        -------
        array of (rows,)
            The natural logarithm of each row's probability density. The lowest are the most unusual rows.
        """
        raise UsageError(
            f"{self.scheme} gives rows no probabilities", hint="use EM, or MakeDensityBasedClusterer"
        )

    def log_likelihood(self, table: Data) -> float:
        """Say how well the rows fit the clusters, as Weka does.

        Parameters
        ----------
        table
            As for `assign`.

        Returns
        -------
        float
            The mean of `log_densities`. Higher is better.
        """
        return float(self.log_densities(table).mean())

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
