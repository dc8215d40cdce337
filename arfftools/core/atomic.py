"""Opening files: outputs are written whole or not at all, and never over an input."""

import errno
import io
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from arfftools.core.errors import DataError, UsageError
from arfftools.core.overwriting import check_outputs, protect, record_output

PathLike = str | os.PathLike[str]


def open_input(path: PathLike) -> io.BufferedReader:
    """A binary file to read, which the current command or call can then not overwrite."""
    protect(path)
    refuse_folder(path, "cannot read")
    try:
        return Path(path).open("rb")
    except OSError as error:
        raise DataError(f"cannot read: {error.strerror or error}", where=path) from error


def refuse_folder(path: PathLike, failure: str) -> None:
    """Raise an error that starts with `failure` if a folder was given where a file is needed."""
    if os.path.isdir(path):  # noqa: PTH112 - never raises
        problem = f"{failure}: this is a folder, and one file is needed"
        raise DataError(problem, where=path, hint="name a file, which may be in it")


def check_writable(path: PathLike) -> None:
    """Refuse an output file that is a folder, or whose folder is a file. Ask early, to spare a long run."""
    refuse_folder(path, "cannot write")
    check_output_folder(Path(path).parent)


def check_output_folder(folder: PathLike | None) -> None:
    """Refuse a folder to write into if it, or one above it, is a file."""
    for each in () if folder is None else (Path(folder), *Path(folder).parents):
        if os.path.isfile(each):  # noqa: PTH113 - never raises
            problem = "cannot write into it: this is a file, and a folder is needed"
            raise UsageError(problem, where=each, hint="name a folder, which is made if it is not there")


@contextmanager
def atomic_output(path: PathLike) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only if the block succeeds. Missing folders are made."""
    target = Path(path)
    draft = None
    check_writable(path)
    check_outputs([path])
    try:
        with suppress(FileNotFoundError):
            target.stat()  # Refuses a loop of links.
        if target.exists() and not target.is_file():  # A pipe or a device cannot be replaced.
            with target.open("wb") as stream:
                yield stream
            return
        target = target.resolve()  # Write through a link, as any editor does.
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{target.name[:40]}.{os.urandom(4).hex()}.part")
        with draft.open("xb") as stream:
            if target.exists():
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            yield stream
        draft.replace(target)
        record_output(target)
    except OSError as error:
        names_an_input = error.filename is not None and draft is not None and error.filename != str(draft)
        if names_an_input or isinstance(error, BrokenPipeError):
            raise
        remedy = "free some space or " if error.errno in (errno.ENOSPC, errno.EDQUOT) else ""
        raise DataError(
            f"cannot write: {error.strerror or error}",
            where=path,
            hint=f"nothing was changed; {remedy}choose another path",
        ) from error
    finally:
        if draft is not None and draft.exists():
            draft.unlink()


def write_bytes(path: PathLike, content: bytes) -> None:
    """Write a whole file atomically."""
    with atomic_output(path) as stream:
        stream.write(content)
