"""How Weka's learners come by their random numbers and their resampled rows."""

import numpy as np

from arfftools.core.errors import DataError
from arfftools.formats.arff.weka_text import row_text
from arfftools.learners.training import Bag, TrainingData
from arfftools_native.arrays import Indices
from arfftools_native.weka.alias import AliasTable, alias_table, draw_by_alias
from arfftools_native.weka.bags import Bags, one_row_of_each
from arfftools_native.weka.java_random import RandomState, each_seeded, next_int, seeded, string_hash


def data_generator(data: TrainingData, rows: Indices, seed: int) -> RandomState:
    """Weka's generator for these rows, which `seed` and the text of one of them decide together."""
    if not len(rows):
        return seeded(seed)
    return seeded(_hashes(data, [int(rows[next_int(seeded(seed), len(rows))])])[0] + seed)


def data_generators(data: TrainingData, bags: Bags, seeds: Indices) -> RandomState:
    """The `data_generator` of each bag, none of which is empty, side by side."""
    return each_seeded(seeds + _hashes(data, one_row_of_each(bags, each_seeded(seeds)).tolist()))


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


def _hashes(data: TrainingData, rows: list[int]) -> list[int]:
    known = data.shared(_row_hashes)
    known.update({row: string_hash(row_text(data.table, row)) for row in set(rows) if row not in known})
    return [known[row] for row in rows]


def _row_hashes(_: TrainingData) -> dict[int, int]:
    return {}
