"""Weka's own flags, given to a command that spells them otherwise."""

import re
import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from arfftools.core.errors import UsageError

_TAKE_SCHEMES = ("associate", "classify", "cluster", "compare", "experiment", "filter", "rank", "select")
_EQUIVALENTS = {
    "-b": "--test",
    "-classifications": "--predictions",
    "-distribution": "--predictions",
    "-no-cv": "--no-cv",
    "-p": "--predictions",
    "-preserve-order": "--preserve-order",
    "-split-percentage": "--split",
    "-threshold-label": "--positive",
}
_ONLY_WEKAS = {
    "-g",
    "-i",
    "-k",
    "-o",
    "-r",
    "-v",
    "-z",
    "-threshold-file",
    "-do-not-output-per-class-statistics",
}
_UNCHANGED = "`arfftools weka CLASS ARGUMENTS...` takes Weka's own command lines unchanged"


def refuse_weka_flags(name: str, command: Any, words: Sequence[str]) -> None:
    """Left to the parser, -do-not-check-capabilities would be -d, and write a model to "o-not-check..."."""
    if name not in _TAKE_SCHEMES:
        return
    own = {flag: option for option in command.params for flag in (*option.opts, *option.secondary_opts)}
    lacks_data = "-t" in own and not any(word.startswith(tuple(own["-t"].opts)) for word in words)
    for flag in _flags(words, own):
        if lacks_data and re.fullmatch(r"[^-].*\.(arff|csv|xlsx)", flag, re.IGNORECASE):
            raise UsageError(f"{flag} needs an option in front of it", hint=f"write: -t {shlex.quote(flag)}")
        if flag in own or flag == "-h" or not re.fullmatch(r"-[A-Za-z]+(-[a-z]+)*", flag):
            continue
        if _EQUIVALENTS.get(flag) in own:
            hint = f"use {_EQUIVALENTS[flag]}; or {_UNCHANGED}"
        elif flag in _EQUIVALENTS or flag in _ONLY_WEKAS:
            hint = _UNCHANGED
        else:
            hint = f'put a scheme and its options in one pair of quotes, as in "J48 -C 0.1"; or {_UNCHANGED}'
        raise UsageError(f"{name} has no option {flag}", hint=hint)


def _flags(words: Sequence[str], own: dict[str, Any]) -> Iterator[str]:
    """The words that are no option's value."""
    rest = iter(words)
    for word in rest:
        if word == "--":
            return
        yield word
        if word in own and not own[word].is_flag:
            next(rest, None)
