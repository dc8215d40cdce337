"""Clusterers: Weka's text, and each row's cluster and memberships."""

from collections.abc import Iterator, Mapping

import numpy as np

from arfftools import Table, clusterer
from arfftools.core.scheme import CLUSTERER
from benchmarks.parity.verdicts import SAMPLE, Verdict
from tests.schemes.walking import variants

TITLE = "Clusterers"
METHOD = """Each is fitted on every other row of each data set of the sample, without the class, and then
clusters all rows. The outputs are the rows' clusters, and the gap is between their memberships. EM with its
default options, which chooses the number of clusters, leaves out the two sets on which Weka is slowest."""
_SLOW = ("weka/soybean", "uci/anneal.orig")


def verdicts(data_sets: Mapping[str, Table], wanted: list[str]) -> Iterator[Verdict]:
    for scheme in variants(CLUSTERER):
        if not wanted or scheme.split()[0] in wanted:
            names = [name for name in SAMPLE if scheme != "EM" or name not in _SLOW]
            yield from (_verdict(scheme, name, data_sets[name]) for name in names)


def _verdict(scheme: str, name: str, table: Table) -> Verdict:
    table = table.select(table.feature_indices)
    train = table.take(range(0, len(table), 2))
    ours, theirs = (clusterer(scheme, engine=engine).fit(train) for engine in ("native", "weka"))
    differing, gap = int((ours.assign(table) != theirs.assign(table)).sum()), 1.0
    if ours.cluster_count == theirs.cluster_count:
        gap = float(np.abs(ours.memberships(table) - theirs.memberships(table)).max())
    return Verdict(scheme, name, ours.text == theirs.text, len(table), differing, gap)
