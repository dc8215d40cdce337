"""Every problem of a file in one pass, and whether other readers would take the file as we do."""

import math
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError, Note
from arfftools.core.plurals import counted
from arfftools.core.table import Table
from arfftools.formats.arff.findings import FileError, Findings, Place, Problem
from arfftools.formats.arff.read import read_tables
from arfftools.formats.arff.values import CellOptions
from arfftools.formats.date_pattern import DEFAULT_CENTURY
from arfftools.formats.registry import ARFF, XRFF, Format, input_format
from arfftools.formats.text import input_name, is_standard_stream

Outcome = Literal["same", "refuses", "differs", "unknown"]

SHOWN_OF_EACH_KIND = 10
_VERDICTS = {
    "same": "reads it the same way",
    "refuses": "refuses it",
    "differs": "reads it differently",
    "unknown": "not compared",
}


@dataclass(frozen=True)
class Verdict:
    """What another reader makes of a file."""

    outcome: Outcome
    detail: str = ""


_HAS_ERRORS = Verdict("unknown", "the file has no one meaning to compare with")


@dataclass(frozen=True, repr=False)
class Validation:
    """`problems` is in the file's order. `unlisted` counts those of each kind that it leaves out.

    `readers` has a verdict for Weka and for liac-arff, where the format is one that they read.
    """

    file: str
    rows: int
    attributes: int
    errors: int
    notes: int
    problems: tuple[Problem, ...]
    unlisted: dict[str, int]
    readers: dict[str, Verdict]

    @property
    def valid(self) -> bool:
        return self.errors == 0

    def __repr__(self) -> str:
        return "\n".join(_lines(self))


def validate(
    path: PathLike,
    *,
    encoding: str | None = None,
    century: int = DEFAULT_CENTURY,
    zone: str = "UTC",
    each_kind: int | None = SHOWN_OF_EACH_KIND,
) -> Validation:
    """Find every problem in a file, and whether Weka and liac-arff would read it alike.

    Parameters
    ----------
    path
        A data file of any format.
    encoding, century, zone
        As for `read`.
    each_kind
        How many problems of each kind are listed. None lists all.

    Returns
    -------
    Validation
        It prints as the command does. `valid` is true if there is no error.

    Examples
    --------
    >>> arfftools.validate("iris.arff").valid
    True
    """
    findings = Findings(input_name(path), survey=True, keep=math.inf if each_kind is None else each_kind)
    kind, options = None, CellOptions(century, zone)
    rows = width = 0
    try:
        kind = input_format(path)
        for table in _batches(path, kind, findings, options, encoding):
            rows, width = rows + len(table), len(table.attributes)
    except DataError as error:
        if not isinstance(error, FileError):
            where = "" if error.where in (None, findings.file) else f"{error.where}: "
            findings.fatal("unreadable", Place(), where + error.message, hint=error.hint)
    errors, notes = (findings.total(severity) for severity in ("error", "note"))
    readers = {"Weka": _weka_verdict(findings)} if kind in (ARFF, XRFF) else {}
    if kind is ARFF:
        readers["liac-arff"] = _liac_verdict(path, options, encoding) if not errors else _HAS_ERRORS
    problems = sorted(findings.problems, key=lambda problem: (problem.line or 0, problem.column or 0))
    return Validation(
        findings.file, rows, width, errors, notes, tuple(problems), findings.unlisted(), readers
    )


def _lines(result: Validation) -> Iterator[str]:
    for problem in result.problems:
        yield f"{problem.place.within(result.file)}: {problem.severity}: {problem.description}"
        if problem.hint:
            yield f"  hint: {problem.hint}"
    for kind, count in result.unlisted.items():
        yield f"{result.file}: and {count:,} more of the kind {kind!r}"
    summary = f"valid, {counted(result.rows, 'row')}, {counted(result.attributes, 'attribute')}"
    summary = summary if result.valid else counted(result.errors, "error")
    yield f"{result.file}: {summary}" + (f", {counted(result.notes, 'note')}" if result.notes else "")
    for reader, verdict in result.readers.items():
        yield f"  {reader}: {_VERDICTS[verdict.outcome]}" + (f" ({verdict.detail})" if verdict.detail else "")


def _batches(
    path: PathLike, kind: Format, findings: Findings, options: CellOptions, encoding: str | None
) -> Iterable[Table]:
    if kind is ARFF:
        return read_tables(path, findings, options, encoding=encoding, whole=False)
    if kind is XRFF:
        from arfftools.formats.xrff.read import read_xrff_table

        return [read_xrff_table(path, findings, options)]
    return _other_format(path, findings, options, encoding)


def _other_format(
    path: PathLike, findings: Findings, options: CellOptions, encoding: str | None
) -> Iterator[Table]:
    from arfftools.formats.files import read_batches

    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always", Note)
        yield from read_batches(path, encoding=encoding, century=options.century, zone=options.zone)
    for message in dict.fromkeys(str(each.message) for each in notes if each.category is Note):
        findings.remark("note", Place(), message.removeprefix(f"{findings.file}: "), "same")


def _weka_verdict(findings: Findings) -> Verdict:
    """This follows from the problems found, so it needs no Java."""
    if "refuses" in findings.weka_outcomes:
        return Verdict("refuses")
    if findings.total("error"):
        return _HAS_ERRORS
    return Verdict("differs" if "misreads" in findings.weka_outcomes else "same")


def _liac_verdict(path: PathLike, options: CellOptions, encoding: str | None) -> Verdict:
    from arfftools.formats.arff.liac_check import liac_difference

    if is_standard_stream(path) or not Path(path).is_file():
        return Verdict("unknown", "a pipe cannot be read a second time")
    ours = read_tables(path, Findings(input_name(path), survey=True), options, encoding=encoding, whole=False)
    return Verdict(*liac_difference(path, ours, encoding))
