"""What can go wrong, and how the user is told."""

import difflib
import importlib
import warnings
from collections.abc import Iterable
from types import ModuleType


class ArffToolsError(Exception):
    """A problem that the user can fix. It says where, what was found and what to do."""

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


def note(message: str) -> None:
    """Tell the user something on stderr. Programs can filter it, or make it an error, as a `Note` warning."""
    warnings.warn(message, Note, stacklevel=2)


def suggestion(word: str, known: Iterable[str]) -> str | None:
    """A hint that names the known word closest to a mistyped one, if any is close."""
    spellings = {name.casefold(): name for name in known}
    closest = difflib.get_close_matches(word.casefold(), spellings, n=1)
    return f"did you mean {spellings[closest[0]]!r}?" if closest else None


def require(module: str, *, extra: str) -> ModuleType:
    """Import an optional package, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise SetupError(
            f"this needs the optional package {error.name!r}",
            hint=f'in the arfftools folder, run: pip install ".[{extra}]"',
        ) from error
