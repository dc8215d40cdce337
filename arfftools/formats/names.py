"""Attribute names from formats that allow empty or repeated ones."""

from collections.abc import Collection, Sequence

from arfftools.core.errors import note
from arfftools.core.table import Table

# The column that holds row weights in formats without a place for them, spelled as ARFF marks a weight.
WEIGHT_COLUMN = "{weight}"
_MOST_LISTED = 20


def distinct_names(names: Sequence[str], where: object = None) -> list[str]:
    """An empty name becomes att3 by its position, as in Weka, and a repeated one x_2."""
    taken, seen, counts, result = set(names), set(), dict[str, int](), []
    for position, name in enumerate(names, start=1):
        chosen = stem = name or f"att{position}"
        while chosen in seen or (chosen != name and chosen in taken):
            counts[stem] = counts.get(stem, 1) + 1
            chosen = f"{stem}_{counts[stem]}"
        seen.add(chosen)
        result.append(chosen)
    if changed := [
        (at, new) for at, (old, new) in enumerate(zip(names, result, strict=True), 1) if old != new
    ]:
        listing = ", ".join(f"column {at} is {new!r}" for at, new in changed[:_MOST_LISTED])
        more = ", and so on" if len(changed) > _MOST_LISTED else ""
        note(f"{f'{where}: ' if where else ''}some names are empty or repeated, so {listing}{more}")
    return result


def note_unmatched_columns(names: Collection[str], header: Table, where: object) -> None:
    """Say which of a file's columns are left out because `header` lacks them, and if it has no class."""
    if header.class_index is not None and (target := header.class_attribute.name) not in names:
        note(f"{where}: there is no column {target!r}, so every row's class is missing")
    known = set(header.names)
    if extra := [repr(name) for name in names if name not in known]:
        listing = ", ".join(extra[:_MOST_LISTED]) + (", ..." if len(extra) > _MOST_LISTED else "")
        note(f"{where}: left out, because the header to match has no such attribute: {listing}")
