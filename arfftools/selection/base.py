"""What the native attribute evaluators share."""

from abc import ABC, abstractmethod
from typing import ClassVar

from arfftools.core.fitted import Engine
from arfftools.core.table import Table
from arfftools.schemes.capabilities import Capabilities
from arfftools.schemes.declaration import NativeScheme
from arfftools.schemes.engines import or_in_weka
from arfftools.schemes.options import switch
from arfftools_native.arrays import Floats


class NativeEvaluator(NativeScheme, ABC):
    """Scores each attribute on its own."""

    capabilities: ClassVar[Capabilities]

    checks_capabilities: bool = switch(
        "-do-not-check-capabilities", "Let Weka try data that the scheme refuses", means=False, inert=True
    )

    @abstractmethod
    def feature_merits(self, table: Table) -> Floats:
        """The score of each of `table.feature_indices`."""

    @or_in_weka
    def merits(self, table: Table) -> tuple[Floats, Engine]:
        """`feature_merits` of checked data, and the engine that gave them."""
        self.capabilities.check_columns(self.name(), table)
        self.capabilities.check_rows(self.name(), table.weights)
        return self.feature_merits(table), "native"
