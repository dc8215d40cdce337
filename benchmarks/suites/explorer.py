"""Attribute selection, association rules and EM, beside Weka and mlxtend.

Each scheme has its default options, and ours must print Weka's very text. mlxtend gets the baskets as a frame
of booleans, and the support at which Weka stops, so it mines once where Weka and arfftools mine 17 times.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from mlxtend.frequent_patterns import apriori, association_rules

from arfftools import Table, associator, clusterer, read, select_attributes
from benchmarks.harness import Bench, Race, best_time, weka_time

_SELECTIONS = (
    ("ReliefFAttributeEval", "uci/spambase", 50),
    ("ReliefFAttributeEval", "uci/kr.vs.kp", 50),
    ("CfsSubsetEval", "uci/spambase", 10),
    ("CfsSubsetEval", "uci/optdigits", 10),
    ("CfsSubsetEval", "uci/arrhythmia", 10),
)
_MIXTURES = (("EM", "weka/diabetes"), ("EM", "weka/credit-g"), ("EM -N 10", "uci/waveform5000"))


def run(bench: Bench) -> Iterator[Race]:
    def load(name: str) -> Table:
        return read(bench.data / f"arff/real/{name}.arff")

    for evaluator, name, target in _SELECTIONS:
        work = partial(select_attributes, load(name), evaluator)
        yield _race(f"{evaluator} on {name.partition('/')[2]}", work, {"Weka": target})
    baskets = load("weka/supermarket")
    frame = _as_booleans(baskets)
    peer = best_time(lambda: association_rules(apriori(frame, 694 / len(frame)), min_threshold=0.9))
    work = partial(_fitted, associator, "Apriori", baskets)
    yield _race("Apriori on supermarket", work, {"Weka": 50, "mlxtend": 2}, mlxtend=peer)
    for scheme, name in _MIXTURES:
        table = load(name)
        work = partial(_fitted, clusterer, scheme, table.select(table.feature_indices))
        yield _race(f"{scheme} on {name.partition('/')[2]}", work, {"Weka": 10})


def _fitted(make: Callable[..., Any], scheme: str, table: Table, *, engine: str) -> Any:
    return make(scheme, engine=engine).fit(table)


def _race(title: str, work: Callable[..., Any], targets: dict[str, float], **peers: float) -> Race:
    texts = {work(engine="native").text}

    def in_weka() -> None:
        texts.add(work(engine="weka").text)

    theirs = weka_time(in_weka, runs=1)
    if theirs < 2:  # Java may not have warmed up in so short a time.
        theirs = min(theirs, weka_time(in_weka, runs=2))
    if len(texts) > 1:
        raise RuntimeError(f"{title} does not give Weka's text")
    return Race(title, best_time(partial(work, engine="native")), {"Weka": theirs, **peers}, targets)


def _as_booleans(table: Table) -> pd.DataFrame:
    columns = [
        table.column(at) == code
        for at, each in enumerate(table.attributes)
        for code in range(len(each.labels))
    ]
    return pd.DataFrame(np.column_stack(columns))
