"""SimpleKMeans's model, in Weka's text."""

import math
import re

import numpy as np

from arfftools.core.numbers import java_double, weka_number
from arfftools.core.table import Attribute, Table
from arfftools.filters.cells import whole_columns
from arfftools_native.arrays import Floats

_ESCAPES = str.maketrans({**{mark: f"\\{mark}" for mark in "\\'\"%"}, "\t": "\\t", "\n": "\\n", "\r": "\\r"})


def k_means_text(
    data: Table, starts: list[int], start_name: str, centroids: Table, passes: int, sse: float
) -> str:
    """`data` has no missing values, and the weights of `centroids` are the clusters' sizes."""
    lines = [
        "\nkMeans\n======\n",
        f"Number of iterations: {passes}",
        f"Within cluster sum of squared errors: {java_double(sse)}",
        f"\nInitial starting points ({start_name}):\n",
        *(f"Cluster {number}: {_row_text(data.take([row]))}" for number, row in enumerate(starts)),
        "\nMissing values globally replaced with mean/mode\n",
        "Final cluster centroids:",
        *_centroid_lines(data, centroids),
    ]
    return "\n".join(lines) + "\n\n\n"


def _centroid_lines(data: Table, centroids: Table) -> list[str]:
    sizes = [f"({java_double(size)})" for size in (np.cumsum(centroids.weights)[-1], *centroids.weights)]
    rows = [["Attribute", "Full Data", *map(str, range(len(centroids)))], ["", *sizes]]
    width = 1 + max(map(len, sizes[1:]))
    labels = [f"{label} " for attribute in data.attributes for label in attribute.labels]
    name_width = 2 + max(map(len, ["Attribute", *data.names, *labels]))
    columns, total = whole_columns(data, range(len(data.attributes))), np.cumsum(data.weights)[-1]
    for attribute, column, values in zip(
        data.attributes, columns, centroids.to_numpy().T.tolist(), strict=True
    ):
        middle = _middle(attribute, column, data.weights, total)
        rows.append([attribute.name, *(_cell(attribute, value, 4) for value in (middle, *values))])
        width = max(width, 1 + max(_room(attribute, value) for value in values))
    if width <= len("Full Data"):
        width = len("Full Data") + 2
    lines = [row[0].ljust(name_width) + "".join(cell.rjust(width) for cell in row[1:]) for row in rows]
    rule = "=" * (name_width + width * (len(centroids) + 1))
    return ["Cluster#".rjust(name_width + 2 * width), *lines[:2], rule, *lines[2:]]


def _middle(attribute: Attribute, column: Floats, weights: Floats, total: float) -> float:
    if attribute.is_nominal:
        return float(np.bincount(column.astype(np.intp), weights).argmax())
    return float(np.cumsum(column * weights)[-1] / total)


def _room(attribute: Attribute, value: float) -> int:
    """The width that Weka reserves for a value, which for a number is only an estimate."""
    if attribute.is_nominal:
        return len(attribute.labels[int(value)])
    return 6 + (int(math.log10(abs(value))) if 1 <= abs(value) < math.inf else 1)


def _cell(attribute: Attribute, value: float, decimals: int) -> str:
    return attribute.labels[int(value)] if attribute.is_nominal else weka_number(value, decimals)


def _row_text(row: Table) -> str:
    values = row.to_numpy()[0]
    shown = np.flatnonzero(values).tolist() if row.is_sparse else range(len(values))
    cells = {at: _quoted(_cell(row.attributes[at], values[at], 6)) for at in shown}
    text = ",".join(cells.values())
    if row.is_sparse:
        text = "{" + ",".join(f"{at} {cell}" for at, cell in cells.items()) + "}"
    return text if row.weights[0] == 1 else f"{text},{{{weka_number(row.weights[0], 6)}}}"


def _quoted(text: str) -> str:
    return f"'{text.translate(_ESCAPES)}'" if re.search(r"""^\??$|[ \t\n\r,'"\\%{}]""", text) else text
