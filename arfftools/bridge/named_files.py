"""The files that a scheme's options name. Weka opens these itself, unseen by our readers and writers."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from arfftools.core.errors import UsageError
from arfftools.core.overwriting import check_outputs, protect
from arfftools.core.scheme import Scheme


def guard_named_files(scheme: Scheme, other_outputs: Sequence[str] = ()) -> None:
    """Refuse to let the scheme write over an input, and count every other file that it names as one."""
    named = list(_words(scheme))
    protect(*(word for word, is_output in named if not is_output))
    check_outputs([*dict.fromkeys(word for word, is_output in named if is_output), *other_outputs])


def _words(scheme: Scheme) -> Iterator[tuple[str, bool]]:
    """Each word, also of the schemes inside this one, and whether Weka writes to a file of that name."""
    for flag, word in pairwise(["", *scheme.options]):
        yield word, _names_an_output(scheme, flag) and not word.startswith("-")
        if " " in word:
            with suppress(UsageError):  # It is no scheme, but a list of delimiters, say.
                yield from _words(Scheme.parse(word))


def _names_an_output(scheme: Scheme, flag: str) -> bool:
    match flag:
        case "-file":  # Where a listing of predictions goes.
            return True
        case "-dictionary":  # FixedDictionaryStringToWordVector reads its own.
            return scheme.short_name == "StringToWordVector"
        case "-O":
            return scheme.name.startswith("weka.experiment.")
        case "-o":
            return scheme.name.startswith("weka.datagenerators.")
    return False
