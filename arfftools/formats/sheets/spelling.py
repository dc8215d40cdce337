"""How a column spells its numbers or dates. Where two readings remain, reading stops and names the option.

An option comes first, then the column's own cells, then what is `known` of it from the other files or the
training data, in the words of `Attribute.spelling`. Last, and with a note, comes another column of the file.
"""

import re

from arfftools.core.matching import EXACT_INTEGERS
from arfftools.formats.java_calendar import DAY
from arfftools.formats.sheets import traits
from arfftools.formats.sheets.survey import NUMBER, Evidence, Survey
from arfftools.formats.sheets.traits import COMMA, DAY_FIRST, MONTH_FIRST, POINT, UNITS, YEAR_FIRST

_MARKS = {POINT, COMMA}
_AMOUNTS = "amounts"  # Numbers without a unit, and too large to be percentages written as fractions.
_ANY_UNIT = UNITS | {_AMOUNTS}
_CHOICES = re.compile(r"([1-9][0-9]?)(?:,([2-9]|1[0-2]))?")
_LONGEST_RUN = 80 * 365 * DAY


def find_proofs(survey: Survey) -> None:
    """Record what each column proves of its spelling, and what the file's other columns may borrow."""
    survey.proofs, survey.proven = {}, {}
    for name, column in reversed(survey.columns.items()):
        survey.proven[name] = proven = _proven_spelling(survey, name)
        is_address = COMMA in column.traits and not column.has(traits.HAS_COMMA)
        if holds_dates(column) or (_spells_numbers(column) and not is_address):
            survey.proofs.update(dict.fromkeys(proven, name))


def _proven_spelling(survey: Survey, name: str) -> set[str]:
    if holds_dates(column := survey.columns[name]):
        orders = set(_possible_orders(column)) - {YEAR_FIRST} or {YEAR_FIRST}
        return orders if len(orders) == 1 else set()
    low, high = column.extremes.get(NUMBER, (0, 0))
    units = UNITS.intersection(column.traits) or ({_AMOUNTS} if low < -1 or high > 1 else set())
    marks = _MARKS.intersection(column.traits)
    return (marks - {COMMA} if COMMA in marks and _may_list_choices(survey, column) else marks) | units


def holds_numbers(survey: Survey, column: Evidence) -> bool:
    if given := survey.options.get("decimal"):
        return _spells_numbers(column) and not column.has(COMMA if given == "." else POINT)
    # Without a comma, 10.100.200.100 is an address. Beside decimal points, "1,2" is a list.
    is_odd = traits.HAS_COMMA not in column.traits or (survey.separator == "," and POINT in survey.proofs)
    is_text = COMMA in column.traits and is_odd and survey.separator != ";" and not column.has(traits.NO_LIST)
    return _spells_numbers(column) and not is_text


def holds_dates(column: Evidence) -> bool:
    return (
        traits.NO_SEASON in column.traits
        and not column.has(traits.NOT_DATE)
        and bool(_possible_orders(column))
    )


def number_spelling(survey: Survey, name: str, known: set[str], *, is_declared: bool) -> set[str]:
    """The decimal mark, if one matters, and the unit."""
    column, own = survey.columns[name], survey.proven[name]
    units = (own | known) & _ANY_UNIT
    if not is_declared and own & units and (len(units & UNITS) > 1 or {"%", _AMOUNTS} <= units):
        hint = "write them alike; --numeric NAME takes each as it stands, 5% as 0.05 and 5 as 5"
        raise survey.doubt(name, traits.VALUE, "has another unit than in the other data", hint)
    if given := survey.options.get("decimal"):
        return own - _MARKS | {POINT if given == "." else COMMA}
    own = own | _MARKS.intersection(column.traits)
    if COMMA in own and COMMA not in {*known, *survey.proofs} and _may_list_choices(survey, column):
        hint = "--decimal , reads the column as numbers, and --decimal . as text"
        raise survey.doubt(name, COMMA, "may be a number or a list of choices", hint)
    doubt = traits.DOUBTFUL_COMMA if column.has(traits.DOUBTFUL_COMMA) else traits.DOUBTFUL_POINT
    # Programs write 1.234 all the time, and only a sign of decimal commas puts that in doubt.
    is_usual = doubt == traits.DOUBTFUL_POINT and survey.separator not in (";", None) and COMMA not in known
    is_usual = is_usual and (COMMA not in survey.proofs or POINT in known or POINT in survey.proofs)
    if own & _MARKS or is_usual or not column.has(doubt):
        return own - {COMMA} if POINT in own else own
    if mark := _borrowed(survey, name, doubt, known, _MARKS):
        return own | {mark}
    problem = "may have a decimal mark or a thousands mark, and no other cell tells which"
    raise survey.doubt(name, doubt, problem, "say which with --decimal . or --decimal ,")


