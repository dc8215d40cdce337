"""A comparison as report sections, for `compare` and for the studies that embed one."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from arfftools.core.scheme import Scheme
from arfftools.evaluation.comparison import Comparison, Entry
from arfftools.report.blocks import Block, Grid, Paragraph
from arfftools.report.content import Section
from arfftools.scores.evaluation import Evaluation
from arfftools.scores.text import ENGINE_NAMES
from arfftools.studies.classify_blocks import (
    class_grid,
    confusion_matrix,
    data_sentence,
    fit_chart,
    model_blocks,
    prediction_text,
    roc_chart,
    score_cells,
)
from arfftools.studies.compare_charts import comparison_charts, distinct_runs

_ROWS_SHOWN = 10


def comparison_sections(
    comparison: Comparison,
    *,
    models: bool = True,
    findings: Sequence[Section] = (),
    positive: int | None = None,
) -> list[Section]:
    """Results, agreement, charts, any `findings`, the figures by class and, with `models`, the models."""
    setting, labels = Paragraph(data_sentence(comparison.protocol, comparison.filters)), comparison.labels
    distinct = distinct_runs(comparison.entries + comparison.baselines, labels)
    sections = [
        Section("Results", [setting, summary_grid(comparison), _legend(comparison), *_key(comparison)]),
        Section("Agreement between engines", agreement_blocks(comparison)),
        Section("At a glance", comparison_charts(comparison, positive), in_terminal=False),
        *findings,
        *detail_sections({name: run.evaluation for name, run in distinct.items()}),
    ]
    if models:
        shown = distinct_runs(comparison.entries, labels).items()
        blocks = [block for name, run in shown for block in model_blocks(run.model, name)]
        sections.append(Section("Models", blocks, in_terminal=False))
    return [section for section in sections if section.blocks]


def summary_grid(comparison: Comparison) -> Grid:
    """A line for each scheme and engine: scores and times."""
    rows = [
        [
            comparison.labels[run.scheme],
            ENGINE_NAMES[run.engine],
            *score_cells(run.evaluation).values(),
            *map(_ms, (run.train_seconds, run.test_seconds)),
        ]
        for run in comparison.runs
    ]
    caption = "Scores on the rows that were tested, and times without start-up or compiling."
    scores = score_cells(comparison.runs[0].evaluation)
    return Grid(["Scheme", "Engine", *scores, "Train, ms", "Test, ms"], rows, caption)


def _key(comparison: Comparison) -> list[Block]:
    rows = [[label, scheme] for scheme, label in comparison.labels.items() if label != scheme]
    return [Grid(["Label", "Scheme"], rows, "The schemes that the labels stand for.")] if rows else []


def agreement_blocks(comparison: Comparison) -> list[Block]:
    """The verdict, a line for each pair of twins, where any part, and why a scheme has no twin."""
    blocks: list[Block] = [verdict(comparison)] if comparison.entries else []
    rows = [
        [
            comparison.labels[entry.scheme],
            f"{len(found.rows):,} of {found.compared:,}",
            f"{found.largest_gap:.1e}" if found.largest_gap else "0",
            "the same" if found.same_model_text else "differs",
            f"{entry.runs[1].seconds / entry.runs[0].seconds:,.1f}x",
        ]
        for entry in comparison.entries
        if (found := entry.agreement)
    ]
    if rows:
        gap = "Largest probability gap" if comparison.runs[0].evaluation.is_nominal else "Largest gap"
        blocks.append(Grid(["Scheme", "Rows that differ", gap, "Model text", "Native speed-up"], rows))
    for entry in (*comparison.entries, *comparison.baselines):
        label = comparison.labels[entry.scheme]
        blocks += [*_unanswered(entry, label), *_partings(entry, label)]
        if entry.remark:
            blocks.append(Paragraph(f"{label} {entry.remark}", "bad" if entry.twin_failed else "plain"))
    return blocks


def verdict(comparison: Comparison) -> Paragraph:
    """One sentence on whether the native engine gave Weka's answers."""
    labels = comparison.labels
    twins = {labels[entry.scheme]: entry.agreement.agrees for entry in comparison.entries if entry.agreement}
    if failed := [labels[entry.scheme] for entry in comparison.entries if entry.twin_failed]:
        return Paragraph(f"Weka failed, so there is nothing to check against, on {listed(failed)}.", "bad")
    if parted := [scheme for scheme, agrees in twins.items() if not agrees]:
        return Paragraph(f"The native engine and Weka disagree on {listed(parted)}.", "bad")
    if not twins:
        return Paragraph("No scheme ran both natively and in Weka, so there was no twin to check.")
    same = "the same model, and the same prediction for every row"
    return Paragraph(f"The native engine and Weka agree on {listed(list(twins))}: {same}.", "good")


