"""MEKA's multi-label data, which is ARFF with the number of labels in its relation's name: 'music: -C 6'."""

import re

from arfftools.core.errors import DataError
from arfftools.core.table import Table

# Weka's filters add their own options to the name, and those may have a -C too.
_LABEL_COUNT = re.compile(
    r"(?:(?!weka\.)[^:])*+:(?:(?!weka\.).)*?(?<![^\s:])-C +(-?[1-9][0-9]{0,8})(?![^\s-])"
)


def refuse_unchosen_label(table: Table) -> None:
    """For data whose class nobody chose: the last attribute would be a feature, or one label of several."""
    found = _LABEL_COUNT.match(table.relation)
    if not found or (count := int(found[1])) == -1 or abs(count) >= len(table.attributes):
        return
    first = 1 if count > 0 else len(table.attributes) + count + 1
    others = f', and drop the others with -F "Remove -R {first + 1}-{first + abs(count) - 1}"' * (
        abs(count) > 1
    )
    which = (
        f"{'first' if count > 0 else 'last'} {abs(count)} attributes are" if others else "first attribute is"
    )
    raise DataError(
        f"this is MEKA's multi-label data: the -C {count} in its relation's name "
        f"says that its {which} to be predicted",
        hint=f"choose one label as the class with -c {first}{others}",
    )
