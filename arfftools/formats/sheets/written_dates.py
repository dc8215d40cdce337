"""Dates as people write them. Each text's shape gives its Java pattern, for the parser of all formats."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from arfftools.core.table import DEFAULT_DATE_FORMAT
from arfftools.formats.date_pattern import MONTHS, Part, join_pattern
from arfftools.formats.java_calendar import DAY, SECOND, SERIAL_OF_1970, field_of
from arfftools.formats.sheets import traits
from arfftools.formats.sheets.rows import Stored
from arfftools_native.arrays import Flags, Floats

SERIALS = (20_000, 60_000)  # 1954 to 2064.

_LONGEST = 60
_SHAPE = str.maketrans("012345678", "9" * 9)
_SERIAL = re.compile("99999([.,]9+)?")
_NAME = f"(?P<MMM>(?:{'|'.join(name[:3] for name in MONTHS)})[a-z]*)"
# The groups are named by their pattern letters. A, B and C are the day, month and year in some order.
_DAYS = (
    r"(?P<y>9999)[-/.](?P<M>99?)[-/.](?P<d>99?)",
    rf"(?P<y>9999)[-/. ]{_NAME}[-/. ](?P<d>99?)",
    rf"(?P<d>99?)(?:st|nd|rd|th|\.)?[- /]?{_NAME}[.,]?[- /]?(?P<y>9999|99)",
    rf"{_NAME}\.? (?P<d>99?)(?:st|nd|rd|th)?,? (?P<y>9999)",
    r"(?P<y>9999)年(?P<M>99?)月(?P<d>99?)日",
    r"(?P<d>99?)\. ?(?P<M>99?)\. ?(?P<y>9999)",  # Only day-first countries write dots.
    r"(?P<A>99?)/(?P<B>99?)/(?P<C>9999|99)",
    r"(?P<A>99?)-(?P<B>99?)-(?P<C>9999)",
    r"(?P<A>99)\.(?P<B>99)\.(?P<C>99)",  # Without the padding, version 1.2.10 would be a date.
)
_CLOCK = (
    r"(?:(?:T|,? +)(?P<H>99?):(?P<m>99)(?::(?P<s>99)(?:[.,](?P<S>9+))?)?(?:\s?(?P<a>[ap]m))?"
    r"(?: ?(?P<z>z|(?:utc|gmt)?[+-]99?(?::?99)?|utc|gmt))?)?"
)
_MONTHS = (r"(?P<y>9999)[-/](?P<M>99)", r"(?P<M>99)/(?P<y>9999)", rf"{_NAME}[- ](?P<y>9999)")
_WEEKDAY = r"(?:(?P<E>(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*),? )?"
_LETTERS = {traits.DAY_FIRST: "dMy", traits.MONTH_FIRST: "Mdy", traits.YEAR_FIRST: "yMd"}
# Outside these years, 1234-05 is more likely a part's number.
_FIRST_MONTH, _LAST_MONTH = (np.datetime64(year, "ms").astype(float) for year in ("1700", "2200"))
_SEASONS = {f"{year:02}{year + 1:02}" for year in range(12)}


class Dates(NamedTuple):
    """Each text's milliseconds since 1970 in each order, NaN where none, and which texts have each trait."""

    values: dict[str, Floats]
    traits: Mapping[str, Flags | bool]


def looks_like_date(text: str, *, or_serial: bool = False) -> bool:
    shape = text[:_LONGEST].translate(_SHAPE)
    return _match(shape) is not None or (or_serial and _SERIAL.fullmatch(shape) is not None)


def read_dates(texts: Sequence[str], *, century: int, zone: str) -> Dates:
    """Read trimmed texts in every order that their shapes allow."""
    values = {order: np.full(len(texts), np.nan) for order in traits.ORDERS}
    found: dict[str, Flags] = defaultdict(lambda: np.zeros(len(texts), dtype=bool))
    for shape, rows in _by_shape(texts).items():
        alike = texts if isinstance(rows, slice) else [texts[row] for row in rows]
        if _SERIAL.fullmatch(shape):
            dates = _read_serials(alike, zone)
        elif match := _match(shape):
            dates = _read_alike(alike, match, century, zone)
        else:
            continue
        for order, times in dates.values.items():
            values[order][rows] = times
        for trait, applies in dates.traits.items():
            found[trait][rows] = applies
    found.update({traits.NOT_IN_ORDER[order]: np.isnan(times) for order, times in values.items()})
    found[traits.NOT_DATE] = np.logical_and.reduce([found[trait] for trait in traits.NOT_IN_ORDER.values()])
    if Stored in set(map(type, texts)):
        stored = np.array([isinstance(text, Stored) for text in texts]) & found[traits.DATE]
        local = read_dates([str(text) for text in texts], century=century, zone="UTC").values[
            traits.DAY_FIRST
        ]
        day, month = (field_of(letter, np.nan_to_num(local).astype(np.int64)) for letter in "dM")
        found[traits.STORED_LATE] = stored & (day > 12)
        found[traits.STORED_SWAPPABLE] = stored & (day <= 12) & (day != month)
    return Dates(values, found)


