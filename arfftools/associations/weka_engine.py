"""Any of Weka's associators, through the bridge."""

from arfftools.associations.rules import Associations, Associator, Rule
from arfftools.bridge.associators import weka_associate
from arfftools.core.progress import job
from arfftools.core.scheme import Scheme
from arfftools.core.table import Table
from arfftools.formats.frames import fits_frames
from arfftools.schemes.capabilities import naming_columns


class WekaAssociator(Associator):
    def __init__(self, scheme: Scheme) -> None:
        self.scheme, self.engine, self._scheme = str(scheme), "weka", scheme

    @fits_frames(labelled=False)
    def fit(self, table: Table) -> Associations:
        table = table.with_class(None)
        with job(f"Running {self._scheme.short_name} in Weka"), naming_columns(table):
            text, rules = weka_associate(self._scheme, table)
        return Associations(self.scheme, "weka", tuple(Rule(*each) for each in rules), text)
