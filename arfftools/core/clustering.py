"""What every engine's clusterers provide."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from arfftools.core.learning import Engine
from arfftools.core.preview import display_text
from arfftools.core.table import Data, Table
from arfftools_native.arrays import Indices


@dataclass(frozen=True, eq=False, repr=False)
class Clustering:
    """A fitted clusterer. Only SimpleKMeans has `sse` and `centroids`.

    `assignments` holds each training row's cluster, and `assign(table)` gives other rows', matched by name.
    """

    scheme: str
    engine: Engine
    text: str
    cluster_count: int
    assignments: Indices
    assign: Callable[[Data], Indices]
    sse: float | None = None
    centroids: Table | None = None

    @property
    def sizes(self) -> Indices:
        """The number of training rows in each cluster."""
        return np.bincount(self.assignments, minlength=self.cluster_count)

    def describe(self) -> str:
        """Weka's text for the model."""
        return self.text

    __str__ = describe
    _repr_pretty_ = display_text

    def __repr__(self) -> str:
        return f"<Clustering {self.scheme!r}, {self.engine} engine, {self.cluster_count} clusters>"


class Clusterer(ABC):
    """A clustering scheme with its options."""

    @abstractmethod
    def fit(self, table: Data) -> Clustering:
        """Cluster on all of the table's attributes. To leave a class out, select the others first."""
