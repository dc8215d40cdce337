"""Run the native learners beside live Weka on the public data, and write the parity table."""

import argparse
import os
import platform
import statistics
import sys
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path

from arfftools.bridge.errors import WekaError
from arfftools.core.atomic import write_bytes
from arfftools.core.errors import DataError, Note
from arfftools.core.table import Table
from arfftools.core.version import VERSION, WEKA_VERSION
from arfftools.evaluation.comparison import Entry, compare_schemes
from arfftools.evaluation.protocols import cross_validation
from arfftools.formats.files import read
from arfftools.learners.factory import learner
from arfftools_native.runtime.threads import thread_count

DEFAULTS = ["J48", "NaiveBayes"]
OPTION_SETS = [
    *(
        f"J48 {options}"
        for options in ("-C 0.1 -M 5", "-U", "-U -O", "-O", "-S", "-B", "-A", "-J", "-B -U -M 1")
    ),
    *("NaiveBayes -K", "NaiveBayes -D", "ZeroR", "IBk", "IBk -K 5", "IBk -K 5 -I", "IBk -K 5 -F"),
]
# Between them: numeric, nominal and mixed attributes, missing values, and 2 to 19 classes.
SAMPLE = [
    *(
        f"weka/{name}"
        for name in ("breast-cancer", "credit-g", "diabetes", "glass", "labor", "soybean", "vote")
    ),
    *("weka/hypothyroid", "weka/segment-challenge", "uci/anneal.orig", "uci/zoo"),
]
# Weka needs minutes for the few sets that are larger than this.
MOST_CELLS = 500_000


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.parity", description=__doc__)
    parser.add_argument("--data", type=Path, default=os.environ.get("ARFFTOOLS_DATA"), help="public data")
    parser.add_argument("--all", action="store_true", help=f"include sets of over {MOST_CELLS:,} cells")
    parser.add_argument("-o", "--output", type=Path, default=Path(__file__).parents[1] / "docs/parity.md")
    options = parser.parse_args()
    if options.data is None:
        parser.error("give --data, or set ARFFTOOLS_DATA")
    warnings.simplefilter("ignore", Note)
    folder, skipped = options.data / "arff/real", {}
    by_set = {}
    for name, table in _classification_sets(folder, skipped):
        if len(table) * len(table.attributes) > MOST_CELLS and not options.all:
            skipped[name] = "large; `--all` includes it"
        elif entries := _entries(name, table, DEFAULTS, skipped):
            by_set[name] = table, entries
    sampled = [_entries(name, by_set[name][0], OPTION_SETS, skipped) for name in SAMPLE]
    by_scheme = [*zip(*(entries for _, entries in by_set.values()), strict=True), *zip(*sampled, strict=True)]
    write_bytes(options.output, _page(by_scheme, by_set, skipped, everything=options.all).encode())
    parted = sum(not _agrees(entry) for entries in by_scheme for entry in entries)
    print(f"Wrote {options.output}: {parted} of {sum(map(len, by_scheme))} comparisons disagree")
    return 1 if parted else 0


def _classification_sets(folder: Path, skipped: dict[str, str]) -> Iterator[tuple[str, Table]]:
    """The files whose last attribute is nominal, and whose others are numbers, dates or nominal."""
    for path in sorted(folder.rglob("*.arff")):
        name = path.relative_to(folder).with_suffix("").as_posix()
        try:
            table = read(path)
        except DataError:
            skipped[name] = "not valid ARFF"
            continue
        usable = all(attribute.is_nominal or attribute.is_numeric for attribute in table.attributes)
        if usable and table.attributes and table.class_attribute.is_nominal and len(table) >= 2:
            yield name, table


def _entries(name: str, table: Table, schemes: list[str], skipped: dict[str, str]) -> Sequence[Entry]:
    """Nothing for a set that Weka refuses. If only the native engine refuses one, the run ends with that."""
    print(name, file=sys.stderr, flush=True)
    try:
        learner("NaiveBayes", engine="weka").fit(table.header())
    except WekaError as error:
        skipped[name] = f"Weka refuses it ({error.message})"
        return ()
    protocol = cross_validation(table, min(10, len(table)))
    return compare_schemes(schemes, protocol, engines=("native", "weka")).entries


