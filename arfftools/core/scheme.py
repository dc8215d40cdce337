"""Scheme strings such as "J48 -C 0.25", split the way Weka splits them, and the kinds of scheme."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass

from arfftools.core.errors import UsageError

MAX_NESTING = 20

_PROSE_READERS = re.compile(r"(StringToWordVector|MultinomialText|SGDText|StringKernel)\b")
_WORD = re.compile(r'"((?:\\.|[^"\\])*)"|(\S+)', re.DOTALL)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", '"': '"', "'": "'", "%": "%"}
_ESCAPED = str.maketrans({meaning: f"\\{mark}" for mark, meaning in _ESCAPES.items() if mark not in "'%"})


class NotNativeError(UsageError):
    """The native engine lacks a scheme or an option. Unless it was asked for by name, Weka takes over."""


@dataclass(frozen=True)
class Kind:
    """A family of schemes: what users call one, Weka's package that holds them, and their Java type."""

    noun: str
    package: str
    base: str


CLASSIFIER = Kind("classifier", "weka.classifiers", "weka.classifiers.Classifier")
CLUSTERER = Kind("clusterer", "weka.clusterers", "weka.clusterers.Clusterer")
FILTER = Kind("filter", "weka.filters", "weka.filters.Filter")
EVALUATOR = Kind("attribute evaluator", "weka.attributeSelection", "weka.attributeSelection.ASEvaluation")
SEARCH = Kind("search method", "weka.attributeSelection", "weka.attributeSelection.ASSearch")
ASSOCIATOR = Kind("associator", "weka.associations", "weka.associations.Associator")
KERNEL = Kind("kernel", "weka.classifiers.functions", "weka.classifiers.functions.supportVector.Kernel")
KINDS = (CLASSIFIER, CLUSTERER, FILTER, EVALUATOR, SEARCH, ASSOCIATOR, KERNEL)
# Distances, tokenizers, stemmers and the like, which only ever stand in another scheme's options.
PART = Kind("class", "weka.core", "java.lang.Object")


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
            words.append(with_hyphen(bare) or unescaped(quoted))
        if not words:
            raise UsageError("the scheme is empty", hint='give a name and its options, as in "J48 -C 0.25"')
        return cls(words[0], tuple(words[1:]))

    @property
    def short_name(self) -> str:
        return self.name.rpartition(".")[2]

    def __str__(self) -> str:
        return " ".join(_quoted(word) for word in (self.name, *self.options))


def best_match(name: str, full_names: Iterable[str]) -> str | None:
    """The class that `name` means: `J48`, `trees.J48`, `supervised.Discretize` or a full name.

    Where several share a name, it is the unsupervised filter or the local search, as in Weka's menus.
    """
    *packages, simple_name = name.removeprefix(".").split(".")
    matches = [
        full_name
        for full_name in full_names
        if full_name.endswith(f".{simple_name}") and set(packages) <= set(full_name.split("."))
    ]
    return min(matches, key=lambda match: (".supervised." in match, ".global." in match), default=None)


def reads_prose(scheme: str) -> bool:
    """Whether a scheme, or one inside it, makes words of string attributes."""
    return _PROSE_READERS.search(scheme) is not None


def with_hyphen(word: str) -> str:
    """A flag from a handout, with the hyphen back that a word processor made into a long dash."""
    return re.sub(r"^[\N{EN DASH}\N{MINUS SIGN}](?=[A-Za-z]+(-[a-z]+)*$)", "-", word)


def unescaped(text: str) -> str:
    """`text` with the backslash escapes of Weka's options undone."""
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[0]), text)


def weka_words(words: Iterable[str]) -> str:
    """Options as Weka joins them in a model's text."""
    escapes = str.maketrans({character: f"\\{letter}" for letter, character in _ESCAPES.items()})
    return " ".join(
        f'"{word.translate(escapes)}"' if re.search(r'[\s"]', word) else word for word in words if word
    )


def _quoted(word: str) -> str:
    if word and not re.search(r'[\s"]', word):
        return word
    return f'"{word.translate(_ESCAPED)}"'
