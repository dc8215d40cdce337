"""An experiment's results as the Experimenter's table, a ranking and a chart."""

from __future__ import annotations

import itertools
import math
from dataclasses import asdict, dataclass
from typing import Any

from arfftools.evaluation.experiment.measures import Measure
from arfftools.evaluation.experiment.results import Contender, ExperimentResults, Tally
from arfftools.report.blocks import Block, Chart, Grid, Paragraph, Series
from arfftools.report.content import Section
from arfftools.scores.text import ENGINE_NAMES, fixed

_MARKS = {1: "v", 0: "", -1: "*"}
_UNDEFINED = "? (undefined)"
_WHY_UNDEFINED = (
    "Undefined: the measure has no value there, as with accuracy for a numeric class, "
    "or precision for a class that is never predicted."
)
# More columns than this, beside the baseline's, would not fit a page, and go on in another table.
_RIVALS_PER_TABLE = 4
_BARS_PER_CHART = 40


@dataclass(frozen=True)
class Analysis:
    """One measure at one significance level. The first contender is the baseline."""

    results: ExperimentResults
    measure: Measure
    level: float

    def sections(self) -> list[Section]:
        rivals = self.results.contenders[1:]
        parts = [rivals[at : at + _RIVALS_PER_TABLE] for at in range(0, len(rivals) or 1, _RIVALS_PER_TABLE)]
        sections = [
            Section(self._measure_name, [Paragraph(self._explanation()), *map(self._grid, parts)]),
            Section("Wins, ties and losses" if rivals else "Engine", [self._ranking()]),
        ]
        if self.results.failures:
            sections.append(Section("Failures", self._failure_blocks()))
        return [*sections, Section("At a glance", self._charts(), in_terminal=False)]

    def to_dict(self) -> dict[str, Any]:
        """The table, the ranking and the failures as plain data."""
        results, baseline = self.results, self.results.contenders[0]
        cells = []
        for name, contender in results.scores:
            mean, deviation = results.mean_and_deviation(name, contender, self.measure)
            test = None if contender == baseline else results.test(name, contender, baseline, self.measure)
            found = {
                "mean": mean,
                "deviation": deviation,
                "p": test and test.p,
                "mark": self._mark(name, contender),
            }
            cells.append({"data_set": name, **asdict(contender), **found})
        return {
            "measure": self.measure.name,
            "significance": self.level,
            "runs": len(results.runs),
            "folds": results.folds,
            "cells": cells,
            "ranking": [{**asdict(contender), **asdict(tally)} for contender, tally in self._ranked()],
            "failures": [
                {"data_set": name, **asdict(contender), "reason": reason}
                for (name, contender), reason in results.failures.items()
            ],
            "resumed": results.resumed,
        }

    @property
    def _measure_name(self) -> str:
        return self.measure.name.replace("_", " ")

    def _explanation(self) -> str:
        folds, (baseline, *rivals) = len(self.results.runs) * self.results.folds, self.results.contenders
        text = f"The mean of {folds:,} folds, with their standard deviation in brackets."
        if rivals:
            text += (
                f" v marks a mean significantly higher than that of {self._name(baseline)}, and * one "
                f"significantly lower (corrected resampled t-test, two-sided, p <= {self.level:g})."
            )
        return text + (" Lower is better." if self.measure.better < 0 else "")

    def _grid(self, rivals: tuple[Contender, ...]) -> Grid:
        """A mark is part of its cell. Cells without one are padded, so that the figures line up."""
        baseline, names = self.results.contenders[0], self.results.data_sets
        columns = [
            ["Data set", *names],
            [self._name(baseline), *(self._cell(name, baseline) for name in names)],
        ]
        for rival in rivals:
            marks = [self._mark(name, rival) for name in names]
            counts = "/".join(str(marks.count(mark)) for mark in _MARKS.values())
            cells = [
                f"{self._cell(name, rival)} {mark or ' '}" for name, mark in zip(names, marks, strict=True)
            ]
            columns.append([self._name(rival), *cells, f"({counts})  "])
        if rivals:
            columns[0].append("(v/ /*)")
        heading, *rows = itertools.zip_longest(*columns, fillvalue="")
        has_undefined = any(cell.startswith(_UNDEFINED) for row in rows for cell in row[1:])
        return Grid(heading, rows, _WHY_UNDEFINED if has_undefined else "")

    def _cell(self, name: str, contender: Contender) -> str:
        if (name, contender) in self.results.failures:
            return "? (failed)"
        mean, deviation = self.results.mean_and_deviation(name, contender, self.measure)
        decimals = self.measure.decimals
        return _UNDEFINED if math.isnan(mean) else f"{fixed(mean, decimals)} ({fixed(deviation, decimals)})"

    def _mark(self, name: str, contender: Contender) -> str | None:
        """None if there is nothing to test."""
        test = self.results.test(name, contender, self.results.contenders[0], self.measure)
        return _MARKS[test.sign(self.level)] if test else None

    def _ranked(self) -> list[tuple[Contender, Tally]]:
        everyone = self.results.contenders
        tallies = {
            each: self.results.tally(
                each, [rival for rival in everyone if rival != each], self.measure, self.level
            )
            for each in everyone
        }
        return sorted(tallies.items(), key=lambda pair: pair[1].losses - pair[1].wins)

    def _ranking(self) -> Grid:
        ranked = self._ranked()
        if len(ranked) == 1:
            return Grid(
                ["Scheme", "Engine"], [[each.scheme, ENGINE_NAMES[each.engine]] for each, _ in ranked]
            )
        rows = [
            [each.scheme, ENGINE_NAMES[each.engine], *map(str, (t.wins, t.ties, t.losses, t.wins - t.losses))]
            for each, t in ranked
        ]
        caption = "Each scheme against every other, on every data set."
        return Grid(["Scheme", "Engine", "Wins", "Ties", "Losses", "Wins - losses"], rows, caption)

    def _failure_blocks(self) -> list[Block]:
        failures, cells = self.results.failures, len(self.results.scores) + len(self.results.failures)
        rows = [[name, self._name(contender), reason] for (name, contender), reason in failures.items()]
        verdict = f"{len(failures):,} of the {cells:,} cells failed. The tests leave such cells out."
        return [Paragraph(verdict, "bad"), Grid(["Data set", "Scheme", "Reason"], rows)]

    def _charts(self) -> list[Block]:
        names, step = self.results.data_sets, max(1, _BARS_PER_CHART // len(self.results.contenders))
        charts: list[Block] = []
        for start in range(0, len(names), step):
            bars = [
                self._bars(contender, names[start : start + step]) for contender in self.results.contenders
            ]
            if bars := [series for series in bars if series.y]:
                charts.append(Chart(bars, y_label=self._measure_name, caption="The means over all folds."))
        return charts

    def _bars(self, contender: Contender, names: tuple[str, ...]) -> Series:
        scored = [name for name in names if (name, contender) in self.results.scores]
        means = {name: self.results.mean_and_deviation(name, contender, self.measure)[0] for name in scored}
        decimals = self.measure.decimals  # Rounded as in the table, so that the two show the same figure.
        means = {name: float(fixed(mean, decimals)) for name, mean in means.items() if math.isfinite(mean)}
        return Series(self._name(contender), list(means), list(means.values()), "bars")

    def _name(self, contender: Contender) -> str:
        has_namesake = sum(each.scheme == contender.scheme for each in self.results.contenders) > 1
        return f"{contender.scheme} ({ENGINE_NAMES[contender.engine]})" if has_namesake else contender.scheme
