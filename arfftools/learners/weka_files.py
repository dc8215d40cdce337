"""Weka's .model files: a serialised classifier and then its training header, as the Explorer saves them."""

import gzip
import zlib
from pathlib import Path

from arfftools.core.atomic import PathLike, open_input, write_bytes
from arfftools.core.errors import DataError
from arfftools.core.table import Table
from arfftools.learners.weka_engine import WekaModel

MAX_MODEL_BYTES = (2 << 30) - 16  # Java's longest array.
_JAVA_MAGIC = b"\xac\xed\x00\x05"
_GZIP_MAGIC = b"\x1f\x8b"


def is_weka_model(path: PathLike) -> bool:
    """Whether the file starts as a .model or a .model.gz does. This starts no Java."""
    try:
        return _unpacked(path, len(_JAVA_MAGIC)) == _JAVA_MAGIC
    except (OSError, DataError):
        return False


def save_weka_model(model: WekaModel, path: PathLike) -> None:
    """Write a file that the Explorer and Weka's -l can load. A name that ends in .gz is compressed."""
    is_packed = Path(path).suffix.lower() == ".gz"
    write_bytes(path, gzip.compress(model.content, compresslevel=6, mtime=0) if is_packed else model.content)


def load_weka_model(path: PathLike, *, like: Table | None = None) -> WekaModel:
    """Read a .model file, allowing only Weka's learners and harmless JDK classes.

    `like` is the training data, or its header. Only a model that was saved without a header needs it.
    """
    content = model_bytes(path)
    try:
        return WekaModel.admitted(content, like=like)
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
