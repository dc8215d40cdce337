"""Any of Weka's classifiers and regressors, behind the interface that every engine shares."""

from collections.abc import Iterable, Iterator
from typing import Self

import numpy as np

from arfftools.bridge import classifiers
from arfftools.core.fitted import State
from arfftools.core.learning import Fold, Learner
from arfftools.core.progress import job
from arfftools.core.scheme import Scheme
from arfftools.core.table import Table
from arfftools.formats.frames import fits_frames
from arfftools.learners.base import FittedModel
from arfftools.learners.weka_graph import Outline, outline_of
from arfftools.schemes.capabilities import naming_columns
from arfftools_native.arrays import Floats


class WekaModel(FittedModel):
    """`content` is the fitted classifier as Weka serialises it, so the model outlives any worker."""

    state_version = 1

    def __init__(self, header: Table, scheme: str, content: bytes) -> None:
        super().__init__(header, scheme, "weka")
        self.content = content

    def describe(self) -> str:
        return classifiers.model_text(self.content)

    def outline(self) -> Outline | None:
        """Each node's parent, label and incoming branch, root first. None if the model is not a tree."""
        graph = classifiers.tree_graph(self.content)
        return None if graph is None else outline_of(graph)

    def state(self) -> State:
        content = np.frombuffer(self.content, np.uint8)
        return State("classifier in Weka", self.state_version, self.header, arrays={"content": content})

    @classmethod
    def from_state(cls, state: State) -> Self:
        return cls.admitted(state.array("content", np.uint8, None).tobytes(), like=state.header)

    @classmethod
    def admitted(cls, content: bytes, *, like: Table | None) -> Self:
        """The model in bytes from a file, once vetted. `like` serves if they hold no header."""
        header, scheme, vetted = classifiers.admit_model(content, like)
        return cls(header, str(scheme), vetted)

    def _distribution(self, table: Table) -> Floats:
        return classifiers.distributions(self.content, table)


class WekaLearner(Learner):
    """Making one starts no Java: the name and options are checked at the first fit."""

    def __init__(self, scheme: Scheme) -> None:
        super().__init__(str(scheme), "weka")
        self._scheme = scheme

    def class_types(self) -> list[str]:
        return classifiers.class_types(self._scheme)

    @fits_frames(labelled=True)
    def fit(self, table: Table) -> WekaModel:
        with job(f"Fitting {self._scheme.short_name} in Weka"), naming_columns(table):
            return WekaModel(table.header(), self.scheme, classifiers.fit_classifier(self._scheme, table))

    def fold_distributions(self, table: Table, folds: Iterable[Fold]) -> Iterator[Floats]:
        with naming_columns(table):
            yield from classifiers.fold_distributions(self._scheme, table, list(folds))