def _legend(comparison: Comparison) -> Paragraph:
    testing = "predict the test rows"
    if comparison.protocol.test is None:
        testing = (
            f"train and predict on {'the split' if len(comparison.protocol.folds) == 1 else 'every fold'}"
        )
    text = f"Train is the time to fit all the training rows, and Test the time to {testing}."
    baselines = [run for entry in comparison.baselines for run in entry.runs]
    if names := [f"{ENGINE_NAMES[run.engine]}'s {run.scheme}" for run in baselines]:
        text += f" As baselines, which are other methods and need not match, there are {listed(names)}."
    return Paragraph(text)


def detail_sections(evaluations: Mapping[str, Evaluation]) -> list[Section]:
    found = {f"{name}.": each for name, each in evaluations.items()}
    first = next(iter(found.values()))
    if not first.is_nominal:
        return [Section("Predicted against actual", list(map(fit_chart, found.values(), found)), False)]
    # With two classes, each curve is the other's mirror image, and the shared chart has shown one.
    curves = [chart for name in found if len(first.labels) > 2 for chart in roc_chart(found[name], name)]
    return [
        Section("By class", list(map(class_grid, found.values(), found))),
        Section("Confusion matrices", list(map(confusion_matrix, found.values(), found))),
        Section("ROC curves by class", curves, in_terminal=False),
    ]


def _unanswered(entry: Entry, label: str) -> Iterator[Block]:
    if entry.agreement is None:
        return
    ours, theirs = (np.isnan(run.evaluation.distributions).any(axis=1) for run in entry.runs)
    if count := np.count_nonzero(theirs & ~ours):
        reason = "its probabilities came out as NaN"
        if Scheme.parse(entry.scheme).short_name == "NaiveBayes":
            reason = f"its product of the attributes' densities overflowed, so {reason}"
        rows = f"{count:,} of the {entry.agreement.compared:,} rows"
        yield Paragraph(f"Weka's {label} gave no answer for {rows}, because {reason}.", "bad")


def _partings(entry: Entry, label: str) -> Iterator[Block]:
    if (found := entry.agreement) is None:
        return
    if parting := found.parting:
        below = f", at the node reached by {' and '.join(parting.path)}" if parting.path else ""
        caption = f"{label}: the models first part on line {parting.line:,}{below}."
        yield Grid(["Engine", "Line"], [["native", parting.first], ["Weka", parting.second]], caption)
    if len(found.rows):
        evaluations = [run.evaluation for run in entry.runs]
        truth, labels = evaluations[0].truth, evaluations[0].labels
        rows = [
            [
                f"{truth.rows[index] + 1:,}",
                prediction_text(truth.actual[index], labels),
                *(prediction_text(e.predicted[index], labels, e.distributions[index]) for e in evaluations),
            ]
            for index in found.differing[:_ROWS_SHOWN]
        ]
        which = (
            f"the first {_ROWS_SHOWN} of the {len(found.rows):,}" if len(found.rows) > _ROWS_SHOWN else "the"
        )
        yield Grid(["Row", "Actual", "native", "Weka"], rows, f"{label}: {which} rows that differ.")


def _ms(seconds: float) -> str:
    return f"{1000 * seconds:,.1f}"


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
