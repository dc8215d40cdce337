"""The native twin of Weka's AttributeSelection filter."""

from dataclasses import replace

import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.scheme import EVALUATOR, SEARCH
from arfftools.core.table import Table
from arfftools.filters.base import Learned, NativeFilter
from arfftools.formats.frames import as_table
from arfftools.schemes.capabilities import ANY_TYPE, Capabilities
from arfftools.schemes.options import nested
from arfftools.selection.base import NativeEvaluator, NativeSearch
from arfftools.selection.best_first import BestFirst
from arfftools.selection.native_engine import select_natively
from arfftools.selection.results import with_class
from arfftools.selection.text import positions_text


class AttributeSelection(NativeFilter):
    """Keeps the attributes that an evaluator and a search choose, and then the class."""

    capabilities = Capabilities(classes=(), attributes=ANY_TYPE, sparse=True)  # The evaluator checks.
    examples = ('-E GainRatioAttributeEval -S "Ranker -N 3"', '-S "BestFirst -D 0"')

    evaluator: NativeEvaluator = nested("-E", EVALUATOR, "CfsSubsetEval", "The evaluator, with its options")
    search: NativeSearch = nested("-S", SEARCH, "BestFirst", "The search, with its options")

    def learn(self, train: Table) -> Learned:
        train = as_table(train.with_class(-1) if train.class_index is None else train, labelled=True)
        chosen = select_natively(self.evaluator, self.search, train).indices
        return {"kept": np.array(with_class(train, chosen), np.intp)}

    def as_run(self, header: Table, learned: Learned) -> tuple[NativeFilter, str]:
        """Once it has run backward, Weka's BestFirst lists all the attributes as its start."""
        search = self.search
        if not isinstance(search, BestFirst) or search.direction != "backward" or search.start:
            return super().as_run(header, learned)
        start = positions_text([*header.feature_indices, 0], header)
        return NativeFilter.as_run(replace(self, search=replace(search, start=start)), header, learned)

    def transform(self, table: Table, learned: Learned) -> Table:
        kept = learned["kept"].ravel().tolist()
        if not kept or len(set(kept).intersection(range(len(table.attributes)))) != len(kept):
            raise DataError("the filter's attributes do not fit the data", hint="fit the filter again")
        return table.select(list(map(int, kept)))
