"""Weka's ReplaceMissingValues."""

import numpy as np

from arfftools.core.joining import concatenate
from arfftools.core.sparse import as_sparse
from arfftools.core.table import Table
from arfftools.filters.base import FeatureFilter, Learned, learned_floats
from arfftools.filters.cells import as_rows, mapped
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
        fillers = learned_floats(learned, "fillers", (len(train.attributes),))
        if not np.isnan(as_rows(train).data.max(initial=0)):
            return train
        return train.replace(values=mapped(train, lambda cells, columns: filled(cells, columns, fillers)))

    def transform(self, table: Table, learned: Learned) -> Table:
        """Weka passes over a test row that lacks only its class, even under -unset-class-temporarily."""
        whole = self.transform_training(table, learned)
        if not self.treats_class or table.class_index is None:
            return whole
        cells, rows = as_sparse(table.values), np.arange(len(table))
        gaps = np.bincount(cells.entry_rows()[np.isnan(cells.data)], minlength=len(table))
        is_passed_over = (gaps == 1) & np.isnan(table.class_values())
        return concatenate([whole, table]).take(rows + len(table) * is_passed_over)
