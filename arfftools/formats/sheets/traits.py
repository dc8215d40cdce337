"""What a cell shows about its column. A column is judged by the traits of all its cells together."""

Example = tuple[int, str]  # The line or row of the first cell that has a trait, and its text.
Traits = dict[str, Example]

VALUE = "value"  # Neither empty nor a spelling of missing.
MISSING_WORD = "missing word"  # None or a dash: missing among numbers, a label among words.

NOT_NUMBER = "not a number"
WORD = "word"  # Neither a number nor a measure such as 1.5 kg.
CODE = "code"  # 007, +4930123456: the spelling matters.
LONG = "long"  # A whole number that a float may not hold.
FRACTION = "fraction"
POINT, COMMA = "point", "comma"  # 1.5 or 1,234.5; 1,5 or 1.234,5 or 1.234.567
DOUBTFUL_POINT, DOUBTFUL_COMMA = "1.234", "1,234"
HAS_COMMA = "has a comma"
NO_LIST = "no list"  # 0,5 or 1.234,5 or 1,5 €, unlike 1,5, cannot be several answers to one question.
UNSEEN = "unseen"  # Parsed by the CSV library with a decimal point, so perhaps like 1.234.
ACCOUNTING = "accounting"  # (5) or 5-
NO_UNIT = "no unit"
UNITS = frozenset("%$€£¥₹")  # Each is a trait.

DATE, NOT_DATE = "date", "not a date"
SERIAL = "serial"  # 45322, as spreadsheets count days.
DAY_FIRST, MONTH_FIRST, YEAR_FIRST = ORDERS = ("day-first", "month-first", "year-first")
NOT_IN_ORDER = {order: f"not {order}" for order in ORDERS}
DOUBTFUL_DATE = "01/02/2024"
SHORT_YEAR = "short year"
NO_SEASON = "no season"  # Any date but one like 2001-02, which may be February or a school year.
TIME, MILLISECONDS, MICROSECONDS = "time", "milliseconds", "microseconds"
STORED_EARLY, STORED_LATE = "stored early", "stored late"  # A workbook's own date up to the 12th, or later.
TYPED_LATE = "typed late"  # 13/02/2024 as text.
