"""A data set in memory. `Table` and `Attribute` share a file because a relational attribute holds tables."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from arfftools.core.arguments import one_or_many
from arfftools.core.errors import DataError, UsageError, suggestion
from arfftools.core.preview import PREVIEW_COLUMNS, PREVIEW_ROWS, html_preview
from arfftools.core.sparse import SparseRows, taken_rows
from arfftools_native.arrays import Floats, Indices

AttributeType = Literal["numeric", "nominal", "string", "date", "relational"]

DEFAULT_DATE_FORMAT = "yyyy-MM-dd'T'HH:mm:ss"
WHOLE = "whole"  # The `spelling` of a column that came as integers, and goes back into a data frame as such.


@dataclass(frozen=True)
class Attribute:
    """A column of a table: its name, its type and, if it has any, its labels.

    As in Weka, every cell is a float, and NaN when it is missing. A date is milliseconds since 1970 UTC.

    Parameters
    ----------
    name
        Case-sensitive, as in Weka.
    type
        "numeric", "nominal", "string", "date" or "relational".
    labels
        A nominal attribute's labels, or a string attribute's texts, which may repeat. A cell holds a position
        in these.
    date_format
        The Java pattern in which dates are written.
    weight
        The attribute's weight, which few schemes use.
    inner, bags
        A relational cell holds a position in `bags`, each of which is a table of the `inner` attributes.
    spelling
        How a sheet wrote the column, such as "comma %" or "day-first", so that later files are read alike.
    is_guessed
        True if the type was neither declared nor asked for. A scheme may then settle on another.

    Examples
    --------
    >>> arfftools.Attribute("height").type
    'numeric'
    >>> iris.class_attribute.labels
    ('setosa', 'versicolor', 'virginica')
    """

    name: str
    type: AttributeType = "numeric"
    labels: tuple[str, ...] = ()
    date_format: str = DEFAULT_DATE_FORMAT
    weight: float = 1.0
    inner: tuple[Attribute, ...] = ()
    bags: tuple[Table, ...] = field(default=(), compare=False, repr=False)
    spelling: str = field(default="", compare=False, repr=False)
    is_guessed: bool = field(default=False, compare=False, repr=False)

    @classmethod
    def nominal(cls, name: str, labels: Iterable[str]) -> Attribute:
        """Make an attribute whose values come from a fixed list.

        Parameters
        ----------
        name, labels
            Its name, and the list.

        Returns
        -------
        Attribute
            Its labels are in the order given.
        """
        return cls(name, "nominal", tuple(labels))

    @property
    def is_nominal(self) -> bool:
        """True if the values come from a fixed list of labels."""
        return self.type == "nominal"

    @property
    def is_numeric(self) -> bool:
        """True for dates too, which Weka's learners treat as numbers."""
        return self.type in ("numeric", "date")

    @cached_property
    def label_index(self) -> dict[str, int]:
        """Each label's position."""
        return {label: index for index, label in enumerate(self.labels)}


def cell_text(value: float, attribute: Attribute) -> str:
    """A label, a number, an ISO date in UTC, or ? for a missing value."""
    if math.isnan(value):
        return "?"
    if attribute.type in ("nominal", "string"):
        return attribute.labels[int(value)]
    if attribute.type == "relational":
        return f"bag of {len(attribute.bags[int(value)]):,}"
    if attribute.type == "date" and abs(value) < 2**53:
        return str(np.datetime64(round(value), "ms")).removesuffix(".000").removesuffix("T00:00:00")
    return repr(float(value)).removesuffix(".0")


