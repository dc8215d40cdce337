"""SimpleKMeans's model, in Weka's text."""

import math

import numpy as np

from arfftools.core.numbers import java_double, weka_number
from arfftools.core.table import Attribute, Table
from arfftools.filters.cells import whole_columns
from arfftools.formats.arff.weka_text import weighted_row_text
from arfftools_native.arrays import Floats
from arfftools_native.weka.sums import in_order


def k_means_text(
    data: Table, starts: list[int], start_name: str, centroids: Table, passes: int, sse: float
) -> str:
    """`data` has no missing values, and the weights of `centroids` are the clusters' sizes."""
    lines = [
        "\nkMeans\n======\n",
        f"Number of iterations: {passes}",
        f"Within cluster sum of squared errors: {java_double(sse)}",
        f"\nInitial starting points ({start_name}):\n",
        *(f"Cluster {number}: {weighted_row_text(data, row)}" for number, row in enumerate(starts)),
        "\nMissing values globally replaced with mean/mode\n",
        "Final cluster centroids:",
        *_centroid_lines(data, centroids),
    ]
    return "\n".join(lines) + "\n\n\n"


def _centroid_lines(data: Table, centroids: Table) -> list[str]:
    sizes = [f"({java_double(size)})" for size in (in_order(centroids.weights), *centroids.weights)]
    rows = [["Attribute", "Full Data", *map(str, range(len(centroids)))], ["", *sizes]]
    width = 1 + max(map(len, sizes[1:]))
    labels = [f"{label} " for attribute in data.attributes for label in attribute.labels]
    name_width = 2 + max(map(len, ["Attribute", *data.names, *labels]))
    columns, total = whole_columns(data, range(len(data.attributes))), in_order(data.weights)
    for attribute, column, values in zip(
        data.attributes, columns, centroids.to_numpy().T.tolist(), strict=True
    ):
        middle = _middle(attribute, column, data.weights, total)
        rows.append([attribute.name, *(_cell(attribute, value) for value in (middle, *values))])
        width = max(width, 1 + max(_room(attribute, value) for value in values))
    if width <= len("Full Data"):
        width = len("Full Data") + 2
    lines = [row[0].ljust(name_width) + "".join(cell.rjust(width) for cell in row[1:]) for row in rows]
    lines[1] = sizes[0].rjust(name_width + width) + "".join(size.rjust(width) for size in sizes[1:])
    rule = "=" * (name_width + width * (len(centroids) + 1))
    return ["Cluster#".rjust(name_width + 2 * width), *lines[:2], rule, *lines[2:]]


def _middle(attribute: Attribute, column: Floats, weights: Floats, total: float) -> float:
    if attribute.is_nominal:
        return float(np.bincount(column.astype(np.intp), weights).argmax())
    return float(np.divide(in_order(column * weights), total))


def _room(attribute: Attribute, value: float) -> int:
    """The width that Weka reserves for a value, which for a number is only an estimate."""
    if attribute.is_nominal:
        return len(attribute.labels[int(value)])
    # Not log10: Weka's quotient falls just short at some powers of ten.
    return int(6 + (math.log(abs(value)) / math.log(10) if 1 <= abs(value) < math.inf else 1))


def _cell(attribute: Attribute, value: float) -> str:
    return attribute.labels[int(value)] if attribute.is_nominal else weka_number(value, 4)