def _by_shape(texts: Sequence[str]) -> dict[str, list[int] | slice]:
    first = texts[0].translate(_SHAPE)
    if "\n".join([*texts, ""]).translate(_SHAPE) == f"{first}\n" * len(texts):
        return {first[:_LONGEST]: slice(None)}
    rows = defaultdict(list)
    for row, text in enumerate(texts):
        rows[text[:_LONGEST].translate(_SHAPE)].append(row)
    return {**rows}


@lru_cache(maxsize=1 << 12)
def _match(shape: str) -> re.Match[str] | None:
    if "99" not in shape or re.fullmatch(r"-?9*[.,]?9*", shape):
        return None  # This spares most files without dates the compiling of the patterns.
    patterns = (*(_WEEKDAY + day + _CLOCK for day in _DAYS), *_MONTHS)
    return next(filter(None, (re.fullmatch(pattern, shape, re.IGNORECASE) for pattern in patterns)), None)


def _read_alike(texts: Sequence[str], match: re.Match[str], century: int, zone: str) -> Dates:
    from arfftools.formats.dates import parse_dates

    groups = {name: text for name, text in match.groupdict().items() if text}
    patterns = {order: _pattern(match, letters) for order, letters in _LETTERS.items()}
    if len(groups.get("C", "")) == 4 or len(groups.get("A", "")) == 1:
        del patterns[traits.YEAR_FIRST]
    if "A" in groups and match.string[match.end("A")] == ".":
        del patterns[traits.MONTH_FIRST]
    parsed = {each: parse_dates(texts, each, century=century, zone=zone) for each in set(patterns.values())}
    values = {order: parsed[pattern] for order, pattern in patterns.items()}
    times = np.fmax.reduce(list(parsed.values()))
    found: dict[str, Flags | bool] = {
        traits.DATE: True,
        traits.NO_SEASON: True,
        traits.TIME: "H" in groups,
        traits.SHORT_YEAR: len(groups.get("y") or groups["C"]) == 2,
        traits.MILLISECONDS: "S" in groups and times % SECOND > 0,
    }
    if len(groups.get("S", "")) > 3:
        finer = slice(match.start("S") + 3, match.end("S"))
        found[traits.FINER_THAN_MILLISECONDS] = np.array([bool(text[finer].strip("0")) for text in texts])
    if "A" in groups and traits.MONTH_FIRST in values:
        by_day, by_month = values[traits.DAY_FIRST], values[traits.MONTH_FIRST]
        found[traits.DOUBTFUL_DATE] = np.abs(by_day - by_month) > 0
        found[traits.TYPED_LATE] = np.isnan(by_day) != np.isnan(by_month)
    elif "A" in groups or ("M" in groups and match.start("y") > 0 and "d" in groups):
        found[traits.TYPED_LATE] = np.array([text[:2].isdecimal() and int(text[:2]) > 12 for text in texts])
    elif groups.keys() == {"y", "M"}:
        values[traits.DAY_FIRST][(times < _FIRST_MONTH) | (times > _LAST_MONTH)] = np.nan
        found[traits.NO_SEASON] = np.array([f"{text[2:4]}{text[5:]}" not in _SEASONS for text in texts])
    return Dates(values, found)


def _pattern(match: re.Match[str], order: str) -> str:
    """The shape with each group replaced by its letter. `order` gives those of A, B and C."""
    letters = {**dict(zip("ABC", order, strict=True)), "H": "h" if match.groupdict().get("a") else "H"}
    parts, position = list[Part](), 0
    for name in sorted((name for name, text in match.groupdict().items() if text), key=match.start):
        letter = letters.get(name, name)
        parts += [Part(text=match.string[position : match.start(name)]), Part(letter[0], len(letter))]
        position = match.end(name)
    return join_pattern([*parts, Part(text=match.string[position:])])


def _read_serials(texts: Sequence[str], zone: str) -> Dates:
    from arfftools.formats.dates import format_dates, parse_dates

    days = np.array([text.replace(",", ".") for text in texts], dtype=np.float64)
    days[(days < SERIALS[0]) | (days > SERIALS[1])] = np.nan
    local = np.rint((days - SERIAL_OF_1970) * (DAY // SECOND)) * SECOND
    times = parse_dates(format_dates(local, DEFAULT_DATE_FORMAT), DEFAULT_DATE_FORMAT, zone=zone)
    return Dates(dict.fromkeys(traits.ORDERS, times), {traits.SERIAL: True, traits.TIME: local % DAY > 0})
