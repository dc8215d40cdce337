"""A report as a LaTeX document. Each table is plain booktabs, which can be copied into a paper as it is."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from arfftools.report.content import ReportContent
from arfftools.report.latex_text import breakable, escaped, stand_ins
from arfftools.report.layout import Item, Layout
from arfftools.report.pdf import drawing_pdf

_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage[margin=2cm]{geometry}
\usepackage{array,booktabs,caption,float,graphicx,iftex,longtable}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
  \pdfminorversion=7
  \newcommand{\standin}[3]{\ifcsname u8:\detokenize{#1}\endcsname\else\DeclareUnicodeCharacter{#2}{#3}\fi}
\else
  \usepackage{fontspec}
  \newcommand{\standin}[3]{}
\fi
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.6em}
\setlength{\emergencystretch}{3em}"""
_SHRUNK_TO_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
_MOST_ROWS_ON_A_PAGE = 48
_LETTERS_ON_A_LINE = 100
_WIDEST_PLAIN_COLUMN = 45


def render_latex(report: ReportContent, folder: str) -> tuple[bytes, dict[str, bytes]]:
    """The document, and the figures that it includes, by their paths in `folder`."""
    layout = Layout(report, shades_matrices=False)
    document = layout.document
    subtitle = rf"\\[0.5em] \large {breakable(document['subtitle'])}" if document["subtitle"] else ""
    parts = [rf"\title{{{breakable(document['title'])}{subtitle}}}\author{{}}\date{{}}\maketitle"]
    for section in document["sections"]:
        parts.append(rf"\section{{{breakable(section['title'])}}}")
        parts += ["\n".join(_lines(item, folder)) for row in section["rows"] for item in row]
    body = "\n\n".join([r"\begin{document}", *parts, r"\end{document}"])
    figures = {
        _path(folder, name): drawing_pdf(content) if name.endswith(".svg") else content
        for name, content in layout.files.items()
    }
    return "\n".join([_PREAMBLE, *stand_ins(body), "", body, ""]).encode(), figures


def _lines(item: Item, folder: str) -> list[str]:
    match item["kind"]:
        case "grid":
            return _table(item)
        case "listing":
            return _listing(item)
        case "drawing":
            return _float("figure", [_picture(item, folder, 1 if item["wide"] else 0.55), *_caption(item)])
        case "gallery":
            return _gallery(item, folder)
    return [breakable(item["text"])]


def _table(grid: Item) -> list[str]:
    def line(texts: Iterable[str]) -> str:
        return " & ".join(texts) + r" \\"

    def cell(text: str, mark: str, is_bold: bool) -> str:
        text = re.sub(r"^-(?=\d[\d.,]*( |$))", "$-$", breakable(text))
        text = rf"\textbf{{{text}}}" if is_bold else text
        return rf"{text}\makebox[0.8em][l]{{\,{escaped(mark.strip())}}}" if mark else text

    head = [r"\toprule", line(map(breakable, grid["columns"])), r"\midrule"]
    rows = [line(map(cell, *row)) for row in zip(grid["rows"], grid["marks"], grid["bold"], strict=True)]
    widths = [max(map(len, column)) for column in zip(grid["columns"], *grid["rows"], strict=True)]
    columns = _columns(widths, grid["numeric"])
    if len(rows) <= _MOST_ROWS_ON_A_PAGE:
        tabular = [rf"\begin{{tabular}}{{{columns}}}", *head, *rows, r"\bottomrule", r"\end{tabular}}"]
        return _float("table", [*_caption(grid), _SHRUNK_TO_FIT, *tabular])
    # A table that runs over pages cannot be scaled, so its type is chosen to fit.
    size = _type_size(sum(min(width, _WIDEST_PLAIN_COLUMN) + 2 for width in widths), _LETTERS_ON_A_LINE)
    caption = [rf"{text} \\" for text in _caption(grid)]
    start = rf"{{{size}\setlength{{\tabcolsep}}{{0.5em}}\begin{{longtable}}{{{columns}}}"
    ends = [r"\endfirsthead", *head, r"\endhead"]
    return [start, *caption, *head, *ends, *rows, r"\bottomrule", r"\end{longtable}}"]


def _columns(widths: list[int], numeric: list[bool]) -> str:
    """Columns of long text share the room that the others leave, and break into lines."""
    long = [width for width in widths if width > _WIDEST_PLAIN_COLUMN]
    room = max(0.35, 0.95 - (sum(widths) - sum(long) + 3 * len(widths)) / _LETTERS_ON_A_LINE)
    broken = rf">{{\raggedright\arraybackslash}}p{{{room / max(1, len(long)):.2f}\linewidth}}"
    return "".join(broken if width in long else "lr"[n] for width, n in zip(widths, numeric, strict=True))


def _listing(item: Item) -> list[str]:
    size = _type_size(max(map(len, item["on_paper"])), 88)
    lines = [rf"\mbox{{{escaped(line).replace(' ', '~')}}}\par" for line in item["on_paper"]]
    more = f"{item['hidden']:,} more lines are in the HTML and JSON forms of this report."
    heading = rf"{breakable(item['caption'])}\par"
    return [
        heading,
        rf"{{\ttfamily{size}\setlength{{\parskip}}{{0pt}}",
        *lines,
        "}",
        more * bool(item["hidden"]),
    ]


def _gallery(item: Item, folder: str) -> list[str]:
    """Not a float, since it may be longer than a page."""
    start = rf"\begin{{minipage}}[t]{{{0.97 / item['columns']:.3f}\linewidth}}\centering\scriptsize"
    pictures = [
        rf"{start}{_picture(each, folder, 1)}\par {breakable(each['caption'])}\end{{minipage}}"
        for each in item["pictures"]
    ]
    caption = [text.replace(r"\caption", r"\captionof{figure}", 1) for text in _caption(item)]
    return [r"\begin{center}", *pictures, *caption, r"\end{center}"]


def _picture(item: Item, folder: str, share: float) -> str:
    size = rf"width={share:g}\linewidth,height=0.85\textheight,keepaspectratio"
    return rf"\includegraphics[{size}]{{{_path(folder, item['file'])}}}"


def _float(kind: str, lines: list[str]) -> list[str]:
    return [rf"\begin{{{kind}}}[H]", r"\centering", *lines, rf"\end{{{kind}}}"]


def _caption(item: Item) -> list[str]:
    return [rf"\caption{{{breakable(item['caption'])}}}"] if item["caption"] else []


def _type_size(letters: int, letters_in_full_size: int) -> str:
    points = min(9, 10 * letters_in_full_size / max(1, letters))
    return rf"\fontsize{{{points:.1f}}}{{{1.2 * points:.1f}}}\selectfont"


def _path(folder: str, name: str) -> str:
    return str(PurePosixPath(folder, name.replace(".svg", ".pdf")))
