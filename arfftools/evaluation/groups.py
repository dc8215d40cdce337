"""Reading the column that says which rows belong together, such as those of one patient."""

from collections.abc import Sequence
from typing import Any

from arfftools.core.errors import DataError, UsageError
from arfftools.core.table import Table, cell_text
from arfftools.evaluation.protocols import Groups
from arfftools.evaluation.sources import Source, is_path, load_together
from arfftools.formats.registry import input_format
from arfftools.prepare.split import group_codes


def without_group(ignore: Sequence[str], group: str | None, class_attribute: int | str | None) -> list[str]:
    """The columns that are not learned from."""
    if group is not None and group == class_attribute:
        raise UsageError(f"{group!r} cannot be both the group and the class", hint="choose another with -c")
    return list(dict.fromkeys([*ignore, *([] if group is None else [group])]))


def load_groups(source: Source, group: str, ignore: Sequence[str], reading: dict[str, Any]) -> Groups:
    return Groups(group, group_codes(_column(source, group, ignore, reading), group))


def check_groups_apart(
    train: Source, test: Source, group: str, ignore: Sequence[str], reading: dict[str, Any]
) -> None:
    """Refuse test data that shares a group with the training data."""
    columns = _column(train, group, ignore, reading), _column(test, group, (), reading)
    first, second = (
        {cell_text(value, c.attributes[0]) for value in set(c.column(0).tolist())} for c in columns
    )
    if shared := sorted(first & second - {"?"}):
        raise DataError(
            f"the training and the test data share {len(shared):,} of the values of {group!r}, such as "
            f"{shared[0]!r}",
            hint="divide the data with: arfftools split --group",
        )


def _column(source: Source, group: str, ignore: Sequence[str], reading: dict[str, Any]) -> Table:
    """This reads the source again, so a pipe needs `rereading`."""
    if is_path(source) and input_format(source, reading.get("format")).is_sheet:
        reading = reading | {"types": {**(reading.get("types") or {}), group: "string"}}  # 1.1 is not 1.10.
    table = load_together([source], None, [name for name in ignore if name != group], reading)[0]
    return table.select([group])
