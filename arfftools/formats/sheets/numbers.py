"""Numbers as people write them: either decimal mark, grouped thousands, currency, percent, brackets.

A text is judged by its shape, in which the digits from 1 to 9 are all 9. A column has few shapes.
"""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from arfftools.formats.sheets import traits
from arfftools.formats.sheets.cells import Stored

_LONGEST = 400
_TYPOGRAPHY = {
    **{chr(ord("\N{FULLWIDTH DIGIT ZERO}") + digit): str(digit) for digit in range(10)},
    **dict.fromkeys("\N{MINUS SIGN}\N{EN DASH}\N{FULLWIDTH HYPHEN-MINUS}", "-"),
    **dict.fromkeys("\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}", " "),
    "\N{FULLWIDTH FULL STOP}": ".",
    "\N{RIGHT SINGLE QUOTATION MARK}": "'",
}
_SHAPE = str.maketrans("12345678", "9" * 8)
_WITHOUT_GROUPS = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}
_USUAL_LETTERS = str.maketrans(_TYPOGRAPHY)

# Without its blank, kr1 is more likely a name.
_UNIT = re.compile("|".join(map(re.escape, sorted(traits.UNITS - {"kr"}))) + r"|\bkr\b\.?")
_AMOUNT = re.compile(r"([-+( ¤]*)([.,]?[09](?:[09.,' ]*[09])?\.?)([eE][+-]?[09]+)?([-) %¤]*)")
_AROUND_DIGITS = re.compile(r"[+-]?U?#|U[+-]#|[+-]?#U|U?#-|#-U|\(U?#\)|\(#U\)|U\(#\)")
_GROUPS = r"[09]*|9[09]{0,2}(?:(?: [09]{3})+|(?:'[09]{3})+)"
_DIGITS = {
    ".": re.compile(rf"(?:{_GROUPS}|9[09]{{0,2}}(?:,[09]{{2}})*(?:,[09]{{3}})+)(?:\.[09]*)?"),
    ",": re.compile(rf"(?:{_GROUPS}|9[09]{{0,2}}(?:\.[09]{{3}})+)(?:,[09]+)?"),
}
_MEASURE = r"[+-]?[09][09.,' ]*(?:[^\W\d]|°)(?:[^\W\d]|/){0,7}|[A-Z]{3} [+-]?[09][09.,' ]*"


class _Form(NamedTuple):
    """What all texts of one shape share. They are numbers under each of the decimal `marks`."""

    traits: frozenset[str]
    marks: str = ""
    digits: slice = slice(0)
    sign: float = 1.0
    scale: str = ""


_WORD = _Form(frozenset([traits.NOT_NUMBER, traits.WORD]))


def number_traits(text: str) -> frozenset[str]:
    """What a trimmed text shows when it is taken for a number."""
    return _form_of(text).traits - ({traits.POINT, traits.DOUBTFUL_POINT} if type(text) is Stored else set())


def is_number(text: str) -> bool:
    return bool(_form_of(text).marks)


def number_of(text: str, mark: str) -> float:
    """A trimmed text's value under a decimal mark, or NaN."""
    return numbers_of([text], mark)[0]


def shapes_of(texts: Sequence[str]) -> Sequence[object]:
    """Keys that are equal where texts differ only in their digits."""
    shapes = "\0".join(texts).translate(_SHAPE).split("\0")
    if len(shapes) != len(texts):  # Some hold a zero byte.
        shapes = [text.translate(_SHAPE) for text in texts]
    return list(zip(shapes, map(type, texts), strict=True)) if Stored in set(map(type, texts)) else shapes


def alike(texts: Sequence[str]) -> list[list[int]]:
    """The positions of trimmed texts, in groups of one shape."""
    groups = defaultdict(list)
    for at, shape in enumerate(shapes_of(texts)):
        groups[shape].append(at)
    return list(groups.values())


def numbers_of(texts: Sequence[str], mark: str) -> list[float]:
    """`number_of` each text of one group of `alike`."""
    form, mark = _form_of(texts[0]), "." if isinstance(texts[0], Stored) else mark
    if mark not in form.marks or not texts[0][form.digits]:
        return [0.0 if mark in form.marks else math.nan] * len(texts)
    sign, span = "-" * (form.sign < 0), form.digits
    joined = sign + f"{form.scale}\0{sign}".join([text[span] for text in texts]) + form.scale
    usual = joined if joined.isascii() else joined.translate(_USUAL_LETTERS)
    return list(map(float, usual.translate(_WITHOUT_GROUPS[mark]).split("\0")))


def _form_of(text: str) -> _Form:
    return _form(text.translate(_SHAPE)) if len(text) <= _LONGEST else _WORD


@lru_cache(maxsize=1 << 15)
def _form(shape: str) -> _Form:
    shape = shape.translate(_USUAL_LETTERS).translate(_SHAPE)
    if re.fullmatch(r"(?i)[+-]?inf(inity)?", shape):
        return _Form(frozenset([traits.FRACTION]), ".,", slice(None))
    units = frozenset(unit.rstrip(".") for unit in _UNIT.findall(shape))
    signed = _UNIT.sub(
        lambda unit: "%" if unit[0] == "%" else "¤".ljust(len(unit[0])), shape.replace("¤", "?")
    )
    if re.fullmatch("¤ *-|- *¤ *", signed):  # An accountant's zero.
        return _Form(units, ".,")
    if not (parts := _AMOUNT.fullmatch(signed)):
        return _Form(frozenset([traits.NOT_NUMBER])) if re.fullmatch(_MEASURE, shape) else _WORD
    before, digits, exponent, after = parts.groups("")
    around = f"{before}#{after}".replace(" ", "")
    marks = "".join(mark for mark, pattern in _DIGITS.items() if pattern.fullmatch(digits))
    if not marks or not _AROUND_DIGITS.fullmatch(re.sub("[%¤]", "U", around)) or (exponent and units):
        return _WORD
    shown = {
        traits.CODE: re.fullmatch(r"0[09]+|\+[09]{9,}", shape),
        traits.LONG: re.fullmatch(r"[+-]?[09]{16,}", shape),
        traits.FRACTION: exponent or not re.fullmatch(r"[09]+(\.0*)?", digits),
        traits.POINT: marks == ".",
        traits.COMMA: marks == ",",
        traits.DOUBTFUL_POINT: marks == ".," and "." in digits,
        traits.DOUBTFUL_COMMA: marks == ".," and "," in digits,
        traits.HAS_COMMA: "," in digits,
        traits.NO_LIST: marks == "," and "," in digits and not re.fullmatch("9[09]*,9[09]*", shape),
        traits.ACCOUNTING: "(" in around or "#-" in around,
        traits.NO_UNIT: not units and "9" in digits,
    }
    found = units.union(trait for trait, applies in shown.items() if applies)
    span, sign = slice(parts.start(2), parts.start(4)), -1.0 if "-" in around or "(" in around else 1.0
    # Moving the exponent keeps 7.1% the float nearest to 0.071, which dividing would not.
    return _Form(found, marks, span, sign, "e-2" * ("%" in units))
