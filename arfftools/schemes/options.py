"""The fields of a scheme's dataclass. Each carries Weka's flag, a default, a range and a line of help.

Parsing, Weka's own option string, the estimators' parameters and the manual's tables all derive from them.
"""

from __future__ import annotations

import dataclasses
import math
import numbers
import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any, TypedDict, TypeVar, Unpack, cast

import numpy as np

from arfftools.core.errors import UsageError
from arfftools.core.numbers import java_double
from arfftools.core.scheme import Kind, NotNativeError

T = TypeVar("T")

_WHOLE = re.compile(r"[+-]?[0-9]{1,30}")
_JAVA_INT = 2**31


class Traits(TypedDict, total=False):
    """What any option may add to its declaration.

    inert
        It changes no answer, as with -num-slots. It is accepted, but is no estimator's parameter.
    only
        The values that the native engine has. Any other sends the scheme to Weka.
    needs
        A test of the whole scheme without which the option has no effect, and what to say to a user who
        changes it then. Weka's option string leaves it out too.
    quiet
        Weka's option string leaves it out while it has its default.
    last
        Weka's option string has it after the options that all schemes share.
    """

    inert: bool
    only: Collection[Any]
    needs: tuple[Callable[[Any], bool], str]
    quiet: bool
    last: bool


class Range(Traits, total=False):
    at_least: float
    above: float
    at_most: float
    below: float


@dataclass(frozen=True, eq=False)
class Option:
    """One field. `switches` are flags that stand alone, each with its meaning; else `flag` takes a word.

    With `spellings`, that word is one of its keys. With `kind`, it is another scheme.
    """

    flag: str
    default: Any
    help: str
    traits: Mapping[str, Any]
    type: type = str
    switches: Mapping[str, Any] = dataclasses.field(default_factory=dict)
    spellings: Mapping[str, Any] = dataclasses.field(default_factory=dict)
    kind: Kind | None = None
    repeats: bool = False
    takes_tail: bool = False

    def read(self, word: str, owner: str) -> Any:
        """The value of the word after the flag. A nested scheme is left as text."""
        if self.spellings:
            by_fold = {spelling.casefold(): value for spelling, value in self.spellings.items()}
            if word.casefold() not in by_fold:
                raise self._refusal(owner, f"be one of {', '.join(self.spellings)}", word)
            return by_fold[word.casefold()]
        if self.type is int and not _WHOLE.fullmatch(word):
            raise self._refusal(owner, "be a whole number", word)
        try:
            return self.type(word)
        except ValueError:
            raise self._refusal(owner, "be a number", word) from None

    def checked(self, value: Any, owner: str, field: str) -> Any:
        """`value` as a plain one of the right type, within the range, and known to the native engine."""
        if value is None:
            return self.default
        if self.type is bool and isinstance(value, numbers.Integral | np.bool_):
            value = bool(value)
        elif meanings := [*self.spellings.values(), *self.switches.values()]:
            if value not in (allowed := list(dict.fromkeys([self.default, *meanings]))):
                raise UsageError(
                    f"{owner}'s {field} must be one of {', '.join(map(str, allowed))}, not {value!r}"
                )
        elif self.type in (int, float):
            value = self._in_range(value, owner)
        if value not in self.traits.get("only", [value]):
            raise NotNativeError(
                f"the native {owner} has no {' '.join(self.words(value))}", hint="use --engine weka"
            )
        return value

    def words(self, value: Any) -> list[str]:
        """A plain value as Weka spells it, with its flag."""
        if self.switches:
            return [flag for flag, meaning in self.switches.items() if meaning == value]
        if self.spellings:
            return [self.flag, next(word for word, meaning in self.spellings.items() if meaning == value)]
        if value is None:
            return []
        each = value if self.repeats else [value]
        return [w for one in each for w in (self.flag, java_double(one) if self.type is float else str(one))]

    def _in_range(self, value: Any, owner: str) -> int | float:
        is_whole = self.type is int
        if not isinstance(value, numbers.Integral if is_whole else numbers.Real):
            raise self._refusal(owner, "be a whole number" if is_whole else "be a number", value)
        number, traits = int(value) if is_whole else float(value), self.traits  # type: ignore[call-overload]
        if not (
            traits.get("at_least", -math.inf) <= number <= traits.get("at_most", math.inf)
            and traits.get("above", -math.inf) < number < traits.get("below", math.inf)
        ):
            raise self._refusal(owner, f"be {self.range_text or 'a finite number'}", number)
        if is_whole and not -_JAVA_INT <= number < _JAVA_INT:
            raise self._refusal(owner, "fit in 32 bits", number)
        return number

    @property
    def range_text(self) -> str:
        """The range in words, or nothing if there is none."""
        traits = self.traits
        if "above" in traits and "below" in traits:
            return f"between {traits['above']:,} and {traits['below']:,}"
        if "at_least" in traits and "at_most" in traits:
            return f"from {traits['at_least']:,} to {traits['at_most']:,}"
        bounds = [bound for bound in ("at_least", "above", "at_most", "below") if bound in traits]
        return " and ".join(f"{bound.replace('_', ' ')} {traits[bound]:,}" for bound in bounds)

    def _refusal(self, owner: str, rule: str, found: object) -> UsageError:
        return UsageError(f"{owner} {self.flag} must {rule}, not {found!r}")


def switch(flag: str, help: str, *, means: bool = True, **traits: Unpack[Traits]) -> bool:
    """A flag that stands alone. With `means=False` it turns a field off, as -U does `pruned`."""
    return cast(bool, _field(Option(flag, not means, help, traits, bool, switches={flag: means})))


def one_switch_of(switches: Mapping[str, T], default: T, help: str, **traits: Unpack[Traits]) -> T:
    """Flags that exclude each other, each with the field's value."""
    return cast(T, _field(Option(" or ".join(switches), default, help, traits, switches=switches)))


def value(flag: str, default: T, help: str, *, of_type: type | None = None, **traits: Unpack[Range]) -> T:
    """A flag followed by a whole number, a number or a text. A default of None needs `of_type`."""
    return cast(T, _field(Option(flag, default, help, traits, of_type or type(default))))


def values(flag: str, help: str, **traits: Unpack[Traits]) -> tuple[str, ...]:
    """A flag that may be repeated, each time with a text."""
    return cast(tuple[str, ...], _field(Option(flag, (), help, traits, repeats=True)))


def choice(flag: str, spellings: Mapping[str, T], default: T, help: str, **traits: Unpack[Traits]) -> T:
    """A flag followed by one of a few words, each with the field's value."""
    return cast(T, _field(Option(flag, default, help, traits, spellings=spellings)))


def nested(flag: str, kind: Kind, default: str | tuple[str, ...], help: str, **traits: Unpack[Traits]) -> Any:
    """A flag followed by another scheme in quotes. With a tuple as its default, it may be repeated."""
    return _field(Option(flag, default, help, traits, kind=kind, repeats=isinstance(default, tuple)))


def wrapped(flag: str, kind: Kind, default: str, help: str) -> Any:
    """A flag followed by another scheme's name, whose own options come last, after `--`."""
    return _field(Option(flag, default, help, {}, kind=kind, takes_tail=True))


def _field(option: Option) -> Any:
    return dataclasses.field(default=option.default, metadata={"option": option})
