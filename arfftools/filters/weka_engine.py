"""Any of Weka's filters, through the bridge."""

import numpy as np

from arfftools.bridge.filters import admit_filter, apply_filter, fit_filter
from arfftools.core.fitted import State
from arfftools.core.progress import job
from arfftools.core.scheme import Scheme
from arfftools.core.table import Table
from arfftools.filters.base import Filter, FittedFilter, Learned
from arfftools.formats.frames import fits_frames
from arfftools.schemes.capabilities import naming_columns


class WekaFilter(Filter):
    """What it learns is the fitted filter as Weka serialises it."""

    state_version = 1

    def __init__(self, scheme: Scheme) -> None:
        self.scheme, self.engine, self._scheme = str(scheme), "weka", scheme

    @fits_frames(labelled=False)
    def fit(self, train: Table) -> FittedFilter:
        with job(f"Running {self._scheme.short_name} in Weka"), naming_columns(train):
            output, fitted = fit_filter(self._scheme, train)
        return FittedFilter(self, train.header(), _learned(fitted), _credited(output, train))

    def transform(self, table: Table, learned: Learned) -> Table:
        return _credited(apply_filter(learned["serialised"].tobytes(), table), table)

    def fitted_state(self, header: Table, learned: Learned) -> State:
        return State("filter in Weka", self.state_version, header, {"scheme": self.scheme}, learned)

    @classmethod
    def from_state(cls, state: State) -> FittedFilter:
        made = cls(Scheme.parse(state.fields["scheme"]))
        learned = _learned(admit_filter(state.arrays["serialised"].tobytes()))
        return FittedFilter(made, state.header, learned, made.transform(state.header, learned))


def _learned(fitted: bytes) -> Learned:
    return {"serialised": np.frombuffer(fitted, dtype=np.uint8)}


def _credited(output: Table, source: Table) -> Table:
    """Keep the data's comments, and its name, to which Weka appends the whole filter command."""
    name, appended, _ = output.relation.partition("-weka.filters.")
    keeps_name = bool(appended) and source.relation.startswith(name)
    return output.replace(
        relation=source.relation if keeps_name else output.relation, comments=source.comments
    )
