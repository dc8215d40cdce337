"""Weka's data generator and resampling, against live Weka."""

import numpy as np
import pytest

from arfftools.core.errors import DataError
from arfftools.core.sparse import as_sparse
from arfftools.core.table import Attribute, Table
from arfftools.formats.arff.weka_text import row_text
from arfftools.learners.resampling import data_generator, resampled
from arfftools.learners.training import TrainingData
from arfftools_native.weka.java_random import seed_draw, seeded
from tests.learners.tables import awkward_table
from tests.oracles.weka_resampling import weka_resampled, weka_row_texts, weka_seed_draws

LABELS = ["plain", "a b", "", "?", "50%", "it's", 'a"b', "a\\b", "{x}", "a,b", "a\n", "\t\r\x1e", "né😀"]
NUMBERS = [0, -0.0, -1e-9, 1 / 128, 5e-7, 2.5e-6, 1 / 3, 1e15 + 0.25, 1e22, 2.0**70, 1e300, np.inf, np.nan]


@pytest.fixture(params=["dense", "sparse"])
def odd_cells(request):
    attributes = [Attribute("number"), Attribute("day", "date", date_format="yyyy-MM-dd HH:mm")]
    values = np.column_stack([NUMBERS, np.arange(13) * 1e11, np.arange(13)])
    stored = as_sparse(values) if request.param == "sparse" else values
    return Table([*attributes, Attribute.nominal("label", LABELS)], stored)


def test_rows_are_spelled_as_weka_spells_them(odd_cells):
    assert [row_text(odd_cells, row) for row in range(len(odd_cells))] == weka_row_texts(odd_cells)


def test_numbers_of_any_size_are_spelled_as_weka_spells_them():
    numbers = 10 ** np.random.default_rng(0).uniform(-9, 30, 2000)
    short = [-float(f"{number:.{at % 8}e}") for at, number in enumerate(numbers)]
    table = Table([Attribute("long"), Attribute("short")], np.column_stack([numbers, short]))

    assert [row_text(table, row) for row in range(len(table))] == weka_row_texts(table)


def test_the_data_generator_is_wekas(odd_cells):
    data = TrainingData(odd_cells)
    for seed in (*range(0, 3_000_000, 100_000), -1, 2**31 - 1, -(2**31)):
        state = data_generator(data, data.bag().rows, seed)
        assert [seed_draw(state) for _ in range(3)] == weka_seed_draws(odd_cells, seed, 3)


@pytest.mark.parametrize("seed", range(12))
def test_resampling_draws_wekas_rows(seed):
    table, percent = awkward_table(seed), (100, 35, 57)[seed % 3]
    drawn = resampled(TrainingData(table).bag(), seeded(seed), percent)

    np.testing.assert_array_equal(table.values[drawn.rows], weka_resampled(table, seed, percent))
    assert (drawn.weights == 1).all()


def test_weightless_rows_cannot_be_resampled():
    table = awkward_table(0, rows=5).replace(weights=np.zeros(5))
    with pytest.raises(DataError, match="all the weights are 0"):
        resampled(TrainingData(table).bag(), seeded(1))
