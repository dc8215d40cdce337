"""Run the native schemes beside live Weka on the public data, and write the parity page."""

import argparse
import importlib
import os
import sys
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path
from types import ModuleType

from arfftools import Note
from arfftools.core.atomic import write_bytes
from arfftools.core.version import VERSION, WEKA_VERSION
from benchmarks.parity.verdicts import SAMPLE, Verdict
from benchmarks.weka_answers import TOO_SLOW, data_sets

# Each is a module here with TITLE, METHOD and `verdicts`.
PARTS = ("classifiers", "filters", "selection", "associators", "clusterers")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.parity", description=__doc__)
    parser.add_argument("schemes", nargs="*", metavar="SCHEME", help="only these, and print the page")
    parser.add_argument("--data", type=Path, default=os.environ.get("ARFFTOOLS_DATA"), help="public data")
    options = parser.parse_args()
    if options.data is None:
        parser.error("give --data, or set ARFFTOOLS_DATA")
    warnings.simplefilter("ignore", Note)
    tables, found = dict(data_sets(options.data)), {}
    for part in (importlib.import_module(f"benchmarks.parity.{name}") for name in PARTS):
        found[part] = list(map(_shown, part.verdicts(tables, options.schemes)))
    compared = [each for verdicts in found.values() for each in verdicts if not each.unfinished]
    page = _introduction(len(tables), compared) + "".join(
        _section(*pair) for pair in found.items() if pair[1]
    )
    if options.schemes:
        print(page)
    else:
        write_bytes(Path(__file__).parents[2] / "docs/parity.md", page.encode())
    return int(any(not (each.agrees or each.excuse) for each in compared))


def _shown(verdict: Verdict) -> Verdict:
    print(
        verdict.scheme, verdict.data_set, "" if verdict.agrees else "DISAGREES", file=sys.stderr, flush=True
    )
    return verdict


def _introduction(sets: int, compared: list[Verdict]) -> str:
    parted = [each for each in compared if not each.agrees]
    excused = sum(bool(each.excuse) for each in parted)
    outcome = f"{len(parted) - excused} of {len(compared):,} comparisons disagree."
    if excused:
        outcome += (
            f" In {excused} more, named below, Weka does not agree with itself, and ours is another answer."
        )
    return f"""# Parity with Weka

The native schemes of arfftools {VERSION} beside live Weka {WEKA_VERSION}, on x86-64. **{outcome}**

Default options run on the {sets} [public ARFF files](architecture.md#public-data) that have a class. Other
options run on a sample: {", ".join(SAMPLE)}. A set is left out if Weka refuses it, or needs more than a
minute.

This command makes the page, and exits with 1 if any comparison disagrees. Weka's part takes over an hour; if
`ARFFTOOLS_WEKA_ANSWERS` names a folder, its answers are kept there for the next run.

```text
python -m benchmarks.parity
```
"""


def _section(part: ModuleType, verdicts: list[Verdict]) -> str:
    columns = ["Scheme", "Data sets", "Same text", "Outputs", "Differing", "Largest gap"]
    compared = _grouped((each for each in verdicts if not each.unfinished), lambda each: each.scheme)
    rows = [columns, ["---"] * len(columns), *map(_row, compared.values())]
    table = "".join(f"| {' | '.join(row)} |\n" for row in rows)
    remarks = _grouped(filter(_remark, verdicts), lambda each: f"`{each.scheme}`: {_remark(each)}")
    listing = "".join(
        f"- {text}: {', '.join(each.data_set for each in own)}.\n" for text, own in remarks.items()
    )
    return f"\n## {part.TITLE}\n\n{part.METHOD}\n\n{table}" + f"\n{listing}" * bool(listing)


def _row(verdicts: list[Verdict]) -> list[str]:
    return [
        f"`{verdicts[0].scheme}`",
        str(len(verdicts)),
        str(sum(each.same_text for each in verdicts)),
        f"{sum(each.outputs for each in verdicts):,}",
        f"{sum(each.differing for each in verdicts):,}",
        f"{max(each.largest_gap for each in verdicts):.0e}".replace("0e+00", "0"),
    ]


def _remark(verdict: Verdict) -> str:
    if verdict.unfinished == TOO_SLOW or verdict.unfinished.startswith("Weka takes over"):
        return verdict.unfinished
    return "" if verdict.agrees else verdict.excuse or "**disagrees**"


def _grouped(verdicts: Iterable[Verdict], key: Callable[[Verdict], str]) -> dict[str, list[Verdict]]:
    groups = defaultdict(list)
    for verdict in verdicts:
        groups[key(verdict)].append(verdict)
    return groups


if __name__ == "__main__":
    sys.exit(main())
