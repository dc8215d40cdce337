"""Filters that choose among the attributes: Remove, RemoveType, RemoveUseless and Reorder."""

from collections.abc import Sequence

import numpy as np

from arfftools.core.errors import UsageError
from arfftools.core.scheme import NotNativeError
from arfftools.core.table import Table
from arfftools.filters.base import Learned, NativeFilter, learned_floats
from arfftools.filters.cells import whole_columns
from arfftools.filters.ranges import ColumnRange, columns_option, inverted_option
from arfftools.schemes.capabilities import ANY_TYPE
from arfftools.schemes.options import choice, switch, value


class Remove(NativeFilter):
    """Drops the attributes of -R. With -V it keeps only those, in the order in which they are listed."""

    examples = ("-R 1", "-V -R last,1")

    inverted: bool = inverted_option()
    columns: str = columns_option("")

    def transform(self, table: Table, learned: Learned) -> Table:
        selection, width = ColumnRange(self.columns, self.inverted), len(table.attributes)
        kept = selection.listed(width) if selection.is_inverted else selection.unlisted(width)
        if not kept:
            raise UsageError(f"{self.scheme} would leave no attribute")
        # With nothing to drop, Weka passes the data through, whatever order -R has.
        return table if len(kept) == width else table.select(kept)


class RemoveType(NativeFilter):
    """Drops the attributes of one type, but never the class."""

    examples = ("-T nominal", "-T numeric -V")

    inverted: bool = switch("-V", "Keep that type, and drop the others")
    type: str = choice("-T", {kind: kind for kind in ANY_TYPE}, "string", "The type")

    def transform(self, table: Table, learned: Learned) -> Table:
        is_kept = [(attribute.type == self.type) == self.inverted for attribute in table.attributes]
        return _kept(table, is_kept)


class RemoveUseless(NativeFilter):
    """Drops attributes that never vary in the training data, and nominal ones that nearly always do."""

    examples = ("-M 3",)

    most_distinct: float = value("-M", 99.0, "The most distinct labels, as a percentage of the known values")

    def learn(self, train: Table) -> Learned:
        is_kept = []
        for attribute, column in zip(
            train.attributes, whole_columns(train, range(len(train.attributes))), strict=True
        ):
            distinct = len(np.unique(known := column[~np.isnan(column)]))
            is_kept.append(
                distinct > 1
                and not (attribute.is_nominal and distinct / len(known) * 100 > self.most_distinct)
            )
        return {"kept": np.array(is_kept)}

    def transform(self, table: Table, learned: Learned) -> Table:
        return _kept(table, learned_floats(learned, "kept", (len(table.attributes),)).tolist())


class Reorder(NativeFilter):
    """Puts the attributes in the order of -R, and drops those that it does not list."""

    examples = ("-R last-first", "-R 2-last,1", "-R 3,1")

    columns: str = columns_option("first-last")

    def transform(self, table: Table, learned: Learned) -> Table:
        if not (order := ColumnRange(self.columns, False).spelled(len(table.attributes), may_fall=True)):
            raise UsageError(f"{self.scheme} would leave no attribute")
        if len(set(order)) < len(order):
            raise NotNativeError("the native Reorder does not copy attributes", hint="use --engine weka")
        return table.select(order)


def _kept(table: Table, is_kept: Sequence[object]) -> Table:
    return table.select([at for at, stays in enumerate(is_kept) if stays or at == table.class_index])
