"""XML as a tree, with nothing expanded and nothing fetched."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from xml.parsers import expat

from arfftools.formats.arff.findings import Findings, Place
from arfftools.formats.arff.header import MAX_NESTING

# A level of bags takes three elements.
_DEEPEST = 3 * MAX_NESTING + 8
_COMMENT = re.compile(rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|<!--(.*?)(-->|\Z)", re.DOTALL)


@dataclass(slots=True)
class Element:
    tag: str
    attributes: dict[str, str]
    line: int
    children: list["Element"] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)

    @property
    def place(self) -> Place:
        return Place(self.line)

    @property
    def text(self) -> str:
        """Without the blanks around it, as in Weka, unless it is marked to keep them."""
        text = "".join(self.pieces)
        return text if self.attributes.get("xml:space") == "preserve" else text.strip(" \t\r\n")

    def find_all(self, *path: str) -> list["Element"]:
        found = [self]
        for tag in path:
            found = [child for element in found for child in element.children if child.tag == tag]
        return found


def parse_xml(
    blocks: Iterable[bytes], findings: Findings, take_row: Callable[[Element, Element], None]
) -> tuple[Element, list[str]]:
    """The root and the comments above it. Each row goes to `take_row`, with the root, and is not kept."""
    builder = _Builder(findings, take_row)
    try:
        builder.parser.Parse(_with_legal_comments(b"".join(blocks), findings), True)
    except expat.ExpatError as error:
        message, place = (
            f"this is not well-formed XML: {expat.ErrorString(error.code)}",
            Place(error.lineno, error.offset + 1),
        )
        raise findings.fatal("XML", place, message, hint="the file may be cut short") from error
    except (LookupError, ValueError) as error:
        if "encoding" not in str(error) or hasattr(error, "hint"):
            raise
        raise findings.fatal("XML", Place(1), str(error), hint="save the file as UTF-8") from error
    return builder.open[0].children[0], builder.comments


def _with_legal_comments(document: bytes, findings: Findings) -> bytes:
    """XML forbids `--` in a comment, but the descriptions of public data sets are full of it."""

    def legal(match: re.Match[bytes]) -> bytes:
        if not match[2] or b"--" not in match[1]:
            return match[0]
        findings.remark("XML", Place(), "an XML comment holds --", "refuses")
        return b"<!--" + re.sub(b"-(?=-|$)", b"- ", match[1]) + b"-->"

    return _COMMENT.sub(legal, document)


class _Builder:
    def __init__(self, findings: Findings, take_row: Callable[[Element, Element], None]) -> None:
        self._findings, self._take_row = findings, take_row
        self.open = [Element("", {}, 1)]
        self.comments: list[str] = []
        self._in_doctype = False
        self.parser = parser = expat.ParserCreate()
        parser.buffer_text = parser.specified_attributes = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = lambda text: self.open[-1].pieces.append(text)
        parser.CommentHandler = self._comment
        parser.StartDoctypeDeclHandler = lambda *_: setattr(self, "_in_doctype", True)
        parser.EndDoctypeDeclHandler = lambda: setattr(self, "_in_doctype", False)
        parser.EntityDeclHandler = parser.SkippedEntityHandler = self._refuse_entity

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        element = Element(tag, attributes, self.parser.CurrentLineNumber)
        if len(self.open) > _DEEPEST:
            message = f"relational attributes are nested deeper than the limit of {MAX_NESTING}"
            raise self._findings.fatal("limit", element.place, message, hint="flatten the data")
        self.open[-1].children.append(element)
        self.open.append(element)

    def _end(self, tag: str) -> None:
        element = self.open.pop()
        if tag == "instance" and [parent.tag for parent in self.open[1:5]] == [
            "dataset",
            "body",
            "instances",
        ]:
            self._take_row(self.open[1], element)
            self.open[-1].children.pop()
            self.open[-1].pieces.clear()

    def _comment(self, text: str) -> None:
        if not self._in_doctype and not self.open[0].children:
            self.comments += text.strip("\r\n").splitlines()

    def _refuse_entity(self, name: str, *_: object) -> None:
        message, hint = f"the file defines or uses the XML entity {name!r}", "write its text in its place"
        raise self._findings.fatal("XML", Place(self.parser.CurrentLineNumber), message, hint=hint)
