"""What choosing attributes gives, on either engine."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from arfftools.core.fitted import Engine
from arfftools.core.preview import display_text
from arfftools.core.table import Table


@dataclass(frozen=True)
class RankedAttribute:
    """`index` counts from 0."""

    index: int
    name: str
    merit: float


@dataclass(frozen=True)
class AcrossFolds:
    """How one attribute fared in the folds of a cross-validation.

    `chosen` counts the folds that kept it. A ranking also gives the mean and the standard deviation of its
    merit and of its rank, where 1 is best.
    """

    index: int
    name: str
    chosen: int
    merit: tuple[float, float] | None = None
    rank: tuple[float, float] | None = None


@dataclass(frozen=True, eq=False)
class Selection:
    """The attributes that an evaluator and a search chose. It prints as Weka's text.

    Attributes
    ----------
    source
        The data that positions refer to. For PrincipalComponents, that is the components.
    indices
        The chosen attributes' positions from 0, without the class. A ranking has the best first.
    merit
        Of the best subset that the search found. None for a ranking.
    ranking
        Every attribute that was ranked, chosen or not, best first. None for a subset.
    across_folds
        For each attribute, what a cross-validation found, if one was asked for.
    """

    evaluator: str
    search: str
    engine: Engine
    source: Table = field(repr=False)
    indices: tuple[int, ...]
    merit: float | None
    ranking: tuple[RankedAttribute, ...] | None = field(repr=False)
    text: str = field(repr=False)
    across_folds: tuple[AcrossFolds, ...] = field(default=(), repr=False)

    _repr_pretty_ = display_text

    @property
    def selected(self) -> list[str]:
        """The chosen attributes' names."""
        return [self.source.attributes[index].name for index in self.indices]

    @property
    def reduced(self) -> Table:
        """The data with only the chosen attributes, and then the class."""
        return self.source.select(with_class(self.source, self.indices))

    def __str__(self) -> str:
        return self.text


def with_class(table: Table, indices: Iterable[int]) -> list[int]:
    return [*indices] if table.class_index is None else [*indices, table.class_index]


def as_removed(table: Table, indices: Iterable[int]) -> Table:
    """These attributes and the class, as Weka's Remove leaves them: in the old order if none is dropped."""
    kept = with_class(table, indices)
    return table if len(kept) == len(table.attributes) else table.select(kept)


def named(table: Table, ranking: Iterable[tuple[int, float]] | None) -> tuple[RankedAttribute, ...] | None:
    if ranking is None:
        return None
    return tuple(RankedAttribute(at, table.attributes[at].name, merit) for at, merit in ranking)
