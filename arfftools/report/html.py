"""A report as one self-contained HTML file, with no scripts."""

import base64
import html

import jinja2

from arfftools.report.layout import Layout
from arfftools.report.model import Report


def render_page(report: Report) -> str:
    layout = Layout(report)

    def embedded(name: str) -> str:
        kind = name.rpartition(".")[2].replace("svg", "svg+xml")
        return f"data:image/{kind};base64,{base64.b64encode(layout.files[name]).decode()}"

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("arfftools.report"), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    return templates.get_template("report.html").render(layout.document, embedded=embedded)


def render_fragment(report: Report) -> str:
    """The page in a frame, for notebooks, whose own styles must neither leak in nor be changed."""
    page = html.escape(render_page(report))
    return f'<iframe sandbox srcdoc="{page}" style="width:100%;height:720px;border:0"></iframe>'
