"""A report as PDF. The Typst template reads JSON, so users' text is never taken for markup."""

import json
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

import matplotlib as mpl
import typst

from arfftools.core.errors import DataError, note
from arfftools.report.content import ReportContent
from arfftools.report.layout import Layout

_TEMPLATE = Path(__file__).with_name("templates") / "report.typ"
_DRAWING_ALONE = b"""
#set document(date: datetime.today())
#set page(width: auto, height: auto, margin: 0pt)
#image("drawing.svg")
"""


def render_pdf(report: ReportContent) -> bytes:
    layout = Layout(report)
    files = {**layout.files, "report.json": json.dumps(layout.document).encode()}
    return _typeset(_TEMPLATE.read_bytes(), files)


def drawing_pdf(svg: bytes) -> bytes:
    """A chart as a vector PDF of its own size, which LaTeX can include."""
    return _typeset(_DRAWING_ALONE, {"drawing.svg": svg})


def _typeset(source: bytes, files: Mapping[str, bytes]) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        for name, content in {**files, "main.typ": source}.items():
            Path(folder, name).write_bytes(content)
        try:
            return _compiled(Path(folder, "main.typ"), Path(folder))
        except typst.TypstError as error:
            raise DataError(f"the PDF could not be made: {error}", hint="write .html instead") from error


def _compiled(source: Path, folder: Path) -> bytes:
    """Bundled fonts come first: they look the same everywhere, and searching the system's is slow."""
    # Not matplotlib's whole folder, whose LastResort font draws a placeholder for every letter.
    for font in Path(mpl.get_data_path(), "fonts", "ttf").glob("DejaVuSans*.ttf"):
        shutil.copyfile(font, folder / font.name)
    for bundled_only in (True, False):
        compiler = typst.Compiler(source, folder, [folder], ignore_system_fonts=bundled_only)
        try:
            # Only under PDF/A is a letter that no font has an error, rather than an empty box.
            return _pdf(compiler, ["a-2b"])
        except typst.TypstError as error:
            if "could not be displayed" not in error.message:
                raise
    note(
        "no installed font has some of this report's letters: they show as boxes in the PDF, but not in HTML"
    )
    return _pdf(compiler, [])


def _pdf(compiler: typst.Compiler, standards: list["typst.PDFStandard"]) -> bytes:
    content = compiler.compile(format="pdf", pdf_standards=standards)
    assert isinstance(content, bytes)
    return content
