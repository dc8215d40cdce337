"""How people and programs spell a missing value."""

import re
from collections.abc import Iterable

# These are missing in any column, but may be labels: NA is also "no alley", Namibia and sodium.
ABBREVIATIONS = frozenset(["NA", "N/A", "n/a", "NULL", "null"])
ANYWHERE = ABBREVIATIONS | {"", "?", "#N/A", "<NA>", "NaN", "nan", "NaT", "\\N"}

_WORDS = ["na", "n/a", "n.a.", "nan", "null", "nil", "none", "missing", "unknown"]
_DASHES = ["-", "--", "---", "\N{EN DASH}", "\N{EM DASH}", ".", ".."]
_SPREADSHEET_ERRORS = ["#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!"]
# The same, as Excel saves them in German, French, Spanish, Italian and Dutch.
_SPREADSHEET_ERRORS += ["#NV", "#WERT!", "#BEZUG!", "#ZAHL!", "#VALEUR!", "#NOM?", "#NOMBRE!", "#N/D"]
_SPREADSHEET_ERRORS += ["#¡VALOR!", "#¡DIV/0!", "#¡REF!", "#VALORE!", "#RIF!", "#WAARDE!", "#DEEL/0!", "#N/B"]
# These are missing among numbers or dates, but among words they are labels like any other.
AMONG_NUMBERS = ANYWHERE.union(
    _DASHES, _SPREADSHEET_ERRORS, *((word, word.upper(), word.title()) for word in _WORDS)
)

_PLACE_CODE = re.compile("[A-Z]{2}|APAC|EMEA|LATAM")


def na_is_a_place(labels: Iterable[str]) -> bool:
    """Whether NA stands among codes such as DE and EU, where it is Namibia or North America."""
    others = [label for label in labels if label not in ANYWHERE]
    return bool(others) and all(map(_PLACE_CODE.fullmatch, others))
