"""Which separator and quotes a file uses, judged by its first lines."""

import re
from collections import Counter
from dataclasses import dataclass

from arfftools.core.errors import UsageError

# On a tie the earlier wins: cells hold commas far more often than they hold the others.
_SEPARATORS = ("\t", ";", "|", ",")
_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";", "pipe": "|"}
_SAMPLE_LINES = 200

EXCEL_HINT = re.compile(rb'"?sep=([^\r\n"])"?[^\w\r\n]*(?:\r\n?|\n)', re.IGNORECASE)
_DOUBLE_QUOTED = re.compile(r'(?:^|(?<=[,;|\s]))"(?:[^"]|"")*+"', re.MULTILINE)
_SINGLE_QUOTED = re.compile(r"(?:^|(?<=[,;\t]))'(?:[^'\\\n]|\\.)*+'(?=[,;\t\r\n]|$)", re.MULTILINE)
_STRAY_SINGLE_QUOTE = re.compile(r"""(?:^|[,;\t])['"]""", re.MULTILINE)
_NUMBER_OR_MISSING = re.compile(r"\?|NA|[+-]?[0-9]*\.?[0-9]+([eE][+-]?[0-9]+)?")
_DECIMAL_COMMA_NUMBER = re.compile(r"-?[0-9]+(,[0-9]+)?")


@dataclass(frozen=True)
class Dialect:
    """A blank as `separator` stands for any run of blanks. Weka's CSV saver uses `single_quotes`."""

    separator: str
    single_quotes: bool = False


def find_dialect(sample: bytes, *, separator: str | None, default: str) -> Dialect:
    """`default` is the separator that the file's name suggests."""
    text = b"".join(sample.splitlines(keepends=True)[:_SAMPLE_LINES]).decode(errors="ignore")
    unquoted, quoted_cells = _SINGLE_QUOTED.subn("q", text)
    single_quotes = quoted_cells > 0 and not _STRAY_SINGLE_QUOTE.search(unquoted.rpartition("\n")[0])
    if separator is not None:
        return Dialect(checked_separator(separator), single_quotes)
    if hint := EXCEL_HINT.match(sample):
        return Dialect(checked_separator(hint[1].decode(errors="replace")), single_quotes)
    bare = unquoted if single_quotes else _DOUBLE_QUOTED.sub("q", text)
    lines = [
        line for line in re.split("[\r\n]+", bare, maxsplit=_SAMPLE_LINES)[:_SAMPLE_LINES] if line.strip()
    ]
    return Dialect(_separator([line for line in lines if line[0] != "#"] or lines, default), single_quotes)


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
    # Where commas fit as well and are the more, they lose only as decimal commas, which names do not hold.
    commas_lead = scores[","] == scores[best] and counts[","][0] > counts[best][0]
    return "," if commas_lead and best != "\t" and not re.search("[0-9],[0-9]", lines[0]) else best


def _steady_lines(counts: list[int]) -> int:
    """How many lines have a separator's most usual count, or none if it stands in only a few cells."""
    steady = max(Counter(filter(None, counts)).values(), default=0)
    return steady if counts and (counts[0] or steady > 1) and 4 * steady >= len(counts) else 0


def _is_split_by_blanks(lines: list[str]) -> bool:
    """Blanks separate cells if every line has as many words, and most columns are all numbers."""
    rows = [line.split() for line in lines]
    if len(rows) < 2 or len(set(map(len, rows))) > 1 or len(rows[0]) < 2:
        return False
    numbers = [all(map(_NUMBER_OR_MISSING.fullmatch, column)) for column in zip(*rows[1:], strict=True)]
    return sum(numbers) >= max(2, len(numbers) / 2)
