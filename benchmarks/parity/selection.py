"""Attribute selection: Weka's text, the chosen attributes and each one's merit."""

from collections.abc import Iterator, Mapping

import numpy as np

from arfftools import ArffToolsError, Table, select_attributes
from arfftools.core.scheme import EVALUATOR, SEARCH
from benchmarks.parity.verdicts import SAMPLE, Verdict
from tests.schemes.walking import variants

TITLE = "Attribute selection"
METHOD = """These run on the sample; WrapperSubsetEval on its three smallest sets. An evaluator has its
default search. Ranker has InfoGainAttributeEval, and the other searches CfsSubsetEval. The outputs are the
attributes: one differs if only one engine chooses it, or if they rank it in different places. The gap is
between merits in a ranking. ChiSquaredAttributeEval is absent because Weka has it only as an add-on; the
tests compare it with SciPy."""
_SMALL = ("weka/labor", "weka/cpu.with.vendor", "weka/breast-cancer")


def verdicts(data_sets: Mapping[str, Table], wanted: list[str]) -> Iterator[Verdict]:
    pairs: list[tuple[str, str, str | None]] = [(each, each, None) for each in variants(EVALUATOR)]
    for search in variants(SEARCH):
        pairs.append((search, "InfoGainAttributeEval" if "Ranker" in search else "CfsSubsetEval", search))
    for scheme, *pair in pairs:
        if not wanted or scheme.split()[0] in wanted:
            names = _SMALL if scheme.startswith("Wrapper") else SAMPLE
            yield from (_verdict(scheme, name, data_sets[name], *pair) for name in names)


def _verdict(scheme: str, name: str, table: Table, evaluator: str, search: str | None) -> Verdict:
    try:
        theirs = select_attributes(table, evaluator, search, engine="weka")
    except ArffToolsError as error:
        return Verdict(scheme, name, unfinished=error.message)
    ours = select_attributes(table, evaluator, search, engine="native")
    ranked = list(zip(ours.ranking or (), theirs.ranking or (), strict=False))
    differing = {*ours.indices} ^ {*theirs.indices} | {a.index for a, b in ranked if a.index != b.index}
    gap = float(np.max([abs(a.merit - b.merit) for a, b in ranked], initial=0))
    return Verdict(scheme, name, ours.text == theirs.text, len(table.feature_indices), len(differing), gap)
