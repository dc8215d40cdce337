"""The types that a caller may ask for, and the choice between nominal and string for the rest."""

import shlex
from collections.abc import Callable, Collection, Mapping, Sequence

from arfftools.core.errors import UsageError, note, suggestion
from arfftools.core.table import DEFAULT_DATE_FORMAT, Attribute

# A column with more distinct texts than this is not nominal unless asked for, so they need not be kept.
MOST_INFERRED_LABELS = 100_000
# Up to this many distinct values are categories even in a table too short for them to repeat.
FEW_LABELS = 20
_LONGEST_RARE_LABEL = 40
# The spelling of a column that was asked for as a string: no cell is trimmed or taken for missing.
VERBATIM = "verbatim"


def is_categorical(labels: Collection[str], values: int, *, is_last: bool) -> bool:
    """Whether a text column with these distinct texts among this many values is nominal, not string."""
    if len(labels) > MOST_INFERRED_LABELS:
        return False
    if 2 * len(labels) <= values or not labels:
        return True
    # The last column is the class unless told otherwise, so there any repeat will do.
    few = len(labels) <= FEW_LABELS or (is_last and len(labels) < values)
    return few and max(map(len, labels)) <= _LONGEST_RARE_LABEL


def declared_attributes(types: Mapping[str, str] | None, names: Collection[str]) -> dict[str, Attribute]:
    """`types` as attributes without labels. The name * stands for every column not named."""
    types = types or {}
    for name in types.keys() - {*names, "*"}:
        raise UsageError(f"no column is named {name!r}", hint=suggestion(name, names))
    return {name: _declared(name, text) for name in names if (text := types.get(name, types.get("*")))}


def date_pattern(*, time: bool, milliseconds: bool) -> str:
    """The shortest ISO pattern that keeps a column's values."""
    return f"{DEFAULT_DATE_FORMAT}.SSS" if milliseconds else DEFAULT_DATE_FORMAT if time else "yyyy-MM-dd"


def _declared(name: str, text: str) -> Attribute:
    kind, _, pattern = str(text).strip().partition(" ")
    match kind.lower():
        case "date":
            return Attribute(name, "date", date_format=pattern.strip())
        case "numeric" | "real" | "integer":
            return Attribute(name)
        case "nominal":
            return Attribute(name, "nominal")
        case "string":
            return Attribute(name, "string", spelling=VERBATIM)
    raise UsageError(f"{text!r} is not a type", hint="use numeric, nominal, string, date or 'date PATTERN'")


def class_labels(
    name: str, numbers: Sequence[str], values: int, class_types: Callable[[], Collection[str]]
) -> list[str]:
    """The labels of a class of whole numbers spelled thus, or none if they are amounts to predict."""
    # 1 and 1.0 are one class, under the shorter spelling.
    shortest = {text.partition(".")[0]: text for text in sorted(numbers, key=len, reverse=True)}
    if not 0 < len(shortest) <= min(FEW_LABELS, values // 2 + 1):
        return []
    if "nominal" not in (kinds := class_types()):
        return []
    if "numeric" in kinds:
        note(
            f"the class {name!r} holds {len(shortest)} different whole numbers, which are taken as labels; "
            f"to predict it as a number, add --numeric {shlex.quote(name)}"
        )
    return [text for text in numbers if text in shortest.values()]
