"""Any of Weka's attribute evaluators, through the bridge."""

from arfftools.bridge.ranking import weka_merits
from arfftools.core.fitted import Engine
from arfftools.core.progress import job
from arfftools.core.scheme import Scheme
from arfftools.core.table import Table
from arfftools.schemes.capabilities import naming_columns
from arfftools_native.arrays import Floats


class WekaEvaluator:
    engine: Engine = "weka"

    def __init__(self, scheme: Scheme) -> None:
        self.scheme, self._scheme = str(scheme), scheme

    def merits(self, table: Table) -> tuple[Floats, Engine]:
        with job(f"Running {self._scheme.short_name} in Weka"), naming_columns(table):
            return weka_merits(self._scheme, table), "weka"
