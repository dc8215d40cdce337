"""The formats that a report can be saved in. Commands check names with this before any work starts."""

from pathlib import Path

from arfftools.core.atomic import PathLike
from arfftools.core.errors import UsageError


def report_ending(path: PathLike) -> str:
    """The ending of a report's name, in lower case."""
    ending = Path(path).suffix.lower()
    if ending not in (".pdf", ".html", ".htm", ".tex", ".md", ".csv", ".json", ".txt"):
        raise UsageError(
            "a report's name must end in .pdf, .html, .tex, .md, .csv, .json or .txt", where=path
        )
    return ending
