"""What a reader needs in order to repeat a run."""

from __future__ import annotations

import hashlib
import os
import sys
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from arfftools.core.atomic import PathLike
from arfftools.core.version import VERSION, WEKA_VERSION


@dataclass(frozen=True)
class Provenance:
    """When a run was made, with which versions and options, and the SHA-256 of each input."""

    created: str
    versions: Mapping[str, str]
    options: Mapping[str, str]
    inputs: Mapping[str, str]


def provenance(
    options: Mapping[str, object], inputs: Iterable[PathLike] = (), *, used_weka: bool = False
) -> Provenance:
    """Record a run. `options` include its seed. Inputs appear by name only, to keep home folders private."""
    versions = {"arfftools": VERSION, "Python": sys.version.split()[0]}
    for name, module in {"NumPy": "numpy", "scikit-learn": "sklearn"}.items():
        if module in sys.modules:
            versions[name] = sys.modules[module].__version__
    if used_weka:
        versions["Weka"] = WEKA_VERSION
    paths = list(dict.fromkeys(Path(path).absolute() for path in inputs if Path(path).exists()))
    return Provenance(
        created=time.strftime("%Y-%m-%d %H:%M UTC", time.gmtime()),
        versions=versions,
        options={name: str(value) for name, value in options.items() if value is not None},
        inputs={_distinct_name(path, paths): _digest(path) for path in paths},
    )


def _distinct_name(path: Path, paths: list[Path]) -> str:
    namesakes = [other for other in paths if other.name == path.name]
    return path.name if len(namesakes) == 1 else path.relative_to(os.path.commonpath(namesakes)).as_posix()


def _digest(path: Path) -> str:
    """A file's hash, or for a folder the hash of its files' hashes."""
    if path.is_dir():
        files = sorted(file for file in path.rglob("*") if file.is_file())
        return hashlib.sha256("".join(map(_digest, files)).encode()).hexdigest()
    if not path.is_file():
        return "a stream"
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
