"""Associators: Weka's text, and each rule with its counts."""

from collections.abc import Iterator, Mapping
from itertools import zip_longest

from arfftools import Table, associator
from arfftools.core.scheme import ASSOCIATOR
from benchmarks.parity.verdicts import Verdict
from tests.schemes.walking import variants

_NOMINAL = (
    *(f"weka/{name}" for name in ("breast-cancer", "contact-lenses", "vote", "weather.nominal")),
    *(f"uci/{name}" for name in ("car", "nursery")),
)
_SLOW = ("weka/soybean", "weka/supermarket")
TITLE = "Association rules"
METHOD = f"""These run on nominal data: {", ".join(_NOMINAL)}; and with the default options also on
{" and ".join(_SLOW)}. The outputs are rules, which must have the same items, counts and order."""


def verdicts(data_sets: Mapping[str, Table], wanted: list[str]) -> Iterator[Verdict]:
    for scheme in variants(ASSOCIATOR):
        if not wanted or scheme.split()[0] in wanted:
            for name in _NOMINAL if " " in scheme else (*_NOMINAL, *_SLOW):
                ours, theirs = (associator(scheme, engine=e).fit(data_sets[name]) for e in ("native", "weka"))
                differing = sum(one != other for one, other in zip_longest(ours.rules, theirs.rules))
                yield Verdict(scheme, name, ours.text == theirs.text, len(theirs.rules), differing)
