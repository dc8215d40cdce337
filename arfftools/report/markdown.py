"""A report as Markdown with pipe tables, and its figures as files."""

import re
from collections.abc import Iterable

from arfftools.report.content import ReportContent
from arfftools.report.layout import Item, Layout

_MARKUP = re.compile(r"[\\`*_\[\]<>|#~&$!]|^[-+=]|(?<=^\d)[.)](?= )")


def render_markdown(report: ReportContent, folder: str) -> tuple[bytes, dict[str, bytes]]:
    """The text, and the figures that it links to, by their paths in `folder`."""
    layout = Layout(report, shades_matrices=False)
    document = layout.document
    parts = [f"# {_escaped(document['title'])}", _escaped(document["subtitle"])]
    for section in document["sections"]:
        parts.append(f"## {_escaped(section['title'])}")
        for item in (item for row in section["rows"] for item in row):
            if item.get("caption"):
                parts.append(f"**{item['label']}** {_escaped(item['caption'])}")
            parts.append(_body(item, folder))
    text = "\n\n".join(filter(None, parts))
    return f"{text}\n".encode(), {f"{folder}/{name}": content for name, content in layout.files.items()}


def _body(item: Item, folder: str) -> str:
    match item["kind"]:
        case "grid":
            return _table(item)
        case "listing":
            text = "\n".join(item["lines"])
            fence = "`" * (1 + max(map(len, re.findall("`+", f"`` {text}"))))
            return f"{fence}text\n{text}\n{fence}"
        case "drawing" | "gallery":
            pictures = item.get("pictures", [item])
            return "\n".join(f"![{_escaped(each['caption'])}]({folder}/{each['file']})" for each in pictures)
    return _escaped(item["text"])


def _table(grid: Item) -> str:
    def line(texts: Iterable[str]) -> str:
        return f"| {' | '.join(texts)} |"

    def cell(text: str, mark: str, is_bold: bool) -> str:
        return f"{'**' * is_bold}{_escaped(text)}{'**' * is_bold} {_escaped(mark)}".strip()

    rule = line("---:" if is_numeric else "---" for is_numeric in grid["numeric"])
    rows = [line(map(cell, *row)) for row in zip(grid["rows"], grid["marks"], grid["bold"], strict=True)]
    return "\n".join([line(map(_escaped, grid["columns"])), rule, *rows])


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
