"""EM's model, in Weka's text."""

import math
from collections.abc import Iterable

import numpy as np

from arfftools.core.numbers import weka_number
from arfftools.core.table import Attribute, Table, label_counts
from arfftools_native.arrays import Floats
from arfftools_native.clusters.mixture import starts_of


def em_text(header: Table, mixture: Floats, passes: int, *, was_chosen: bool) -> str:
    count, (priors, *parts) = mixture.shape[1], np.split(mixture, starts_of(label_counts(header))[:-1])
    attributes = list(zip(header.attributes, parts, strict=True))
    width = 1 + max(_room(attribute, part) for attribute, part in attributes)
    labels = [f"{label}  " for attribute in header.attributes for label in attribute.labels]
    name_width = 2 + max(map(len, ["Attribute", *header.names, *labels]))

    def line(name: str, room: int, cells: Iterable[str]) -> str:
        return name.ljust(room) + "".join(cell.rjust(width) for cell in cells)

    lines = [
        "\nEM\n==\n",
        f"Number of clusters{' selected by cross validation' * was_chosen}: {count}",
        f"Number of iterations performed: {passes}\n\n",
        "Cluster".rjust(name_width + width),
        line("Attribute", name_width, map(str, range(count))),
        line("", name_width, (f"({weka_number(prior, 2)})" for prior in priors[0])),
        "=" * (name_width + width * count + 1),
    ]
    for attribute, part in attributes:
        lines.append(attribute.name)
        names = [*attribute.labels, "[total]"] if attribute.labels else ["mean", "std. dev."]
        for name, row in zip(names, part, strict=True):
            lines.append(line(f"  {name}", name_width + 1, (weka_number(cell, 4) for cell in row)))
        lines += [""] * attribute.is_numeric
    return "\n".join(lines) + "\n"


def _room(attribute: Attribute, part: Floats) -> int:
    """The width that Weka reserves for an attribute's figures, which for a number is only an estimate."""
    if attribute.is_nominal:
        return max(len(weka_number(cell, 4)) for cell in part.ravel())
    return max(
        int(math.log(size) / math.log(10) + 6) if size >= 1 else 7 for size in np.abs(part).max(axis=0)
    )
