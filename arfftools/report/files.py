"""Saving a report in the format that its name asks for, and loading a run file."""

import json
from pathlib import Path

from arfftools.core.atomic import PathLike, write_bytes
from arfftools.core.errors import ArffToolsError, DataError, UsageError
from arfftools.report.model import Report
from arfftools.report.run_file import report_from_document, run_document, to_json


def save_report(report: Report, path: PathLike) -> None:
    """Write as .pdf, .html, .json or .txt."""
    match Path(path).suffix.lower():
        case ".pdf":
            from arfftools.report.pdf import render_pdf

            content = render_pdf(report)
        case ".html" | ".htm":
            from arfftools.report.html import render_page

            content = render_page(report).encode()
        case ".json":
            content = to_json(run_document(report)).encode()
        case ".txt":
            content = f"{report}\n".encode()
        case _:
            raise UsageError("a report's name must end in .pdf, .html, .json or .txt", where=path)
    write_bytes(path, content)


def load_report(path: PathLike) -> Report:
    """The report in a run file, as saved with a .json name or printed by --json."""
    try:
        return report_from_document(json.loads(Path(path).read_bytes()))
    except ArffToolsError as error:
        error.where = str(path)
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise DataError(
            "this is not an arfftools run file, or it is damaged",
            where=path,
            hint="make one by adding --report run.json to a command",
        ) from error
