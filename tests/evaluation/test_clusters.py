import itertools

import numpy as np
import pytest

from arfftools.core.table import Attribute, Table
from arfftools.evaluation.clusters import classes_to_clusters


@pytest.mark.parametrize("seed", range(40))
def test_pairing_is_the_first_best_one_of_an_exhaustive_search(seed):
    rng = np.random.default_rng(seed)
    class_count, cluster_count = rng.integers(1, 5, 2).tolist()
    classes, clusters = rng.integers(class_count, size=12), rng.integers(cluster_count, size=12)
    table = Table([Attribute.nominal("c", "abcd"[:class_count])], classes[:, None])
    pairings = [
        pairing
        for pairing in itertools.product(range(-1, class_count), repeat=cluster_count)
        if all(label < 0 or pairing.count(label) == 1 for label in pairing)
    ]
    best = min(pairings, key=lambda pairing: np.sum(np.array(pairing)[clusters] != classes))

    found = classes_to_clusters(table, clusters, cluster_count)

    assert found.classes == [None if label < 0 else "abcd"[label] for label in best]
    assert found.incorrect == np.sum(np.array(best)[clusters] != classes)
