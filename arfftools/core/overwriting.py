"""No command or call overwrites a file that it reads, or writes one file twice.

The command line and every public function run inside `one_task`. Readers report their files to `protect`,
mostly by way of `open_input`, and `atomic_output` asks `check_outputs` before it writes. A file is known by
its device and inode, so a link or another spelling of its name makes no difference.
"""

import functools
import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import ParamSpec, TypeVar

from arfftools.core.errors import UsageError, one_call

P = ParamSpec("P")
R = TypeVar("R")

_Path = str | os.PathLike[str]
_Identity = tuple[int, int]


@dataclass(frozen=True)
class _Files:
    read: set[_Identity] = field(default_factory=set)
    written: set[_Identity] = field(default_factory=set)


_files: ContextVar[_Files | None] = ContextVar("task_files", default=None)
_rewritten: ContextVar[tuple[_Path, ...]] = ContextVar("rewritten_files", default=())


@contextmanager
def one_task() -> Iterator[None]:
    """What is read inside this block cannot be overwritten inside it. An inner block joins the outer one."""
    token = _files.set(_files.get() or _Files())
    try:
        yield
    finally:
        _files.reset(token)


def as_one_task(function: Callable[P, R]) -> Callable[P, R]:
    """`function`, with each call inside `one_task`."""

    @functools.wraps(function)
    def call(*arguments: P.args, **keywords: P.kwargs) -> R:
        with one_task(), one_call():
            return function(*arguments, **keywords)

    return call


def protect(*paths: _Path | int) -> None:
    """Count these files, given by name or descriptor, among the inputs of the current task."""
    if files := _files.get():
        files.read.update(filter(None, map(_identity, paths)))


def record_output(path: _Path) -> None:
    """Count this file among the outputs of the current task."""
    if (files := _files.get()) and (identity := _identity(path)):
        files.written.add(identity)


@contextmanager
def rewriting(*paths: _Path) -> Iterator[None]:
    """Let these files be overwritten. The caller vouches that the user asked for it, and loses nothing."""
    token = _rewritten.set((*_rewritten.get(), *paths))
    try:
        yield
    finally:
        _rewritten.reset(token)


def check_outputs(paths: Iterable[_Path]) -> None:
    """Refuse to write over an input, or twice to one file. Ask early to refuse before any is written."""
    files, names = _files.get() or _Files(), set()
    for path in paths:
        identity = _identity(path)
        if os.fspath(path) == "-" or (identity is None and os.path.exists(path)):  # noqa: PTH110 - never raises
            continue
        name = os.path.realpath(path).casefold()  # As Windows and macOS compare names.
        is_allowed = any(is_same_file(path, each) for each in _rewritten.get())
        if name in names or (identity in files.written and not is_allowed):
            raise UsageError(
                "two outputs would be written to this file", where=path, hint="name each its own"
            )
        if identity in files.read and not is_allowed:
            raise UsageError("writing here would overwrite an input", where=path, hint="choose another name")
        names.add(name)


def is_same_file(first: _Path, second: _Path) -> bool:
    """Whether both names lead to one existing, ordinary file."""
    return (identity := _identity(first)) is not None and identity == _identity(second)


def _identity(path: _Path | int) -> _Identity | None:
    with suppress(OSError, ValueError):
        if stat.S_ISREG((status := os.stat(path)).st_mode):  # noqa: PTH116 - it may be a descriptor
            # Some network drives number no file.
            return status.st_dev, status.st_ino or hash(
                path if isinstance(path, int) else os.path.realpath(path)
            )
    return None
