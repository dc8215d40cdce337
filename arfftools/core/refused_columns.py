"""Naming all the columns that a scheme cannot use, with the options that leave them out."""

import re
import shlex
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from arfftools.core.errors import ArffToolsError, DataError
from arfftools.core.table import Attribute, Table

_WEKA_REFUSAL = re.compile(r"Cannot handle (string|date|relational) attributes")


def refuse_types(user: str, table: Table, types: Collection[str] = ("string", "relational")) -> None:
    """Raise one error for all the attributes of these types, the class aside."""
    if found := _of_types(table, types):
        raise DataError(f"{user} cannot use {_listing(found)}", hint=_remedy(found))


@contextmanager
def naming_columns(table: Table) -> Iterator[None]:
    """Add the names to Weka's refusal of a type of attribute, which has none."""
    try:
        yield
    except ArffToolsError as error:
        refusal = _WEKA_REFUSAL.search(error.message)
        if refusal and (found := _of_types(table, [refusal[1]])):
            error.message, error.hint = f"{error.message.rstrip('!.')}: {_listing(found)}", _remedy(found)
        raise


def _of_types(table: Table, types: Collection[str]) -> list[Attribute]:
    return [
        each for at, each in enumerate(table.attributes) if each.type in types and at != table.class_index
    ]


def _listing(found: list[Attribute]) -> str:
    return ", ".join(f"the {each.type} attribute {each.name!r}" for each in found)


def _remedy(found: list[Attribute]) -> str:
    options = " ".join(f"--ignore {shlex.quote(each.name)}" for each in found)
    has_text = any(each.type == "string" for each in found)
    return f"add {options}" + has_text * " (or convert text with StringToNominal or StringToWordVector)"
