"""Scheme strings such as "J48 -C 0.25", split the way Weka splits them."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from arfftools.core.errors import UsageError

T = TypeVar("T")

_WORD = re.compile(r'"((?:\\.|[^"\\])*)"|(\S+)', re.DOTALL)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", '"': '"', "'": "'", "%": "%"}


class NotNativeError(UsageError):
    """The native engine lacks a scheme or an option. Unless it was asked for by name, Weka takes over."""


@dataclass(frozen=True)
class Scheme:
    """A classifier's, clusterer's or filter's short or full name, and its options."""

    name: str
    options: tuple[str, ...] = ()

    @classmethod
    def parse(cls, text: str) -> Scheme:
        words = []
        for quoted, bare in _WORD.findall(text):
            if bare.startswith('"'):
                raise UsageError(f"a quote is never closed in {text!r}")
            words.append(bare or re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[0]), quoted))
        if not words:
            raise UsageError("the scheme is empty", hint='give a name and its options, as in "J48 -C 0.25"')
        return cls(words[0], tuple(words[1:]))

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]

    def is_named(self, full_name: str) -> bool:
        """Whether this names the class `full_name`, in full or by any tail such as `trees.J48` or `J48`."""
        return f".{full_name}".endswith(f".{self.name.removeprefix('.')}")

    def __str__(self) -> str:
        return " ".join(_quoted(word) for word in (self.name, *self.options))


class Options:
    """Takes a scheme's options one by one. `finish` refuses what is left, so that none is ever ignored."""

    def __init__(self, scheme: Scheme) -> None:
        self._scheme = scheme
        self._left = list(scheme.options)

    def flag(self, name: str) -> bool:
        """Whether a flag such as "-U" was given."""
        if given := name in self._left:
            self._left.remove(name)
        return given

    def value(self, name: str, convert: Callable[[str], T], default: T) -> T:
        """The converted word after an option such as "-C"."""
        if name not in self._left:
            return default
        position = self._left.index(name)
        if position + 1 == len(self._left):
            raise UsageError(f"option {name} of {self._scheme.short_name} needs a value")
        word = self._left[position + 1]
        del self._left[position : position + 2]
        try:
            return convert(word)
        except ValueError as error:
            kind = {"int": ": it takes a whole number", "float": ": it takes a number"}
            reason = kind.get(getattr(convert, "__name__", ""), "")
            raise UsageError(f"{self._scheme.short_name} {name} cannot be {word!r}{reason}") from error

    def finish(self) -> None:
        if left := " ".join(self._left).strip():
            raise NotNativeError(
                f"the native {self._scheme.short_name} has no option {left}",
                hint="leave it out, or use --engine weka",
            )


def _quoted(word: str) -> str:
    if word and not re.search(r'[\s"]', word):
        return word
    return '"' + word.replace("\\", "\\\\").replace('"', '\\"') + '"'
