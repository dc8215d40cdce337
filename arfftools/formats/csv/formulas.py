"""Text that a spreadsheet would run as a formula gets an apostrophe before it, which our reader removes."""

from arfftools.formats.sheets.rows import LITERAL

# Any =, and a sign or @ before a call, a reference to a cell or program, or a sum. Labels such as -, +ve,
# -inf-5] and @user are harmless and stay as they are. Text with apostrophes already gets one more.
_FORMULA = r"'*\s*(?:=|[-+@](?:(?s:.*)(?:\w\(|\|.*!)|\$?[A-Z]{1,3}\$?[0-9]+$|[0-9.]+[-+*/^][0-9]))"

NEEDS_GUARD = f"^{_FORMULA}"
GUARDED = f"^({LITERAL})'({_FORMULA})"
# Exports write ="007" to keep Excel from dropping the zeros.
TEXT_AS_FORMULA = f'^({LITERAL})="([^"]*)"$'
