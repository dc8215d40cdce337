"""Java's date patterns, taken apart and put right."""

import re
from dataclasses import dataclass, replace

from arfftools.core.errors import DataError

DEFAULT_CENTURY = 1950
MAX_PATTERN_LENGTH = 200

MONTHS = [
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
]  # fmt: skip
WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
HOUR_LETTERS = "HkKh"
ZONE_LETTERS = "zZX"

_LETTERS = "GyYMLwWDdFEuaHkKhmsSzZX"
_PIECE = re.compile(r"'((?:[^']|'')+)'|('')|(([A-Za-z])\4*)|([^A-Za-z']+)|'")
_STRFTIME = {
    "Y": "yyyy", "y": "yy", "m": "MM", "d": "dd", "e": "d", "j": "DDD", "b": "MMM", "B": "MMMM",
    "H": "HH", "I": "hh", "M": "mm", "S": "ss", "f": "SSS", "p": "a", "a": "EEE", "A": "EEEE",
    "z": "Z", "Z": "z", "F": "yyyy-MM-dd", "T": "HH:mm:ss",
}  # fmt: skip


@dataclass(frozen=True)
class Part:
    """A pattern letter repeated `width` times or, without a letter, literal text."""

    letter: str = ""
    width: int = 0
    text: str = ""

    @property
    def is_number(self) -> bool:
        return self.letter not in f"GEa{ZONE_LETTERS}" and not (self.letter == "M" and self.width > 2)

    @property
    def names(self) -> list[str]:
        """The words that this part can be, in order from 1."""
        return {"M": MONTHS, "E": WEEKDAYS, "a": ["AM", "PM"], "G": ["BC", "AD"]}[self.letter]


def split_pattern(pattern: str) -> list[Part]:
    if len(pattern) > MAX_PATTERN_LENGTH:
        raise DataError(f"a date pattern is longer than the limit of {MAX_PATTERN_LENGTH} characters")
    parts: list[Part] = []
    for piece in _PIECE.finditer(pattern):
        quoted, apostrophe, run, letter, other = piece.groups()
        if piece[0] == "'" or (run and (letter not in _LETTERS or run.startswith("XXXX"))):
            raise DataError(
                f"{pattern!r} is not a Java date pattern: it has a stray {piece[0]!r}",
                hint="write it like yyyy-MM-dd'T'HH:mm:ss, with other letters in single quotes",
            )
        if run:
            parts.append(Part(letter.replace("L", "M"), len(run)))
        else:
            before = parts.pop().text if parts and parts[-1].text else ""
            parts.append(Part(text=before + (quoted or apostrophe or other).replace("''", "'")))
    return parts


def join_pattern(parts: list[Part]) -> str:
    return "".join(part.letter * part.width or _literal(part.text) for part in parts)


def meant_pattern(pattern: str) -> str:
    """The pattern with its slips put right: C's % codes, and letters in the wrong case."""
    if re.search(r"%[YyFdHm]", pattern):
        pieces = re.split(r"%(.)", pattern)
        return "".join(_STRFTIME.get(p, "'") if i % 2 else _literal(p) for i, p in enumerate(pieces))
    parts = split_pattern(pattern)
    fields = [index for index, part in enumerate(parts) if part.letter]
    # Month names, and fractions of other than two digits, are not slips: "-" keeps them out of the way.
    sure = [
        (part.letter == "M" and part.width > 2) or (part.letter == "S" and part.width != 2) for part in parts
    ]
    written = letters = "".join("-" if sure[index] else parts[index].letter for index in fields)
    if "w" not in letters:
        letters = letters.replace("Y", "y")
    letters = re.sub("(?<=[Hh])M(?![dDy])", "m", letters)
    if not any(part.letter == "M" and part.width > 2 for part in parts) and "M" not in letters:
        letters = re.sub("(?<![HhKk])m(?![sS])(?:(?<=[ydD]m)|(?=[ydD]))", "M", letters, count=1)
    if "d" not in letters:
        letters = re.sub("D(?=[M-])|(?<=[M-])D", "d", letters)
    if "s" not in letters:
        letters = letters.replace("mS", "ms")
    for index, letter in zip(fields, letters, strict=True):
        parts[index] = parts[index] if letter == "-" else replace(parts[index], letter=letter)
    return pattern if letters == written else join_pattern(parts)


def unambiguous_pattern(pattern: str) -> str:
    """The pattern with four-digit years and three-digit milliseconds, which every reader takes alike."""
    parts = split_pattern(meant_pattern(pattern))
    widths = {"y": 4, "Y": 4, "S": 3}
    wider = [replace(part, width=widths.get(part.letter, part.width)) for part in parts]
    return meant_pattern(pattern) if wider == parts else join_pattern(wider)


def _literal(text: str) -> str:
    doubled = text.replace("'", "''")
    return f"'{doubled}'" if re.search("[A-Za-z]", text) else doubled
