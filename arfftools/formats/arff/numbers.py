"""Spellings of numbers that the row kernel leaves alone."""

import math
import re

_DECIMAL = re.compile(
    r"([+-]?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)(?:[eE][+-]?[0-9]++)?)[fFdD]?|([+-]?(?:NaN|Infinity))"
)
_HEXADECIMAL = re.compile(
    r"([+-]?0x(?:[0-9a-f]++\.?[0-9a-f]*+|\.[0-9a-f]++)p[+-]?[0-9]++)[fd]?", re.IGNORECASE
)
_JAVA_BLANKS = "".join(map(chr, range(33)))
_FOREIGN = {
    **dict.fromkeys(["", "?", "na", "n/a", "#n/a", "null", "nan", "-nan", "+nan"], math.nan),
    **dict.fromkeys(["inf", "+inf", "infinity", "+infinity"], math.inf),
    **dict.fromkeys(["-inf", "-infinity"], -math.inf),
}


def java_number(text: str) -> float | None:
    """The value that Weka gives to a text, or None if it refuses it."""
    text = text.strip(_JAVA_BLANKS)
    if decimal := _DECIMAL.fullmatch(text):
        return float(decimal[1] or decimal[2])
    if hexadecimal := _HEXADECIMAL.fullmatch(text):
        try:
            return float.fromhex(hexadecimal[1])
        except OverflowError:
            return -math.inf if text.startswith("-") else math.inf
    return None


def meant_number(text: str) -> float | None:
    """`java_number`, and also other programs' words for missing and infinite values."""
    value = java_number(text)
    return _FOREIGN.get(text.strip().lower()) if value is None else value
