"""When a data file may be replaced by a changed version of itself."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import zip_longest

from arfftools.core.atomic import PathLike
from arfftools.core.errors import UsageError
from arfftools.core.overwriting import is_same_file, rewriting
from arfftools.formats import text
from arfftools.formats.endings import input_format, output_format
from arfftools.formats.options import ReadOptions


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


def _lost(path: PathLike, written_as: str, options: ReadOptions) -> str | None:
    kind = input_format(path, options.get("format"))
    if kind != written_as:
        return "its format"
    if kind == "excel":
        return "all but the values of one sheet"
    if kind == "parquet":
        from arfftools.formats.parquet import is_ours

        return None if is_ours(path) else "its column types"
    content = text.read_text(path, encoding=options.get("encoding"))
    if kind in ("csv", "tsv"):
        return _lost_cell(path, content, "," if kind == "csv" else "\t", options)
    if kind == "arff":
        content = re.split(r"(?im)^\s*@data\b", content, maxsplit=1)[-1]
    unread = {
        "arff": r"""(?m)^(?:[^'"%\n]|'[^'\n]*'|"[^"\n]*")*+%.*\w""",
        "xrff": "<!--|<property",
        "libsvm": "#|qid:",
    }
    return "its comments" if re.search(unread[kind], content) else None


def _lost_cell(path: PathLike, content: str, separator: str, options: ReadOptions) -> str | None:
    """A title, a total, a currency or a date's spelling: whatever does not come back when it is written."""
    import csv
    import io
    import tempfile
    from pathlib import Path

    from arfftools.formats.files import read, write

    with tempfile.TemporaryDirectory() as folder:
        write(read(path, **options), copy := Path(folder, "copy.csv"), separator=separator)
        versions = [content, text.read_text(copy)]
    csv.field_size_limit(max(csv.field_size_limit(), *map(len, versions)))
    rows = [filter(any, csv.reader(io.StringIO(each, newline=""), delimiter=separator)) for each in versions]
    for before, after in zip_longest(*rows, fillvalue=()):
        for cell, written in zip_longest(before, after, fillvalue=""):
            if _value(cell) != _value(written):
                return f"{cell[:40]!r} as it is written"
    return None


def _value(cell: str) -> float | str:
    try:
        return "" if cell.strip() in ("?", "NA", "NaN") else float(cell)
    except ValueError:
        return cell.strip()
