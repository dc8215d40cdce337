"""Any of Weka's filters, through the bridge."""

import numpy as np

from arfftools.bridge.filters import admit_filter, apply_filter, fit_filter
from arfftools.core.progress import job
from arfftools.core.refused_columns import naming_columns
from arfftools.core.scheme import Scheme
from arfftools.core.table import Table
from arfftools.filters.base import Filter, FittedFilter, Learned
from arfftools.formats.frames import fits_frames


class WekaFilter(Filter):
    """What it learns is the fitted filter as Weka serialises it."""

    engine = "weka"

    def __init__(self, scheme: Scheme) -> None:
        super().__init__(scheme)
        self._scheme = scheme

    @fits_frames(labelled=False)
    def fit(self, train: Table) -> FittedFilter:
        with job(f"Running {self._scheme.short_name} in Weka"), naming_columns(train):
            output, fitted = fit_filter(self._scheme, train)
        return FittedFilter(self, train.header(), _learned(fitted), _credited(output, train))

    def transform(self, table: Table, learned: Learned) -> Table:
        return _credited(apply_filter(learned["serialised"].tobytes(), table), table)

    def vetted(self, learned: Learned) -> Learned:
        return _learned(admit_filter(learned["serialised"].tobytes()))


def _learned(fitted: bytes) -> Learned:
    return {"serialised": np.frombuffer(fitted, dtype=np.uint8)}


def _credited(output: Table, source: Table) -> Table:
    """Keep the data's comments, and its name, to which Weka appends the whole filter command."""
    name, appended, _ = output.relation.partition("-weka.filters.")
    keeps_name = bool(appended) and source.relation.startswith(name)
    return output.replace(
        relation=source.relation if keeps_name else output.relation, comments=source.comments
    )
