"""Dates as people write them: year, day or month first, with month names, clock times and offsets."""

from dataclasses import dataclass
from datetime import UTC

import numpy as np
import polars as pl

from arfftools.formats import java_calendar
from arfftools.formats.date_pattern import DEFAULT_CENTURY
from arfftools.formats.java_calendar import DAY, Integers
from arfftools.formats.sheets import marks
from arfftools_native.arrays import Flags, Floats

_MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), start=1)
    for spelling in (name, name[:3], name[:4], str(number), f"{number:02}")
}
_DAYS = (
    r"(?<year>[0-9]{4})[-/.](?<month>[0-9]{1,2}|[a-z]{3})[-/.](?<day>[0-9]{1,2})",
    r"(?<day>[0-9]{1,2})(?:st|nd|rd|th|\.)?[- /](?<month>[a-z]{3,9})[.,]?[- /](?<year>[0-9]{4}|[0-9]{2})",
    r"(?<month>[a-z]{3,9})\.? (?<day>[0-9]{1,2})(?:st|nd|rd|th)?,? (?<year>[0-9]{4})",
    # Only day-first countries write dots. Short years need padding, or version 1.2.10 would be a date.
    r"(?<day>[0-9]{1,2})\. ?(?<month>[0-9]{1,2})\. ?(?<year>[0-9]{4})",
    r"(?<day>[0-9]{2})\.(?<month>[0-9]{2})\.(?<year>[0-9]{2})",
)
_DAYS_IN_EITHER_ORDER = (
    r"(?<day>[0-9]{1,2})/(?<month>[0-9]{1,2})/(?<year>[0-9]{4}|[0-9]{2})",
    r"(?<day>[0-9]{1,2})-(?<month>[0-9]{1,2})-(?<year>[0-9]{4})",
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_CLOCK = (
    r"(?:(?:t|,? +)(?<hour>[0-9]{1,2}):(?<minute>[0-5][0-9])"
    r"(?::(?<second>[0-5][0-9])(?:[.,](?<fraction>[0-9]+))?)?"
    r"\s?(?<half>am|pm)? ?(?<zone>z|utc|gmt)?(?:(?<sign>[+-])(?<hours>[01][0-9]):?(?<minutes>[0-5][0-9])?)?)?"
)


@dataclass(frozen=True)
class Calendar:
    """Where two-digit years start, and the zone of times that name none."""

    century: int = DEFAULT_CENTURY
    zone: str = "UTC"


@dataclass(frozen=True, eq=False)
class Times:
    """Each text's milliseconds since 1970 with the day first and with the month first, NaN where none."""

    day_first: Floats
    month_first: Floats
    marks: marks.Marks


def read_times(texts: pl.Series, calendar: Calendar) -> Times:
    """Read trimmed texts both ways."""
    day_first, month_first = np.full(len(texts), np.nan), np.full(len(texts), np.nan)
    found = np.zeros(len(texts), dtype=np.uint32)
    rows = np.flatnonzero(
        texts.str.contains(r"^.{0,24}[0-9a-zA-Z][-/., ]+[0-9a-zA-Z]+[-/., ]+[0-9]").to_numpy()
    )
    lowered = texts.gather(rows).str.to_lowercase()
    for day in (*_DAYS, *_DAYS_IN_EITHER_ORDER) if len(rows) else ():
        pattern = f"^{_WEEKDAY}{day}{_CLOCK}$"
        if not (fits := lowered.str.contains(pattern)).any():
            continue
        parts, at = lowered.filter(fits).str.extract_groups(pattern).struct.unnest(), rows[fits.to_numpy()]
        day_first[at] = month_first[at] = _instants(parts, calendar)
        if day in _DAYS_IN_EITHER_ORDER:
            month_first[at] = _instants(parts.rename({"day": "month", "month": "day"}), calendar)
        found[at] = _precision(parts)
    by_day, by_month = ~np.isnan(day_first), ~np.isnan(month_first)
    conditions = {
        marks.NOT_DATE: ~by_day & ~by_month,
        marks.ONLY_DAY_FIRST: by_day & ~by_month,
        marks.ONLY_MONTH_FIRST: by_month & ~by_day,
        marks.DOUBTFUL_DATE: by_day & by_month & (day_first != month_first),
    }
    return Times(day_first, month_first, found | marks.marked(conditions))


def _precision(parts: pl.DataFrame) -> marks.Marks:
    fraction = parts["fraction"].fill_null("").str.strip_chars_end("0").str.len_bytes().to_numpy()
    conditions = {
        marks.TIME: parts["hour"].is_not_null().to_numpy(),
        marks.MILLISECONDS: fraction > 0,
        marks.FINER_THAN_MILLISECONDS: fraction > 3,
        marks.SHORT_YEAR: parts["year"].str.len_bytes().to_numpy() == 2,
    }
    return marks.marked(conditions)


def _instants(parts: pl.DataFrame, calendar: Calendar) -> Floats:
    def number(name: str) -> Floats:
        return parts[name].cast(pl.Float64).fill_null(0).to_numpy()

    def given(name: str, value: str | None = None) -> Flags:
        return (parts[name].is_not_null() if value is None else parts[name].eq_missing(value)).to_numpy()

    year, hour = number("year"), number("hour")
    short = parts["year"].str.len_bytes().to_numpy() == 2
    year = np.where(short, calendar.century + (year - calendar.century) % 100, year)
    month = parts["month"].replace_strict(_MONTHS, default=0, return_dtype=pl.Int64).to_numpy()
    hour = np.where(hour < np.where(given("half"), 13, 24), hour, np.nan)
    hour = np.where(given("half"), hour % 12 + 12 * given("half", "pm"), hour)
    thousandths = parts["fraction"].fill_null("").str.pad_end(3, "0").str.head(3).cast(pl.Float64).to_numpy()
    clock = ((hour * 60 + number("minute")) * 60 + number("second")) * 1000 + thousandths
    local = _days_since_1970(year, month, number("day")) * DAY + clock
    offset = np.where(given("sign", "-"), -60_000, 60_000) * (number("hours") * 60 + number("minutes"))
    return np.where(given("zone") | given("sign"), local - offset, _from_wall_clock(local, calendar.zone))


def _days_since_1970(year: Floats, month: Integers, day: Floats) -> Floats:
    years = year.astype(np.int64)
    days = java_calendar.day_number(years, month, day.astype(np.int64))
    exists = (year > 0) & (java_calendar.field_of("d", days * DAY) == day) & (month > 0)
    return np.where(exists, days, np.nan)


def _from_wall_clock(local: Floats, zone_name: str) -> Floats:
    if (zone := java_calendar.time_zone(zone_name)) is UTC:
        return local
    offsets, exists = java_calendar.zone_offsets(np.nan_to_num(local).astype(np.int64), zone)
    return np.where(exists, local - offsets, np.nan)
