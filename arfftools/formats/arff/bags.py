"""Parting the rows of a relational attribute into its bags."""

import itertools
from dataclasses import replace

import numpy as np

from arfftools.core.sparse import SparseRows
from arfftools.core.table import Table
from arfftools_native.arrays import Floats


def distinct_bags(rows: Table, edges: list[int]) -> tuple[tuple[Table, ...], Floats]:
    """The bags between these rows, each once as in Weka, and every bag's position among them."""
    bags: list[Table] = []
    known: dict[bytes, int] = {}
    positions = []
    for start, stop in itertools.pairwise(edges):
        bag = rows.take(np.arange(start, stop))
        positions.append(known.setdefault(_fingerprint(bag), len(bags)))
        if positions[-1] == len(bags):
            bags.append(own_texts(bag))
    return tuple(bags), np.array(positions, dtype=np.float64)


def own_texts(bag: Table) -> Table:
    """A bag with only the strings and inner bags that it uses. Its values are renumbered in place."""
    attributes, values = list(bag.attributes), bag.values
    for index, attribute in enumerate(attributes):
        if attribute.type not in ("string", "relational"):
            continue
        column = bag.column(index)
        used = np.unique(column[~np.isnan(column)])
        if isinstance(values, SparseRows):
            cells, stored = values.data, (values.indices == index) & ~np.isnan(values.data)
        else:
            cells, stored = column, ~np.isnan(column)
        cells[stored] = used.searchsorted(cells[stored])
        codes = used.astype(np.intp).tolist()
        if attribute.type == "string":
            attributes[index] = replace(attribute, labels=tuple(attribute.labels[code] for code in codes))
        else:
            attributes[index] = replace(attribute, bags=tuple(attribute.bags[code] for code in codes))
    return bag.replace(attributes=attributes)


def _fingerprint(bag: Table) -> bytes:
    values = bag.values
    arrays = (values.indptr, values.indices, values.data) if isinstance(values, SparseRows) else (values,)
    return b"".join([len(bag).to_bytes(8), bag.weights.tobytes(), *(array.tobytes() for array in arrays)])
