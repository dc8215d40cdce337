"""Weka's .model files: a serialised classifier and then its training header, as the Explorer saves them."""

import gzip
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from arfftools.core.atomic import PathLike, open_input, write_bytes
from arfftools.core.errors import DataError
from arfftools.core.table import Table
from arfftools.learners.weka_engine import WekaModel

T = TypeVar("T")

MAX_MODEL_BYTES = (2 << 30) - 16  # Java's longest array.
_JAVA_MAGIC = b"\xac\xed\x00\x05"
_GZIP_MAGIC = b"\x1f\x8b"


def is_weka_model(path: PathLike) -> bool:
    """Whether the file starts as a .model or a .model.gz does. This starts no Java."""
    try:
        return _unpacked(path, len(_JAVA_MAGIC)) == _JAVA_MAGIC
    except (OSError, DataError):
        return False


def is_weka_clusterer(path: PathLike) -> bool:
    """Whether the first object in a .model file is a clusterer. Its class's name starts at the ninth byte."""
    return is_weka_model(path) and _unpacked(path, 64).startswith(b"weka.clusterers.", 8)


def save_weka_model(model: WekaModel, path: PathLike) -> None:
    """Write a file that the Explorer and Weka's -l can load. A name that ends in .gz is compressed."""
    write_weka_file(model.content, path)


def write_weka_file(content: bytes, path: PathLike) -> None:
    is_packed = Path(path).suffix.lower() == ".gz"
    write_bytes(path, gzip.compress(content, compresslevel=6, mtime=0) if is_packed else content)


def load_weka_model(path: PathLike, *, like: Table | None = None) -> WekaModel:
    """Read a .model file, allowing only Weka's learners and harmless JDK classes.

    `like` is the training data, or its header. Only a model that was saved without a header needs it.
    """
    return read_weka_file(path, lambda content: WekaModel.admitted(content, like=like))


def read_weka_file(path: PathLike, admit: Callable[[bytes], T]) -> T:
    """What `admit` makes of a .model file's bytes. Its refusals name the file."""
    content = model_bytes(path)
    try:
        return admit(content)
    except DataError as error:
        raise DataError(error.message, hint=error.hint, where=path) from None


def model_bytes(path: PathLike) -> bytes:
    """The Java objects in a file, which may be compressed."""
    content = _unpacked(path, MAX_MODEL_BYTES + 1)
    if len(content) > MAX_MODEL_BYTES:
        raise DataError("a Weka model of 2 GiB or more cannot be loaded", where=path)
    return content


def _unpacked(path: PathLike, most: int) -> bytes:
    with open_input(path) as stream:
        if not stream.peek().startswith(_GZIP_MAGIC):
            return stream.read(min(most, Path(path).stat().st_size))
        try:
            return gzip.GzipFile(fileobj=stream).read(most)
        except (OSError, EOFError, zlib.error) as error:
            raise DataError(f"the compressed file is damaged ({error})", where=path) from error
