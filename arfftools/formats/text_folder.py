"""A folder of texts with a subfolder for each class, as Weka's TextDirectoryLoader reads it."""

import os
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError, note
from arfftools.core.plurals import counted
from arfftools.core.progress import track
from arfftools.core.table import Attribute, Table
from arfftools.formats.endings import stem
from arfftools.formats.text import read_text

CLASS_NAME = "@@class@@"
_CLUTTER = ("thumbs.db", "desktop.ini", "__macosx")


def read_texts(path: PathLike, *, encoding: str | None = None, keep_extra: bool = False) -> Table:
    """A row for each file, in the order of the names.

    `keep_extra` is for texts that are to be labelled: they need no subfolders, and keep their files' names.
    """
    folder = Path(path)
    classes = [each for each in _entries(folder) if each.is_dir()]
    files = [(file, float(code)) for code, each in enumerate(classes) for file in _files(each)]
    loose = [each for each in _entries(folder) if each.is_file()]
    if keep_extra:
        files += [(file, np.nan) for file in loose]
    if not files:
        raise DataError(
            "this is a folder, but not one of texts with a subfolder for each class",
            where=path,
            hint="name a data file, or sort the texts into subfolders such as spam and ham",
        )
    if loose and not keep_extra:
        note(f"{path}: left out, being in no class's subfolder: {counted(len(loose), 'file')}")
    columns = {"text": [_text_of(file, encoding) for file, _ in track(files, "Reading")]}
    if keep_extra:
        columns["filename"] = [_valid(file.relative_to(folder).as_posix()) for file, _ in files]
    attributes = [Attribute(name, "string", tuple(texts)) for name, texts in columns.items()]
    attributes.append(Attribute.nominal(CLASS_NAME, (_valid(each.name) for each in classes)))
    values = np.column_stack([*[np.arange(len(files))] * len(columns), [code for _, code in files]])
    table = Table(attributes, values, relation=stem(path))
    return table if classes else table.without([CLASS_NAME])


def _entries(folder: Path) -> list[Path]:
    """Without what the system leaves in folders."""
    return sorted(
        e for e in folder.iterdir() if not e.name.startswith(".") and e.name.lower() not in _CLUTTER
    )


def _files(folder: Path) -> Iterator[Path]:
    for entry in _entries(folder):
        if entry.is_file():
            yield entry
        elif entry.is_dir() and not entry.is_symlink():
            yield from _files(entry)


def _text_of(file: Path, encoding: str | None) -> str:
    content = read_text(file, encoding=encoding)
    if "\0" in content or content.startswith("%PDF-"):
        raise DataError("this is not a plain text", where=file, hint="move it out of the folder of texts")
    return content


def _valid(name: str) -> str:
    return os.fsencode(name).decode(errors="replace")
