"""How Weka's learners come by their random numbers and their resampled rows."""

import numpy as np

from arfftools.core.errors import DataError
from arfftools.formats.arff.weka_text import row_text
from arfftools.learners.training import Bag, TrainingData
from arfftools_native.arrays import Indices
from arfftools_native.weka.alias import AliasTable, alias_table, draw_by_alias
from arfftools_native.weka.java_random import RandomState, next_int, seeded, string_hash


def data_generator(data: TrainingData, rows: Indices, seed: int) -> RandomState:
    """Weka's generator for these rows, which `seed` and the text of one of them decide together."""
    if not len(rows):
        return seeded(seed)
    row, hashes = int(rows[next_int(seeded(seed), len(rows))]), data.shared(_row_hashes)
    if row not in hashes:
        hashes[row] = string_hash(row_text(data.table, row))
    return seeded(hashes[row] + seed)


def resampled(bag: Bag, state: RandomState, percent: float = 100) -> Bag:
    """Rows drawn with replacement, each as likely as it is heavy, in the order drawn. They all weigh 1."""
    entries = draw_by_alias(chances_of(bag), sample_size(bag, percent), state)
    return Bag(bag.rows[entries], np.ones(len(entries)), bag.seed)


def chances_of(bag: Bag) -> AliasTable:
    """What `draw_by_alias` needs to draw entries of `bag`."""
    if len(bag) and not bag.weights.any():
        raise DataError(
            "rows cannot be drawn by weight when all the weights are 0", hint="remove the weights"
        )
    return alias_table(bag.weights)


def sample_size(bag: Bag, percent: float) -> int:
    return int(len(bag) * (percent / 100))


def _row_hashes(_: TrainingData) -> dict[int, int]:
    return {}
