"""The file that holds a saved model: a zip of JSON and plain arrays, so loading one runs no code."""

import io
import json
import math
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arfftools.core.atomic import PathLike, atomic_output, open_input, refuse_folder
from arfftools.core.errors import ArffToolsError, DataError, UsageError

MAX_UNPACKED_BYTES = 8 << 30
_MANIFEST = "manifest.json"
USER_BASE = "face user base"  # Any other kind can be trained again, but this one holds the data itself.
_COMMANDS = {
    USER_BASE: "faces enroll",
    "face space": "faces eigen",
    "detector": "faces train",
    "skin model": "skin train",
    "classifier": "classify",
    "clusterer": "cluster",
}
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, AttributeError,
           RuntimeError, OSError)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Archive:
    """`kind` names what is stored, such as "face detector"; each kind numbers its own format versions."""

    kind: str
    version: int
    fields: Mapping[str, Any]
    arrays: Mapping[str, NDArray[Any]]


def write_archive(archive: Archive, path: PathLike) -> None:
    """Save atomically. The same archive always gives the same bytes."""
    if archive.kind != USER_BASE and stored_kind(path) == USER_BASE:
        raise UsageError(
            f"this is a {USER_BASE}, and saving a {archive.kind} over it would lose the people enrolled",
            where=path,
            hint="choose another name, or delete the file first",
        )
    manifest = {"kind": archive.kind, "version": archive.version, "fields": archive.fields}
    with atomic_output(path) as stream, zipfile.ZipFile(stream, "w") as bundle:
        bundle.writestr(zipfile.ZipInfo(_MANIFEST), json.dumps(manifest), zipfile.ZIP_DEFLATED)
        for name, array in archive.arrays.items():
            content = io.BytesIO()
            np.save(content, np.asarray(array, order="C"), allow_pickle=False)
            bundle.writestr(zipfile.ZipInfo(f"{name}.npy"), content.getvalue(), zipfile.ZIP_DEFLATED, 1)


@contextmanager
def open_archive(path: PathLike, kind: str, *, newest_version: int) -> Iterator[Archive]:
    """Load an archive. A lookup, type or value error inside the block is reported as a damaged file."""
    refuse_folder(path, "cannot read a model")
    if not Path(path).is_file():
        raise DataError("there is no such model file", where=path)
    if not _begins_as_archive(path):
        raise DataError(
            f"this is not a model file, so not an arfftools {kind}",
            where=path,
            hint="give the file that training saved, as with -d",
        )
    try:
        with zipfile.ZipFile(path) as bundle:
            if sum(member.file_size for member in bundle.infolist()) > MAX_UNPACKED_BYTES:
                raise DataError(f"it unpacks to more than {MAX_UNPACKED_BYTES >> 30} GiB", where=path)
            manifest = json.loads(bundle.read(_MANIFEST))
            if manifest["kind"] != kind:
                raise DataError(
                    f"this is a {manifest['kind']}, but a {kind} is needed here",
                    where=path,
                    hint=f"make one with: arfftools {_COMMANDS[kind]} ... -d NEW.model"
                    if kind in _COMMANDS
                    else None,
                )
            if manifest["version"] > newest_version:
                raise DataError("a newer arfftools saved this model", where=path, hint="upgrade arfftools")
            names = [name for name in bundle.namelist() if name.endswith(".npy")]
            arrays = {name.removesuffix(".npy"): _array(bundle.read(name)) for name in names}
        yield Archive(kind, manifest["version"], manifest["fields"], arrays)
    except ArffToolsError:
        raise
    except _DAMAGE as error:
        raise DataError(
            f"this is not an arfftools {kind}, or it is damaged ({error})",
            where=path,
            hint="copy the file again, or train the model again",
        ) from error


def _begins_as_archive(path: PathLike) -> bool:
    """True even of one that was cut short. Workbooks are zips too, and are known by their ending."""
    with open_input(path) as stream:
        return b"PK".startswith(stream.read(2)) and not Path(path).suffix.lower().startswith((".xls", ".ods"))


def stored_kind(path: PathLike) -> object:
    if Path(path).is_file():
        with suppress(OSError, *_DAMAGE), zipfile.ZipFile(path) as bundle:
            return json.loads(bundle.read(_MANIFEST))["kind"]
    return None


def _array(content: bytes) -> NDArray[Any]:
    stream = io.BytesIO(content)
    np.lib.format.read_magic(stream)
    shape, _, dtype = np.lib.format.read_array_header_1_0(stream)
    # np.load would allocate whatever the header claims before finding that the data is not there.
    return np.frombuffer(content, dtype, math.prod(shape), stream.tell()).reshape(shape).copy()
