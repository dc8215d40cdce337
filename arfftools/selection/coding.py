"""Attributes in the two forms that evaluators compare: as codes to be counted, and as variables."""

import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.table import Table, label_counts
from arfftools.filters.base import labelled_rows
from arfftools.filters.cells import as_rows, whole_columns
from arfftools.schemes.capabilities import refuse_beyond
from arfftools_native.arrays import Indices, Int32s
from arfftools_native.columns.statistics import means_and_modes
from arfftools_native.selection.codes import discretised
from arfftools_native.selection.correlation import Variable
from arfftools_native.weka.sums import in_order
from arfftools_native.weka.tolerance import TOLERANCE

_LARGEST_VALUE = 1e70  # Two sums of its squares are multiplied.


def with_a_class(table: Table) -> Table:
    """The rows whose class is known, of which there must be one."""
    if not len(labelled := labelled_rows(table)):
        raise DataError(f"no row has a value for the class {table.class_attribute.name!r}")
    return labelled


def class_position(table: Table) -> int:
    assert table.class_index is not None
    return table.class_index


def coded(table: Table) -> tuple[Int32s, Indices]:
    """(attributes, rows) codes, and how many each attribute has. That number is also its code for missing.

    Numbers are cut as supervised.Discretize -E cuts them. Every row must have a nominal class.
    """
    return discretised(table.to_numpy(), label_counts(table), class_position(table))


def variables(user: str, table: Table, *, fills_labels: bool = True, averages_again: bool) -> list[Variable]:
    """Each attribute with its missing values as the mean or the mode, or else as a label of their own."""
    refuse_beyond(user, table, _LARGEST_VALUE)
    counts, found = label_counts(table), []
    centres = means_and_modes(as_rows(table), table.weights, counts, least_weight=TOLERANCE)
    for at, column in enumerate(whole_columns(table, range(len(counts)))):
        attribute = table.attributes[at]
        filler = counts[at] if attribute.is_nominal and not fills_labels else centres[at]
        filled = np.where(np.isnan(column), filler, column)
        if attribute.is_nominal:
            found.append(Variable.nominal(filled))
            continue
        found.append(Variable.numeric(filled, in_order(filled) / len(filled) if averages_again else filler))
    return found
