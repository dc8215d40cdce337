"""One measure across the data sets: wins and losses, Friedman's and Nemenyi's tests, and Wilcoxon's."""

from __future__ import annotations

from collections.abc import Iterator

from arfftools.evaluation.experiment.analysis import Analysis, Tally
from arfftools.evaluation.rank_tests import Friedman
from arfftools.report.blocks import Block, Grid, Paragraph, RankDiagram
from arfftools.report.cells import p_text
from arfftools.scores.text import fixed
from arfftools.studies.experiment_means import subject

_TALLY = ["Wins", "Ties", "Losses", "Wins - losses"]
_TALLY_MEANS = (
    "Wins, ties and losses count the t-tests of each scheme against every other, on every data set."
)
_MOST_IN_A_MATRIX = 12
_MOST_IN_A_DIAGRAM = 40


def rank_blocks(analysis: Analysis) -> Iterator[Block]:
    contenders, friedman = analysis.results.contenders, analysis.friedman
    if len(contenders) < 2:
        return
    if friedman is None:
        rows = [[each.label, *_counts(tally)] for each, tally in analysis.tallies.items()]
        yield Grid(["Scheme", *_TALLY], rows, f"{subject(analysis)}. {_TALLY_MEANS}")
        return
    yield Paragraph(_verdict(analysis, friedman))
    yield _ranking(analysis, friedman)
    if len(contenders) <= _MOST_IN_A_DIAGRAM:
        caption = (
            f"{subject(analysis)}: average ranks on {len(analysis.complete):,} data sets, where 1 is best. "
            f"A bar joins schemes that Nemenyi's test cannot tell apart at the level {analysis.level:g}. "
            f"Friedman's test: {_p_clause(friedman.p)}."
        )
        labels = [each.label for each in contenders]
        yield RankDiagram(labels, friedman.ranks, friedman.critical_difference, caption)
    if 2 < len(contenders) <= _MOST_IN_A_MATRIX:
        yield _all_pairs(analysis)


def _verdict(analysis: Analysis, friedman: Friedman) -> str:
    finding = "a difference" if friedman.p <= analysis.level else "no significant difference"
    text = (
        f"Over {len(analysis.complete):,} data sets, Friedman's test finds {finding} among the schemes "
        f"(chi-squared {friedman.statistic:.2f}, {_p_clause(friedman.p)}). Nemenyi's critical difference "
        f"between two average ranks is {friedman.critical_difference:.2f}."
    )
    if left_out := [name for name in analysis.results.data_sets if name not in analysis.complete]:
        text += f" Left out, because some scheme has no score there: {', '.join(left_out)}."
    return text


def _ranking(analysis: Analysis, friedman: Friedman) -> Grid:
    contenders = analysis.results.contenders
    against = {pair.second: p_text(p) for pair in analysis.pairs if (p := pair.baseline_holm_p) is not None}
    rows = [
        [each.label, fixed(rank, 2), against.get(each.label, "-"), *_counts(analysis.tallies[each])]
        for rank, each in sorted(zip(friedman.ranks, contenders, strict=True), key=lambda pair: pair[0])
    ]
    caption = (
        f"{subject(analysis)}: the schemes ranked. p is that of Wilcoxon's signed-rank test against "
        f"{contenders[0].label}, with Holm's correction.{_too_few(analysis, len(against))} {_TALLY_MEANS}"
    )
    return Grid(["Scheme", "Average rank", "p", *_TALLY], rows, caption)


def _all_pairs(analysis: Analysis) -> Grid:
    labels = [each.label for each in analysis.results.contenders]
    found = {(pair.first, pair.second): p_text(pair.holm_p) for pair in analysis.pairs}
    rows = [[second, *(found.get((first, second), "") for first in labels[:-1])] for second in labels[1:]]
    caption = (
        f"{subject(analysis)}: p of Wilcoxon's signed-rank test for each pair of schemes, with Holm's "
        f"correction for all {len(found):,} pairs.{_too_few(analysis, len(found))}"
    )
    return Grid(["Scheme", *labels[:-1]], rows, caption)


def _too_few(analysis: Analysis, tests: int) -> str:
    """Says so if even a scheme that wins on every data set could not reach the level."""
    if tests * 2.0 ** (1 - len(analysis.complete)) <= analysis.level:
        return ""
    return f" With only {len(analysis.complete):,} data sets, no p here can reach {analysis.level:g}."


def _counts(tally: Tally) -> list[str]:
    return [str(count) for count in (tally.wins, tally.ties, tally.losses, tally.wins - tally.losses)]


def _p_clause(p: float) -> str:
    return f"p {text.replace('<', '< ')}" if (text := p_text(p)).startswith("<") else f"p = {text}"
