"""How a column spells its numbers or dates. Where two readings remain, reading stops and names the option.

An option comes first, then the column's own cells, and then what is `known` of it: the words of
`Attribute.spelling`, from the same column in the other files or in the training data. Last, and with a note,
comes another column of the same file.
"""

import re
import shlex

from arfftools.core.matching import EXACT_INTEGERS
from arfftools.formats.java_calendar import DAY
from arfftools.formats.sheets import traits
from arfftools.formats.sheets.survey import NUMBER, Evidence, Survey
from arfftools.formats.sheets.traits import COMMA, DAY_FIRST, MONTH_FIRST, POINT, YEAR_FIRST

MARKS = {POINT, COMMA}
_AMOUNTS = "amounts"  # Numbers without a unit, and too large to be percentages written as fractions.
_OPPOSITE = {POINT: COMMA, COMMA: POINT, DAY_FIRST: MONTH_FIRST, MONTH_FIRST: DAY_FIRST}
_CHOICES = re.compile(r"([1-9][0-9]?)(?:,([2-9]|1[0-2]))?")
_LONGEST_RUN = 80 * 365 * DAY


def find_proofs(survey: Survey) -> None:
    """Record which columns prove a spelling that the file's other columns may borrow."""
    survey.proofs = {}
    for name, column in survey.columns.items():
        proven = _proven_order(column) if holds_dates(column) else set()
        if _spells_numbers(column) and (column.has(traits.HAS_COMMA) or not column.has(COMMA)):
            proven = MARKS.intersection(column.traits)
        if COMMA not in proven or not _may_list_choices(survey, column):
            survey.proofs = dict.fromkeys(proven, name) | survey.proofs


def proven_spelling(column: Evidence) -> set[str]:
    """What a column's own cells prove, as words of `Attribute.spelling`."""
    if holds_dates(column):
        return _proven_order(column)
    low, high = column.extremes.get(NUMBER, (0, 0))
    units = traits.UNITS.intersection(column.traits) or ({_AMOUNTS} if low < -1 or high > 1 else set())
    return MARKS.intersection(column.traits) | units


def holds_numbers(survey: Survey, column: Evidence) -> bool:
    given = survey.options.get("decimal")
    if not _spells_numbers(column) or (given and column.has(COMMA if given == "." else POINT)):
        return False
    if column.has(COMMA) and not given and survey.separator != ";" and not column.has(traits.NO_LIST):
        # Without a comma, 10.100.200.100 is an address. Beside decimal points, "1,2" is a list.
        return column.has(traits.HAS_COMMA) and (survey.separator != "," or POINT not in survey.proofs)
    return True


def holds_dates(column: Evidence) -> bool:
    return column.has(traits.NO_SEASON) and not column.has(traits.NOT_DATE) and bool(_possible_orders(column))


def number_spelling(survey: Survey, name: str, known: set[str], *, is_declared: bool) -> set[str]:
    """The decimal mark, if one matters, and the unit."""
    column, given = survey.columns[name], survey.options.get("decimal")
    own = proven_spelling(column) - set(traits.ORDERS)
    units, others = own - MARKS, known & {*traits.UNITS, _AMOUNTS}
    if not is_declared and (len((units | others) - {_AMOUNTS}) > 1 or {"%", _AMOUNTS} <= units | others):
        theirs = "no unit" if (other := min(others - units, default=_AMOUNTS)) == _AMOUNTS else other
        problem = f"does not have the unit of the same column in the other data, which has {theirs}"
        hint = (
            f"write them alike; --numeric {shlex.quote(name)} takes each as it stands, 5% as 0.05 and 5 as 5"
        )
        raise survey.doubt(name, min(units - {_AMOUNTS}, default=traits.VALUE), problem, hint)
    if given:
        return {POINT if given == "." else COMMA, *units}
    if COMMA in own and COMMA not in {*known, *survey.proofs} and _may_list_choices(survey, column):
        hint = "--decimal , reads the column as numbers, and --decimal . as text"
        raise survey.doubt(name, COMMA, "may be a number or a list of choices", hint)
    doubt = traits.DOUBTFUL_COMMA if column.has(traits.DOUBTFUL_COMMA) else traits.DOUBTFUL_POINT
    if own & MARKS or not column.has(doubt):
        return own - {COMMA} if POINT in own else own
    # Programs write 1.234 all the time, and only a sign of decimal commas puts that in doubt.
    is_usual = doubt == traits.DOUBTFUL_POINT and survey.separator not in (";", None) and COMMA not in known
    if is_usual and (COMMA not in survey.proofs or POINT in {*known, *survey.proofs}):
        return units
    if mark := _borrowed(survey, name, doubt, known, MARKS):
        return {mark, *units}
    problem = "may have a decimal mark or a thousands mark, and no other cell tells which"
    raise survey.doubt(name, doubt, problem, "say which with --decimal . or --decimal ,")


