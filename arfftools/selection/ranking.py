"""Ranking attributes by what each says about the class."""

from dataclasses import dataclass

from arfftools.core.fitted import Engine
from arfftools.core.table import Data
from arfftools.formats.frames import as_table
from arfftools.selection.coding import with_a_class
from arfftools.selection.results import RankedAttribute
from arfftools.selection.selecting import select_attributes

INFORMATION_GAIN = "InfoGainAttributeEval"


@dataclass(frozen=True)
class Ranking:
    """Every attribute but the class, best first, in the order of Weka's Ranker."""

    attributes: tuple[RankedAttribute, ...]
    evaluator: str
    engine: Engine


def rank_attributes(
    table: Data, evaluator: str = INFORMATION_GAIN, *, engine: Engine | None = None
) -> Ranking:
    """Score each attribute on its own, from the rows that have a class.

    Parameters
    ----------
    table
        A table with a class, or a data frame whose last column is the class.
    evaluator
        Any of Weka's evaluators of single attributes, such as "ReliefFAttributeEval -K 5". The default
        gives the information gain, in bits. PrincipalComponents ranks the components that it makes.
    engine
        "native" or "weka". By default it is native where that has the evaluator with those options.

    Returns
    -------
    Ranking
        Each of its `attributes` has a `name`, a `merit` and an `index` from 0.

    Examples
    --------
    >>> arfftools.rank_attributes(iris).attributes[0].name
    'petal_length'
    """
    found = select_attributes(
        with_a_class(as_table(table, labelled=True)), evaluator, "Ranker", engine=engine
    )
    return Ranking(found.ranking or (), found.evaluator, found.engine)
