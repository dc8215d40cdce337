"""Which class is the one that is looked for."""

from collections.abc import Sequence

import numpy as np

from arfftools.core.errors import UsageError, suggestion
from arfftools.core.table import Table

MINORITY = "minority"


def positive_index(table: Table, wanted: Sequence[str], *, where: object = None) -> int:
    """The first of `wanted` that the class has. "minority" is its rarest label, unless it has that label."""
    target = table.class_attribute
    if not target.is_nominal:
        raise UsageError(f"a positive class needs a nominal class, but {target.name!r} is {target.type}")
    for label in map(str, wanted):
        if label in target.label_index:
            return target.label_index[label]
        if means_minority(label):
            known = ~np.isnan(classes := table.class_values())
            sizes = np.bincount(classes[known].astype(np.intp), table.weights[known], len(target.labels))
            return int(np.where(sizes > 0, sizes, np.inf).argmin())
    shown = ", ".join(target.labels[:10]) + ", ..." * (len(target.labels) > 10)
    raise UsageError(
        f"the class {target.name!r} has no label {' or '.join(map(repr, wanted))}",
        hint=suggestion(str(wanted[0]), target.labels) or f"choose among {shown}, or use --positive minority",
        where=where,
    )


def means_minority(label: str) -> bool:
    return label.casefold().removeprefix("the ") == MINORITY
