"""A whole tree as SVG or in Graphviz's dot language. No label is shortened."""

import html
import unicodedata

from arfftools.core.printable import printable
from arfftools.core.tree_shape import children_of, leaves_under
from arfftools.learners.weka_graph import Outline

_INNER, _LEAF, _LINE = "#e3eef7", "#f3f4f5", "#8a949e"
# In pixels. The letters are all of one width, so that boxes fit without measuring a font.
_LETTER, _ROW, _BOX, _GAP = 7.3, 28, 20, 12


def tree_dot(outline: Outline) -> str:
    parents, labels, branches = outline
    inner = set(parents)
    lines = ["digraph tree {", f'  node [shape=box, style="rounded,filled", fillcolor="{_LEAF}"]']
    for node, parent in enumerate(parents):
        colour = f', fillcolor="{_INNER}"' * (node in inner)
        lines.append(f"  N{node} [label={_dot_string(labels[node])}{colour}]")
        if parent >= 0:
            lines.append(f"  N{parent} -> N{node} [label={_dot_string(branches[node])}]")
    return "\n".join([*lines, "}\n"])


def tree_svg(outline: Outline) -> str:
    """The root is at the top left, and each leaf has a row of its own, so nothing overlaps at any size."""
    parents = outline[0]
    labels, branches = ([printable(text).replace("\n", "\u21b5") for text in texts] for texts in outline[1:])
    leaves = leaves_under(parents)
    reach = [max((_width(branches[node]) for node in own), default=0) for own in children_of(parents)]
    inner, lines, shapes = set(parents), [], []
    rights, rows, free_rows = ([0] * len(parents) for _ in range(3))
    for node, parent in enumerate(parents):
        if parent >= 0:
            rows[node] = free_rows[node] = free_rows[parent]
            free_rows[parent] += leaves[node]
        left, y = rights[parent] + 3 * _GAP + reach[parent] if parent >= 0 else _GAP, (rows[node] + 1) * _ROW
        rights[node] = left + _width(labels[node]) + _GAP
        if parent >= 0:
            lines.append(f'<path d="M{rights[parent]} {(rows[parent] + 1) * _ROW}h{_GAP}V{y}H{left}"/>')
            shapes.append(_text(rights[parent] + _GAP + 6, y - 4, branches[node]))
        box = f'x="{left}" y="{y - _BOX // 2}" width="{rights[node] - left}" height="{_BOX}" rx="4"'
        shapes.append(f'<rect {box} fill="{_INNER if node in inner else _LEAF}" stroke="{_LINE}"/>')
        shapes.append(_text(left + _GAP // 2, y + 4, labels[node]))
    width, height = max(rights) + _GAP, (leaves[0] + 1) * _ROW
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" xml:space="preserve"',
            f'  viewBox="0 0 {width} {height}" font-family="DejaVu Sans Mono, monospace" font-size="12">',
            '<rect width="100%" height="100%" fill="white"/>',
            f'<g fill="none" stroke="{_LINE}">',
            *lines,
            "</g>",
            *shapes,
            "</svg>\n",
        ]
    )


def _text(x: int, y: int, text: str) -> str:
    return f'<text x="{x}" y="{y}">{html.escape(text)}</text>'


def _width(text: str) -> int:
    return round(_LETTER * sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text))


def _dot_string(text: str) -> str:
    """Graphviz reads both backslashes and HTML's entities in a label."""
    escapes = {ord("\\"): "\\\\", ord('"'): '\\"', ord("\n"): "\\n", ord("&"): "&amp;"}
    return f'"{printable(text).translate(escapes)}"'
