"""What the models of all engines share, beyond the interface in core."""

from arfftools.core.learning import Model
from arfftools.core.matching import match_header, with_missing_columns
from arfftools.core.misfits import MisfitError
from arfftools.core.table import Data, Table
from arfftools.formats.frames import as_table
from arfftools_native.arrays import Floats


class FittedModel(Model):
    """Takes data frames as well as tables, and never looks at its `unneeded` columns."""

    def distribution(self, table: Data) -> Floats:
        try:
            return super().distribution(self._with_all_columns(table))
        except MisfitError as error:
            if not isinstance(table, Table):  # A frame has no file to convert.
                error.advise("make such cells missing with: arfftools.predict(model, frame, repair=True)")
            raise

    def _with_all_columns(self, table: Data) -> Table:
        needed = self.header.without(self.unneeded)
        table = as_table(table, like=needed)
        if blanks := [self.header.attributes[self.header.index_of(name)] for name in self.unneeded]:
            table = with_missing_columns(match_header(table, needed), blanks)
        return table
