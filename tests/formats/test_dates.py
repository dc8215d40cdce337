"""Java's date patterns, against live Weka."""

import numpy as np
import pytest

from arfftools.core.errors import DataError, UsageError
from arfftools.formats.date_pattern import meant_pattern
from arfftools.formats.dates import format_dates, lossless_pattern, parse_dates
from tests.formats.arff.samples import arff, read_rows
from tests.oracles.weka_files import weka_read

NOON = 1577966400000  # 2 January 2020.


def weka_dates(folder, pattern, texts):
    rows = "".join(f'"{text}"\n' for text in texts)
    return weka_read(arff(folder, f'd date "{pattern}"', rows)).column(0)


@pytest.mark.parametrize(
    "pattern",
    [
        "yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
        "EEEE, MMMM d, yyyy G 'at' h:mm:ss a z",
        "EEE dd LLL yyyy kk:mm Z",
        "yyyyMMddHHmmssSSS",
        "M/d/yyyy K 'o''clock' a",
        "yyyy DDD u",
        "yyyy年M月d日 F W",
        "YYYY-ww-E",
        "HH:mm",
    ],
)
def test_dates_are_written_and_read_as_java_does(pattern, tmp_path):
    earliest = -8e13 if "G" in pattern else -1.1e13 if "w" in pattern else -6e13
    times = np.random.default_rng(0).uniform(earliest, 6e13, 300).round()
    texts = format_dates(times, pattern)
    values = parse_dates(texts, pattern)
    np.testing.assert_array_equal(values, weka_dates(tmp_path, pattern, texts))
    assert format_dates(values, pattern) == texts
    if "SSS" in pattern:
        np.testing.assert_array_equal(values, times)


def test_zones_are_those_of_java(tmp_path):
    zones = "UTC GMT WET WEST BST CET CEST EET EEST MSK JST KST HKT AEST AEDT NZST NZDT EST EDT CST CDT"
    zones += " MST MDT PST PDT AKST AKDT HST +0530 -0800 GMT+9:00 GMT-03:30"
    for zone in zones.split():
        texts = [f"2020-{7 if zone.endswith(('DT', 'EST', 'BST')) else 1}-02 12 {zone}"]
        assert parse_dates(texts, "yyyy-M-dd HH z") == weka_dates(tmp_path, "yyyy-M-dd HH z", texts), zone


@pytest.mark.parametrize(
    "text",
    [
        "2021-02-29 00",
        "2020-13-01 00",
        "2020-01-01 24",
        "1582-10-10 00",
        "0000-01-01 00",
        "2020-01",
        "",
        "2020-1-1 1x",
    ],
)
def test_what_is_not_a_date_is_nan(text):
    assert np.isnan(parse_dates([text, "2020-01-02 12"], "yyyy-MM-dd HH")).tolist() == [True, False]


def test_two_digit_years_fall_in_a_century_that_can_be_moved(tmp_path):
    def years(**options):
        rows = read_rows(tmp_path, "d date yy", "00\n49\n50\n1849\n", **options)
        return format_dates([value for (value,) in rows], "yyyy")

    assert years() == ["2000", "2049", "1950", "1849"]
    assert years(century=1900) == ["1900", "1949", "1950", "1849"]


def test_a_zone_option_applies_only_where_the_data_names_none(tmp_path):
    rows = "2020-01-02T12:00:00\n2020-01-02T12:00:00Z\n"
    assert read_rows(tmp_path, "d date", rows, zone="Asia/Tokyo") == [[NOON - 9 * 3_600_000], [NOON]]
    assert read_rows(tmp_path, "d date", rows, zone="-01:30") == [[NOON + 90 * 60_000], [NOON]]
    with pytest.raises(DataError, match="not a date"):
        read_rows(tmp_path, "d date", "2021-03-14T02:30:00\n", zone="America/New_York")
    with pytest.raises(UsageError, match="not a time zone"):
        read_rows(tmp_path, "d date", rows, zone="Middle/Earth")


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("YYYY-MM-DD HH:MM:SS", "yyyy-MM-dd HH:mm:ss"),
        ("yyyy-mm-dd HH:MM:SS", "yyyy-MM-dd HH:mm:ss"),
        ("mm/dd/yyyy HH:mm", "MM/dd/yyyy HH:mm"),
        ("DD-MMM-YY", "dd-MMM-yy"),
        ("%d.%m.%YT%H", "dd.MM.yyyy'T'HH"),
        *((same, same) for same in ["mm:ss", "HH:mm dd", "HH MM/dd", "yyyy DDD", "YYYY-ww", "HH:mm.SSS"]),
    ],
)
def test_slips_in_patterns_are_put_right(written, meant):
    assert meant_pattern(written) == meant


def test_a_pattern_is_widened_only_as_far_as_the_values_need():
    assert lossless_pattern("d/M/yy", [0, np.nan]) == "d/M/yyyy"
    assert lossless_pattern("d/M/yy", [NOON]) == "yyyy-MM-dd'T'HH:mm:ss"
    assert lossless_pattern("d/M/yy", [NOON + 1]) == "yyyy-MM-dd'T'HH:mm:ss.SSS"
