"""Adding columns to a table."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from arfftools.core.attribute import Attribute
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Table
from arfftools_native.arrays import Floats


def with_columns(table: Table, attributes: Iterable[Attribute], values: Floats) -> Table:
    """`table` with more columns at its right. A name that is taken gains underscores. Sparse stays sparse."""
    widened, taken = list(table.attributes), set(table.names)
    for attribute in attributes:
        while attribute.name in taken:
            attribute = replace(attribute, name=f"{attribute.name}_")
        widened.append(attribute)
        taken.add(attribute.name)
    if not isinstance(old := table.values, SparseRows):
        return table.replace(attributes=widened, values=np.hstack([old, values]))
    new = SparseRows.from_dense(values)
    row_ends = old.indptr[1:][new.entry_rows()]
    data, indices = (
        np.insert(old.data, row_ends, new.data),
        np.insert(old.indices, row_ends, new.indices + old.width),
    )
    return table.replace(
        attributes=widened, values=SparseRows(data, indices, old.indptr + new.indptr, len(widened))
    )
