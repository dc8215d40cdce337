"""Weka's filters. A fitted one travels as bytes."""

from arfftools.bridge.instances import to_instances, to_table
from arfftools.bridge.java import java, timed
from arfftools.bridge.schemes import make
from arfftools.bridge.serialization import freeze, thaw, thaw_foreign
from arfftools.bridge.worker import in_worker
from arfftools.core.errors import DataError
from arfftools.core.scheme import FILTER, Scheme
from arfftools.core.table import Table


@in_worker
def fit_filter(scheme: Scheme, train: Table) -> tuple[Table, bytes]:
    """The filtered training data, which is the filter's first batch, and the fitted filter."""
    made, instances = make(scheme, FILTER), to_instances(train)
    with timed("fit"):
        made.setInputFormat(instances)
        filtered = java(FILTER.base).useFilter(instances, made)
    return to_table(filtered), freeze(made)


@in_worker
def apply_filter(fitted: bytes, table: Table) -> Table:
    """Filter a later batch, which has the training data's header."""
    made, instances = thaw(fitted), to_instances(table)
    with timed("predict"):
        filtered = java(FILTER.base).useFilter(instances, made)
    return to_table(filtered)


@in_worker
def admit_filter(foreign: bytes) -> bytes:
    """The vetted bytes of a fitted filter that was read from a file."""
    (made,) = thaw_foreign(foreign, most=1)
    if not isinstance(made, java(FILTER.base)):
        raise DataError("this Java object is not a Weka filter")
    return freeze(made)
