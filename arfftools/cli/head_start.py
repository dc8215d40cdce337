"""Starting Java before the command line is parsed, so that it loads while typer, NumPy and the data do.

This looks only for words that are sure to need Java. Where it misses some, Java starts when it is first used.
"""

import atexit
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from arfftools.core.errors import ArffToolsError
from arfftools.core.scheme import (
    ASSOCIATOR,
    CLASSIFIER,
    CLUSTERER,
    EVALUATOR,
    FILTER,
    SEARCH,
    Kind,
    Scheme,
    best_match,
)

_KINDS_OF_COMMANDS = {
    "associate": (ASSOCIATOR,),
    "classify": (CLASSIFIER,),
    "cluster": (CLUSTERER,),
    "compare": (CLASSIFIER, CLUSTERER),
    "filter": (FILTER,),
    "rank": (EVALUATOR,),
    "select": (EVALUATOR,),
}
_KINDS_OF_OPTIONS = {"-F": (FILTER,), "--filter": (FILTER,), "--search": (SEARCH,)}


def start_java_if_needed(arguments: Sequence[str]) -> None:
    with suppress(ArffToolsError):  # The command itself will say what is wrong.
        if needs_java(arguments):
            from arfftools.bridge.worker import leave_weka, start_weka

            atexit.register(leave_weka)
            start_weka()


def needs_java(arguments: Sequence[str]) -> bool:
    """Whether the words name one of Weka's schemes that has no twin, or that is to run in Weka anyway."""
    if not arguments or arguments[0] not in _KINDS_OF_COMMANDS or {"-h", "--help"} & set(arguments):
        return False
    from arfftools.schemes.registry import NATIVE

    words = [part for word in arguments for part in (word.split("=", 1) if word[:2] == "--" else [word])]
    engines = {word for before, word in pairwise(words) if before == "--engine"}
    if engines and "weka" not in engines:
        return False
    only_ours = [name.partition(".")[2] for name in NATIVE[CLASSIFIER] if name.startswith("arfftools.")]
    names_one_of_ours = any(name in word for name in only_ours for word in words)  # Perhaps in an ensemble.
    runs_twins_too = (bool(engines) or words[0] == "compare") and not names_one_of_ours
    for name, kinds, is_commands_own in _named_schemes(words):
        has_twin = any(best_match(name, NATIVE[kind]) for kind in kinds)
        if (not has_twin or (runs_twins_too and is_commands_own)) and _is_wekas(name, kinds):
            return True
    return False


def _named_schemes(words: Sequence[str]) -> Iterator[tuple[str, Sequence[Kind], bool]]:
    """Each word that is no option's value, or that of an option which takes a scheme."""
    for before, word in pairwise(words):
        if word.startswith("-"):
            continue
        if not before.startswith("-"):
            yield Scheme.parse(word).name, _KINDS_OF_COMMANDS[words[0]], True
        elif before in _KINDS_OF_OPTIONS:
            yield Scheme.parse(word).name, _KINDS_OF_OPTIONS[before], False


def _is_wekas(name: str, kinds: Sequence[Kind]) -> bool:
    from arfftools.bridge.catalogue import class_names

    return any(best_match(name, class_names(kind.package)) for kind in kinds)
