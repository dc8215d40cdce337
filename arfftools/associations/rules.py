"""What an associator gives, on either engine."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

import numpy as np

from arfftools.core.fitted import Engine
from arfftools.core.preview import display_text
from arfftools.core.table import Attribute, Data, Table
from arfftools_native.associations.rules import METRICS

FIGURES = ("premise_rows", "consequence_rows", "rows", "support", *METRICS)


@dataclass(frozen=True)
class Rule:
    """Rows with every item of `premise` tend to have those of `consequence`. An item reads `name=label`.

    `rows` counts those that have both, among `total` rows.
    """

    premise: tuple[str, ...]
    consequence: tuple[str, ...]
    premise_rows: int
    consequence_rows: int
    rows: int
    total: int

    @property
    def support(self) -> float:
        """The share of all rows that have both sides."""
        return self.rows / self.total

    @property
    def confidence(self) -> float:
        """The share of the rows with the premise that also have the consequence."""
        return self._metric("confidence")

    @property
    def lift(self) -> float:
        """How many times as common the consequence is with the premise as it is in all rows."""
        return self._metric("lift")

    @property
    def leverage(self) -> float:
        """The support, less what it would be if the two sides were independent."""
        return self._metric("leverage")

    @property
    def conviction(self) -> float:
        """The exceptions that independent sides would have, over one more than the rule has."""
        return self._metric("conviction")

    def _metric(self, name: str) -> float:
        return float(METRICS[name](self.premise_rows, self.consequence_rows, self.rows, self.total))


@dataclass(frozen=True, eq=False)
class Associations:
    """The rules that an associator found. It prints as Weka's text for the model.

    Attributes
    ----------
    rules
        Best first. Each has a `premise`, a `consequence`, a `support`, a `confidence`, a `lift` and so on.
    text
        Weka's text.
    """

    scheme: str
    engine: Engine
    rules: tuple[Rule, ...] = field(repr=False)
    text: str = field(repr=False)

    _repr_pretty_ = display_text

    def to_table(self) -> Table:
        """A row for each rule, which `write` saves in any format."""
        sides = [
            Attribute(side, "string", tuple(" & ".join(getattr(rule, side)) for rule in self.rules))
            for side in ("premise", "consequence")
        ]
        values = [[at, at, *(getattr(rule, name) for name in FIGURES)] for at, rule in enumerate(self.rules)]
        attributes = [*sides, *map(Attribute, FIGURES)]
        return Table(
            attributes, np.reshape(values, (-1, len(attributes))), relation="rules", class_index=None
        )

    def __str__(self) -> str:
        return self.text


class Associator(ABC):
    """A scheme that finds association rules, with its options, on one engine."""

    scheme: str
    engine: Engine

    @abstractmethod
    def fit(self, table: Data) -> Associations:
        """Find rules among all of the table's attributes."""

    def __repr__(self) -> str:
        return f"<Associator {self.scheme!r}, {self.engine} engine>"
