"""Numbers as people write them: either decimal mark, grouped thousands, currency, percent, brackets."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from arfftools.core.matching import EXACT_INTEGERS
from arfftools.formats.sheets import marks
from arfftools_native.arrays import Flags, Floats

CODE = r"^[\s\x01]*(?:[+-]?0[0-9]+|\+[0-9]{9,})\s*$"
LONG = r"^[\s\x01]*[+-]?[0-9]{16,}\s*$"
DOUBTFUL_POINT = r"^[\s\x01]*[+-]?[1-9][0-9]{0,2}\.[0-9]{3}\s*$"

_TYPOGRAPHY = {
    **{chr(ord("\N{FULLWIDTH DIGIT ZERO}") + digit): str(digit) for digit in range(10)},
    **dict.fromkeys("\N{MINUS SIGN}\N{EN DASH}\N{FULLWIDTH HYPHEN-MINUS}", "-"),
    **dict.fromkeys("\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{THIN SPACE}", " "),
    "\N{FULLWIDTH FULL STOP}": ".",
    "\N{RIGHT SINGLE QUOTATION MARK}": "'",
}
_SYMBOLS = "".join(marks.CURRENCIES)
_AMOUNT = (
    rf"^(?<before>[-+( {_SYMBOLS}]*)(?<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?)"
    rf"(?<exponent>[eE][+-]?[0-9]+)?(?<after>[-) %{_SYMBOLS}]*)$"
)
_ACCOUNTING_ZERO = rf"^(?:([{_SYMBOLS}]) *-|- *([{_SYMBOLS}]))$"
_MEASURE = r"^(?:[+-]?[0-9][0-9.,]* ?[\p{L}°][\p{L}/²³]{0,7}|[A-Z]{3} [+-]?[0-9][0-9.,]*)$"
_AROUND_DIGITS = r"^(?:[+-]?U?#|U[+-]#|[+-]?#U|U?#-|#-U|\(U?#\)|\(#U\)|U\(#\))$"


@dataclass(frozen=True, eq=False)
class Numbers:
    """Each text's value under a decimal point and under a decimal comma, NaN where it has none."""

    with_point: Floats
    with_comma: Floats
    marks: marks.Marks


def read_numbers(texts: pl.Series) -> Numbers:
    """Read trimmed texts both ways."""
    texts = texts.str.replace(_ACCOUNTING_ZERO, "${1}0${2}")
    plain = texts.cast(pl.Float64, strict=False).to_numpy()
    with_point = np.where(np.isinf(plain), plain, np.nan)
    with_comma, found = with_point.copy(), np.zeros(len(texts), dtype=np.uint32)
    candidates = texts.str.contains(r"^[^\p{L}\d]*\d[^\p{L}/:]*(?:[eE][+-]?[0-9]+)?$").to_numpy()
    if candidates.any():
        amounts = _read_amounts(texts.filter(pl.Series(candidates)).str.replace_many(_TYPOGRAPHY))
        with_point[candidates], with_comma[candidates] = amounts.with_point, amounts.with_comma
        found[candidates] = amounts.marks
    words = np.isnan(with_point) & np.isnan(with_comma)
    found[words] = marks.NOT_NUMBER | np.where(_has(texts, _MEASURE), marks.MEASURE, marks.WORD)[words]
    return Numbers(with_point, with_comma, found)


def _read_amounts(texts: pl.Series) -> Numbers:
    parts = texts.str.extract_groups(_AMOUNT).struct.unnest().fill_null("")
    around = (parts["before"] + "#" + parts["after"]).str.replace_all(" ", "", literal=True)
    sound = _has(around.str.replace(f"[%{_SYMBOLS}]", "U"), _AROUND_DIGITS)
    sign = np.where(sound, np.where(_has(around, "[-(]"), -1.0, 1.0), np.nan)
    percent = _has(around, "%")
    # Moving the exponent keeps 7.1% the float nearest to 0.071, which dividing would not.
    exponent = parts["exponent"] + pl.Series(["", "e-2"]).gather(percent.astype(np.intp))
    with_point = sign * _magnitudes(parts["digits"], exponent, decimal=".", thousands=",")
    with_comma = sign * _magnitudes(parts["digits"], exponent, decimal=",", thousands=".")
    by_point, by_comma, has_comma = ~np.isnan(with_point), ~np.isnan(with_comma), _has(texts, ",")
    doubtful = by_point & by_comma & (with_point != with_comma)
    conditions = {
        marks.CODE: _has(texts, CODE),
        marks.LONG: _has(texts, LONG) & (np.abs(with_point) >= EXACT_INTEGERS),
        marks.FRACTION: _has(texts, "[.,]") & ~_has(texts, r"^[+-]?[0-9]+\.0*$")
        | (exponent != "").to_numpy(),
        marks.ONLY_POINT: by_point & ~by_comma,
        marks.ONLY_COMMA: by_comma & ~by_point,
        marks.DOUBTFUL_POINT: doubtful & ~has_comma,
        marks.DOUBTFUL_COMMA: doubtful & has_comma,
        marks.HAS_COMMA: has_comma,
        marks.ACCOUNTING: _has(around, r"\(|#-"),
        marks.NO_UNIT: ~_has(around, f"[%{_SYMBOLS}]") & (with_point != 0),
        marks.PERCENT: percent,
        **{mark: _has(around, f"[{symbol}]") for symbol, mark in marks.CURRENCIES.items()},
    }
    return Numbers(with_point, with_comma, marks.marked(conditions))


def _magnitudes(digits: pl.Series, exponent: pl.Series, *, decimal: str, thousands: str) -> Floats:
    grouped = "|".join(f"[1-9][0-9]{{0,2}}(?:[{gap}][0-9]{{3}})+" for gap in (thousands, " ", "'"))
    lakhs = "|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if thousands == "," else ""
    fraction = r"\.[0-9]*" if decimal == "." else ",[0-9]+"
    fits = _has(digits, f"^(?:[0-9]*|{grouped}{lakhs})(?:{fraction})?$")
    plain = digits.str.replace_many({thousands: "", " ": "", "'": "", decimal: "."}) + exponent
    return np.where(fits, plain.cast(pl.Float64, strict=False).to_numpy(), np.nan)


def _has(texts: pl.Series, pattern: str) -> Flags:
    return texts.str.contains(pattern).to_numpy()
