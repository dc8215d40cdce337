"""Results as Markdown tables."""

from collections.abc import Sequence

from benchmarks.harness import Figure, Race


def suite_tables(results: Sequence[Race | Figure]) -> str:
    races = [row for result in results if isinstance(result, Race) for row in _race_rows(result)]
    figures = [_figure_row(result) for result in results if isinstance(result, Figure)]
    tables = [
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
