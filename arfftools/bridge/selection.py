"""Weka's attribute evaluators and searches."""

from dataclasses import dataclass

from arfftools.bridge.instances import to_instances, to_table
from arfftools.bridge.java import java, timed
from arfftools.bridge.schemes import make
from arfftools.bridge.worker import in_worker
from arfftools.core.errors import UsageError
from arfftools.core.scheme import EVALUATOR, SEARCH, Scheme
from arfftools.core.table import Table

_PACKAGE = "weka.attributeSelection"


@dataclass(frozen=True, eq=False)
class SelectedInWeka:
    """`transformed` is the new data from an evaluator that makes attributes, to which positions then refer.

    `ranking` pairs positions with merits. It is None if the search gives a subset.
    """

    search: Scheme
    chosen: list[int]
    ranking: list[tuple[int, float]] | None
    text: str
    transformed: Table | None


def default_search(scores_subsets: bool) -> Scheme:
    """The search that the Explorer pairs with an evaluator."""
    return Scheme("BestFirst" if scores_subsets else "Ranker")


def check_pairing(evaluator: str, search: str, *, scores_subsets: bool, is_ranker: bool) -> None:
    if scores_subsets and is_ranker:
        raise UsageError(
            f"{evaluator} scores subsets of attributes, so it cannot rank single ones",
            hint=f"search for a subset with: arfftools select {evaluator} --search BestFirst",
        )
    if not scores_subsets and not is_ranker:
        raise UsageError(
            f"{evaluator} scores single attributes, so {search} cannot search with it",
            hint="leave out --search, or choose an evaluator of subsets, such as CfsSubsetEval",
        )


@in_worker
def weka_select(evaluator: Scheme, search: Scheme | None, table: Table) -> SelectedInWeka:
    judge, instances = make(evaluator, EVALUATOR), to_instances(table)
    scores_subsets = isinstance(judge, java(f"{_PACKAGE}.SubsetEvaluator"))
    searcher = make(search := search or default_search(scores_subsets), SEARCH)
    is_ranker = isinstance(searcher, java(f"{_PACKAGE}.Ranker"))
    check_pairing(evaluator.short_name, search.short_name, scores_subsets=scores_subsets, is_ranker=is_ranker)
    ranks = isinstance(searcher, java(f"{_PACKAGE}.RankedOutputSearch")) and searcher.getGenerateRanking()
    selection = java(f"{_PACKAGE}.AttributeSelection")()
    selection.setEvaluator(judge)
    selection.setSearch(searcher)
    with timed("fit"):
        selection.SelectAttributes(instances)
    transforms = isinstance(judge, java(f"{_PACKAGE}.AttributeTransformer"))
    return SelectedInWeka(
        search,
        list(selection.selectedAttributes())[: selection.numberAttributesSelected()],
        [(int(at), float(merit)) for at, merit in selection.rankedAttributes()] if ranks else None,
        str(selection.toResultsString()),
        to_table(judge.transformedData(instances)) if transforms else None,
    )
