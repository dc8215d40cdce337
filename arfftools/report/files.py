"""Saving a report in the format that its name asks for."""

from pathlib import Path

from arfftools.core.atomic import PathLike, write_bytes
from arfftools.core.errors import UsageError
from arfftools.report.content import ReportContent
from arfftools.report.run_file import run_document, to_json


def save_report(report: ReportContent, path: PathLike) -> None:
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
            from arfftools.report.terminal import render_text

            content = f"{render_text(report)}\n".encode()
        case _:
            raise UsageError("a report's name must end in .pdf, .html, .json or .txt", where=path)
    write_bytes(path, content)
