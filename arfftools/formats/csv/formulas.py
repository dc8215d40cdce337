"""Text that a spreadsheet would run as a formula gets an apostrophe before it, which our reader removes."""

# Any =, and a sign or @ before a call, a reference to a cell or program, or a sum. Labels such as -, +ve,
# -inf-5] and @user are harmless and stay as they are. Text with apostrophes already gets one more.
NEEDS_GUARD = r"^'*\s*(?:=|[-+@](?:(?s:.*)(?:\w\(|\|.*!)|\$?[A-Z]{1,3}\$?[0-9]+\n?$|[0-9.]+[-+*/^][0-9]))"
# Exports write ="007" to keep Excel from dropping the zeros.
TEXT_AS_FORMULA = '="([^"]*)"'
