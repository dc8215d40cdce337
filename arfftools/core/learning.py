"""What every engine provides, so that evaluation, skin finding and reports are each written once."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from arfftools.core.fitted import Engine, Fitted
from arfftools.core.matching import match_header
from arfftools.core.scheme import reads_prose
from arfftools.core.table import Data, Table
from arfftools_native.arrays import Floats, Indices


class Model(Fitted):
    """A fitted classifier or regressor. `header` is its training table without the rows."""

    @property
    def unneeded(self) -> list[str]:
        """The attributes of `header` that new rows may lack, since they are dropped unread."""
        return []

    def distribution(self, table: Data) -> Floats:
        """(rows, classes) probabilities, or (rows, 1) values for a numeric class. Matched by name."""
        return self._distribution(match_header(table, self.header))

    def predict(self, table: Data) -> Floats:
        """Each row's likeliest class index (the first on ties, NaN if unclassified), or its number."""
        distribution = self.distribution(table)
        if not self.header.class_attribute.is_nominal:
            return distribution[:, 0]
        return np.where(distribution.any(axis=1), distribution.argmax(axis=1), np.nan)

    @abstractmethod
    def _distribution(self, table: Table) -> Floats:
        """`distribution` for a table that has exactly this model's header."""

    def __repr__(self) -> str:
        return f"<Model {self.scheme!r}, {self.engine} engine, fitted on {self.header.relation!r}>"


@dataclass(frozen=True, eq=False)
class Fold:
    """Row positions to train on, in training order, and to test on."""

    train: Indices
    test: Indices


class Learner(ABC):
    """A scheme with its options, on one engine."""

    def __init__(self, scheme: str, engine: Engine) -> None:
        self.scheme = scheme
        self.engine = engine

    @abstractmethod
    def fit(self, table: Data) -> Model:
        """Learn from `table`."""

    def class_types(self) -> Collection[str]:
        """The types of class that it takes."""
        return ("nominal", "numeric")

    @property
    def reads_prose(self) -> bool:
        """Whether it makes words of string attributes."""
        return reads_prose(self.scheme)

    def fold_distributions(self, table: Table, folds: Iterable[Fold]) -> Iterator[Floats]:
        """Each fold's test distributions, in order. Engines override this to share work between folds."""
        for fold in folds:
            yield self.fit(table.take(fold.train)).distribution(table.take(fold.test))

    def __repr__(self) -> str:
        return f"<Learner {self.scheme!r}, {self.engine} engine>"


@dataclass(frozen=True)
class Needs:
    """What the learners that will share some data ask of its guessed types."""

    learners: Sequence[Learner] = ()

    def class_types(self) -> Collection[str]:
        """Those that all take, or both if they have none in common. This may start Java."""
        both = {"nominal", "numeric"}
        return both.intersection(*(each.class_types() for each in self.learners)) or both

    @property
    def reads_prose(self) -> bool:
        return bool(self.learners) and all(each.reads_prose for each in self.learners)
