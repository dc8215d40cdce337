"""Any of Weka's attribute evaluators and searches, through the bridge."""

import re

from arfftools.bridge.selection import weka_select
from arfftools.core.progress import job
from arfftools.core.scheme import Scheme
from arfftools.core.table import Table
from arfftools.schemes.capabilities import naming_columns
from arfftools.selection.results import Selection, named


class InWeka:
    """An evaluator or a search that Weka runs. Its partner then runs there too."""

    engine = "weka"

    def __init__(self, scheme: Scheme) -> None:
        self.scheme = str(scheme)


def select_in_weka(evaluator: Scheme, search: Scheme | None, table: Table) -> Selection:
    with job(f"Running {evaluator.short_name} in Weka"), naming_columns(table):
        found = weka_select(evaluator, search, table)
    # Weka's searches give a subset's merit nowhere but in their text.
    printed = re.search(r"^\tMerit of best subset found: +([0-9.]+)", found.text, re.MULTILINE)
    source = table if found.transformed is None else found.transformed
    merit, ranking = float(printed[1]) if printed else None, named(source, found.ranking)
    return Selection(
        str(evaluator), str(found.search), "weka", source, tuple(found.chosen), merit, ranking, found.text
    )
