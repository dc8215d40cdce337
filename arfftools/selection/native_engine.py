"""Running a native evaluator with a native search."""

from arfftools.bridge.selection import check_pairing
from arfftools.core.table import Table
from arfftools.schemes.capabilities import check_labels
from arfftools.selection.base import NativeEvaluator, NativeSearch, SubsetEvaluator
from arfftools.selection.ranker import Ranker
from arfftools.selection.results import Selection, named
from arfftools.selection.text import selection_text


def check_pair(evaluator: NativeEvaluator, search: NativeSearch) -> None:
    subsets, is_ranker = isinstance(evaluator, SubsetEvaluator), isinstance(search, Ranker)
    check_pairing(evaluator.name(), search.name(), scores_subsets=subsets, is_ranker=is_ranker)


def select_natively(evaluator: NativeEvaluator, search: NativeSearch, table: Table) -> Selection:
    check_pair(evaluator, search)
    evaluator.takes().check_columns(evaluator.name(), table)
    evaluator.takes().check_rows(evaluator.name(), table.weights)
    check_labels(table, range(len(table.attributes)))
    found, subsets = search.search(evaluator, table), isinstance(evaluator, SubsetEvaluator)
    text = selection_text(table, found, evaluator.describe(table), scores_subsets=subsets)
    chosen, ranking = tuple(found.chosen), named(table, found.ranking)
    return Selection(evaluator.scheme, search.scheme, "native", table, chosen, found.merit, ranking, text)
