"""Names, numbers and checks as SQL that SQLite and DuckDB read alike."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction

from arfftools.core.errors import DataError
from arfftools.core.table import Attribute
from arfftools.exports.logic import Check

_LONGEST_CHAIN = 100  # Each operator of a chain counts as a level of nesting, of which 1,000 are allowed.
_LONGEST_VALUES = 10_000  # With over 32,767 rows in one list, SQLite no longer builds an index for them.


def quoted(text: str, mark: str = "'") -> str:
    """A string, or with `"` for a mark, a name."""
    if "\0" in text:
        raise DataError(f"SQL cannot hold the null character in {text!r}", hint="export to .py instead")
    return mark + text.replace(mark, mark * 2) + mark


def number(value: float) -> str:
    """With an exponent, since DuckDB takes a number without one for a decimal, and rounds it differently."""
    if not math.isfinite(value):
        return "NULL" if math.isnan(value) else f"{'-' * (value < 0)}9e999"
    text = repr(float(value))
    # SQLite can misread digits that lie nearly midway between two doubles.
    if abs(Fraction(text) - Fraction(value)) > Fraction(math.ulp(value)) * 495 / 1000:
        text = f"{value:.17e}"
    return text if "e" in text else f"{text.removesuffix('.0')}e0"


def column(attribute: Attribute) -> str:
    """With its table, or SQLite would take the name of a column that is absent for a string."""
    name = quoted(attribute.name, '"')
    return f"input.{name}"


def value_of(attribute: Attribute) -> str:
    """Numbers are cast, because SQLite imports CSV files as text, and would compare them as text."""
    return column(attribute) if attribute.is_nominal else f"CAST({column(attribute)} AS DOUBLE PRECISION)"


def among(attribute: Attribute, labels: Sequence[str], *, negated: bool = False) -> str:
    if len(labels) == 1:
        return f"{column(attribute)} {'<>' if negated else '='} {quoted(labels[0])}"
    if not labels:
        return f"{column(attribute)} IS NOT NULL" if negated else "1 = 0"
    return f"{column(attribute)} {'NOT ' * negated}IN ({', '.join(map(quoted, labels))})"


def condition(check: Check) -> str:
    """True if the whole row passes."""
    attribute, operator, operand, share = check
    if isinstance(operand, tuple):
        known = among(attribute, operand, negated=operator == "not in")
    else:
        known = f"{value_of(attribute)} {operator} {number(operand)}"
    if share != 1:
        return known
    return f"{column(attribute)} IS NULL" if operand == () else f"({known} OR {column(attribute)} IS NULL)"


def chained(operator: str, parts: Iterable[str]) -> str:
    """Parts joined by AND or +, in groups if they are many."""
    links = list(parts)
    while len(links) > _LONGEST_CHAIN:
        starts = range(0, len(links), _LONGEST_CHAIN)
        links = [f"({operator.join(links[start : start + _LONGEST_CHAIN])})" for start in starts]
    return operator.join(links)


def rows(tuples: Sequence[str]) -> str:
    """A query that gives these rows."""
    starts = range(0, len(tuples), _LONGEST_VALUES)
    lists = ["VALUES\n  " + ",\n  ".join(tuples[start : start + _LONGEST_VALUES]) + "\n" for start in starts]
    return (
        lists[0]
        if len(lists) == 1
        else " UNION ALL ".join(f"SELECT * FROM ({each}) AS part" for each in lists)
    )
