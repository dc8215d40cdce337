"""Seeded tables that force ties, missing values, constants and weights, and a strict comparison."""

from dataclasses import replace

import numpy as np

from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute, Table

ATTRIBUTES = (
    Attribute("smooth"),
    Attribute("coarse", weight=2.0),
    Attribute("colour", "nominal", ("red", "green", "blue", "unused"), weight=0.5),
    Attribute("constant"),
    Attribute.nominal("pair", ["no", "yes"]),
    Attribute("mostly zero"),
    Attribute("empty"),
    Attribute("day", "date", date_format="yyyy-MM-dd"),
    Attribute("text", "string", ("d", "c", "b", "a", "c", "never")),
    Attribute.nominal("single", ["only"]),
    Attribute.nominal("class", ["x", "y", "z"]),
)


def awkward_table(seed, rows=90):
    """Odd seeds are sparse. Seeds 2 and 3 (mod 4) have fractional weights."""
    rng = np.random.default_rng(seed)
    classes = rng.integers(0, 3, rows)
    values = np.column_stack(
        [
            rng.normal(2 * classes, 1),
            rng.integers(-2, 2, rows) + 2 * classes,
            (classes + (rng.random(rows) < 0.3)) % 3,
            np.full(rows, 7.0),
            rng.integers(0, 2, rows),
            (rng.random(rows) < 0.3 * classes) * rng.integers(1, 5, rows) / 4,
            np.full(rows, np.nan),
            rng.integers(0, 9, rows) * 86_400_000.0,
            rng.integers(0, 5, rows),
            np.zeros(rows),
            classes,
        ]
    )
    values[:, :-1][rng.random((rows, len(ATTRIBUTES) - 1)) < 0.1] = np.nan
    weights = rng.choice([0.1, 0.7, 1, 2.3], rows) if seed % 4 >= 2 else None
    return Table(ATTRIBUTES, SparseRows.from_dense(values) if seed % 2 else values, weights=weights)


def with_missing_classes(table):
    values = table.to_numpy().copy()
    values[::7, table.class_index] = np.nan
    return table.replace(values=SparseRows.from_dense(values) if table.is_sparse else values)


def assert_same(found, wanted):
    """Equal to the last bit. Strings are compared as texts, since Weka stores a repeated one once."""
    assert found.class_index == wanted.class_index
    assert found.names == wanted.names
    np.testing.assert_array_equal(found.weights, wanted.weights)
    cells = zip(found.to_numpy().T, wanted.to_numpy().T, strict=True)
    for one, other, (ours, theirs) in zip(found.attributes, wanted.attributes, cells, strict=True):
        if one.type == other.type == "string":
            assert _texts(one, ours) == _texts(other, theirs)
        else:
            assert one == other
            np.testing.assert_array_equal(ours, theirs, err_msg=one.name)


def _texts(attribute, codes):
    return [None if np.isnan(code) else attribute.labels[int(code)] for code in codes]


def plain_table(seed, rows=90):
    """One that nearly every classifier takes."""
    table = awkward_table(4 * seed, rows).select(["smooth", "coarse", "colour", "pair", "class"])
    return table.replace(attributes=[replace(attribute, weight=1.0) for attribute in table.attributes])
