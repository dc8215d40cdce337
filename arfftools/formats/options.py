"""What a caller can say about a file, where reading it alone would leave doubt."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypedDict

from arfftools.core.arguments import as_texts
from arfftools.core.errors import UsageError, suggestion

if TYPE_CHECKING:
    from arfftools.core.learning import Needs


class ReadOptions(TypedDict, total=False):
    """Keyword arguments of `read` and its relatives. None is the same as leaving one out."""

    format: str | None  # An ending such as arff or csv; by default the name's own.
    encoding: str | None
    repair: bool  # Make the choices that are otherwise errors, and list each one.
    class_attribute: int | str | None  # As for `Table.with_class`.
    types: Mapping[str, str] | None  # By column name: numeric, nominal, string, date or "date PATTERN".
    keep_extra: bool  # With `like`: keep the file's other columns too, and its order.
    century: int | None  # The first of the hundred years in which two-digit years fall.
    zone: str | None  # The time zone of times that name none.
    needs: "Needs | None"  # The learners that the data is for, which have a say in its guessed types.

    missing: Sequence[str] | None  # Spellings of a missing value. In a sheet they replace the usual ones.
    relabel: Mapping[str, str] | None  # New labels for old. A key may be COLUMN:LABEL, for one column alone.

    # These two apply to LIBSVM files.
    first_index: int | None  # 0 or 1.
    class_as: Literal["label", "position"] | None  # With `like`: what the number of a class stands for.

    # The rest apply to CSV and Excel files.
    separator: str | None
    quotes: bool | None  # False if quotation marks are ordinary characters.
    decimal: Literal[".", ","] | None
    day_first: bool | None
    header: bool | None  # Whether the first row holds the names.
    skip_rows: int | None  # Lines above the table.
    skip_footer: int | None  # Filled rows below the table.
    sheet: str | int | None  # A name, or a position from 1.


SHEET_OPTIONS = ("separator", "quotes", "decimal", "day_first", "header", "skip_rows", "skip_footer", "sheet")


class WriteOptions(TypedDict, total=False):
    """Keyword arguments of `write` and `write_batches`."""

    format: str | None
    sparse: bool | None  # ARFF and XRFF; by default as the table is.
    separator: str | None  # CSV.
    guard_formulas: bool | None  # CSV: an apostrophe before text that a spreadsheet would run. On by default.
    weights: bool | None  # A column of row weights even if the first batch has none.


def given_options(options: Mapping[str, object], *names: str) -> dict[str, Any]:
    """Those of the named options that have a value."""
    return {name: value for name, value in options.items() if name in names and value is not None}


def check_options(options: Mapping[str, object], known: type) -> None:
    """Refuse a mistyped keyword, which a TypedDict alone would let pass."""
    for name in options.keys() - known.__annotations__.keys():
        raise UsageError(f"there is no option {name!r}", hint=suggestion(name, known.__annotations__))
    if zone := options.get("zone"):
        from arfftools.formats.java_calendar import time_zone

        time_zone(str(zone))
    if options.get("decimal") not in (None, ".", ","):
        raise UsageError(f"the decimal mark must be '.' or ',', not {options['decimal']!r}")


def checked_reading(options: ReadOptions) -> ReadOptions:
    """`options` with every spelling as a text, since -999 is as natural to write as "-999"."""
    check_options(options, ReadOptions)
    missing, relabel = options.get("missing"), options.get("relabel")
    return options | {
        "missing": None if missing is None else as_texts(missing),
        "relabel": relabel and {str(old): str(new) for old, new in relabel.items()},
    }
