"""Weka's own text of a row, generator of a data set and resampling."""

import numpy as np

from arfftools.bridge.instances import to_instances, to_table
from arfftools.bridge.java import java
from arfftools.bridge.worker import in_worker


@in_worker
def weka_row_texts(table):
    return [str(row.toStringNoWeight()) for row in to_instances(table)]


@in_worker
def weka_seed_draws(table, seed, count):
    generator = to_instances(table).getRandomNumberGenerator(seed)
    return [int(generator.nextInt()) for _ in range(count)]


@in_worker
def weka_resampled(table, seed, percent):
    drawn = to_instances(table).resampleWithWeights(
        java("java.util.Random")(seed), None, False, float(percent)
    )
    return np.array(to_table(drawn).to_numpy())
