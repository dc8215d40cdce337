"""What a cell shows about its column. A column is judged by the traits of all its cells together."""

Example = tuple[int, str]  # The line or row of the first cell that has a trait, and its text.
Traits = dict[str, Example]

VALUE = "value"  # Neither empty nor a spelling of missing.
MISSING_WORD = "missing word"  # None or a dash: missing among numbers, a label among words.

NOT_NUMBER, WORD = "not a number", "word"  # A measure such as 1.5 kg is no number, and no word either.
CODE, LONG = "code", "long"  # 007 or +4930123456; a whole number that a float may not hold.
POINT, COMMA = "point", "comma"  # 1.5 or 1,234.5; 1,5 or 1.234,5 or 1.234.567
DOUBTFUL_POINT, DOUBTFUL_COMMA = "1.234", "1,234"
FRACTION, HAS_COMMA, NO_UNIT = "fraction", "has a comma", "no unit"
NO_LIST = "no list"  # 0,5 or 1.234,5 or 1,5 €, unlike 1,5, cannot be several answers to one question.
UNSEEN = "unseen"  # Parsed by the CSV library with a decimal point, so perhaps like 1.234.
ACCOUNTING = "accounting"  # (5) or 5-
UNITS = frozenset([*"%$€£¥₹₽₩₺₪", "R$", "kr", "zł", "Kč"])  # Each is a trait.

DATE, NOT_DATE, SERIAL = "date", "not a date", "serial"  # 45322 is a serial, as spreadsheets count days.
DAY_FIRST, MONTH_FIRST, YEAR_FIRST = ORDERS = ("day-first", "month-first", "year-first")
NOT_IN_ORDER = {order: f"not {order}" for order in ORDERS}
DOUBTFUL_DATE, SHORT_YEAR = "01/02/2024", "short year"
NO_SEASON = "no season"  # Any date but one like 2001-02, which may be February or a school year.
TIME, MILLISECONDS, MICROSECONDS = "time", "milliseconds", "microseconds"
STORED_EARLY, STORED_LATE = "stored early", "stored late"  # A workbook's own date up to the 12th, or later.
TYPED_LATE = "typed late"  # 13/02/2024 as text.
