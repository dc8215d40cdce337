"""Several schemes written as one: "J48 -C {0.1,0.25} -M {2..5}" stands for each pair of values."""

import itertools
import math
import re
from collections.abc import Sequence

from arfftools.core.errors import UsageError

MAX_SWEPT = 1_000

# Only a whole word, so that a regular expression such as a{1,2} stays as it is.
_SWEEP = re.compile(r"""(?<![^\s"]){([^{}]*(?:,|\.\.)[^{}]*)}(?![^\s"\\])""")
_RANGE = re.compile(r"(-?[0-9]{1,9})\.\.(-?[0-9]{1,9})(?:\.\.([1-9][0-9]{0,8}))?")


def swept(scheme: str) -> list[str]:
    """Every scheme that this one stands for, with the last braces changing fastest."""
    parts = _SWEEP.split(scheme)
    choices = [_values(inside) for inside in parts[1::2]]
    if (count := math.prod(map(len, choices))) > MAX_SWEPT:
        raise UsageError(f"{scheme} stands for {count:,} schemes", hint=f"sweep at most {MAX_SWEPT:,}")
    schemes = []
    for values in itertools.product(*choices):
        parts[1::2] = map(str, values)
        schemes.append("".join(parts).strip())
    return list(dict.fromkeys(schemes))


def _values(inside: str) -> Sequence[object]:
    if "," in inside:
        return [value.strip() for value in inside.split(",")]
    if not (span := _RANGE.fullmatch(inside.strip())) or int(span[1]) > int(span[2]):
        raise UsageError(
            f"{{{inside}}} is not a rising range of whole numbers",
            hint="write {1..9}, or {1..9..2} for every second one, or list the values: {0.1,0.25}",
        )
    return range(int(span[1]), int(span[2]) + 1, int(span[3] or 1))
