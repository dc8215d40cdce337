"""Which separator and quotes a file uses, judged by its first lines."""

import re
from collections import Counter
from dataclasses import dataclass

from arfftools.core.errors import UsageError
from arfftools.formats.csv.formulas import NEEDS_GUARD, TEXT_AS_FORMULA
from arfftools.formats.sheets import missing
from arfftools.formats.sheets.layout import is_figure
from arfftools.formats.sheets.rows import Quoted, Row
from arfftools.formats.sheets.totals import LABEL

# On a tie the earlier wins: cells hold commas far more often than they hold the others.
_SEPARATORS = ("\t", ";", "|", ",")
_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "pipe": "|"}

EXCEL_HINT = re.compile(rb'"?sep=([^\r\n"])"?[^\w\r\n]*(?:\r\n?|\n)', re.IGNORECASE)
_DOUBLE_QUOTED = re.compile(r'(?:^|(?<=[,;|\s]))"(?:[^"]|"")*+"', re.MULTILINE)
_SINGLE_QUOTED = re.compile(r"(?:^|(?<=[,;\t]))'(?:[^'\\\n]|\\.)*+'(?=[,;\t\r\n]|$)", re.MULTILINE)
_STRAY_QUOTE = re.compile(r"""(?:^|[,;\t])['"]""", re.MULTILINE)
_UNLIKE_WEKA = re.compile(r"\w \w|\\")
_NUMBER_OR_MISSING = re.compile(r"\?|NA|[+-]?[0-9]*\.?[0-9]+([eE][+-]?[0-9]+)?")
_ALIGNED_NUMBERS = re.compile(r"[0-9?.] {2,}[-0-9?.]|\.[0-9]+ [-0-9?]|[0-9] [0-9]{1,2}\b")
_DECIMAL_COMMA_NUMBER = re.compile(r"-?[0-9]+(,[0-9]+)?")


@dataclass(frozen=True)
class Dialect:
    """A blank as `separator` stands for any run of blanks and tabs. Weka's CSV saver has ' as its `quote`.

    `exact` lists the only texts that quotes keep exact; None if they keep all. `checks_quotes` is off once
    the caller has said what quotes mean.
    """

    separator: str
    quote: str | None = '"'
    exact: frozenset[str] | None = None
    checks_quotes: bool = True

    def quoted(self, text: str) -> str:
        """What a cell that stood in quotes means."""
        if text.startswith("'") and re.match(NEEDS_GUARD, text[1:]):
            return Quoted(text[1:])
        if text.startswith('="') and (inner := re.fullmatch(TEXT_AS_FORMULA, text)):
            return Quoted(inner[1])
        return Quoted(text) if self.exact is None or text in self.exact else text


def find_dialect(text: str, *, separator: str | None, quotes: bool | None, default: str) -> Dialect:
    """Judge by a file's first lines. `default` is the separator that its name suggests."""
    unquoted, quoted_cells = _SINGLE_QUOTED.subn("q", text)
    # Weka quotes every cell that has a blank or a backslash. In any other file, apostrophes are text.
    is_wekas = quoted_cells > 0 and not _UNLIKE_WEKA.search(unquoted.partition("\n")[2])
    is_wekas = is_wekas and not _STRAY_QUOTE.search(unquoted)
    if separator is None:
        bare = unquoted if is_wekas else _DOUBLE_QUOTED.sub("q", text)
        lines = [line for line in re.split("[\r\n]+", bare) if line.strip()]
        separator = _separator([line for line in lines if line[0] != "#"] or lines, default)
    quote = None if quotes is False else "'" if is_wekas else '"'
    return Dialect(checked_separator(separator), quote, checks_quotes=quotes is None)


def exact_texts(sample: list[Row]) -> frozenset[str] | None:
    """Which quoted texts are exact: all (None) if the writer quotes only where it must.

    Others quote all text, as R does, so that only NA differs from "NA"; or every cell, which tells nothing.
    """
    first, *later = (row.cells for row in sample)
    cells = [cell for row in later for cell in row if cell]
    # A name may be quoted to set it apart from numbers, so those do not count.
    if not any(map(_is_quoted_word, [*cells, *(name for name in first if not is_figure(name))])):
        return None
    bare = {cell for cell in (*first, *cells) if cell and not isinstance(cell, Quoted)}
    if not all(is_figure(cell) or cell in missing.ANYWHERE for cell in bare):
        return None
    return frozenset({"NA"} if bare else ())


def _is_quoted_word(cell: str) -> bool:
    is_plain = isinstance(cell, Quoted) and cell not in missing.ANYWHERE and not LABEL.fullmatch(cell)
    return is_plain and re.fullmatch(r"(?a)\w[\w .-]*(?<! )", cell) is not None


def checked_separator(text: str) -> str:
    separator = _NAMES.get(text.lower(), text)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n':
        raise UsageError(f"{text!r} cannot separate cells", hint="give one character, such as ';', or 'tab'")
    return separator


def _separator(lines: list[str], default: str) -> str:
    if len(lines) > 1 and "," not in lines[0] and all(map(_DECIMAL_COMMA_NUMBER.fullmatch, lines[1:])):
        return ";"  # One column of numbers with decimal commas.
    counts = {separator: [line.count(separator) for line in lines] for separator in _SEPARATORS}
    scores = {separator: _steady_lines(counts[separator]) for separator in _SEPARATORS}
    best = max(_SEPARATORS, key=scores.__getitem__)
    if not scores[best]:
        return " " if _is_split_by_blanks(lines) else default
    if best == "\t" and all(map(_ALIGNED_NUMBERS.search, lines[1:] or lines)) and _is_split_by_blanks(lines):
        return " "
    # Where commas fit as well and are the more, they lose only as decimal commas, which names do not hold.
    commas_lead = scores[","] == scores[best] and counts[","][0] > counts[best][0]
    return "," if commas_lead and best != "\t" and not re.search("[0-9],[0-9]", lines[0]) else best


def _steady_lines(counts: list[int]) -> int:
    """How many lines have a separator's most usual count, or none if it stands in only a few cells."""
    steady = max(Counter(filter(None, counts)).values(), default=0)
    return steady if counts and (counts[0] or steady > 1) and 4 * steady >= len(counts) else 0


def _is_split_by_blanks(lines: list[str]) -> bool:
    """Blanks separate cells if every line has as many words, and they are quoted or mostly numbers."""
    first, *rows = [line.split() for line in lines] or [[]]
    widths = set(map(len, rows))
    if len(widths) != 1 or len(rows[0]) < 2 or len(rows[0]) - len(first) not in (0, 1):
        return False
    if set(first) == {"q"}:  # As R writes a table. Its header is one name short.
        return True
    numbers = [all(map(_NUMBER_OR_MISSING.fullmatch, column)) for column in zip(*rows, strict=True)]
    return sum(numbers) >= max(2, len(numbers) / 2) and len(first) > 1
