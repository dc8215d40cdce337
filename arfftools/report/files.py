"""Saving a report in the format that its name asks for."""

import re
from collections.abc import Mapping
from pathlib import Path

from arfftools.core.atomic import PathLike, write_bytes
from arfftools.report.content import ReportContent
from arfftools.report.endings import report_ending
from arfftools.report.run_file import run_document, to_json


def save_report(report: ReportContent, path: PathLike) -> None:
    """Write in the format of the name's ending. LaTeX and Markdown get their figures in a folder."""
    # LaTeX cannot take every character in the name of a figure's file.
    folder = re.sub(r"[^A-Za-z0-9_-]", lambda odd: f"{ord(odd[0]):x}", Path(path).stem.replace(" ", "-"))
    folder = f"{folder[:200]}-figures"
    figures: Mapping[str, bytes] = {}
    match report_ending(path):
        case ".pdf":
            from arfftools.report.pdf import render_pdf

            content = render_pdf(report)
        case ".html" | ".htm":
            from arfftools.report.html import render_page

            content = render_page(report).encode()
        case ".tex":
            from arfftools.report.latex import render_latex

            content, figures = render_latex(report, folder)
        case ".md":
            from arfftools.report.markdown import render_markdown

            content, figures = render_markdown(report, folder)
        case ".csv":
            from arfftools.report.spreadsheet import render_csv

            content = render_csv(report)
        case ".json":
            content = to_json(run_document(report)).encode()
        case _:
            from arfftools.report.terminal import render_text

            content = f"{render_text(report)}\n".encode()
    for name, figure in figures.items():
        write_bytes(Path(path).parent / name, figure)
    write_bytes(path, content)
