"""Seeded tables on which a learner is neither always right nor always wrong."""

import numpy as np

from arfftools.core.table import Attribute, Table


def sample_table(seed=0, *, rows=90, classes=3, weighted=False, missing_class=False, relation="sample"):
    """Two numbers and a colour, some missing. With `classes=0` the class is numeric."""
    rng = np.random.default_rng(seed)
    values = np.column_stack([rng.normal(size=(rows, 2)).round(1), rng.integers(0, 3, rows), np.zeros(rows)])
    signal = values[:, 0] + (values[:, 2] == 1) * values[:, 1] + rng.normal(0, 0.5, rows)
    values[:, 3] = (
        np.digitize(signal, np.linspace(-1.2, 1, classes + 1)[1:-1]) if classes else signal.round(2)
    )
    values[:, :3][rng.random((rows, 3)) < 0.05] = np.nan
    if missing_class:
        values[rng.random(rows) < 0.1, 3] = np.nan
    target = (
        Attribute.nominal("kind", [f"k{label}" for label in range(classes)]) if classes else Attribute("size")
    )
    attributes = [
        Attribute("x"),
        Attribute("y"),
        Attribute.nominal("colour", ["red", "green", "blue"]),
        target,
    ]
    weights = rng.integers(1, 24, rows) / 8 if weighted else None
    return Table(attributes, values, weights=weights, relation=relation)


def with_labels_reversed(table):
    """The same data, with every nominal attribute's labels and the columns declared in the opposite order."""
    values, attributes = table.to_numpy().copy(), list(table.attributes)
    for index, attribute in enumerate(attributes):
        if attribute.is_nominal:
            attributes[index] = Attribute.nominal(attribute.name, reversed(attribute.labels))
            values[:, index] = len(attribute.labels) - 1 - values[:, index]
    return table.replace(attributes=attributes, values=values).select(range(len(attributes))[::-1])
