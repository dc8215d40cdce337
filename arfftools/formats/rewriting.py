"""When a data file may be replaced by a changed version of itself."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import zip_longest

from arfftools.core.atomic import PathLike
from arfftools.core.errors import UsageError
from arfftools.core.overwriting import is_same_file, rewriting
from arfftools.formats import text
from arfftools.formats.files import read, write
from arfftools.formats.options import ReadOptions
from arfftools.formats.registry import Format, input_format, output_format


@contextmanager
def in_place(
    pairs: Iterable[tuple[PathLike, PathLike]], options: ReadOptions, named_format: str | None = None
) -> Iterator[None]:
    """Let each source be its own target, if reading and writing it keeps all that it holds."""
    rewritten = [(source, target) for source, target in pairs if is_same_file(source, target)]
    for source, target in rewritten:
        if lost := _lost(source, output_format(target, named_format), options):
            raise UsageError(
                f"writing here would overwrite an input, and lose {lost}",
                where=target,
                hint="choose another name",
            )
    with rewriting(*(target for _, target in rewritten)):
        yield


def lost_from_arff(path: PathLike, options: ReadOptions) -> str | None:
    rows = re.split(r"(?im)^\s*@data\b", _content(path, options), maxsplit=1)[-1]
    has_comments = re.search(r"""(?m)^(?:[^'"%\n]|'[^'\n]*'|"[^"\n]*")*+%.*\w""", rows)
    return "the comments among its rows" if has_comments else None


def lost_from_xrff(path: PathLike, options: ReadOptions) -> str | None:
    has_more = re.search('<!--|<property (?!name="weight")', _content(path, options))
    return "its comments or metadata" if has_more else None


def lost_from_libsvm(path: PathLike, options: ReadOptions) -> str | None:
    return "its comments or queries" if re.search("#|qid:", _content(path, options)) else None


def lost_from_csv(path: PathLike, options: ReadOptions, *, separator: str = ",") -> str | None:
    """A title, a total, a currency or a date's spelling: whatever does not come back when it is written."""
    import csv
    import io
    import tempfile
    from pathlib import Path

    with tempfile.TemporaryDirectory() as folder:
        write(
            read(path, **options | {"relabel": None, "missing": None}),
            copy := Path(folder, "copy.csv"),
            separator=separator,
        )
        versions = [_content(path, options), text.read_text(copy)]
    csv.field_size_limit(max(csv.field_size_limit(), *map(len, versions)))
    rows = [filter(any, csv.reader(io.StringIO(each, newline=""), delimiter=separator)) for each in versions]
    for before, after in zip_longest(*rows, fillvalue=()):
        for cell, written in zip_longest(before, after, fillvalue=""):
            if _value(cell) != _value(written):
                return f"{cell[:40]!r} as it is written"
    return None


def _lost(path: PathLike, written_as: Format, options: ReadOptions) -> str | None:
    if (kind := input_format(path, options.get("format"))) is not written_as:
        return "its format"
    lost: str | None = kind.call(kind.lost, path, options) if kind.lost else "all but the values of one table"
    return lost


def _content(path: PathLike, options: ReadOptions) -> str:
    return text.read_text(path, encoding=options.get("encoding"))


def _value(cell: str) -> float | str:
    try:
        return "" if cell.strip() in ("?", "NA", "NaN") else float(cell)
    except ValueError:
        return cell.strip()
