"""A report as one self-contained HTML file, with no scripts."""

import base64
import html

import jinja2

from arfftools.report.content import ReportContent
from arfftools.report.folded_tree import folded_tree
from arfftools.report.layout import Layout


def render_page(report: ReportContent) -> str:
    layout = Layout(report)

    def embedded(name: str) -> str:
        kind = name.rpartition(".")[2].replace("svg", "svg+xml")
        return f"data:image/{kind};base64,{base64.b64encode(layout.files[name]).decode()}"

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("arfftools.report"), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    trees = {file: folded_tree(tree, file.removesuffix(".svg")) for file, tree in layout.trees.items()}
    return templates.get_template("report.html").render(layout.document, embedded=embedded, trees=trees)


def render_fragment(report: ReportContent) -> str:
    """The page in a frame, for notebooks, whose own styles must neither leak in nor be changed."""
    page = html.escape(render_page(report))
    return f'<iframe sandbox srcdoc="{page}" style="width:100%;height:720px;border:0"></iframe>'
