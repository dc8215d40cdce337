"""Weka's ReplaceMissingValues."""

import numpy as np

from arfftools.core.table import Table
from arfftools.filters.base import FeatureFilter, Learned, learned_floats
from arfftools.filters.cells import as_rows, mapped
from arfftools_native.arrays import Floats
from arfftools_native.columns.cell_maps import filled
from arfftools_native.columns.statistics import means_and_modes
from arfftools_native.weka.tolerance import TOLERANCE


class ReplaceMissingValues(FeatureFilter):
    """Fills numbers and dates with the training mean, and nominal cells with the training mode."""

    def learn(self, train: Table) -> Learned:
        label_counts = np.array([len(a.labels) * a.is_nominal for a in train.attributes], dtype=np.intp)
        centres = means_and_modes(as_rows(train), train.weights, label_counts, least_weight=TOLERANCE)
        is_filled = [
            (attribute.is_numeric or label_counts[index] > 0) and self.treats(train, index)
            for index, attribute in enumerate(train.attributes)
        ]
        return {"fillers": np.where(is_filled, centres, np.nan)}

    def transform_training(self, train: Table, learned: Learned) -> Table:
        return self._filled(train, learned_floats(learned, "fillers", (len(train.attributes),)))

    def transform(self, table: Table, learned: Learned) -> Table:
        """A test row's class is never made up, not even under -unset-class-temporarily."""
        fillers = learned_floats(learned, "fillers", (len(table.attributes),))
        return self._filled(table, np.where(np.arange(len(fillers)) == table.class_index, np.nan, fillers))

    def _filled(self, table: Table, fillers: Floats) -> Table:
        if not np.isnan(as_rows(table).data.max(initial=0)):
            return table
        return table.replace(values=mapped(table, lambda cells, columns: filled(cells, columns, fillers)))
