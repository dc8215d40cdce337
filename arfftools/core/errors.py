"""What can go wrong, and how the user is told."""

import difflib
import importlib
import sys
import sysconfig
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from types import FrameType, ModuleType

from arfftools_native.runtime.threads import in_parallel_job


class ArffToolsError(Exception):
    """A problem that the user can fix. All of arfftools' errors derive from it.

    Parameters
    ----------
    message
        What was found.
    hint
        What to do about it.
    where
        The file, perhaps with a line and a column.
    """

    exit_code = 1

    def __init__(self, message: str, *, hint: str | None = None, where: object = None) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.where = None if where is None else str(where)

    def __str__(self) -> str:
        text = f"{self.where}: {self.message}" if self.where else self.message
        return f"{text}\n  hint: {self.hint}" if self.hint else text


class DataError(ArffToolsError, ValueError):
    """A file, table, image or model cannot be used as it is."""


class UsageError(ArffToolsError, ValueError):
    """An option, scheme or argument is wrong."""

    exit_code = 2


class SetupError(ArffToolsError):
    """Java or an optional package is missing."""

    exit_code = 3


class Note(UserWarning):
    """The work went ahead, but there is something that the user should know."""


_caller: ContextVar[FrameType | None] = ContextVar("noting_caller", default=None)


@contextmanager
def one_call() -> Iterator[None]:
    """Notes from the threads that this block starts belong to its caller, whom their own stacks lack."""
    token = _caller.set(_caller.get() or sys._getframe(2))
    try:
        yield
    finally:
        _caller.reset(token)


def note(message: str) -> None:
    """Tell the user something on stderr. Programs can filter it, or make it an error, as a `Note` warning."""
    entry = (in_parallel_job() and _caller.get()) or sys._getframe()
    while (caller := entry.f_back) and _is_library(caller):
        entry = caller
    place = (caller.f_code.co_filename, caller.f_lineno) if caller else ("arfftools", 0)
    # What has been said is kept with the user's call: ten folds say a thing once, and two calls twice.
    said = entry.f_locals.setdefault("__notes__", {}).setdefault(message, {})
    if said.keys() - {"version"}:  # Python would forget it whenever an import changes the warning filters.
        return
    module = caller.f_globals.get("__name__", "") if caller else "arfftools"
    warnings.warn_explicit(message, Note, *place, module=module, registry=said)


def _is_library(frame: FrameType) -> bool:
    file, module = frame.f_code.co_filename, frame.f_globals.get("__name__", "")
    is_installed = "site-packages" in file or file.startswith(
        tuple(map(sysconfig.get_path, ("stdlib", "purelib")))
    )
    return is_installed or module.partition(".")[0] in ("arfftools", "arfftools_native")


def closest(word: str, known: Iterable[str]) -> str | None:
    """The known word closest to a mistyped one, if any is close."""
    spellings = {name.casefold(): name for name in known}
    return next(
        (spellings[each] for each in difflib.get_close_matches(word.casefold(), spellings, n=1)), None
    )


def suggestion(word: str, known: Iterable[str]) -> str | None:
    """A hint that names the `closest` known word."""
    known = list(known)
    if "," in word and {part.strip() for part in word.split(",")} <= set(known):
        return "give the names one at a time, not joined by commas"
    return None if (meant := closest(word, known)) is None else f"did you mean {meant!r}?"


def require(module: str, *, extra: str) -> ModuleType:
    """Import an optional package, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise SetupError(
            f"this needs the optional package {error.name!r}",
            hint=f'in the arfftools folder, run: pip install ".[{extra}]"',
        ) from error
