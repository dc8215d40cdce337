"""Ranking attributes by what each says about the class."""

from dataclasses import dataclass

import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.fitted import Engine
from arfftools.core.scheme import EVALUATOR
from arfftools.core.table import Data
from arfftools.filters.base import labelled_rows
from arfftools.formats.frames import as_table
from arfftools.schemes.engines import choose
from arfftools_native.weka.sort import sorted_like_weka

INFORMATION_GAIN = "InfoGainAttributeEval"


@dataclass(frozen=True)
class RankedAttribute:
    """`index` counts from 0."""

    index: int
    name: str
    merit: float


@dataclass(frozen=True)
class Ranking:
    """Every attribute but the class, best first, in the order of Weka's Ranker."""

    attributes: tuple[RankedAttribute, ...]
    evaluator: str
    engine: Engine


def rank_attributes(
    table: Data, evaluator: str = INFORMATION_GAIN, *, engine: Engine | None = None
) -> Ranking:
    """Score each attribute on its own: by default its information gain about the class, in bits.

    Any other of Weka's attribute evaluators, such as "ReliefFAttributeEval -K 5", runs in Weka.
    """
    chosen = choose(EVALUATOR, evaluator, engine)
    table = labelled_rows(as_table(table, labelled=True))
    if len(table) == 0:
        raise DataError(f"no row has a value for the class {table.class_attribute.name!r}")
    merits, used = chosen.merits(table)
    features = table.feature_indices
    rising = sorted_like_weka(merits[:, np.newaxis], np.arange(len(merits)), np.zeros(1, np.intp))
    ranked = (
        RankedAttribute(features[place], table.attributes[features[place]].name, float(merits[place]))
        for place in rising[::-1]
    )
    return Ranking(tuple(ranked), chosen.scheme, used)
