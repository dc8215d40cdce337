"""Saving and loading models: native ones as archives of plain data, and Weka's as its own .model files."""

from pathlib import Path

from arfftools.core.archive import Archive, open_archive, write_archive
from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError
from arfftools.core.fitted import Arrays, Fields
from arfftools.core.learning import Model
from arfftools.core.table import Table
from arfftools.learners.saved_version_1 import migrated
from arfftools.learners.weka_engine import WekaModel
from arfftools.learners.weka_files import is_weka_model, load_weka_model, save_weka_model
from arfftools.schemes.storage import packed, restore, unpacked

KIND, VERSION = "classifier", 2


def save_model(model: Model, path: PathLike) -> None:
    """Write a classifier. One that Weka fitted becomes a .model file that the Explorer opens."""
    if isinstance(model, WekaModel):
        save_weka_model(model, path)
    else:
        write_archive(Archive(KIND, VERSION, *embedded(model)), path)


def load_model(path: PathLike, *, like: Table | None = None) -> Model:
    """Read a classifier that arfftools or Weka saved. No file can run code of its own."""
    if Path(path).is_file() and is_weka_model(path):
        return load_weka_model(path, like=like)
    with open_archive(path, KIND, newest_version=VERSION) as archive:
        return restored(archive.fields, archive.arrays)


def embedded(model: Model, prefix: str = "") -> tuple[Fields, Arrays]:
    """A model as JSON fields and arrays, to be part of another archive. Array names start with `prefix`."""
    fields, arrays = packed(model.state(), prefix)
    return {"version": VERSION, **fields}, arrays


def restored(fields: Fields, arrays: Arrays, prefix: str = "") -> Model:
    """The model that was `embedded`. Call this inside `open_archive`, which reports damage."""
    if fields["version"] > VERSION:
        raise DataError("a newer arfftools saved this model", hint="upgrade arfftools")
    state = migrated(fields, arrays, prefix) if fields["version"] == 1 else unpacked(fields, arrays)
    if state.header.class_index is None:
        raise ValueError("it has no class")
    return restore(state, Model)  # type: ignore[type-abstract]
