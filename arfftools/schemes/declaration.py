"""A native scheme is a dataclass whose fields are its options. This is what they all share."""

from __future__ import annotations

import dataclasses
import functools
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, ClassVar, Self, dataclass_transform

from arfftools.core.arguments import as_texts
from arfftools.core.errors import UsageError, suggestion
from arfftools.core.fitted import NOTHING, Arrays, Engine, Fields, Fitted, State
from arfftools.core.scheme import (
    CLASSIFIER,
    EVALUATOR,
    FILTER,
    MAX_NESTING,
    Kind,
    NotNativeError,
    Scheme,
    best_match,
    weka_words,
)
from arfftools.core.table import Table
from arfftools.schemes.options import Option, switch
from arfftools.schemes.registry import NATIVE, loaded

# Weka's option strings end with these, in this order.
_COMMON = ("-output-debug-info", "-do-not-check-capabilities", "-num-decimal-places", "-batch-size")


@dataclass_transform(kw_only_default=True)
class NativeScheme:
    """A scheme with its options, which are declared with the functions of `options`.

    Declare a classifier's or a filter's in Weka's order, since wrappers print them.
    Nothing changes a scheme once it is made; `dataclasses.replace` gives another. A field that holds other
    schemes takes them as text too.
    """

    is_in_weka: ClassVar[bool] = True  # False for our own schemes, and for twins of Weka's add-ons.
    state_version: ClassVar[int] = 1  # Of what its fitted models save.
    examples: ClassVar[tuple[str, ...]] = ()  # Sets of options that tests and the parity page try.
    flag_order: ClassVar[str] = ""  # Weka's order of the flags, where inherited fields do not give it.
    needs_options: ClassVar[str] = ""  # An example that stands in for the defaults, if they cannot be fitted.

    engine: Engine = "native"
    scheme: str  # As the user spelled it, or else the name and the options that are not at their defaults.
    # Makes Weka's own, for data that only Weka can take. None if the native engine was asked for by name.
    stand_in: Callable[[], Any] | None = None

    def __init_subclass__(cls) -> None:
        dataclasses.dataclass(cls, kw_only=True, eq=False, repr=False)

    def __post_init__(self) -> None:
        for field, option in self.options().items():
            given = getattr(self, field)
            if option.kind is None:
                setattr(self, field, option.checked(given, self.name(), field))
            elif option.repeats:
                listed = [given] if isinstance(given, str) else given or option.default
                setattr(self, field, tuple(_as_scheme(option.kind, each) for each in listed))
            else:
                setattr(self, field, _as_scheme(option.kind, given or option.default))
        self.check()
        self.scheme = str(Scheme(self._shortest_name(), self._words(everything=False)))

    def check(self) -> None:
        """Refuse options that contradict each other. This runs on loading too, so it opens no file."""

    def restored(self, state: State) -> Fitted:
        """What this scheme fitted, from its `state()`. Raises ValueError for anything that does not fit."""
        raise ValueError(f"{self.name()} saves nothing")

    @classmethod
    @functools.cache
    def options(cls) -> Mapping[str, Option]:
        """Each field's option, in the order of Weka's option string."""
        found = {each.name: each.metadata["option"] for each in dataclasses.fields(cls)}  # type: ignore[arg-type]
        order = {flag: place for place, flag in enumerate(cls.flag_order.split())}
        return dict(
            sorted(found.items(), key=lambda pair: (_place(pair[1]), order.get(pair[1].flag, len(order))))
        )

    @classmethod
    @functools.cache
    def full_name(cls) -> str:
        path = f"{cls.__module__.removeprefix('arfftools.')}.{cls.__name__}"
        return next(name for names in NATIVE.values() for name in names if names[name] == path)

    @classmethod
    def name(cls) -> str:
        return cls.full_name().rpartition(".")[2]

    def spelled_out(self) -> Scheme:
        """The full name and all the options, as the Explorer's "Copy configuration" gives them."""
        return Scheme(self.full_name(), self._words(everything=True))

    def weka_command(self) -> str:
        """`spelled_out` as a wrapper's text shows it, with a blank after a name that has no options."""
        return f"{self.full_name()} {weka_words(self._words(everything=True))}"

    def with_seed(self, seed: int) -> Self:
        """A seeded scheme, with the seed that a wrapper draws for it in place of its own."""
        return dataclasses.replace(self, seed=seed)  # type: ignore[type-var]

    def members(self) -> Iterator[NativeScheme]:
        """The schemes among this one's options."""
        for field, option in self.options().items():
            if option.kind is not None:
                yield from getattr(self, field) if option.repeats else [getattr(self, field)]

    @property
    def has_weka_twin(self) -> bool:
        return self.is_in_weka and all(member.has_weka_twin for member in self.members())

    def state_of(
        self,
        header: Table,
        *,
        fields: Fields = NOTHING,
        arrays: Arrays = NOTHING,
        children: Sequence[Fitted] = (),
    ) -> State:
        """The state of something that this scheme fitted, which `restored` gets back."""
        own = {"scheme": self.scheme, "options": self.spelled_out().options, **fields}
        return State(self.full_name(), self.state_version, header, own, arrays, [c.state() for c in children])

    @classmethod
    def parse(cls, words: Sequence[str], *, depth: int = 0) -> Self:
        """The scheme with these options. One that it lacks is a `NotNativeError`, so none is ever ignored."""
        if depth > MAX_NESTING:
            raise UsageError(f"schemes are nested more than {MAX_NESTING} deep")
        given, tail = cls._given(words)
        for field, option in cls.options().items():
            if option.takes_tail and tail:
                named = Scheme.parse(given.get(field) or Scheme.parse(option.default).name)
                given[field], tail = str(Scheme(named.name, (*named.options, *tail))), []
            if option.kind is not None and field in given:
                texts = given[field] if option.repeats else [given[field]]
                made = [native_scheme(option.kind, Scheme.parse(text), depth=depth + 1) for text in texts]
                given[field] = made if option.repeats else made[0]
        if tail:
            raise cls._unknown(["--", *tail])
        scheme = cls(**given)
        for field in given:
            option = cls.options()[field]
            if not scheme._applies(option) and getattr(scheme, field) != option.default:
                raise UsageError(f"{cls.name()} {option.traits['needs'][1]}")
        return scheme

    @classmethod
    def _given(cls, words: Sequence[str]) -> tuple[dict[str, Any], list[str]]:
        """The value of each field that these words set, and the words after `--`."""
        fields = {
            flag: field for field, each in cls.options().items() for flag in each.switches or [each.flag]
        }
        given: dict[str, Any] = {}
        unknown, rest = [], iter(words)
        for word in rest:
            if word == "--":
                break
            if word not in fields:
                unknown += word.split()
                continue
            field, option = fields[word], cls.options()[fields[word]]
            if field in given and not option.repeats:
                clash = f"{option.flag}, not both" if len(option.switches) > 1 else f"{word} only once"
                raise UsageError(f"{cls.name()} takes {clash}")
            if option.switches:
                given[field] = option.switches[word]
            elif (text := next(rest, None)) is None:
                raise UsageError(f"option {word} of {cls.name()} needs a value")
            else:
                read = option.read(text, cls.name())
                given[field] = (*given.get(field, ()), read) if option.repeats else read
        if unknown:
            raise cls._unknown(unknown)
        return given, list(rest)

    @classmethod
    def _unknown(cls, words: Sequence[str]) -> UsageError:
        if cls.is_in_weka:
            message = f"the native {cls.name()} has no option {' '.join(words)}"
            return NotNativeError(message, hint="leave it out, or use --engine weka")
        flags = " ".join(each.flag for each in cls.options().values() if not each.traits.get("inert"))
        return UsageError(f"{cls.name()} has no option {' '.join(words)}", hint=f"its options are {flags}")

    @classmethod
    @functools.cache
    def _shortest_name(cls) -> str:
        siblings = next(names for names in NATIVE.values() if cls.full_name() in names)
        return cls.name() if best_match(cls.name(), siblings) == cls.full_name() else cls.full_name()

    def _applies(self, option: Option) -> bool:
        return "needs" not in option.traits or option.traits["needs"][0](self)

    def _words(self, *, everything: bool) -> tuple[str, ...]:
        words: list[str] = []
        tail: list[str] = []
        for field, option in self.options().items():
            value, is_quiet = getattr(self, field), option.traits.get("quiet") or not everything
            if not self._applies(option) or (is_quiet and _is_default(option, value)):
                continue
            if option.kind is None:
                words += option.words(value)
                continue
            for member in value if option.repeats else [value]:
                spelled = member.spelled_out() if everything else Scheme.parse(member.scheme)
                whole = member.weka_command() if everything else str(spelled)
                if option.kind not in (CLASSIFIER, FILTER, EVALUATOR):  # Only those keep the blank in Weka.
                    whole = whole.rstrip()
                words += [option.flag, spelled.name if option.takes_tail else whole]
                tail += spelled.options if option.takes_tail else []
        return (*words, "--", *tail) if tail else tuple(words)


