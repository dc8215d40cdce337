"""Reading a header."""

import re
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields, replace
from functools import partial
from itertools import compress, repeat, takewhile
from operator import is_not
from typing import cast

import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.table import Attribute, Table
from arfftools.formats.arff.attribute_types import TypeReader, split_name
from arfftools.formats.arff.blocks import Block
from arfftools.formats.arff.findings import Findings, Place, shown
from arfftools.formats.arff.lines import Line, Tokens
from arfftools_native.runtime.collector import collector_paused
from arfftools_native.text.tokens import DOUBTFUL, OPEN, WORD

_Fields = list[tuple[str, object]]

MAX_ATTRIBUTES = 2_000_000
MAX_NESTING = 16
MAX_HEADER_BYTES = 1 << 28

_DATA = re.compile(rb"@data(?![^\0- ,%{])", re.IGNORECASE)
_DECLARATION = re.compile(rb"@attribute", re.IGNORECASE)
_GAP_BYTES = bytes(set(range(33)) - set(b"\r\n")) + b","
_KEEL_ROLES = ("@inputs", "@input", "@outputs", "@output")


@dataclass(frozen=True)
class Opening:
    """A file's header as a table without rows, and the block, offset and line at which its rows start."""

    header: Table
    block: Block
    start: int
    first_line: int


def read_header(blocks: Iterator[Block], findings: Findings) -> Opening:
    """Take blocks up to the one that holds `@data`."""
    parts: list[memoryview] = []
    size = 0
    for block in blocks:
        start = _after_data_keyword(block)
        parts.append(memoryview(block.data)[: block.stop if start is None else start])
        size += len(parts[-1])
        if size > MAX_HEADER_BYTES:
            message = f"there is no @data line within the limit of {MAX_HEADER_BYTES >> 20} MB"
            raise findings.fatal("limit", Place(), message, hint="check that this is an ARFF file")
        if start is not None:
            text = Block(*parts, b"\n")
            block.first_line = 1 + text.line_ends_before(size - start)
            return Opening(parse_header(text, findings), block, start, 1 + text.line_ends_before(size))
    raise _not_arff(b"".join(parts[:1]), findings)


def parse_header(text: Block, findings: Findings) -> Table:
    if text.data.count(b"@") > MAX_ATTRIBUTES and _DECLARATION.subn(b"", text.data)[1] > MAX_ATTRIBUTES:
        message = f"there are more attributes than the limit of {MAX_ATTRIBUTES:,}"
        raise findings.fatal("limit", Place(), message, hint="select fewer features before exporting")
    return _HeaderReader(text, findings).read()


def with_distinct_names(
    attributes: list[Attribute], place_of: Callable[[int], Place], findings: Findings
) -> list[Attribute]:
    taken = {attribute.name for attribute in attributes}
    if len(taken) == len(attributes):
        return attributes
    repeats: dict[str, int] = {}
    for index, attribute in enumerate(attributes):
        name = attribute.name
        repeats[name] = repeats.get(name, 0) + 1
        if repeats[name] > 1:
            while (new_name := f"{name}_{repeats[name]}") in taken:
                repeats[name] += 1
            taken.add(new_name)
            message, repair = f"a second attribute is named {shown(name)}", f"rename it {shown(new_name)}"
            place = place_of(index)._replace(attribute=name)
            findings.fault("repeated name", place, message, hint="rename one of them", repair=repair)
            attributes[index] = replace(attribute, name=new_name)
    return attributes


def _after_data_keyword(block: Block) -> int | None:
    for keyword in _DATA.finditer(block.data):
        before = block.data[max(0, keyword.start() - 256) : keyword.start()].rstrip(_GAP_BYTES)
        if not before or before.endswith((b"\n", b"\r")):
            return keyword.end()
    return None


def _not_arff(start: bytes, findings: Findings) -> DataError:
    if not start.strip():
        return findings.fatal(
            "header", Place(), "the file is empty", hint="an ARFF file starts with @relation"
        )
    if _DECLARATION.search(start):
        hint = "put a line with @data between the attributes and the rows"
    elif b"\0" in start[:100]:
        hint = "if this is UTF-16 text, add --encoding utf-16-le; other binary files are not ARFF"
    else:
        hint = "this does not look like ARFF; if it is CSV, give it a name that ends in .csv"
    return findings.fatal("header", Place(), "there is no @data line", hint=hint)


def _set_fields(attribute: Attribute) -> _Fields:
    """The fields, other than the name, that do not have their default."""
    pairs = ((field, getattr(attribute, field.name)) for field in fields(attribute) if field.name != "name")
    return [(field.name, value) for field, value in pairs if value != field.default]


def _named(names: list[str], types: list[_Fields]) -> list[Attribute]:
    """A frozen dataclass's constructor sets every field, which would be most of a wide header's time."""
    with collector_paused():
        attributes = list(map(object.__new__, repeat(Attribute, len(names))))
    deque(map(object.__setattr__, attributes, repeat("name"), names), maxlen=0)
    for attribute, others in compress(zip(attributes, types, strict=True), types):
        for field, value in others:
            object.__setattr__(attribute, field, value)
    return attributes


