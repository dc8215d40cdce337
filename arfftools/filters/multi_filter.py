"""Weka's MultiFilter, and the AllFilter that it holds by default."""

from dataclasses import replace
from typing import Any

from numpy.typing import NDArray

from arfftools.core.scheme import FILTER
from arfftools.core.table import Table
from arfftools.filters.base import Learned, NativeFilter
from arfftools.schemes.options import nested, value


class AllFilter(NativeFilter):
    """Passes the data through unchanged."""

    def transform(self, table: Table, learned: Learned) -> Table:
        return table


class MultiFilter(NativeFilter):
    """Runs several filters in turn."""

    is_seeded = True
    examples = ('-F "Randomize -S 3" -F ReplaceMissingValues -F "Discretize -B 3" -S 5',)

    filters: tuple[NativeFilter, ...] = nested("-F", FILTER, ("AllFilter",), "A filter; repeat it for each")
    seed: int = value("-S", 1, "The seed, which replaces those of the filters")

    def learned_and_output(self, train: Table) -> tuple[Learned, Table]:
        learned: dict[str, NDArray[Any]] = {}
        for position, each in enumerate(self.filters):
            fitted = (replace(each, seed=self.seed) if each.is_seeded else each).fit(train)  # type: ignore[call-arg]
            learned |= {f"{position} {name}": array for name, array in fitted.learned.items()}
            train = fitted.output
        return learned, train

    def transform(self, table: Table, learned: Learned) -> Table:
        for position, each in enumerate(self.filters):
            mark = f"{position} "
            table = each.transform(
                table, {n.removeprefix(mark): a for n, a in learned.items() if n.startswith(mark)}
            )
        return table
