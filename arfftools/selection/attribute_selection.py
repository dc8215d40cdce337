"""The native twin of Weka's AttributeSelection filter."""

import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.scheme import EVALUATOR, SEARCH
from arfftools.core.table import Table
from arfftools.filters.base import Learned, NativeFilter
from arfftools.formats.frames import as_table
from arfftools.schemes.capabilities import ANY_TYPE, Capabilities
from arfftools.schemes.options import nested
from arfftools.selection.base import NativeEvaluator, NativeSearch
from arfftools.selection.native_engine import select_natively
from arfftools.selection.results import with_class


class AttributeSelection(NativeFilter):
    """Keeps the attributes that an evaluator and a search choose, and then the class."""

    capabilities = Capabilities(classes=(), attributes=ANY_TYPE, sparse=True)  # The evaluator checks.
    examples = ('-E GainRatioAttributeEval -S "Ranker -N 3"',)

    evaluator: NativeEvaluator = nested("-E", EVALUATOR, "CfsSubsetEval", "The evaluator, with its options")
    search: NativeSearch = nested("-S", SEARCH, "BestFirst", "The search, with its options")

    def learn(self, train: Table) -> Learned:
        train = as_table(train.with_class(-1) if train.class_index is None else train, labelled=True)
        chosen = select_natively(self.evaluator, self.search, train).indices
        return {"kept": np.array(with_class(train, chosen), np.intp)}

    def transform(self, table: Table, learned: Learned) -> Table:
        kept = learned["kept"].ravel().tolist()
        if not kept or len(set(kept).intersection(range(len(table.attributes)))) != len(kept):
            raise DataError("the filter's attributes do not fit the data", hint="fit the filter again")
        return table.select(list(map(int, kept)))