class _HeaderReader:
    def __init__(self, text: Block, findings: Findings) -> None:
        self._text, self._findings = text, findings
        self._tokens = Tokens(text)
        self._keywords, self._names, self._spellings = self._tokens.outlines()
        self._next = 0  # The line after the declaration that is being read.
        self._relation: str | None = None
        self._started = False
        self._comments: list[str] = []
        self._outputs: list[str] = []
        # Wide files declare the same type thousands of times. This holds each, by keyword and spelling.
        self._known_types: dict[tuple[str, str], _Fields] = {}

    def read(self) -> Table:
        attributes = self._attributes(None, 0)
        if self._relation is None:
            self._findings.remark("relation", Place(1), "there is no @relation line", "refuses")
        header = Table(
            attributes, np.empty((0, len(attributes))), relation=self._relation or "", comments=self._comments
        )
        names_class = len(self._outputs) == 1 and self._outputs[0] in header.names
        return header.replace(class_index=header.index_of(self._outputs[0])) if names_class else header

    def _attributes(self, bag: str | None, depth: int) -> list[Attribute]:
        """Read declarations up to `@data` or, inside a relational attribute, its `@end`."""
        attributes, lines, index = list[Attribute](), list[int](), 0
        while self._next < len(self._tokens):
            index, self._next = self._next, self._next + 1
            if (keyword := self._keywords[index].lower()) == "@attribute":
                found = self._of_known_types(index) or [self._attribute(index, depth)]
                attributes += found
                lines += range(index, index + len(found))
            elif keyword == "@data" or (keyword == "@end" and bag is not None):
                break
            else:
                self._other_line(self._tokens.line(index))
        self._check_end(self._tokens.line(index), bag, len(attributes))
        return with_distinct_names(
            attributes, lambda at: self._text.place(self._tokens.start(lines[at])), self._findings
        )

    def _check_end(self, line: Line, bag: str | None, count: int) -> None:
        if bag is not None and line.texts[0].lower() != "@end":
            message = f"relational attribute {shown(bag)} is never closed"
            raise self._findings.fatal("header", self._place(line), message, hint="add @end and its name")
        if bag is not None and line.texts[1].lower() != bag.lower():
            message, hint = f"this @end does not name {shown(bag)}", f"write @end {bag}"
            self._findings.fault("header", self._place(line), message, hint=hint, repair="end it here")
        if count == 0:
            hint = "declare each column, as in: @attribute width numeric"
            raise self._findings.fatal("header", self._place(line), "no attributes are declared", hint=hint)

    def _of_known_types(self, first: int) -> list[Attribute]:
        """The declarations from this line on, for as long as they repeat earlier types."""
        lines = range(first, len(self._tokens))
        keys = zip(
            map(self._keywords.__getitem__, lines), map(self._spellings.__getitem__, lines), strict=True
        )
        types = cast(list[_Fields], list(takewhile(partial(is_not, None), map(self._known_types.get, keys))))
        if not types:
            return []
        self._next = first + len(types)
        return _named(self._names[first : self._next], types)

    def _attribute(self, index: int, depth: int) -> Attribute:
        self._started, spelling = True, self._spellings[index]
        line, found = self._tokens.line(index), self._findings.counts.total()
        attribute = self._declared(line, depth)
        unremarkable = self._findings.counts.total() == found and not attribute.inner and line.comment is None
        if spelling and unremarkable:
            self._known_types[self._keywords[index], spelling] = _set_fields(attribute)
        return attribute

    def _declared(self, line: Line, depth: int) -> Attribute:
        reader = TypeReader(self._findings, lambda name: self._place(line, name), self._continuation)
        name, declaration = split_name(line.after(1), reader)
        attribute = reader.read(name, declaration)
        if declaration.comment and not declaration.has_tight_comment:
            self._comments.append(f" {name}: {declaration.comment.strip()}")
        if attribute.type != "relational":
            return attribute
        if depth == MAX_NESTING:
            message = f"relational attributes are nested deeper than the limit of {MAX_NESTING}"
            raise self._findings.fatal("limit", self._place(line, name), message, hint="flatten the data")
        return replace(attribute, inner=tuple(self._attributes(name, depth + 1)))

    def _continuation(self) -> Line | None:
        """The next line, unless it is a declaration."""
        while self._next < len(self._tokens):
            line = self._tokens.line(self._next)
            if line.kinds[0] == WORD and line.texts[0].startswith("@"):
                return None
            self._next += 1
            if len(line):
                return line
        return None

    def _other_line(self, line: Line) -> None:
        keyword = line.texts[0].lower()
        if len(line) == 0:
            self._comments += [] if line.comment is None else [line.comment]
        elif keyword == "@relation" and self._relation is None:
            self._relation, self._started = self._relation_name(line), True
        elif keyword in _KEEL_ROLES:
            self._outputs += line.texts[1:-1] if keyword.startswith("@output") else []
            self._findings.remark("KEEL", self._place(line), f"{keyword} is KEEL's, not ARFF", "refuses")
        elif not self._started or keyword.startswith("#"):
            self._comments.append(" " + line.source(with_comment=True).removeprefix("#").strip())
            message = f"{shown(line.source())} is read as a comment"
            self._findings.remark("prose", self._place(line), message, "refuses", hint="start it with %")
        else:
            message, hint = (
                f"{shown(line.source())} is not a declaration",
                "write @attribute NAME TYPE, or start a comment with %",
            )
            self._findings.fault("header", self._place(line), message, hint=hint, repair="drop the line")

    def _relation_name(self, line: Line) -> str:
        self._comments += [line.comment] if line.comment else []
        if len(line) == 2 and line.kinds[1] < OPEN:
            reader = TypeReader(self._findings, lambda _: self._place(line), self._continuation)
            return reader.text_of(line.texts[1], None) if line.kinds[1] == DOUBTFUL else line.texts[1]
        name = line.after(1).source()
        message = (
            f"the relation's name {shown(name)} is not in quotes" if name else "the relation has no name"
        )
        self._findings.remark("relation", self._place(line), message, "refuses")
        return name

    def _place(self, line: Line, attribute: str | None = None) -> Place:
        return self._text.place(line.starts[0], attribute)
