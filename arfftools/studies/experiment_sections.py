"""An experiment as report sections: the schemes, a section for each measure, and what failed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from arfftools.core.plurals import counted
from arfftools.evaluation.experiment.analysis import Analysis
from arfftools.evaluation.experiment.columns import TUNED_CHOICE
from arfftools.evaluation.experiment.results import WHOLE, ExperimentResults, Place
from arfftools.evaluation.experiment.sweeps import swept
from arfftools.evaluation.experiment.tuning import INNER_FOLDS
from arfftools.report.blocks import Block, Grid, Paragraph
from arfftools.report.content import Section
from arfftools.scores.text import ENGINE_NAMES
from arfftools.studies.experiment_means import curve_blocks, means_charts, means_table
from arfftools.studies.experiment_ranks import rank_blocks


def experiment_sections(analyses: Sequence[Analysis]) -> list[Section]:
    results = analyses[0].results
    sections = [Section("Schemes", [_key(results), *_handed_over(results), *_tuning(results)])]
    for each in analyses:
        blocks = [means_table(each), *rank_blocks(each), *means_charts(each), *curve_blocks(each)]
        sections.append(Section(each.measure.title, blocks))
    if results.failures:
        sections.append(Section("Failures", _failure_blocks(results)))
    return sections


def _key(results: ExperimentResults) -> Grid:
    rows = [
        [each.label, ", after ".join(filter(None, [each.scheme, each.filters])), ENGINE_NAMES[each.engine]]
        for each in results.contenders
    ]
    return Grid(["Label", "Scheme", "Engine"], rows, "The schemes, and the labels that stand for them.")


def _handed_over(results: ExperimentResults) -> Iterator[Block]:
    places = filter(results.was_handed_over, results.scores)
    if cells := dict.fromkeys(f"{place.contender.label} on {place.data_set}" for place in places):
        yield Paragraph(f"The native engine could not take the data, so Weka ran {', '.join(cells)}.")


def _tuning(results: ExperimentResults) -> Iterator[Block]:
    rows = []
    for place in results.scores:
        choices = results.values(place, TUNED_CHOICE)
        if place.size == WHOLE and (made := Counter(choices[np.isfinite(choices)].tolist())):
            candidates = dict(enumerate(swept(place.contender.scheme), start=1))
            ((choice, count),) = made.most_common(1)
            folds = f"{count:,} of {made.total():,}"
            rows.append([place.data_set, place.contender.label, candidates.get(choice, "?"), folds])
    if rows:
        caption = (
            f"What tuning chose most often, by {INNER_FOLDS}-fold cross-validation of each training set."
        )
        yield Grid(["Data set", "Scheme", "Choice", "Folds"], rows, caption)


def _failure_blocks(results: ExperimentResults) -> list[Block]:
    def named(place: Place) -> str:
        return place.contender.label + ("" if place.size == WHOLE else f", on {place.size:g}% of the rows")

    rows = [[place.data_set, named(place), reason] for place, reason in results.failures.items()]
    cells = counted(len(results.scores) + len(rows), "cell")
    verdict = f"{len(rows):,} of the {cells} failed. The tests leave such cells out."
    return [Paragraph(verdict, "bad"), Grid(["Data set", "Scheme", "Reason"], rows, "The cells that failed.")]