def date_spelling(survey: Survey, name: str, known: set[str]) -> set[str]:
    """The order of day, month and year, if one matters, and the century that the caller gave."""
    column, given = survey.columns[name], survey.options.get("day_first")
    found = set()
    if (century := survey.options.get("century")) is not None:
        found.add(f"century={century}")
    order = {True: DAY_FIRST, False: MONTH_FIRST, None: None}[given] or _order(survey, name, known)
    low, high = column.extremes.get(order or DAY_FIRST, (0, 0))
    if column.has(traits.SHORT_YEAR) and high - low > _LONGEST_RUN and not found:
        problem = "has a two-digit year, and the column's years lie on both sides of 49 and 50"
        hint = "give the first year that two digits can mean, such as --century 1900 or --century 1950"
        raise survey.doubt(name, traits.SHORT_YEAR, problem, hint)
    return found | {order} if order else found


def has_swapped_dates(column: Evidence) -> bool:
    """A spreadsheet that expects the other order swaps the dates that it can, and leaves the rest as text."""
    has_both = column.has(traits.STORED_SWAPPABLE) and column.has(traits.TYPED_LATE)
    return has_both and not column.has(traits.STORED_LATE)


def _order(survey: Survey, name: str, known: set[str]) -> str | None:
    column = survey.columns[name]
    possible = _possible_orders(column)
    if YEAR_FIRST in possible and len(possible) > 1 and column.has(traits.SHORT_YEAR):
        if len(shared := known.intersection(possible)) == 1:
            return shared.pop()
        spans = {order: column.extremes[order][1] - column.extremes[order][0] for order in possible}
        if spans.pop(YEAR_FIRST) < min(spans.values()):  # 24/01/15 and 24/01/31 are not 16 years apart.
            pattern = re.sub(r"\d+(\D)\d+(\D)\d+.*", r"yy\1MM\2dd", column.traits[traits.SHORT_YEAR].text)
            hint = f"say which with --date {shlex.quote(f'{name}={pattern}')}, --day-first or --month-first"
            raise survey.doubt(name, traits.SHORT_YEAR, "may have the year first or last", hint)
    if proven := _proven_order(column):
        return proven.pop()
    if not column.has(traits.DOUBTFUL_DATE):
        return None
    if order := _borrowed(survey, name, traits.DOUBTFUL_DATE, known, {DAY_FIRST, MONTH_FIRST}):
        return order
    problem = "may have the day or the month first, and no other cell tells which"
    raise survey.doubt(name, traits.DOUBTFUL_DATE, problem, "say which with --day-first or --month-first")


def _borrowed(survey: Survey, name: str, doubt: str, known: set[str], choices: set[str]) -> str | None:
    """The one choice that the same column has elsewhere, or else the one that other columns here have."""
    elsewhere, here = known & choices, choices.intersection(survey.proofs)
    if len(elsewhere) == 1:
        # This file may come from another program. Numbers of the other kind in it would be a sign of that.
        return None if choices == MARKS and here == choices - elsewhere else elsewhere.pop()
    if elsewhere or len(here) != 1:
        return None
    lender = survey.proofs[choice := here.pop()]
    if choice == COMMA and survey.separator == "," and not survey.columns[lender].has(traits.NO_LIST):
        return None
    how = f"with a decimal {choice}" if choices == MARKS else choice
    other = {POINT: "--decimal ,", COMMA: "--decimal ."}.get(choice) or f"--{_OPPOSITE[choice]}"
    remark = f"is read {how}, as column {lender!r} is; {other} says otherwise"
    survey.remark(name, survey.columns[name].traits[doubt], remark)
    return choice


def _possible_orders(column: Evidence) -> list[str]:
    return [order for order in traits.ORDERS if not column.has(traits.NOT_IN_ORDER[order])]


def _proven_order(column: Evidence) -> set[str]:
    possible = _possible_orders(column)
    usual = [order for order in possible if order != YEAR_FIRST] or possible
    return set(usual) if len(usual) == 1 else set()


def _may_list_choices(survey: Survey, column: Evidence) -> bool:
    """Whether a column like 1,2 and 3 and 2,4 could hold the numbers of the boxes that people ticked."""
    if survey.separator == ";" or column.has(traits.NO_LIST):
        return False
    cells = (_CHOICES.fullmatch(text) for text in column.labels if text not in column.bare)
    return all(cell and int(cell[1]) < int(cell[2] or 100) for cell in cells)


def _spells_numbers(column: Evidence) -> bool:
    units, has = traits.UNITS.intersection(column.traits), column.has
    is_long = has(traits.LONG) and max(map(abs, column.extremes.get(NUMBER, (0,)))) >= EXACT_INTEGERS
    return not (
        has(traits.NOT_NUMBER, traits.CODE)
        or (has(traits.MISSING_WORD) and not has(traits.VALUE))
        or (has(POINT) and has(COMMA))
        or len(units) > 1
        or ("%" in units and has(traits.NO_UNIT))
        or (is_long and not has(traits.FRACTION))
        or (has(traits.ACCOUNTING) and not has(traits.FRACTION) and not units)
    )
