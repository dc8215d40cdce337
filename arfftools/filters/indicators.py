"""Weka's NominalToBinary, and spreading a coded column over several columns of 0 and 1."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Literal

import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.sparse import SparseRows, without_zeros
from arfftools.core.table import Attribute, Table
from arfftools.filters.base import Learned, NativeFilter
from arfftools.filters.cells import check_filling, with_stored_zeros
from arfftools.filters.ranges import ColumnRange, columns_option, inverted_option
from arfftools.schemes.options import switch
from arfftools_native.arrays import Flags, Floats, Indices
from arfftools_native.columns.cell_maps import indicators

# Whether the k-th new column says that the code equals k, or that it is above k.
Test = Literal["equals", "above"]


class NominalToBinary(NativeFilter):
    """Gives each label a column of its own. An attribute of two labels needs only one, unless -A is given."""

    examples = ("-N -A",)

    stays_nominal: bool = switch("-N", "Make the new attributes nominal, with the labels f and t")
    spreads_pairs: bool = switch("-A", "Give an attribute of two labels two columns as well")
    columns: str = columns_option("first-last")
    inverted: bool = inverted_option()
    shares_weight: bool = switch("-spread-attribute-weight", "Share an attribute's weight among its new ones")

    def transform(self, table: Table, learned: Learned) -> Table:
        attributes, spread_over = list(table.attributes), {}
        for index in ColumnRange(self.columns, self.inverted).chosen(len(attributes)):
            attribute = attributes[index]
            if not attribute.is_nominal or index == table.class_index:
                continue
            if len(attribute.labels) > 2 or self.spreads_pairs:
                spread_over[index] = self._one_per_label(attribute)
            elif not self.stays_nominal:
                name = "=".join((attribute.name, *attribute.labels[1:]))
                attributes[index] = Attribute(name, weight=attribute.weight)
        return spread(table.replace(attributes=attributes), spread_over, "equals")

    def _one_per_label(self, attribute: Attribute) -> list[Attribute]:
        names = [f"{attribute.name}={label}" for label in attribute.labels]
        weight = attribute.weight / max(1, len(names)) if self.shares_weight else attribute.weight
        if self.stays_nominal:
            return [Attribute(name, "nominal", ("f", "t"), weight=weight) for name in names]
        return [Attribute(name, weight=weight) for name in names]


def spread(table: Table, replacements: Mapping[int, Sequence[Attribute]], test: Test) -> Table:
    """Replace some columns of codes by several each. A missing code is missing in all of them."""
    groups = [replacements.get(index, (attribute,)) for index, attribute in enumerate(table.attributes)]
    attributes = [attribute for group in groups for attribute in group]
    for name, count in Counter(attribute.name for attribute in attributes).most_common(1):
        if count > 1:
            raise DataError(f"the filter would give two attributes the name {name!r}", hint="rename one")
    if not replacements:
        return table
    starts = np.cumsum([0, *map(len, groups)], dtype=np.intp)
    is_spread = np.isin(np.arange(len(groups)), list(replacements))
    return table.replace(
        attributes=attributes,
        values=spread_values(table.values, starts, is_spread, test),
        class_index=None if table.class_index is None else starts[table.class_index],
    )


def spread_values(
    values: Floats | SparseRows, starts: Indices, is_spread: Flags, test: Test
) -> Floats | SparseRows:
    """Rows in which column j fills `starts[j]:starts[j + 1]`, with indicators if it `is_spread`."""
    if isinstance(values, SparseRows):
        return _spread_sparse(values, starts, is_spread, test)
    check_filling(len(values) * (int(starts[-1]) - len(is_spread)))
    return indicators(values, starts, is_spread, cumulative=test == "above")


def _spread_sparse(values: SparseRows, starts: Indices, is_spread: Flags, test: Test) -> SparseRows:
    """Each stored cell becomes a run of equal cells."""
    if test == "equals":
        values = with_stored_zeros(values, np.flatnonzero(is_spread))
    is_code = is_spread[values.indices] & ~np.isnan(values.data)
    codes = values.data[is_code].astype(np.intp)
    firsts, lengths = starts[values.indices], np.diff(starts)[values.indices]
    if test == "equals":
        firsts[is_code] += codes
    lengths[is_code] = 1 if test == "equals" else codes
    ends = np.append(0, np.cumsum(lengths))
    check_filling(int(ends[-1]) - len(values.data))
    indices = np.repeat(firsts - ends[:-1], lengths) + np.arange(ends[-1])
    data = np.repeat(np.where(is_code, 1.0, values.data), lengths)
    return without_zeros(SparseRows(data, indices.astype(np.int32), ends[values.indptr], int(starts[-1])))
