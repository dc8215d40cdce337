"""One column's name, type and vocabulary."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from arfftools.core.table import Table

AttributeType = Literal["numeric", "nominal", "string", "date", "relational"]

DEFAULT_DATE_FORMAT = "yyyy-MM-dd'T'HH:mm:ss"


@dataclass(frozen=True)
class Attribute:
    """A column. Every cell is a float, as in Weka, and NaN when missing.

    A nominal or string cell is an index into `labels`: the declared labels, or the column's texts, which
    may repeat. A date is milliseconds since 1970 UTC. A relational cell is an index into `bags`, each a
    table of the `inner` attributes.
    """

    name: str
    type: AttributeType = "numeric"
    labels: tuple[str, ...] = ()
    date_format: str = DEFAULT_DATE_FORMAT
    weight: float = 1.0
    inner: tuple[Attribute, ...] = ()
    bags: tuple[Table, ...] = field(default=(), compare=False, repr=False)

    @classmethod
    def nominal(cls, name: str, labels: Iterable[str]) -> Attribute:
        """A nominal attribute with these labels, in this order."""
        return cls(name, "nominal", tuple(labels))

    @property
    def is_nominal(self) -> bool:
        return self.type == "nominal"

    @property
    def is_numeric(self) -> bool:
        """True for dates too, which Weka's learners treat as numbers."""
        return self.type in ("numeric", "date")

    @cached_property
    def label_index(self) -> dict[str, int]:
        """Each label's position."""
        return {label: index for index, label in enumerate(self.labels)}