class WithCommonOptions(NativeScheme):
    """The two options that every classifier, clusterer and filter of Weka's has."""

    debug: bool = switch("-output-debug-info", "Weka's debugging output, which is not shown", inert=True)
    checks_capabilities: bool = switch(
        "-do-not-check-capabilities", "Let Weka try data that the scheme refuses", means=False, inert=True
    )


@functools.lru_cache(256)
def native_class(kind: Kind, name: str) -> type[NativeScheme] | None:
    """The native scheme that a short or full name means, if there is one."""
    full_name = best_match(name, NATIVE.get(kind, {}))
    return None if full_name is None else loaded(NATIVE[kind][full_name])


def native_scheme(kind: Kind, scheme: Scheme, *, depth: int = 0) -> Any:
    """The native scheme with these options, or a `NotNativeError`."""
    if (declared := native_class(kind, scheme.name)) is None:
        names = [name.rpartition(".")[2] for name in NATIVE.get(kind, {})]
        close = None if scheme.short_name in names else suggestion(scheme.short_name, names)
        raise NotNativeError(
            f"the native engine has no {kind.noun} {scheme.name}",
            hint=close or "leave out --engine, and Weka runs it",
        )
    made = declared.parse(scheme.options, depth=depth)
    made.scheme = str(scheme)
    return made


def _place(option: Option) -> int:
    if option.flag in _COMMON:
        return 1 + _COMMON.index(option.flag)
    return 1 + len(_COMMON) if option.traits.get("last") else 0


def _as_scheme(kind: Kind, given: str | NativeScheme) -> Any:
    return native_scheme(kind, Scheme.parse(given)) if isinstance(given, str) else given


def _is_default(option: Option, value: Any) -> bool:
    if option.kind is None:
        return bool(value == option.default)
    return [member.spelled_out() for member in (value if option.repeats else [value])] == _defaults(option)


@functools.cache
def _defaults(option: Option) -> list[Scheme]:
    assert option.kind is not None
    return [_as_scheme(option.kind, text).spelled_out() for text in as_texts(option.default)]
