"""Weka's Remove."""

from arfftools.core.errors import UsageError
from arfftools.core.scheme import Options
from arfftools.core.table import Table
from arfftools.filters.base import Learned, NativeFilter
from arfftools.filters.ranges import Selection


class Remove(NativeFilter):
    """Drops the attributes of -R. With -V it keeps only those, in the order in which they are listed."""

    def take_options(self, options: Options) -> None:
        self._selection = Selection.from_options(options, default="")

    def transform(self, table: Table, learned: Learned) -> Table:
        selection, width = self._selection, len(table.attributes)
        kept = selection.listed(width) if selection.is_inverted else selection.unlisted(width)
        if not kept:
            raise UsageError(f"{self.scheme} would leave no attribute")
        return table.select(kept)