def _page(
    by_scheme: Sequence[Sequence[Entry]],
    by_set: dict[str, tuple[Table, Sequence[Entry]]],
    skipped: dict[str, str],
    *,
    everything: bool,
) -> str:
    set_rows = [
        [name, f"{len(table):,}", f"{len(table.attributes):,}", *(c for e in entries for c in _set_cells(e))]
        for name, (table, entries) in by_set.items()
    ]
    set_columns = [
        "Data set",
        "Rows",
        "Attributes",
        *(f"{s}{end}" for s in DEFAULTS for end in ("", ", ms", " speed")),
    ]
    scheme_columns = [
        "Scheme",
        "Data sets",
        "Same model text",
        "Predictions",
        "Differing",
        "Largest gap",
        "Speed, total",
        "Speed, mean",
    ]
    reasons = {reason: [name for name in skipped if skipped[name] == reason] for reason in skipped.values()}
    left_out = "\n".join(f"- {', '.join(names)}: {reason}." for reason, names in reasons.items())
    return f"""# Parity with Weka

The native learners of arfftools {VERSION} beside live Weka {WEKA_VERSION}. This command makes the
page, and exits with 1 if any comparison disagrees. `ARFFTOOLS_DATA` names the public data folder.

```text
python -m benchmarks.parity{" --all" * everything}
```

Each scheme is fitted on the whole data set and cross-validated on Weka's 10 folds with seed 1, natively and
in Weka. The two agree if the model texts are identical, no cross-validated prediction differs, and no
probability differs by more than 1e-6. `arfftools compare SCHEME -t FILE --check` does the same on any file.

Speed is Weka's time for the cross-validation divided by ours, warm, on {platform.machine()} with
{thread_count()} threads for the native engine; Weka's learners use one. Weka's time is taken inside Java
and covers only fitting and predicting; ours includes drawing the folds and all else, which is most of it on
sets that take a millisecond or two. Over several sets, "total" divides the sums of the times and "mean" is
the geometric mean of the ratios.

## By scheme

The defaults run on every set in the next table. The other options run on {", ".join(SAMPLE)}.
`J48 -R` is absent because it throws an exception in this Weka; the tests check it against a plain statement
of its rule.

{_table(scheme_columns, list(map(_scheme_row, by_scheme)))}

## By data set

Every file whose last attribute is nominal and that has no string or relational attribute.

{_table(set_columns, set_rows)}

Left out:

{left_out or "- Nothing."}
"""


def _scheme_row(entries: Sequence[Entry]) -> list[str]:
    twins = [entry for entry in entries if entry.agreement]
    found = [entry.agreement for entry in twins]
    return [
        f"`{entries[0].scheme}`",
        str(len(entries)),
        str(sum(each.same_model_text for each in found)),
        f"{sum(each.compared for each in found):,}",
        f"{sum(len(each.rows) for each in found):,}",
        f"{max(each.largest_gap for each in found):.0e}".replace("0e+00", "0"),
        f"{sum(e.runs[1].test_seconds for e in twins) / sum(e.runs[0].test_seconds for e in twins):.1f}x",
        f"{statistics.geometric_mean(map(_speed, twins)):.1f}x",
    ]


def _set_cells(entry: Entry) -> list[str]:
    if (found := entry.agreement) is None:
        return [f"**{entry.remark}**", "", ""]
    text = "same text" if found.same_model_text else "other text"
    fault = f"**{len(found.rows):,} rows differ, gap {found.largest_gap:.0e}, {text}**"
    return [
        "agrees" if found.agrees else fault,
        f"{1000 * entry.runs[0].test_seconds:,.1f}",
        f"{_speed(entry):.1f}x",
    ]


def _agrees(entry: Entry) -> bool:
    return entry.agreement is not None and entry.agreement.agrees


def _speed(entry: Entry) -> float:
    native, weka = entry.runs
    return weka.test_seconds / native.test_seconds


def _table(columns: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [columns, ["---"] * len(columns), *rows])


if __name__ == "__main__":
    sys.exit(main())
