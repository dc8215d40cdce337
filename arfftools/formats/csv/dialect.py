"""Which separator and quotes a file uses, judged by its first lines."""

import re
from collections import Counter
from typing import NamedTuple

from arfftools.core.errors import UsageError
from arfftools.formats.sheets.cells import MISSING, Quoted, Row
from arfftools.formats.sheets.layout import is_figure, is_word
from arfftools.formats.sheets.totals import LABEL

# Text that a spreadsheet would run gets an apostrophe from our writer: any =, and a sign or @ before a call,
# a reference or a sum. Labels such as -, +ve, -inf-5] and @user are harmless and stay as they are.
FORMULA = r"^'*\s*(?:=|[-+@](?:(?s:.*)(?:\w\(|\|.*!)|\$?[A-Z]{1,3}\$?[0-9]+\n?$|[0-9.]+[-+*/^][0-9]))"
TEXT_AS_FORMULA = '="([^"]*)"'  # Exports write ="007" to keep Excel from dropping the zeros.

# On a tie the earlier wins: cells hold commas far more often than they hold the others.
_SEPARATORS = ("\t", ";", "|", ",")
_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "pipe": "|"}
_DOUBLE_QUOTED = r'(?m)(?:^|(?<=[,;|\s]))"(?:[^"]|"")*+"?'  # The first lines may end within a cell.
_SINGLE_QUOTED = r"(?m)(?:^|(?<=[,;\t]))'(?:[^'\\\n]|\\.)*+'(?=[,;\t\r\n]|$)"
_UNLIKE_WEKA = r"""(?m)(?:^|[,;\t])['"]|\n.*(?:\w \w|\\)"""  # It quotes all cells with blanks or backslashes.
_NUMBER_OR_MISSING = re.compile(r"\?|NA|[+-]?[0-9]*\.?[0-9]+([eE][+-]?[0-9]+)?")
_PLAIN_WORDS = r"(?a)\w[\w .-]*(?<! )"
_ALIGNED_NUMBERS = r"[0-9?.] {2,}[-0-9?.]|\.[0-9]+ [-0-9?]|[0-9] [0-9]{1,2}\b"


class Dialect(NamedTuple):
    separator: str  # A blank stands for any run of blanks and tabs.
    quote: str | None = '"'  # Weka's CSV saver has apostrophes.
    checks_quotes: bool = True  # Off once the caller has said what quotes mean.
    exact: frozenset[str] | None = None  # The only texts that quotes keep exact; None if they keep all.

    def quoted(self, text: str) -> str:
        """What a cell that stood in quotes means."""
        if text.startswith("'") and re.match(FORMULA, text[1:]):
            return Quoted(text[1:])
        if text.startswith('="') and re.fullmatch(TEXT_AS_FORMULA, text):
            return Quoted(text[2:-1])
        return Quoted(text) if self.exact is None or text in self.exact else text


def find_dialect(text: str, *, separator: str | None, quotes: bool | None, default: str) -> Dialect:
    """`default` is the separator that the file's name suggests."""
    is_wekas = has_wekas_quotes(text)
    bare = re.sub(_SINGLE_QUOTED, "q", text) if is_wekas else text
    bare = re.sub(_DOUBLE_QUOTED, "q", text) if '"' in text and not is_wekas else bare
    lines = [line for line in bare.replace("\r", "\n").split("\n") if line.strip()]
    separator = separator or _separator([line for line in lines if line[0] != "#"] or lines, default)
    return Dialect(checked_separator(separator), None if quotes is False else "\"'"[is_wekas], quotes is None)


def has_wekas_quotes(text: str) -> bool:
    unquoted, count = re.subn(_SINGLE_QUOTED, "q", text) if "'" in text else (text, 0)
    return count > 0 and not re.search(_UNLIKE_WEKA, unquoted)


def checked_separator(text: str) -> str:
    separator = _NAMES.get(text.lower(), text)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n':
        raise UsageError(f"{text!r} cannot separate cells", hint="give one character, such as ';', or 'tab'")
    return separator


def exact_texts(sample: list[Row]) -> frozenset[str] | None:
    """Quotes keep all texts exact (None) if the writer quotes only where it must.

    Others quote all text, as R does, so that only NA differs from "NA"; or every cell, which tells nothing.
    """
    # A name may be quoted to set it apart from numbers and missing values, so those do not count.
    cells = [cell for at, row in enumerate(sample) for cell in row.cells if at or is_word(str(cell))]
    words = (cell for cell in cells if isinstance(cell, Quoted) and cell not in MISSING)
    has_needless = any(re.fullmatch(_PLAIN_WORDS, word) and not LABEL.fullmatch(word) for word in words)
    bare = {cell for cell in cells if cell and not isinstance(cell, Quoted)}
    if has_needless and all(cell in MISSING or is_figure(cell) for cell in bare):
        return frozenset({"NA"} if bare else ())
    return None


def _separator(lines: list[str], default: str) -> str:
    are_numbers = all(re.fullmatch(r"-?[0-9]+(,[0-9]+)?", line) for line in lines[1:])
    if are_numbers and "," in "".join(lines) and "," not in lines[0]:
        return ";"  # One column with decimal commas.
    counts = {separator: [line.count(separator) for line in lines] for separator in _SEPARATORS}
    scores = {separator: _steady_lines(counts[separator]) for separator in _SEPARATORS}
    best = max(_SEPARATORS, key=scores.__getitem__)
    is_aligned = best == "\t" and all(re.search(_ALIGNED_NUMBERS, line) for line in lines[1:])
    if (is_aligned or not scores[best]) and _is_split_by_blanks(lines):
        return " "
    # Where commas fit as well and are the more, they lose only as decimal commas, which names do not hold.
    commas_lead = scores[","] == scores[best] > 0 and counts[","][0] > counts[best][0] and best != "\t"
    if commas_lead and not re.search("[0-9],[0-9]", lines[0]):
        return ","
    return best if scores[best] else default


def _steady_lines(counts: list[int]) -> int:
    """How many lines have a separator's most usual count, or none if it stands in only a few cells."""
    steady = max(Counter(filter(None, counts)).values(), default=0)
    return steady if counts and (counts[0] or steady > 1) and 4 * steady >= len(counts) else 0


def _is_split_by_blanks(lines: list[str]) -> bool:
    """Every line has as many words, or the header one fewer, and it is quoted or they are mostly numbers."""
    first, *rows = [line.split() for line in lines] or [[]]
    if len(first) < 2 or {len(row) - len(first) for row in rows} not in ({0}, {1}):
        return False
    numbers = [all(map(_NUMBER_OR_MISSING.fullmatch, column)) for column in zip(*rows, strict=True)]
    return set(first) == {"q"} or sum(numbers) >= max(2, len(numbers) / 2)
