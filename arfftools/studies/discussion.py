"""The user's own words, put into a study in place of its blank lines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError
from arfftools.formats.text import read_text
from arfftools.report.blocks import Block, Discussion, Paragraph
from arfftools.report.content import Section

_GENERAL = "Discussion"
_HEADING = re.compile(r"#+\s+(?:\d+\.?\s+)?(.*\S)")
_LIST_ITEM = re.compile(r"(?:[-*•]|\d{1,2}[.)])\s")
_LONGEST_WRAPPED_LINE = 120  # An editor that wraps only on screen saves each paragraph as one longer line.


@dataclass(frozen=True)
class Answers:
    """Paragraphs, by the title of the section that they belong in."""

    by_title: dict[str, list[Block]]

    @classmethod
    def read(cls, path: PathLike | None) -> "Answers":
        """From a text file, where a line such as `# Cell size` names the section of the text below it."""
        if path is None:
            return cls({})
        text = read_text(path)
        if "\0" in text or text.startswith(("%PDF", "{\\rtf")):
            raise DataError("the discussion is not plain text", where=path, hint="save it as a .txt file")
        lines: dict[str, list[str]] = {}
        spellings, title = {_GENERAL.casefold(): _GENERAL}, _GENERAL
        for line in map(str.strip, text.splitlines()):
            if heading := _HEADING.fullmatch(line):
                title, line = spellings.setdefault(heading[1].casefold(), heading[1]), ""
            if line or heading or title in lines:
                lines.setdefault(title, []).append(line)
        if not any(map(any, lines.values())):
            raise DataError("the discussion is empty", where=path, hint="write your text in it, and save it")
        return cls({title: _paragraphs(part) for title, part in lines.items()})

    def placed_in(self, sections: Sequence[Section]) -> list[Section]:
        """The sections without their blank lines. Text whose title fits none makes a section at the end."""
        if not self.by_title:
            return list(sections)
        left = {title.casefold(): Section(title, words) for title, words in self.by_title.items()}
        placed = []
        for section in sections:
            blocks: list[Block] = [block for block in section.blocks if not isinstance(block, Discussion)]
            if answer := left.pop(section.title.casefold(), None):
                placed.append(Section(section.title, [*blocks, *answer.blocks]))
            elif blocks:
                placed.append(replace(section, blocks=blocks))
        return [*placed, *left.values()]


def _paragraphs(lines: Sequence[str]) -> list[Block]:
    paragraphs: list[list[str]] = []
    for before, line in zip(["", *lines], lines, strict=False):
        if not before or len(before) > _LONGEST_WRAPPED_LINE or _LIST_ITEM.match(line):
            paragraphs.append([])
        paragraphs[-1].append(line)
    return [Paragraph(text) for paragraph in paragraphs if (text := " ".join(paragraph).strip())]