def date_spelling(survey: Survey, name: str, known: set[str], stated: str | None) -> set[str]:
    """The order, if one matters, and any century given. `stated` is the order of the attribute's pattern."""
    column, century = survey.columns[name], survey.options.get("century")
    given = {True: DAY_FIRST, False: MONTH_FIRST, None: stated}[survey.options.get("day_first")]
    order = given or _order(survey, name, known)
    low, high = column.extremes.get(order or DAY_FIRST, (0, 0))
    if column.has(traits.SHORT_YEAR) and high - low > _LONGEST_RUN and century is None:
        problem = "has a two-digit year, and the column's years lie on both sides of 49 and 50"
        hint = "give the first year that two digits can mean, such as --century 1900 or --century 1950"
        raise survey.doubt(name, traits.SHORT_YEAR, problem, hint)
    return {word for word in (order, century and f"century={century}") if word}


def _order(survey: Survey, name: str, known: set[str]) -> str | None:
    column, possible = survey.columns[name], _possible_orders(survey.columns[name])
    if YEAR_FIRST in possible and len(possible) > 1 and column.has(traits.SHORT_YEAR):
        if len(shared := known.intersection(possible)) == 1 and shared != survey.proven[name]:
            return shared.pop()
        spans = {order: column.extremes[order][1] - column.extremes[order][0] for order in possible}
        if spans.pop(YEAR_FIRST) < min(spans.values()):  # 24/01/15 and 24/01/31 are hardly 16 years apart.
            pattern = re.sub(r"\D*\d+(\D)\d+(\D).*", r"yy\1MM\2dd", column.traits[traits.SHORT_YEAR][1])
            hint = f"say which with --date NAME={pattern} or {' or '.join(f'--{order}' for order in spans)}"
            raise survey.doubt(name, traits.SHORT_YEAR, "may have the year first or last", hint)
    if (proven := survey.proven[name] & {*possible}) or not column.has(traits.DOUBTFUL_DATE):
        return min(proven, default=None)
    if order := _borrowed(survey, name, traits.DOUBTFUL_DATE, known, {DAY_FIRST, MONTH_FIRST}):
        return order
    problem = "may have the day or the month first, and no other cell tells which"
    raise survey.doubt(name, traits.DOUBTFUL_DATE, problem, "say which with --day-first or --month-first")


def _borrowed(survey: Survey, name: str, doubt: str, known: set[str], choices: set[str]) -> str | None:
    """The one choice that the same column has elsewhere, or else the one that other columns here have."""
    elsewhere, here = known & choices, choices.intersection(survey.proofs)
    if len(elsewhere) == 1:  # Numbers of only the other kind would show that another program wrote this file.
        return None if choices == _MARKS and here == choices - elsewhere else elsewhere.pop()
    if elsewhere or len(here) != 1:
        return None
    lender = survey.proofs[choice := here.pop()]
    if choice == COMMA and survey.separator == "," and not survey.columns[lender].has(traits.NO_LIST):
        return None
    how = f"with a decimal {choice}" if choices == _MARKS else choice
    other = {POINT: "decimal ,", COMMA: "decimal ."}.get(choice) or min(choices - {choice})
    remark = f"is read {how}, as column {lender!r} is; --{other} says otherwise"
    survey.remark(name, survey.columns[name].traits[doubt], remark)
    return choice


def _possible_orders(column: Evidence) -> list[str]:
    return [order for order in traits.ORDERS if not column.has(traits.NOT_IN_ORDER[order])]


def _may_list_choices(survey: Survey, column: Evidence) -> bool:
    """Whether a column like 1,2 and 3 and 2,4 could hold the numbers of the boxes that people ticked."""
    cells = (_CHOICES.fullmatch(text) for text in column.labels if text not in column.bare)
    return survey.separator != ";" and all(cell and int(cell[1]) < int(cell[2] or 100) for cell in cells)


def _spells_numbers(column: Evidence) -> bool:
    shown = column.traits
    units = UNITS.intersection(shown)
    is_long = traits.LONG in shown and max(map(abs, column.extremes.get(NUMBER, (0,)))) >= EXACT_INTEGERS
    is_label = (is_long or (traits.ACCOUNTING in shown and not units)) and traits.FRACTION not in shown
    is_mixed = (
        (POINT in shown and COMMA in shown) or len(units) > 1 or ("%" in units and traits.NO_UNIT in shown)
    )
    is_word = traits.NOT_NUMBER in shown or traits.CODE in shown
    return not (
        is_label or is_mixed or is_word or (traits.MISSING_WORD in shown and traits.VALUE not in shown)
    )
