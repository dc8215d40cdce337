"""A comparison as report sections, for `compare` and for the studies that embed one."""

from __future__ import annotations

from collections.abc import Iterator

from arfftools.evaluation.comparison import Comparison, Entry, Run
from arfftools.evaluation.text import ENGINE_NAMES, fixed
from arfftools.report.blocks import Block, Chart, Grid, Paragraph, Series
from arfftools.report.model import Section
from arfftools.studies.classify_blocks import (
    ROC_AXES,
    class_grid,
    confusion_matrix,
    data_sentence,
    fit_chart,
    model_blocks,
    prediction_text,
    roc_chart,
    roc_series,
)

_ROWS_SHOWN = 10


def comparison_sections(comparison: Comparison, *, models: bool = True) -> list[Section]:
    """Results, agreement, charts, each scheme's classes and, with `models`, the models themselves."""
    setting = Paragraph(data_sentence(comparison.protocol, comparison.filters))
    sections = [Section("Results", [setting, summary_grid(comparison)])]
    if blocks := agreement_blocks(comparison):
        sections.append(Section("Agreement between engines", blocks))
    sections.append(Section("At a glance", comparison_charts(comparison), in_terminal=False))
    for entry in (*comparison.entries, *comparison.baselines):
        if entry.runs:
            sections.append(_entry_section(entry, is_baseline=entry in comparison.baselines))
    if models and comparison.entries:
        described = [block for entry in comparison.entries for block in _entry_models(entry)]
        sections.append(Section("Models", described, in_terminal=False))
    return sections


def summary_grid(comparison: Comparison) -> Grid:
    """A line for each scheme and engine: scores and times."""
    protocol = comparison.protocol
    if protocol.truth.class_attribute.is_nominal:
        scores = ["Accuracy", "Kappa", "Weighted F", "ROC area"]
    else:
        scores = ["Correlation", "MAE", "RMSE", "RRSE"]
    rows = [
        [
            run.scheme,
            ENGINE_NAMES[run.engine],
            *_scores(run),
            *map(_ms, (run.train_seconds, run.test_seconds)),
        ]
        for run in comparison.runs
    ]
    testing = "predicts the test rows" if protocol.test is not None else "trains and tests on every fold"
    caption = f"Train fits all training rows; Test {testing}. Start-up and compiling are not counted."
    if baselines := [_name(run) for entry in comparison.baselines for run in entry.runs]:
        caption += f" Baselines, which are other methods and need not match: {', '.join(baselines)}."
    return Grid(["Scheme", "Engine", *scores, "Train, ms", "Test, ms"], rows, caption)


def agreement_blocks(comparison: Comparison) -> list[Block]:
    """The verdict, a line for each pair of twins, where any part, and why a scheme has no twin."""
    blocks: list[Block] = [verdict(comparison)] if comparison.entries else []
    rows = [
        [
            entry.scheme,
            f"{len(found.rows):,} of {found.compared:,}",
            f"{found.largest_gap:.1e}" if found.largest_gap else "0",
            "the same" if found.same_model_text else "differs",
            f"{_speed_ratio(*entry.runs):,.1f}x",
        ]
        for entry in comparison.entries
        if (found := entry.agreement)
    ]
    if rows:
        gap = "Largest probability gap" if comparison.runs[0].evaluation.is_nominal else "Largest gap"
        blocks.append(Grid(["Scheme", "Rows that differ", gap, "Model text", "Weka's time / native"], rows))
    for entry in (*comparison.entries, *comparison.baselines):
        blocks += _partings(entry)
        if entry.remark:
            blocks.append(
                Paragraph(f"{entry.scheme}: {entry.remark}", "bad" if entry.twin_failed else "plain")
            )
    return blocks


def verdict(comparison: Comparison) -> Paragraph:
    """One sentence on whether the native engine gave Weka's answers."""
    twins = {entry.scheme: entry.agreement.agrees for entry in comparison.entries if entry.agreement}
    if failed := [entry.scheme for entry in comparison.entries if entry.twin_failed]:
        return Paragraph(f"Weka failed, so there is nothing to check against, on {listed(failed)}.", "bad")
    if parted := [scheme for scheme, agrees in twins.items() if not agrees]:
        return Paragraph(f"The native engine and Weka disagree on {listed(parted)}.", "bad")
    if not twins:
        return Paragraph("No scheme ran both natively and in Weka, so there was no twin to check.")
    same = "the same model, and the same prediction for every row"
    return Paragraph(f"The native engine and Weka agree on {listed(list(twins))}: {same}.", "good")


