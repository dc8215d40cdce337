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

    def as_run(self, header: Table, learned: Learned) -> tuple[NativeFilter, str]:
        filters = []
        for position, each in enumerate(self._seeded()):
            used, relation = each.as_run(header, own := _learned_by(position, learned))
            header = each.transform(header, own).replace(relation=relation)
            filters.append(used)
        return NativeFilter.as_run(replace(self, filters=tuple(filters)), header, learned)

    def learned_and_output(self, train: Table) -> tuple[Learned, Table]:
        learned: dict[str, NDArray[Any]] = {}
        for position, each in enumerate(self._seeded()):
            fitted = each.fit(train)
            learned |= {f"{position} {name}": array for name, array in fitted.learned.items()}
            train = fitted.output
        return learned, train

    def transform(self, table: Table, learned: Learned) -> Table:
        for position, each in enumerate(self.filters):
            table = each.transform(table, _learned_by(position, learned))
        return table

    def _seeded(self) -> list[NativeFilter]:
        return [each.with_seed(self.seed) if each.is_seeded else each for each in self.filters]


def _learned_by(position: int, learned: Learned) -> Learned:
    mark = f"{position} "
    return {name.removeprefix(mark): array for name, array in learned.items() if name.startswith(mark)}
