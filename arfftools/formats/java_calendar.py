"""Java's calendar (Julian before 15 October 1582, with American weeks) and time zones, on whole arrays."""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from arfftools.core.errors import UsageError

Integers = NDArray[np.int64]

SECOND, MINUTE, HOUR, DAY = 1000, 60_000, 3_600_000, 86_400_000
SERIAL_OF_1970 = 25_569  # As spreadsheets count days.

_EPOCH = datetime(1970, 1, 1)
_FIRST_GREGORIAN_DAY = -141_427
_MARCH_OF_YEAR_ZERO = -719_468
_OFFSET = re.compile(r"(?:GMT|UTC)?([+-])(\d\d?)(?::?([0-5]\d))?")
_ZONE_HOURS = {
    "Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3,
    "MSK": 3, "JST": 9, "KST": 9, "HKT": 8, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
    "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
    "AKST": -9, "AKDT": -8, "HST": -10,
}  # fmt: skip


def day_number(year: Integers, month: Integers | int, day: Integers | int) -> Integers:
    """Days since 1970. Years are counted from March here, which puts the leap day last."""
    year = year - (month <= 2)
    julian = _MARCH_OF_YEAR_ZERO + 365 * year + year // 4 + (153 * ((month + 9) % 12) + 2) // 5 + day - 3
    gregorian = julian + 2 - year // 100 + year // 400
    return np.where(gregorian >= _FIRST_GREGORIAN_DAY, gregorian, julian)


def week_start(year: Integers) -> Integers:
    """The Sunday on or before 1 January, on which week 1 begins."""
    new_year = day_number(year, 1, 1)
    return new_year - (new_year + 4) % 7


class Clock:
    """Times on a local clock. What several of their fields need is worked out once."""

    def __init__(self, local: Integers) -> None:
        self.local, self._days = local, local // DAY
        self._time = local - self._days * DAY

    @cached_property
    def _date(self) -> tuple[Integers, Integers, Integers]:
        return _civil(self._days)

    def field(self, letter: str) -> Integers:
        """What a pattern letter shows for each time. Names count from 1."""
        if letter in "HkKhamsS":
            return _time_field(letter, self._time)
        days = self._days
        if letter in "Eu":
            return (days + 3) % 7 + 1
        year, month, day = self._date
        if letter in "Yw":
            year = year + (days >= week_start(year + 1))
        match letter:
            case "G":
                return np.where(year > 0, 2, 1)
            case "y" | "Y":
                return np.where(year > 0, year, 1 - year)
            case "w":
                return (days - week_start(year)) // 7 + 1
            case "W":
                weekday_of_first: Integers = (days - day + 5) % 7
                return (day - 1 + weekday_of_first) // 7 + 1
            case "D":
                return days - day_number(year, 1, 1) + 1
        return {"M": month, "d": day, "F": (day + 6) // 7}[letter]


def written_offset(word: str) -> int | None:
    """Milliseconds ahead of UTC for a zone as data spells it: Z, +0900, GMT-03:30, PST."""
    if (offset := _OFFSET.fullmatch(word)) and int(offset[2]) < 24:
        return int(offset[1] + "1") * (int(offset[2]) * HOUR + int(offset[3] or 0) * MINUTE)
    hours = _ZONE_HOURS.get(word.upper())
    return None if hours is None else hours * HOUR


def time_zone(name: str) -> tzinfo:
    from datetime import timezone
    from zoneinfo import ZoneInfo

    if name.upper() == "UTC":
        return UTC
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError) as error:
        if (offset := written_offset(name)) is None:
            raise UsageError(f"{name!r} is not a time zone", hint="try Europe/Paris or +09:00") from error
        return timezone(timedelta(milliseconds=offset))


def zone_offsets(local: Integers, zone: tzinfo) -> tuple[Integers, NDArray[np.bool_]]:
    """Each clock time's offset from UTC, and whether it exists. A repeated hour is the later, as in Java."""
    minutes, positions = np.unique(local // MINUTE, return_inverse=True)
    earliest, latest = ((limit - _EPOCH) // timedelta(minutes=1) for limit in (datetime.min, datetime.max))
    clocks = [_EPOCH + timedelta(minutes=minute) for minute in minutes.clip(earliest, latest).tolist()]
    before, after = (
        np.array([zone.utcoffset(clock.replace(fold=fold)) for clock in clocks], "m8[ms]").astype(np.int64)
        for fold in (0, 1)
    )
    return after[positions], (before >= after)[positions]


def _time_field(letter: str, time: Integers) -> Integers:
    unit, count = {"m": (MINUTE, 60), "s": (SECOND, 60), "S": (1, 1000)}.get(letter, (HOUR, 24))
    value = time // unit % count
    if letter == "a":
        return value // 12 + 1
    if letter in "Kh":
        value, count = value % 12, 12
    return np.where(value == 0, count, value) if letter in "kh" else value


def _civil(days: Integers) -> tuple[Integers, Integers, Integers]:
    since_march = days - _MARCH_OF_YEAR_ZERO
    centuries = (4 * since_march + 3) // 146_097
    julian = since_march + np.where(days >= _FIRST_GREGORIAN_DAY, centuries - centuries // 4, 2)
    year = (4 * julian + 3) // 1461
    day_of_year = julian - 1461 * year // 4
    month = (5 * day_of_year + 2) // 153
    return year + (month >= 10), (month + 2) % 12 + 1, day_of_year - (153 * month + 2) // 5 + 1
