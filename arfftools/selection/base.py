"""What the native attribute evaluators and searches share."""

from __future__ import annotations

import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from arfftools.core.errors import UsageError
from arfftools.core.table import Table
from arfftools.filters.ranges import ColumnRange
from arfftools.schemes.capabilities import Capabilities
from arfftools.schemes.declaration import NativeScheme
from arfftools.schemes.options import switch, value
from arfftools_native.arrays import Floats

Subset = frozenset[int]

NO_THRESHOLD = -sys.float_info.max
NO_CHANGE = -1


class NativeEvaluator(NativeScheme, ABC):
    """Scores attributes: each on its own, or in subsets."""

    capabilities: ClassVar[Capabilities]

    checks_capabilities: bool = switch(
        "-do-not-check-capabilities", "Let Weka try data that the scheme refuses", means=False, inert=True
    )

    def takes(self) -> Capabilities:
        return self.capabilities

    @abstractmethod
    def describe(self, header: Table) -> str:
        """Weka's lines about it."""


class AttributeEvaluator(NativeEvaluator):
    @abstractmethod
    def feature_merits(self, table: Table) -> Floats:
        """The score of each of `table.feature_indices`."""


class Judge(ABC):
    """Scores subsets of one table's attributes."""

    @abstractmethod
    def merits(self, subset: Subset, changes: Sequence[int]) -> list[float]:
        """The merit of `subset` after each change alone: an attribute to add or drop, or `NO_CHANGE`."""

    def finished(self, subset: Subset) -> Subset:
        """What to keep, given the best subset that a search found."""
        return subset


class SubsetEvaluator(NativeEvaluator):
    @abstractmethod
    def judge(self, table: Table) -> Judge: ...


@dataclass(frozen=True)
class Found:
    """What a search gives: a subset with its `merit`, or a `ranking`. `text` is Weka's lines about it."""

    chosen: Sequence[int]
    text: str
    merit: float | None = None
    ranking: Sequence[tuple[int, float]] | None = None


class NativeSearch(NativeScheme, ABC):
    """Chooses attributes by an evaluator's scores."""

    @abstractmethod
    def search(self, evaluator: NativeEvaluator, table: Table) -> Found:
        """The evaluator is of the kind that this search needs, and the data is checked."""


def spreads_missing_option() -> bool:
    return switch("-M", "Count missing as a value of its own", means=False)


def start_option(help: str = "The attributes to start with") -> str:
    return value("-P", "", f"{help}, by position from 1, as in 1,3-5", quiet=True)


def threshold_option() -> float:
    return value("-T", NO_THRESHOLD, "Keep only the ranked attributes whose merit is above this")


def count_option() -> int:
    return value("-N", -1, "How many of the ranked attributes to keep; -1 leaves that to -T")


def listed_positions(text: str, table: Table) -> list[int]:
    """The attributes that -P names, in its order."""
    try:
        return ColumnRange(text, False).listed(len(table.attributes))
    except UsageError as error:
        raise UsageError(
            error.message.replace("-R", "-P", 1), hint="give positions, as in -P 1,3-5"
        ) from None


def best_of(ranking: Sequence[tuple[int, float]], count: int, threshold: float) -> list[int]:
    """The start of a ranking that -N or -T keeps."""
    if count < 0:
        count = sum(threshold == NO_THRESHOLD or merit > threshold for _, merit in ranking)
    return [index for index, _ in ranking[:count]]
