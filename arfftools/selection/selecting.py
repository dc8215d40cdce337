"""Choosing attributes with any evaluator and any search, on either engine."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from arfftools.bridge.selection import default_search
from arfftools.core.errors import UsageError
from arfftools.core.fitted import Engine
from arfftools.core.progress import track
from arfftools.core.scheme import EVALUATOR, SEARCH, NotNativeError, Scheme
from arfftools.core.table import Data, Table
from arfftools.formats.frames import as_table
from arfftools.prepare.folds import CrossValidationFolds
from arfftools.schemes.engines import choose, stand_in_for
from arfftools.selection.base import NativeEvaluator, NativeSearch, SubsetEvaluator
from arfftools.selection.native_engine import select_natively
from arfftools.selection.ranker import rising_order
from arfftools.selection.results import AcrossFolds, Selection
from arfftools.selection.text import folds_text
from arfftools.selection.weka_engine import select_in_weka
from arfftools_native.weka.sums import sums_in_order

CFS = "CfsSubsetEval"


def select_attributes(
    table: Data,
    evaluator: str = CFS,
    search: str | None = None,
    *,
    folds: int | None = None,
    seed: int = 1,
    engine: Engine | None = None,
) -> Selection:
    """Choose the attributes that matter for the class, as the Explorer's "Select attributes" tab does.

    Parameters
    ----------
    table
        A table with a class, or a data frame whose last column is the class.
    evaluator
        Weka's name and options, such as "CfsSubsetEval" or "WrapperSubsetEval -B NaiveBayes".
    search
        Such as "GreedyStepwise -B" or "Ranker -N 5". By default it is BestFirst for an evaluator of subsets,
        and Ranker for one of single attributes.
    folds, seed
        Also choose again on the training rows of each of this many folds, to see how steady the choice is.
    engine
        "native" or "weka". By default it is native where that has both schemes with their options.

    Returns
    -------
    Selection
        It has the `selected` names, their `merit` or `ranking`, the `reduced` data and Weka's `text`.

    Examples
    --------
    >>> arfftools.select_attributes(iris).selected
    ['petal_length', 'petal_width']
    """
    select, table = _selector(evaluator, search, engine), as_table(table, labelled=True)
    dealt = None if folds is None else CrossValidationFolds(table, folds, seed=seed)
    whole = select(table)
    if dealt is None:
        return whole
    if whole.source is not table:
        raise UsageError(
            f"{evaluator} makes other attributes in each fold, so it cannot be cross-validated",
            hint="leave out -x",
        )
    found = _across_folds(
        table, [select(table.take(fold.train)) for fold in track(dealt, "Choosing in folds")]
    )
    return replace(whole, across_folds=found, text=whole.text + folds_text(table, found, len(dealt), seed))


def _selector(evaluator: str, search: str | None, engine: Engine | None) -> Callable[[Table], Selection]:
    judge, named = choose(EVALUATOR, evaluator, engine), None if search is None else Scheme.parse(search)
    if not isinstance(judge, NativeEvaluator):
        return lambda table: select_in_weka(Scheme.parse(evaluator), named, table)
    named = named or default_search(isinstance(judge, SubsetEvaluator))
    searcher = choose(SEARCH, named, engine if judge.has_weka_twin else "native")

    def select(table: Table) -> Selection:
        if isinstance(searcher, NativeSearch):
            try:
                return select_natively(judge, searcher, table)
            except NotNativeError as refusal:
                stand_in_for(judge, refusal)
        return select_in_weka(Scheme.parse(evaluator), named, table)

    return select


def _across_folds(table: Table, selections: Sequence[Selection]) -> tuple[AcrossFolds, ...]:
    """A subset's attributes in their own order, or a ranking's by their mean rank."""
    names, count = table.names, len(selections)
    chosen = np.bincount([at for each in selections for at in each.indices], minlength=len(names)).tolist()
    if selections[0].ranking is None:
        return tuple(AcrossFolds(at, names[at], chosen[at]) for at in table.feature_indices)
    figures = np.zeros((count, len(names), 2))
    for fold, each in enumerate(selections):
        for rank, ranked in enumerate(each.ranking or (), 1):
            figures[fold, ranked.index] = ranked.merit, rank
    means, squares = sums_in_order(figures, 0) / count, sums_in_order(figures * figures, 0)
    deviations = np.sqrt(np.maximum(squares - means * means * count, 0) / count)
    return tuple(
        AcrossFolds(at, names[at], chosen[at], *zip(means[at].tolist(), deviations[at].tolist(), strict=True))
        for at in rising_order(means[:, 1]).tolist()
        if means[at, 1] > 0
    )
