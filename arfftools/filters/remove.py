"""Weka's Remove."""

from arfftools.core.errors import UsageError
from arfftools.core.table import Table
from arfftools.filters.base import Learned, NativeFilter
from arfftools.filters.ranges import Selection, columns_option, inverted_option


class Remove(NativeFilter):
    """Drops the attributes of -R. With -V it keeps only those, in the order in which they are listed."""

    examples = ("-R 1", "-V -R last,1")

    inverted: bool = inverted_option()
    columns: str = columns_option("")

    def transform(self, table: Table, learned: Learned) -> Table:
        selection, width = Selection(self.columns, self.inverted), len(table.attributes)
        kept = selection.listed(width) if selection.is_inverted else selection.unlisted(width)
        if not kept:
            raise UsageError(f"{self.scheme} would leave no attribute")
        # With nothing to drop, Weka passes the data through, whatever order -R has.
        return table if len(kept) == width else table.select(kept)
