"""Filters: the header, cells and weights of the training data and of test data."""

from collections.abc import Iterator, Mapping

import numpy as np

from arfftools import ArffToolsError, Table, make_filter
from arfftools.core.scheme import FILTER
from benchmarks.parity.verdicts import SAMPLE, Verdict
from tests.schemes.walking import variants

TITLE = "Filters"
METHOD = """Each is fitted on every other row of each data set of the sample (StringToWordVector: of the four
Reuters files), and then applied to all rows. "Same text" here means the same header; cells and weights must
be equal to the last bit. PrincipalComponents is absent because Weka has no rule for a component's sign, and
SMOTE because Weka has it only as an add-on; the tests compare the first up to sign, and the second with the
add-on's output."""
_TEXTS = [f"weka/Reuters{topic}-{part}" for topic in ("Corn", "Grain") for part in ("train", "test")]


def verdicts(data_sets: Mapping[str, Table], wanted: list[str]) -> Iterator[Verdict]:
    for scheme in variants(FILTER):
        if (not wanted or scheme.split()[0] in wanted) and not scheme.startswith("PrincipalComponents"):
            names = _TEXTS if scheme.startswith("StringToWordVector") else SAMPLE
            yield from (_verdict(scheme, name, data_sets[name]) for name in names)


def _verdict(scheme: str, name: str, table: Table) -> Verdict:
    train = table.take(range(0, len(table), 2))
    try:
        theirs = make_filter(scheme, engine="weka").fit(train)
    except ArffToolsError as error:
        return Verdict(scheme, name, unfinished=error.message)
    if (ours := make_filter(scheme).fit(train)).engine != "native":
        return Verdict(scheme, name, unfinished="Weka takes over, because the class is numeric")
    pairs = (ours.output, theirs.output), (ours.apply(table), theirs.apply(table))
    if any((one.attributes, len(one)) != (other.attributes, len(other)) for one, other in pairs):
        return Verdict(scheme, name, same_text=False)
    first, second = (
        np.concatenate([np.append(t.to_numpy(), t.weights) for t in each])
        for each in zip(*pairs, strict=True)
    )
    differs = (first != second) & ~(np.isnan(first) & np.isnan(second))
    return Verdict(
        scheme,
        name,
        True,
        len(first),
        int(differs.sum()),
        float(np.abs(first - second)[differs].max(initial=0)),
    )
