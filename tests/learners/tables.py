"""Seeded tables that force ties, missing values and fractional weights."""

import numpy as np

from arfftools.core.learning import Fold
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute, Table

_WEIGHTS = ([1.0], [1.0], [0.5, 1.0, 2.0], [0.1, 0.2, 0.3, 0.7, 1.5], [0.0, 1.0, 1 / 3, 3.0])


def awkward_table(seed, *, rows=None, numeric_class=False):
    """Few distinct values, some closer than J48 cuts, a class that partly follows them, and unused labels."""
    rng = np.random.default_rng(seed)
    rows = rows or int(rng.choice([8, 25, 60, 150, 300]))
    attributes, columns = [], []
    for index in range(rng.integers(1, 7)):
        if rng.random() < 0.4:
            used = int(rng.choice([1, 2, 3, 5, 12]))
            labels = [f"v{label}" for label in range(used + rng.integers(2))]
            attributes.append(Attribute.nominal(f"a{index}", labels))
            columns.append(rng.integers(used, size=rows).astype(float))
        else:
            step = rng.choice([1, 1, 0.1, 0.37, 6e-6, 1000])
            attributes.append(Attribute(f"a{index}"))
            columns.append((rng.integers(rng.choice([2, 4, 10, 100]), size=rows) - rng.integers(3)) * step)
    classes = int(rng.integers(2, 5))
    signal = sum(np.unique(column, return_inverse=True)[1] // rng.integers(1, 4) for column in columns[:2])
    target = np.where(rng.random(rows) < 0.3, rng.integers(classes, size=rows), signal % classes)
    labels = [f"c{label}" for label in range(classes + rng.integers(2))]
    position = int(rng.integers(len(columns) + 1))
    attributes.insert(position, Attribute("class") if numeric_class else Attribute.nominal("class", labels))
    columns.insert(position, target.astype(float))
    values = np.column_stack(columns)
    values[rng.random(values.shape) < rng.choice([0, 0.05, 0.3], size=len(columns))] = np.nan
    weights = rng.choice(_WEIGHTS[rng.integers(len(_WEIGHTS))], size=rows)
    return Table(attributes, values, weights=weights, class_index=position)


def parity_table(seed, takes, *, rows=None):
    """`awkward_table` as far as a scheme's capabilities allow, and in turn with each further trap."""
    kinds = [kind for kind in ("nominal", "numeric") if kind in takes.classes] or ["nominal"]
    table = awkward_table(seed, rows=rows, numeric_class=kinds[seed % len(kinds)] == "numeric")
    rng, values, attributes = np.random.default_rng(seed), table.values.copy(), list(table.attributes)
    first = table.feature_indices[0]
    if seed % 7 == 2:  # Large values with little spread, as timestamps and serial numbers have.
        attributes[first] = Attribute("stamp")
        values[:, first] = (
            1.7e12 + rng.integers(50, size=len(table)) + 20 * np.nan_to_num(table.class_values())
        )
    elif seed % 7 == 3:
        attributes[first] = Attribute.nominal("id", map(str, range(len(table))))
        values[:, first] = rng.permutation(len(table))
    if not table.class_attribute.is_nominal and seed % 4 == 3:
        values[:, table.class_index] += rng.normal(size=len(table))
    if takes.class_labels:
        attributes[table.class_index] = Attribute.nominal(
            "class", map("c{}".format, range(takes.class_labels))
        )
        values[:, table.class_index] %= takes.class_labels
    if not takes.weka_takes_unlabelled:
        values[:, table.class_index] = np.nan_to_num(values[:, table.class_index])
    if "nominal" not in takes.attributes:
        for index in table.feature_indices:
            attributes[index], values[:, index] = Attribute(attributes[index].name), np.abs(values[:, index])
    if not takes.missing_values:
        values[:, table.feature_indices] = np.nan_to_num(values[:, table.feature_indices])
    return table.replace(
        attributes=attributes,
        values=SparseRows.from_dense(values) if seed % 5 == 4 else values,
        weights=table.weights if takes.weka_takes_weights else None,
    )


def random_folds(rows, count=3):
    parts = np.array_split(np.random.default_rng(0).permutation(rows), count)
    return [Fold(np.concatenate(parts[:at] + parts[at + 1 :]), parts[at]) for at in range(count)]