class Table:
    """A data set in memory: attributes, and rows of values. `read` makes one from a file.

    Nothing in arfftools changes a table: each operation returns a new one, which may share its arrays.

    Parameters
    ----------
    attributes
        An `Attribute` for each column.
    values
        (rows, attributes) floats, dense or sparse. A nominal cell is the position of its label, and a missing
        value is NaN.
    relation
        The data set's name.
    weights
        A weight for each row; by default 1.
    class_index
        The position of the attribute to predict, from 0 or back from the end. None if there is no class.
    comments
        The header's comment lines, without their `%`.

    Examples
    --------
    >>> tall = arfftools.Attribute.nominal("tall", ["no", "yes"])
    >>> arfftools.Table([arfftools.Attribute("height"), tall], [[1.6, 0], [1.9, 1]], relation="people")
    <Table 'people': 2 rows, 2 attributes>
    """

    def __init__(
        self,
        attributes: Iterable[Attribute],
        values: ArrayLike | SparseRows,
        *,
        relation: str = "data",
        weights: ArrayLike | None = None,
        class_index: int | None = -1,
        comments: Iterable[str] = (),
    ) -> None:
        self.attributes = tuple(attributes)
        self.values: Floats | SparseRows = (
            values if isinstance(values, SparseRows) else np.ascontiguousarray(values, dtype=np.float64)
        )
        shape, width = self.values.shape, len(self.attributes)
        if shape[1:] != (width,):
            raise DataError(f"{width} attributes need values of shape (rows, {width}), not {shape}")
        self.weights: Floats = (
            np.ones(shape[0]) if weights is None else np.ascontiguousarray(weights, dtype=np.float64)
        )
        if self.weights.shape != shape[:1]:
            raise DataError(f"{shape[0]} rows need as many weights, not shape {self.weights.shape}")
        self.relation = relation
        self.class_index = None if class_index is None or width == 0 else self.index_of(class_index)
        self.comments = tuple(comments.splitlines() if isinstance(comments, str) else comments)

    def __len__(self) -> int:
        return len(self.weights)

    def __repr__(self) -> str:
        return f"<Table {self.relation!r}: {len(self):,} rows, {len(self.attributes):,} attributes>"

    def _repr_html_(self) -> str:
        width = len(self.attributes)
        shown = range(width) if width <= PREVIEW_COLUMNS else [*range(PREVIEW_COLUMNS - 1), width - 1]
        part = self.take(range(min(len(self), PREVIEW_ROWS))).select(shown)
        headings = [
            (a.name, a.type + ", class" * (at == part.class_index)) for at, a in enumerate(part.attributes)
        ]
        cells = [list(map(cell_text, row, part.attributes)) for row in part.to_numpy()]
        if (part.weights != 1).any():
            headings.insert(0, ("", "weight"))
            cells = [[f"{weight:g}", *row] for weight, row in zip(part.weights, cells, strict=True)]
        return html_preview(self.relation, (len(self), width), headings, cells)

    @property
    def names(self) -> list[str]:
        """The attributes' names, in order."""
        return [attribute.name for attribute in self.attributes]

    @property
    def is_sparse(self) -> bool:
        """True if `values` stores only the cells that are not 0."""
        return isinstance(self.values, SparseRows)

    @property
    def class_attribute(self) -> Attribute:
        """The attribute to predict. It is an error to ask a table that has none."""
        return self.attributes[self._required_class_index()]

    @property
    def feature_indices(self) -> list[int]:
        """Every attribute's position but the class's."""
        return [index for index in range(len(self.attributes)) if index != self.class_index]

    def index_of(self, attribute: int | str) -> int:
        """Find an attribute.

        Parameters
        ----------
        attribute
            A name, or a position from 0 or back from the end.

        Returns
        -------
        int
            Its position from 0.
        """
        width = len(self.attributes)
        if not isinstance(attribute, str):
            if not -width <= attribute < width:
                raise UsageError(f"there is no attribute at position {attribute}: the data has {width}")
            return int(attribute) % width
        if attribute not in self.names:
            raise UsageError(f"no attribute is named {attribute!r}", hint=suggestion(attribute, self.names))
        return self.names.index(attribute)

    def to_numpy(self) -> Floats:
        """The (rows, attributes) values. For a dense table this is its own array, not a copy."""
        return self.values.to_dense() if isinstance(self.values, SparseRows) else self.values

    def column(self, attribute: int | str) -> Floats:
        """The values of one attribute.

        Parameters
        ----------
        attribute
            A name, or a position from 0.

        Returns
        -------
        array of (rows,)
            For a nominal attribute, the positions of the labels.
        """
        index = self.index_of(attribute)
        return self.values.column(index) if isinstance(self.values, SparseRows) else self.values[:, index]

    def class_values(self) -> Floats:
        """The `column` of the class."""
        return self.column(self._required_class_index())

    def replace(self, **changes: Any) -> Table:
        """Change some parts of a table, such as its weights.

        Parameters
        ----------
        **changes
            Any parameters of `Table`.

        Returns
        -------
        Table
            A new table, which has the other parts of this one.
        """
        return Table(**{**vars(self), **changes})

    def take(self, rows: ArrayLike) -> Table:
        """Choose rows.

        Parameters
        ----------
        rows
            Positions from 0, which may repeat, or a mask with True for each row to keep.

        Returns
        -------
        Table
            Those rows, in that order, with their weights.

        Examples
        --------
        >>> len(iris.take(iris.column("petal_length") < 2))
        50
        """
        chosen = np.asarray(rows)
        if chosen.dtype == bool:
            if chosen.shape != (len(self),):
                raise UsageError(f"a mask for {len(self):,} rows cannot have the shape {chosen.shape}")
            chosen = np.flatnonzero(chosen)
        chosen = chosen.astype(np.intp, copy=False)
        try:
            weights = self.weights[chosen]
        except IndexError:
            outside = chosen[(chosen < -len(self)) | (chosen >= len(self))][0]
            raise UsageError(f"there is no row at position {outside}: the data has {len(self):,}") from None
        return self.replace(values=taken_rows(self.values, chosen), weights=weights)

    def select(self, attributes: Sequence[int | str]) -> Table:
        """Choose attributes.

        Parameters
        ----------
        attributes
            Names, or positions from 0.

        Returns
        -------
        Table
            Those attributes, in that order. It has a class only if the class is among them.

        Examples
        --------
        >>> iris.select(["petal_width", "species"]).names
        ['petal_width', 'species']
        """
        positions = {name: index for index, name in enumerate(self.names)}
        chosen = [
            self.index_of(positions.get(a, a) if isinstance(a, str) else a) for a in one_or_many(attributes)
        ]
        columns, values = np.array(chosen, dtype=np.intp), self.values
        return self.replace(
            attributes=[self.attributes[index] for index in chosen],
            values=values.select(columns) if isinstance(values, SparseRows) else values.take(columns, axis=1),
            class_index=chosen.index(self.class_index) if self.class_index in chosen else None,
        )

    def without(self, names: Iterable[str]) -> Table:
        """Drop attributes.

        Parameters
        ----------
        names
            Those to drop.

        Returns
        -------
        Table
            All the others. It has no class if the class was dropped.
        """
        positions: dict[int | str, int] = {name: index for index, name in enumerate(self.names)}
        dropped = {self.index_of(positions.get(name, name)) for name in one_or_many(names)}
        return (
            self.select([at for at in range(len(self.attributes)) if at not in dropped]) if dropped else self
        )

    def header(self) -> Table:
        """This table without its rows."""
        return self.take([])

    def with_class(self, attribute: int | str | None) -> Table:
        """Choose the attribute to predict.

        Parameters
        ----------
        attribute
            A name, a position from 0, or None for no class. As with Weka's -c, "first", "last" and a position
            from 1 written as text, such as "2", work too.

        Returns
        -------
        Table
            The same attributes in the same order.

        Examples
        --------
        >>> iris.with_class("first").class_attribute.name
        'sepal_length'
        """
        if isinstance(attribute, str) and attribute.isdecimal():
            if 1 <= int(attribute) <= len(self.attributes):
                attribute = int(attribute) - 1
            elif attribute not in self.names:
                raise UsageError(f"the class must be attribute 1 to {len(self.attributes)}, not {attribute}")
        elif attribute in ("first", "last"):
            attribute = 0 if attribute == "first" else -1
        return self.replace(class_index=None if attribute is None else self.index_of(attribute))

    def _required_class_index(self) -> int:
        if self.class_index is None:
            raise UsageError(
                "the data has no class", hint="choose one, as with -c last; in Python, with_class"
            )
        return self.class_index


def label_counts(table: Table) -> Indices:
    """Each attribute's number of labels, or 0 unless it is nominal."""
    return np.array([len(each.labels) if each.is_nominal else 0 for each in table.attributes], np.intp)


def class_only(table: Table) -> Table:
    """For work that needs no other column, and would otherwise draw whole rows through the cache."""
    values = table.class_values()[:, np.newaxis]
    return table.replace(attributes=[table.class_attribute], values=values, class_index=0)


# A table, or a pandas or polars data frame, whose packages are not imported here.
Data: TypeAlias = Table | Any
