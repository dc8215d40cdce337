"""Text as its writer meant it, where that is not how Weka's tokens fall."""

import functools
import re
from typing import NamedTuple

import numpy as np

from arfftools.formats.arff.findings import Findings, Place, WekaOutcome, shown
from arfftools_native.text.pool import padded, pool_of_tokens, texts_of
from arfftools_native.text.tokens import ESCAPED

_ESCAPE = re.compile(r"((?:\\u[0-9A-Fa-f]{4})+)|\\([abfnrtv0-7]|(?![A-Za-z89])[\0-\x7f])|(\\)", re.DOTALL)
_CLOSED = re.compile(r"""(['"])((?:\\.|(?!\1)[^\\])*+)\1""", re.DOTALL)
_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r"})


class Meant(NamedTuple):
    """A text, and the liberty taken in reading it, if any. `weka` is None if the text has no one meaning."""

    text: str
    liberty: str = ""
    weka: WekaOutcome | None = "same"

    def report(self, place: Place, findings: Findings) -> None:
        if self.weka is None:
            hint, repair = "double each backslash that is plain text", "keep it as written"
            findings.fault("escape", place, self.liberty, hint=hint, repair=repair)
        else:
            findings.remark("quoting", place, self.liberty, self.weka)


class Field(NamedTuple):
    """What stands between two delimiters, without its quotes."""

    body: str
    quote: str

    def meant(self, *, escapes: bool = True) -> Meant:
        if not self.quote:
            return Meant(self.body)
        body = self.body.replace(self.quote * 2, self.quote) if "\\" not in self.body else self.body
        return _decoded(body) if escapes else Meant(body)


def in_quotes(text: str) -> str:
    """A token that the row kernel takes for exactly this text."""
    return f"'{text.translate(_ESCAPES)}'"


def doubtful_text(token: str) -> Meant:
    """The text of a DOUBTFUL token."""
    if closed := _CLOSED.fullmatch(token):
        return _decoded(closed[2])
    meant = _decoded(token[1:])
    return meant if meant.liberty else Meant(meant.text, f"the quote in {shown(token)} is never closed")


def fields(
    line: str, *, delimiter: str = ",", escapes: bool = True, indexed: bool = False
) -> list[tuple[str, Field]]:
    """Split at `delimiter` alone, as a spreadsheet would. Empty if a quote is never closed.

    A quote mark counts only at the ends of a field, and `%` starts a comment only after a gap. Each field
    comes with the index in front of it, if they are `indexed`.
    """
    pattern, found, at = _field_pattern(delimiter, escapes, indexed), [], 0
    while match := pattern.match(line, at):
        index, quote, quoted, bare, delimited = match.groups()
        found.append((index, Field(quoted, quote) if quote else Field(bare.rstrip(" \t"), "")))
        if not delimited:
            return found
        at = match.end()
    return []


@functools.cache
def _field_pattern(delimiter: str, escapes: bool, indexed: bool) -> re.Pattern[str]:
    blanks = r"[ \t]*+" if delimiter == "," else " *+"
    index = r"([0-9]++)[ \t]++" if indexed else "()"
    quoted = r"""(['"])((?:\\.|[^\\])*?)\2""" if escapes else r"""(['"])(.*?)\2"""
    bare = rf"""(?!['"])((?:[^{delimiter}%]|(?<=[^ \t,])%)*+)"""
    return re.compile(rf"{blanks}{index}(?:{quoted}{blanks}|{bare})(?:({delimiter})|%.*|\Z)", re.DOTALL)


def _decoded(body: str) -> Meant:
    """Decode escapes. One that does not exist shows that the writer's backslashes were plain text."""
    escapes = _ESCAPE.findall(body)
    if any(stray for _, _, stray in escapes):
        if any(escaped in ("\\", "'", '"') for _, escaped, _ in escapes):
            return Meant(body, f"{shown(body)} has both escapes and plain backslashes", None)
        return Meant(body, f"the backslashes in {shown(body)} are read as plain text", "misreads")
    if not escapes:
        return Meant(body)
    try:
        source = _ESCAPE.sub(lambda match: _unicode_escapes(match[1]) if match[1] else match[0], body)
    except UnicodeDecodeError:
        return Meant(body, f"{shown(body)} has a \\u escape that is half of a character", None)
    token = f"'{source}'".encode()
    (text,) = texts_of(pool_of_tokens(padded(token), np.array([[ESCAPED, 0, len(token)]], dtype=np.intp)))
    if source == body:
        return Meant(text)
    return Meant(text, f"the \\u escape is decoded, giving {shown(text)}", "misreads")


def _unicode_escapes(run: str) -> str:
    return bytes.fromhex(run.replace("\\u", "")).decode("utf-16-be").replace("\\", "\\\\")
