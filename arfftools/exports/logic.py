"""What a tree or a list of rules decides, in the one form from which SQL and Python are written."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from arfftools.core.table import Attribute

Operator = Literal["<", "<=", ">", ">=", "in", "not in"]
Outputs = tuple[float, ...]  # A probability for each label, or one number.


class Check(NamedTuple):
    """Compares a value with a number or with labels. A row that lacks it passes to the degree `share`."""

    attribute: Attribute
    operator: Operator
    operand: float | tuple[str, ...]
    share: float


class Term(NamedTuple):
    """`factor` times a number, or times 1 or 0 for being among `labels`. `filler` stands in for either."""

    factor: float
    attribute: Attribute
    labels: tuple[str, ...] | None
    filler: float


@dataclass(frozen=True)
class Split:
    """A row goes to the first child whose check it passes. The children stand side by side."""

    checks: list[Check]
    first_child: int


@dataclass(frozen=True)
class Line:
    """A leaf that adds up its terms, and then the constant."""

    terms: list[Term]
    constant: float


@dataclass(frozen=True)
class Logic(ABC):
    scheme: str
    target: Attribute

    @abstractmethod
    def checks(self) -> Iterator[Check]: ...

    def attributes(self) -> list[Attribute]:
        """Those that it reads."""
        return list({check.attribute.name: check.attribute for check in self.checks()}.values())

    @cached_property
    def divides_rows(self) -> bool:
        """Whether a row with a missing value may go several ways at once."""
        return any(check.share not in (0, 1) for check in self.checks())


@dataclass(frozen=True)
class TreeLogic(Logic):
    """Parents come before their children.

    The order in which shares are multiplied decides the last digit, and so ties: J48 multiplies on the way
    down, while a tree that `scales_totals` does so on the way back up.
    """

    nodes: list[Split | Line | Outputs]
    scales_totals: bool = False

    def checks(self) -> Iterator[Check]:
        return (check for node in self.nodes if isinstance(node, Split) for check in node.checks)

    def attributes(self) -> list[Attribute]:
        summed = [term.attribute for node in self.nodes if isinstance(node, Line) for term in node.terms]
        return list({each.name: each for each in [*super().attributes(), *summed]}.values())


@dataclass(frozen=True)
class RuleLogic(Logic):
    """Each rule takes as much of a row as passes all its checks, and leaves the rest to later rules."""

    rules: list[tuple[list[Check], Outputs]]

    def checks(self) -> Iterator[Check]:
        return (check for checks, _ in self.rules for check in checks)
