"""The parts of a file's name."""

import os
from pathlib import Path

from arfftools.core.atomic import PathLike
from arfftools.formats import text


def stem(path: PathLike) -> str:
    """The file's name without its endings, as valid Unicode."""
    if text.is_standard_stream(path):
        return "data"
    name = Path(os.path.realpath(path)).name if Path(path).is_dir() else _without_gz(path).stem
    return os.fsencode(name).decode(errors="replace")


def ending(path: PathLike) -> str:
    """The ending before any .gz, in lower case and without its dot."""
    return _without_gz(path).suffix.lower().lstrip(".")


def _without_gz(path: PathLike) -> Path:
    return Path(path).with_suffix("") if Path(path).suffix.lower() == ".gz" else Path(path)
