"""Results as Markdown tables."""

import importlib
import inspect
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.harness import Bench, CommandCost, Figure, Race


def suite_section(name: str, data: Path, opencv4_python: Path | None) -> str:
    """Run a suite, and give its heading, method and tables."""
    suite = importlib.import_module(f"benchmarks.suites.{name}")
    with tempfile.TemporaryDirectory() as scratch:
        results = list(suite.run(Bench(data, Path(scratch), opencv4_python)))
    return f"## {name}\n\n{inspect.getdoc(suite)}\n\n{_tables(results)}\n"


def _tables(results: Sequence[Race | Figure | CommandCost]) -> str:
    races = [row for result in results if isinstance(result, Race) for row in _race_rows(result)]
    figures = [_figure_row(result) for result in results if isinstance(result, Figure)]
    costs = [
        [cost.work, *map(_number, (cost.first.seconds, cost.warm.seconds, cost.warm.peak_megabytes))]
        for cost in results
        if isinstance(cost, CommandCost)
    ]
    tables = [
        _table(["Command", "First run, s", "Warm, s", "Peak memory, MB"], costs),
        _table(["Work", "arfftools, s", "Peer", "Peer, s", "Ratio", "Target"], races),
        _table(["Measure", "Value", "Target"], figures),
    ]
    return "\n\n".join(filter(None, tables))


def _race_rows(race: Race) -> list[list[str]]:
    rows = []
    for peer, seconds in race.peers.items():
        ratio, target = seconds / race.ours, race.targets.get(peer)
        verdict = "" if target is None else _verdict(f"{target:g}x", ratio >= target)
        ours = ["", ""] if rows else [race.work, _number(race.ours)]
        rows.append([*ours, peer, _number(seconds), f"{_number(ratio)}x", verdict])
    return rows


def _figure_row(figure: Figure) -> list[str]:
    verdict = ""
    if figure.at_least is not None:
        verdict = _verdict(f"at least {figure.at_least:g}", figure.value >= figure.at_least)
    if figure.at_most is not None:
        verdict = _verdict(f"at most {figure.at_most:g}", figure.value <= figure.at_most)
    return [figure.work, f"{_number(figure.value)} {figure.unit}".strip(), verdict]


def _verdict(target: str, met: bool) -> str:
    return target if met else f"{target}, **missed**"


def _number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def _table(columns: list[str], rows: list[list[str]]) -> str:
    lines = [columns, ["---"] * len(columns), *rows] if rows else []
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
