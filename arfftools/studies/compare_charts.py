"""The charts that set a comparison's schemes side by side."""

from collections.abc import Iterable, Mapping

from arfftools.evaluation.comparison import Comparison, Entry, Run
from arfftools.report.blocks import Block, Chart, Series
from arfftools.scores.evaluation import Evaluation
from arfftools.scores.text import ENGINE_NAMES, fixed
from arfftools.studies.classify_blocks import ROC_AXES, roc_series


def distinct_runs(entries: Iterable[Entry], labels: Mapping[str, str]) -> dict[str, Run]:
    """Runs by the name of their scheme and engine. Twins that agree are shown once."""
    runs = {}
    for entry in entries:
        if entry.agreement and entry.agreement.agrees:
            runs[f"{labels[entry.scheme]}, native and Weka alike"] = entry.runs[0]
        else:
            runs |= {f"{labels[run.scheme]}, {ENGINE_NAMES[run.engine]}": run for run in entry.runs}
    return runs


def comparison_charts(comparison: Comparison, positive: int | None = None) -> list[Block]:
    """Scores and times as bars and, for a nominal class, one class's curves for every scheme."""
    is_nominal, scores, times = comparison.protocol.truth.class_attribute.is_nominal, [], []
    for engine, name in ENGINE_NAMES.items():
        if runs := [run for run in comparison.runs if run.engine == engine]:
            schemes = [comparison.labels[run.scheme] for run in runs]
            heights = [100 * run.evaluation.accuracy if is_nominal else run.evaluation.rmse for run in runs]
            scores.append(Series(name, schemes, heights, "bars"))
            times.append(Series(name, schemes, [round(1000 * run.seconds, 1) for run in runs], "bars"))
    measure = "Accuracy, %" if is_nominal else "Root mean squared error"
    return [
        Chart(scores, y_label=measure, caption="Scores on the rows that were tested."),
        Chart(times, y_label="Milliseconds", caption="Time to train and test."),
        *curve_charts(_curves_shown(comparison), positive),
    ]


def _curves_shown(comparison: Comparison) -> dict[str, Evaluation]:
    runs = distinct_runs(comparison.entries + comparison.baselines, comparison.labels)
    schemes = [run.scheme for run in runs.values()]
    return {
        name if schemes.count(run.scheme) > 1 else comparison.labels[run.scheme]: run.evaluation
        for name, run in runs.items()
    }


def curve_charts(shown: Mapping[str, Evaluation], positive: int | None) -> list[Chart]:
    """Every model's curves for the `positive` class, or else for the most telling one."""
    first = next(iter(shown.values()))
    classes = first.per_class if first.is_nominal else ()
    present = [index for index, scores in enumerate(classes) if scores.support > 0]
    if len(present) < 2:
        return []
    if positive is not None and positive in present:
        label, why = positive, ""
    elif len(present) == 2:  # The rarer class is usually the one that is looked for.
        label, why = min(reversed(present), key=lambda index: classes[index].support), ""
    else:
        label = min(present, key=lambda index: sum(each.per_class[index].roc_area for each in shown.values()))
        why = ", the hardest to tell from the rest"
    roc = [roc_series(name, each, label) for name, each in shown.items()]
    prc = [
        Series(f"{name} ({fixed(each.per_class[label].prc_area, 3)})", *each.curve(label).prc_points())
        for name, each in shown.items()
    ]
    which = f"for class {classes[label].label}"
    return [
        Chart(roc, *ROC_AXES, f"ROC curves and areas {which}{why}."),
        Chart(prc, "Recall", "Precision", f"Precision-recall curves and areas {which}.", y_range=(0, 1)),
    ]
