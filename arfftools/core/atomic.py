"""Opening files: outputs are written whole or not at all, and never over an input."""

import errno
import io
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from arfftools.core.errors import DataError
from arfftools.core.overwriting import check_outputs, protect, record_output

PathLike = str | os.PathLike[str]


def open_input(path: PathLike) -> io.BufferedReader:
    """A binary file to read, which the current command or call can then not overwrite."""
    protect(path)
    try:
        return Path(path).open("rb")
    except OSError as error:
        raise DataError(f"cannot read: {error.strerror or error}", where=path) from error


@contextmanager
def atomic_output(path: PathLike) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only if the block succeeds. Missing folders are made."""
    target = Path(path)
    draft = None
    if target.is_dir():
        raise DataError("cannot write: this is a folder", where=path, hint="name a file, which may be in it")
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