def comparison_charts(comparison: Comparison) -> list[Block]:
    """Scores and times as bars and, for a nominal class, one class's ROC curve for every scheme."""
    runs, is_nominal = comparison.runs, comparison.protocol.truth.class_attribute.is_nominal
    by_engine = {name: [run for run in runs if run.engine == engine] for engine, name in ENGINE_NAMES.items()}
    scores, times = [], []
    for name, chosen in by_engine.items():
        if chosen:
            schemes = [run.scheme for run in chosen]
            heights = [100 * run.evaluation.accuracy if is_nominal else run.evaluation.rmse for run in chosen]
            scores.append(Series(name, schemes, heights, "bars"))
            times.append(Series(name, schemes, [1000 * _seconds(run) for run in chosen], "bars"))
    measure = "Accuracy, %" if is_nominal else "Root mean squared error"
    return [
        Chart(scores, y_label=measure, caption="Scores on the rows that were held out."),
        Chart(times, y_label="Milliseconds", caption="Time to train and test; shorter is better."),
        *(_shared_roc_chart(comparison) if is_nominal else ()),
    ]


def _shared_roc_chart(comparison: Comparison) -> Iterator[Chart]:
    shown = {}
    for entry in (*comparison.entries, *comparison.baselines):
        distinct = _distinct_runs(entry)
        for engines, run in distinct:
            shown[f"{run.scheme}, {engines}" if len(distinct) > 1 else run.scheme] = run.evaluation
    classes = comparison.runs[0].evaluation.per_class
    present = [index for index, scores in enumerate(classes) if scores.support > 0]
    if len(present) < 2:
        return
    if len(present) == 2:  # The rarer class is usually the one that is looked for.
        label, why = min(reversed(present), key=lambda index: classes[index].support), ""
    else:
        label = min(present, key=lambda index: sum(each.per_class[index].roc_area for each in shown.values()))
        why = ", the hardest to tell from the rest"
    curves = [roc_series(name, evaluation, label) for name, evaluation in shown.items()]
    yield Chart(curves, *ROC_AXES, f"ROC curves and areas for class {classes[label].label}{why}.")


def _entry_section(entry: Entry, *, is_baseline: bool) -> Section:
    grids: list[Block] = []
    figures: list[Block] = []
    for engines, run in _distinct_runs(entry):
        if run.evaluation.is_nominal:
            grids.append(class_grid(run.evaluation, f"By class, {engines}."))
            figures.append(confusion_matrix(run.evaluation, f"Confusion matrix, {engines}."))
            figures += roc_chart(run.evaluation, f"ROC curves, {engines}.")
        else:
            figures.append(fit_chart(run.evaluation, f"Predicted against actual, {engines}."))
    title = f"Baseline: {_name(entry.runs[0])}" if is_baseline else entry.scheme
    return Section(title, [*grids, *figures], in_terminal=bool(grids))


def _entry_models(entry: Entry) -> Iterator[Block]:
    for engines, run in _distinct_runs(entry):
        yield from model_blocks(run.model, f"{run.scheme}, {engines}")


def _distinct_runs(entry: Entry) -> list[tuple[str, Run]]:
    """Runs with their engines' names. Twins that agree are shown once."""
    if entry.agreement and entry.agreement.agrees:
        return [("native and Weka alike", entry.runs[0])]
    return [(ENGINE_NAMES[run.engine], run) for run in entry.runs]


def _partings(entry: Entry) -> Iterator[Block]:
    if (found := entry.agreement) is None:
        return
    if parting := found.parting:
        below = f", at the node reached by {' and '.join(parting.path)}" if parting.path else ""
        caption = f"{entry.scheme}: the models first part on line {parting.line:,}{below}."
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
        yield Grid(["Row", "Actual", "native", "Weka"], rows, f"{entry.scheme}: {which} rows that differ.")


def _scores(run: Run) -> list[str]:
    found = run.evaluation
    if not found.is_nominal:
        return [
            fixed(found.correlation, 4),
            fixed(found.mae, 4),
            fixed(found.rmse, 4),
            f"{fixed(found.rrse, 2)}%",
        ]
    average = found.weighted_average
    accuracy = f"{fixed(100 * found.accuracy, 2)}%"
    return [accuracy, fixed(found.kappa, 4), fixed(average.f_measure, 3), fixed(average.roc_area, 3)]


def _seconds(run: Run) -> float:
    return run.train_seconds + run.test_seconds


def _speed_ratio(native: Run, weka: Run) -> float:
    return _seconds(weka) / _seconds(native)


def _ms(seconds: float) -> str:
    return f"{1000 * seconds:,.1f}"


def _name(run: Run) -> str:
    return f"{ENGINE_NAMES[run.engine]}'s {run.scheme}"


def listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
