"""Dates as people write them. Each text's shape gives its Java pattern, for the parser of all formats."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np

from arfftools.formats.date_pattern import MONTHS, Part, join_pattern
from arfftools.formats.dates import from_serials, parse_dates
from arfftools.formats.sheets import traits
from arfftools.formats.sheets.cells import Stored
from arfftools_native.arrays import Flags, Floats

SERIALS = (20_000, 60_000)  # 1954 to 2064.

_LONGEST = 60
_SHAPE = str.maketrans("012345678", "9" * 9)
_SERIAL = re.compile("99999([.,]9+)?")
_NAME = f"(?P<MMM>(?:{'|'.join(name[:3] for name in MONTHS)})[a-z]*)"
# The groups are named by their pattern letters. A, B and C are the day, month and year in some order.
_DAYS = (
    rf"(?P<y>9999)(?:[-/年]|\. ?)(?:(?P<M>99?)|{_NAME})(?:[-/月]|\. ?)(?P<d>99?)[日.]?",
    rf"(?P<d>99?)(?:st|nd|rd|th|\.)?[- /]?{_NAME}[.,]?[- /]?(?P<y>9999|99)",
    rf"{_NAME}\.? (?P<d>99?)(?:st|nd|rd|th)?,? (?P<y>9999)",
    r"(?P<A>99?)(?:/|(?:-|\. ?)(?=99?[-. ]+9999))(?P<B>99?)(?:[-/]|\. ?)(?P<C>9999|99)",
    r"(?P<A>99)\.(?P<B>99)\.(?P<C>99)",  # Without the padding, version 1.2.10 would be a date.
)
_WEEKDAY = r"(?:(?P<E>(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*),? )?"
_CLOCK = (  # CST is left out, since it is both Chicago's time and China's.
    r"(?:(?:[T:]|,? +)(?P<H>99?):(?P<m>99)(?::(?P<s>99)(?:[.,](?P<S>9+))?)?(?:\s?(?P<a>[ap]m))?"
    r"(?: ?(?P<z>z|(?:utc|gmt)?[+-]99?(?::?99)?|utc|gmt|[emp][sd]t|[wce]es?t))?)?"
)
_MONTHS = (r"(?P<y>9999)[-/](?P<M>99)", rf"(?:(?P<M>99)/|{_NAME}[- ])(?P<y>9999)")
_LETTERS = dict(zip(traits.ORDERS, ("dMy", "Mdy", "yMd"), strict=True))
_SEASONS = {f"{year:02}-{year + 1:02}" for year in range(12)}

# The texts' milliseconds since 1970 in each order, NaN where there are none; and which texts have each trait.
Dates = tuple[dict[str, Floats], Mapping[str, Flags | bool]]


def looks_like_date(text: str, *, or_serial: bool = False) -> bool:
    shape = text[:_LONGEST].translate(_SHAPE)
    return _match(shape) is not None or (or_serial and _SERIAL.fullmatch(shape) is not None)


def read_dates(texts: Sequence[str], *, century: int, zone: str) -> Dates:
    """Read trimmed texts in every order that their shapes allow."""
    values = {order: np.full(len(texts), np.nan) for order in traits.ORDERS}
    found: dict[str, Flags] = defaultdict(lambda: np.zeros(len(texts), dtype=bool))
    for shape, rows in _by_shape(texts).items():
        alike = texts if isinstance(rows, slice) else [texts[row] for row in rows]
        match = _match(shape)
        times, shown = _read_alike(alike, match, century, zone) if match else _serials(alike, shape, zone)
        for order in times:
            values[order][rows] = times[order]
        for trait in shown:
            found[trait][rows] = shown[trait]
    found.update({traits.NOT_IN_ORDER[order]: np.isnan(each) for order, each in values.items()})
    found[traits.NOT_DATE] = np.logical_and.reduce([found[trait] for trait in traits.NOT_IN_ORDER.values()])
    for row in np.flatnonzero(found[traits.DATE]).tolist() if Stored in set(map(type, texts)) else ():
        if isinstance(text := texts[row], Stored) and text[5:7] != text[8:10]:
            found[traits.STORED_LATE if text[8:10] > "12" else traits.STORED_EARLY][row] = True
    return values, found


def _by_shape(texts: Sequence[str]) -> Mapping[str, list[int] | slice]:
    first = "".join(texts[:1])[:_LONGEST].translate(_SHAPE)
    if "\n".join([*texts, ""]).translate(_SHAPE) == f"{first}\n" * len(texts):
        return {first: slice(None)}
    rows = defaultdict(list)
    for row, text in enumerate(texts):
        rows[text[:_LONGEST].translate(_SHAPE)].append(row)
    return rows


@lru_cache(maxsize=1 << 12)
def _match(shape: str) -> re.Match[str] | None:
    if "99" not in shape or re.fullmatch(r"-?9*[.,]?9*", shape):
        return None  # This spares most files without dates the compiling of the patterns.
    patterns = (*(_WEEKDAY + day + _CLOCK for day in _DAYS), *_MONTHS)
    return next(filter(None, (re.fullmatch(pattern, shape, re.IGNORECASE) for pattern in patterns)), None)


def _read_alike(texts: Sequence[str], match: re.Match[str], century: int, zone: str) -> Dates:
    groups = {name: text for name, text in match.groupdict().items() if text}
    patterns = {order: _pattern(match, letters) for order, letters in _LETTERS.items()}
    if "A" in groups and (len(groups["A"]), len(groups["C"])) != (2, 2):
        del patterns[traits.YEAR_FIRST]
    if "A" in groups and match.string[match.end("A")] == ".":  # Only day-first countries write dots.
        del patterns[traits.MONTH_FIRST]
    parsed = {each: parse_dates(texts, each, century=century, zone=zone) for each in set(patterns.values())}
    values = {order: parsed[pattern] for order, pattern in patterns.items()}
    found: dict[str, Flags | bool] = {traits.DATE: True, traits.NO_SEASON: True, traits.TIME: "H" in groups}
    found[traits.SHORT_YEAR] = len(groups.get("y") or groups["C"]) == 2
    for trait, skipped in ((traits.MILLISECONDS, 0), (traits.MICROSECONDS, 3)) if "S" in groups else ():
        digits = slice(match.start("S") + skipped, match.end("S"))
        found[trait] = np.array([bool(text[digits].strip("0")) for text in texts])
    if "A" in groups:
        by_day, by_month = values[traits.DAY_FIRST], values.get(traits.MONTH_FIRST, np.nan)
        found[traits.DOUBTFUL_DATE] = abs(by_day - by_month) > 0
        first, second = (slice(*match.span(group)) for group in "AB")
        found[traits.TYPED_LATE] = np.array([max(int(text[first]), int(text[second])) > 12 for text in texts])
    elif groups.keys() == {"y", "M"}:
        found[traits.NO_SEASON] = np.array([text[2:] not in _SEASONS for text in texts])
        # In other centuries, 1234-05 is more likely the number of a part.
        values[traits.DAY_FIRST][[not "17" <= text[match.start("y") :] < "22" for text in texts]] = np.nan
    return values, found


def _pattern(match: re.Match[str], order: str) -> str:
    """The shape with each group replaced by its letter. `order` gives those of A, B and C."""
    letters = {**dict(zip("ABC", order, strict=True)), "H": "h" if match.groupdict().get("a") else "H"}
    parts, position = list[Part](), 0
    for name in sorted((name for name, text in match.groupdict().items() if text), key=match.start):
        letter = letters.get(name, name)
        parts += [Part(text=match.string[position : match.start(name)]), Part(letter[0], len(letter))]
        position = match.end(name)
    return join_pattern([*parts, Part(text=match.string[position:])])


def _serials(texts: Sequence[str], shape: str, zone: str) -> Dates:
    if not _SERIAL.fullmatch(shape):
        return {}, {}
    days = np.array([text.replace(",", ".") for text in texts], dtype=np.float64)
    times = from_serials(np.where((days < SERIALS[0]) | (days > SERIALS[1]), np.nan, days), zone)
    return dict.fromkeys(traits.ORDERS, times), {traits.SERIAL: True, traits.TIME: days % 1 > 0}
