"""Which format a file has."""

import re
import sys
from pathlib import Path
from typing import Literal

from arfftools.core.atomic import PathLike
from arfftools.core.errors import UsageError
from arfftools.formats import text

Format = Literal["arff", "xrff", "csv", "tsv", "excel", "parquet", "libsvm"]

_ENDINGS: dict[str, Format] = {
    "arff": "arff",
    "xrff": "xrff",
    "csv": "csv",
    "tsv": "tsv",
    "tab": "tsv",
    "xlsx": "excel",
    "excel": "excel",
    "parquet": "parquet",
    "pq": "parquet",
    "libsvm": "libsvm",
    "svm": "libsvm",
    "svmlight": "libsvm",
}
_ONLY_READ: dict[str, Format] = dict.fromkeys(("xls", "xlsm", "xlsb", "ods"), "excel")
_CHOICES = "arff, xrff, csv, tsv, xlsx, parquet or libsvm"

_OPENING_BYTES = 1 << 16
_SIGNS: dict[Format, bytes] = {
    "parquet": rb"\APAR1",
    "excel": rb"\A(PK\x03\x04|\xd0\xcf\x11\xe0)",
    "xrff": rb"<dataset\b",
    "arff": rb"(?im)(^|\xbf)\s*@(relation|attribute)\s|\A\s*%.*\n\s*%",
    "libsvm": rb"\A(#.*\n)*[-+.0-9eE]+( qid:\d+)?( +\d+:[-+.0-9eE]+)+ *(#.*)?(\r?\n|\Z)",
}


def is_data_file(path: PathLike) -> bool:
    """Whether a file exists and ends like data. Hidden files and Excel's lock files do not count."""
    known = _ending(path) in {**_ENDINGS, **_ONLY_READ}
    return known and not Path(path).name.startswith((".", "~$")) and Path(path).is_file()


def input_format(path: PathLike, named: str | None = None) -> Format:
    """The format named, or that of the ending, or else what the first bytes show."""
    if named is not None:
        return _named(named, {**_ENDINGS, **_ONLY_READ})
    if known := {**_ENDINGS, **_ONLY_READ}.get(_ending(path)):
        return known
    if text.is_standard_stream(path):
        opening = sys.stdin.buffer.peek(_OPENING_BYTES) if hasattr(sys.stdin.buffer, "peek") else b""
    else:  # Looking into any other pipe would use it up.
        opening = next(text.byte_blocks(path, size=_OPENING_BYTES), b"") if Path(path).is_file() else b""
    if not opening or opening.startswith(b"\x1f\x8b"):
        return "arff"
    signs = (
        name
        for name, sign in _SIGNS.items()
        if re.search(sign, opening) or re.search(sign, opening.replace(b"\0", b""))
    )
    return next(signs, "csv")


def output_format(path: PathLike, named: str | None = None) -> Format:
    """The format named, or that of the ending. Standard output and devices get ARFF."""
    if named is not None:
        return _named(named, _ENDINGS)
    if text.is_standard_stream(path) or (
        Path(path).exists() and not Path(path).is_file() and not _ending(path)
    ):
        return "arff"
    if _ending(path) not in _ENDINGS:
        raise UsageError(
            "the name does not say which format to write", where=path, hint=f"end it in {_CHOICES}"
        )
    return _ENDINGS[_ending(path)]


def stem(path: PathLike) -> str:
    """The file's name without its endings."""
    return "data" if text.is_standard_stream(path) else _without_gz(path).stem


def _named(name: str, known: dict[str, Format]) -> Format:
    if (found := known.get(name.lower().lstrip("."))) is None:
        raise UsageError(f"{name!r} is not a known format", hint=f"use {_CHOICES}")
    return found


def _ending(path: PathLike) -> str:
    return _without_gz(path).suffix.lower().lstrip(".")


def _without_gz(path: PathLike) -> Path:
    return Path(path).with_suffix("") if Path(path).suffix.lower() == ".gz" else Path(path)
