"""C4.5's files: STEM.names declares the class and the attributes, and STEM.data and STEM.test hold rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError, note
from arfftools.core.table import Attribute, Table
from arfftools.formats.arff.blocks import Block
from arfftools.formats.arff.findings import Findings, Place, shown
from arfftools.formats.arff.intended_text import in_quotes
from arfftools.formats.arff.rows import RowReader
from arfftools.formats.arff.values import CellOptions
from arfftools.formats.endings import ending, stem
from arfftools.formats.retyping import retyped
from arfftools.formats.text import input_name, read_text

_COMMENT = re.compile(r"(\\.)|\|.*")
# A full stop ends an entry if a blank follows. So does the end of a line, unless a list goes on.
_ENTRY = re.compile(r"(?=\S)((?:\\.|[,:]\s*+|\s*+(?=,)|\.(?=\S)|[^.\n])*+)\.?")
_DECLARATION = re.compile(r"((?:\\.|[^:,])++):(?!=)((?:\\.|:(?=\S)|[^:])++)")
_FIELD = re.compile(r"(?:\\.|[^,])++")
_ESCAPE = re.compile(r"\\(.)")
_ROW_END = re.compile(r"(?m)(?<!\\)\.[ \t]*$")
_AWKWARD_CELL = re.compile(r"""(?<![^,\n])[ \t]*+(?=[^,\n]*?(?:['"%{}\\]|[ \t]++[^,\n]))((?:\\.|[^,\n])*+)""")


@dataclass(frozen=True)
class _Names:
    header: Table
    ignored: list[str]
    undeclared: list[str]  # Nominal, with the labels that the rows turn out to have.


def has_names(path: PathLike) -> bool:
    """Whether this is a .data or .test file with a .names file that declares it. Many only describe it."""
    if ending(path) not in ("data", "test") or not (names := _beside(path, "names")).is_file():
        return False
    try:
        _read_names(names, "latin-1")
    except DataError as error:
        if re.search(r"(?m)^\S+:\s*continuous\.?\s*$", read_text(names, encoding="latin-1")):
            note(f"{path} is read without its names, because of {error.where}: {error.message}")
        return False
    return True


def read_c45(
    path: PathLike, *, encoding: str | None = None, repair: bool = False, missing: Sequence[str] = ()
) -> Table:
    """The rows of a .data or .test file. A .names file stands for the .data file beside it."""
    names = _read_names(_beside(path, "names"), encoding)
    path = _beside(path, "data") if ending(path) == "names" else path
    findings = Findings(input_name(path), repair=repair)
    rows = _ROW_END.sub("", _without_comments(path, encoding))
    rows = _AWKWARD_CELL.sub(lambda cell: in_quotes(_plain(cell[1])), rows)
    reader = RowReader(names.header, CellOptions(missing=frozenset(missing)), findings)
    reader.feed(Block(rows.encode(), origin=lambda line: Place(line + 1)))
    reader.finish()
    table = reader.take().without(names.ignored)
    findings.announce()
    return retyped(table, {"types": dict.fromkeys(names.undeclared, "nominal")})


def _read_names(path: Path, encoding: str | None) -> _Names:
    content = _without_comments(path, encoding)
    entries = [entry for entry in _ENTRY.finditer(content) if entry[1]]
    kinds: dict[str, str] = {}
    for number, entry in enumerate(entries):
        declaration = _DECLARATION.fullmatch(entry[1])
        if number == 0 and len(entries) > 1 and not declaration:
            continue
        if number == 0 or not declaration or _plain(declaration[1]) in kinds:
            wanted = (
                "a new attribute, as in 'age: continuous.'"
                if number
                else "a list of classes with attributes below"
            )
            raise DataError(
                f"{shown(entry[1])} is not {wanted}",
                where=f"{path}:{content.count(chr(10), 0, entry.start()) + 1}",
                hint="if this file only describes the data, give the .data file itself",
            )
        kinds[_plain(declaration[1])] = declaration[2].strip()
    if not kinds:
        raise DataError("no attributes are declared", where=path, hint="give the .data file itself")
    # C5.0 names an attribute where C4.5 lists the classes.
    if (target := _plain(entries[0][1])) not in kinds:
        target = "Class" + "_" * ("Class" in kinds)
        kinds[target] = entries[0][1]
    attributes = [_attribute(name, kind) for name, kind in kinds.items()]
    header = Table(attributes, np.empty((0, len(attributes))), relation=stem(path))
    return _Names(
        header.replace(class_index=header.index_of(target)),
        [name for name, kind in kinds.items() if kind.lower() in ("ignore", "label")],
        [name for name, kind in kinds.items() if re.fullmatch(r"(?i)discrete\s*\d*", kind)],
    )


def _attribute(name: str, kind: str) -> Attribute:
    if kind.lower() == "continuous":
        return Attribute(name)
    if re.fullmatch(r"(?i)ignore|label|discrete\s*\d*", kind):
        return Attribute(name, "string")
    labels = map(_plain, _FIELD.findall(kind.removeprefix("[ordered]")))
    return Attribute.nominal(name, dict.fromkeys(filter(None, labels)))


def _without_comments(path: PathLike, encoding: str | None) -> str:
    content = read_text(path, encoding=encoding).replace("\r\n", "\n").replace("\r", "\n")
    return _COMMENT.sub(r"\1", content) if "|" in content else content


def _plain(field: str) -> str:
    """C4.5 takes any run of blanks within a name for one."""
    return _ESCAPE.sub(r"\1", " ".join(field.split()))


def _beside(path: PathLike, wanted: str) -> Path:
    name = Path(Path(path).name.removesuffix(".gz")).stem
    choices = [Path(path).parent / f"{name}.{each}" for each in (wanted, wanted.upper(), f"{wanted}.gz")]
    return next(filter(Path.is_file, choices), choices[0])
