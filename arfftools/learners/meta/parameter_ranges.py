"""The values that CVParameterSelection tries for one option, from a text such as "C 0.1 0.5 5"."""

from __future__ import annotations

import math
from dataclasses import dataclass

from arfftools.core.errors import UsageError
from arfftools.core.numbers import java_double, weka_number

MOST_CANDIDATES = 100_000
_FORM = 'write the option, its lowest and highest value and the number of steps, as in -P "C 0.1 0.5 5"'


@dataclass(frozen=True)
class ParameterRange:
    """`upper` is a number, "A" for the number of attributes, or "I" for the rows of a training fold."""

    name: str
    lower: float
    upper: float | str
    steps: float
    rounds: bool

    @classmethod
    def parse(cls, text: str) -> ParameterRange:
        try:
            name, first, second, third, *rest = text.upper().split()
            lower, steps = float(first), float(third)
            upper = second if second in ("A", "I") else float(second)
            if rest not in ([], ["R"]) or not name[0].isalpha():
                raise ValueError
        except ValueError:
            raise UsageError(f"CVParameterSelection cannot read -P {text!r}", hint=_FORM) from None
        highest = lower if isinstance(upper, str) else upper
        if not -math.inf < lower <= highest < math.inf:
            raise UsageError(f"the range in -P {text!r} must run from a number up to a number", hint=_FORM)
        if not 1 <= steps <= MOST_CANDIDATES:
            raise UsageError(f"the steps in -P {text!r} must be from 1 to {MOST_CANDIDATES:,}", hint=_FORM)
        return cls(text.split()[0], lower, upper, steps, bool(rest))

    def __str__(self) -> str:
        upper = self.upper if isinstance(self.upper, str) else java_double(self.upper)
        return f"{self.name} {java_double(self.lower)} {upper} {java_double(self.steps)}" + " R" * self.rounds

    def highest(self, attributes: int, rows: int) -> float:
        return self.upper if not isinstance(self.upper, str) else attributes if self.upper == "A" else rows

    def words(self, highest: float) -> list[str]:
        """Each value as an option takes it. Weka adds the step again and again, which can lose the last."""
        step = (highest - self.lower) / (self.steps - 1) if self.steps > 1 else math.inf
        found, value = [], self.lower
        while value <= highest:
            used = float(round(value)) if self.rounds else value
            found.append(weka_number(used, 0) if used.is_integer() else java_double(used))
            if value == (value := value + step):
                break
        return list(dict.fromkeys(found))

    def describe(self, attributes: int, rows: int) -> str:
        highest = self.highest(attributes, rows)
        upper = highest if isinstance(self.upper, str) else java_double(highest)
        return (
            f"Cross-validation Parameter: '-{self.name}' ranged from {java_double(self.lower)} to {upper} "
            f"with {java_double(self.steps)} steps\n"
        )
