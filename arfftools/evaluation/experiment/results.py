"""An experiment's scores, fold by fold."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from arfftools.evaluation.experiment.columns import COLUMNS, HANDED_TO_WEKA
from arfftools.evaluation.experiment.contenders import Contender
from arfftools_native.arrays import Floats

WHOLE = 100.0


class Place(NamedTuple):
    """A cell of the table or, with a smaller percentage of the training rows, a point of a learning curve."""

    data_set: str
    contender: Contender
    size: float = WHOLE


@dataclass(frozen=True, eq=False)
class ExperimentResults:
    """`scores[place]` is shaped (runs, folds, COLUMNS). A place that has none is in `failures`.

    `positives` names each data set's positive class. `resumed` counts the cross-validations that an earlier
    attempt had finished.
    """

    description: str
    data_sets: tuple[str, ...]
    contenders: tuple[Contender, ...]
    runs: tuple[int, ...]
    folds: int
    positives: Mapping[str, str]
    scores: Mapping[Place, Floats]
    failures: Mapping[Place, str]
    resumed: int = 0

    @property
    def sizes(self) -> list[float]:
        return sorted({place.size for place in self.scores})

    def values(self, place: Place, column: str) -> Floats:
        """One column for every fold of every run."""
        return self.scores[place][:, :, COLUMNS.index(column)].ravel()

    def was_handed_over(self, place: Place) -> bool:
        """Whether the native engine left this data to Weka."""
        return bool((self.values(place, HANDED_TO_WEKA) == 1).any())
