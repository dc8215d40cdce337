"""What else the predictions of one or several models show: thresholds, calibration and differences."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

from arfftools.evaluation.learning_curve import CurvePoint
from arfftools.evaluation.positive_class import MINORITY, positive_index
from arfftools.evaluation.protocols import Protocol
from arfftools.evaluation.significance import holm, mcnemar_test
from arfftools.report.blocks import Block, Chart, Grid, Paragraph, Series
from arfftools.report.cells import p_text
from arfftools.report.content import Section
from arfftools.scores.evaluation import Evaluation
from arfftools.scores.text import fixed
from arfftools.scores.thresholds import Thresholds, calibration_of, thresholds_of


def chosen_positive(protocol: Protocol, positive: str | None) -> int | None:
    """The class that was named, or else the rarest that is tested. None for a numeric class."""
    if positive is None and not protocol.truth.class_attribute.is_nominal:
        return None
    tested = protocol.train if protocol.test is None else protocol.test
    return positive_index(tested, [MINORITY if positive is None else positive])


@dataclass(frozen=True)
class Findings:
    """`evaluations` and `curves` are by the models' labels. `was_named` if the user chose the class."""

    protocol: Protocol
    evaluations: Mapping[str, Evaluation]
    positive: int | None
    was_named: bool
    curves: Mapping[str, Sequence[CurvePoint]] = field(default_factory=dict)

    def sections(self) -> list[Section]:
        sections = [Section("McNemar's test", list(self._mcnemar_blocks()))]
        if self.positive is not None:
            tables = [_threshold_grid(label, found) for label, found in self._thresholds.items()]
            sections.append(Section("Thresholds", tables, in_terminal=self._is_asked))
            sections.append(
                Section("Calibration", [self._calibration_chart(self.positive)], in_terminal=False)
            )
        sections.append(Section("Learning curve", list(self._curve_blocks())))
        return [section for section in sections if section.blocks]

    def results_of(self, label: str) -> dict[str, Any]:
        """One model's findings as plain data."""
        found: dict[str, Any] = {}
        if self.positive is not None:
            found["positive"] = self.evaluations[label].labels[self.positive]
            found["calibration"] = list(map(asdict, calibration_of(self.evaluations[label], self.positive)))
        if label in self._thresholds:
            found["thresholds"] = self._thresholds[label].to_dict()
        if label in self.curves:
            found["learning_curve"] = [point.to_dict() for point in self.curves[label]]
        return found

    @cached_property
    def mcnemar(self) -> list[dict[str, Any]]:
        """The test of each pair of models. `holm_p` allows for the number of pairs."""
        if self.positive is None:
            return []
        right = {label: each.predicted == each.truth.actual for label, each in self.evaluations.items()}
        tests = {
            pair: mcnemar_test(*map(right.__getitem__, pair)) for pair in itertools.combinations(right, 2)
        }
        adjusted = holm([test.p for test in tests.values()]) if tests else []
        return [
            {"first": first, "second": second, **asdict(test), "holm_p": p}
            for ((first, second), test), p in zip(tests.items(), adjusted, strict=True)
        ]

    @property
    def _is_asked(self) -> bool:
        return self.was_named or self.protocol.truth.costs is not None

    @cached_property
    def _thresholds(self) -> dict[str, Thresholds]:
        if self.positive is None or not (
            self._is_asked or len(self.protocol.truth.class_attribute.labels) == 2
        ):
            return {}
        return {label: thresholds_of(each, self.positive) for label, each in self.evaluations.items()}

    def _mcnemar_blocks(self) -> Iterator[Block]:
        if not self.mcnemar:
            return
        columns = ["First", "Second", "Only first right", "Only second right", "p", "p, Holm"]
        columns = columns if len(self.mcnemar) > 1 else columns[:-1]
        rows = [
            [first, second, f"{one:,}", f"{other:,}", p_text(p), p_text(holm_p)][: len(columns)]
            for first, second, one, other, p, holm_p in map(dict.values, self.mcnemar)
        ]
        caption = (
            "The rows that only one of two models got right. A small p means that one is the more accurate."
        )
        yield Grid(columns, rows, caption)
        if len(self.protocol.folds) > 1:
            yield Paragraph(
                "These rows are pooled from folds whose training sets overlap, so take p as a guide. "
                "arfftools experiment has a test that allows for that."
            )

    def _calibration_chart(self, positive: int) -> Chart:
        series = []
        for label, each in self.evaluations.items():
            bins = calibration_of(each, positive)
            series.append(Series(label, [b.predicted for b in bins], [b.observed for b in bins], "marked"))
        name = self.protocol.truth.class_attribute.labels[positive]
        caption = f"How often rows were of the class {name}, for each tenth of the range of probabilities."
        ideal = Series("well calibrated", [0.0, 1.0], [0.0, 1.0], "dashed")
        return Chart([*series, ideal], "Predicted probability", "Observed share", caption, y_range=(0, 1))

    def _curve_blocks(self) -> Iterator[Block]:
        if not self.curves:
            return
        figures = {
            label: [self._curve_figures(point.evaluation) for point in points]
            for label, points in self.curves.items()
        }
        rows = [
            [label, f"{point.percent:g}%", f"{point.rows:,.0f}", *(fixed(value, 4) for value in own.values())]
            for label, points in self.curves.items()
            for point, own in zip(points, figures[label], strict=True)
        ]
        measures = list(next(iter(figures.values()))[0])
        caption = "Scores on the same test rows, after training on a share of the training rows."
        yield Grid(["Scheme", "Share", "Training rows", *measures], rows, caption)
        for measure in measures:
            series = [
                Series(
                    label,
                    [point.rows for point in points],
                    [own[measure] for own in figures[label]],
                    "marked",
                )
                for label, points in self.curves.items()
            ]
            yield Chart(series, "Training rows", measure, f"{measure} as the training rows grow.")

    def _curve_figures(self, found: Evaluation) -> dict[str, float]:
        if self.positive is None:
            return {"RMSE": found.rmse, "Correlation": found.correlation}
        costs = {} if found.truth.costs is None else {"Average cost": found.average_cost}
        return {"Accuracy": found.accuracy, "ROC area": found.weighted_average.roc_area, **costs}


def _threshold_grid(model: str, found: Thresholds) -> Grid:
    rows = []
    for each in found.table:
        counts = each.true_positives, each.false_positives, each.false_negatives
        rates = each.precision, each.recall, each.f_measure
        best = {"best F": found.best_f, "cheapest": found.cheapest}
        why = ", ".join(name for name, at in best.items() if at and at.threshold == each.threshold)
        cost = [f"{each.total_cost:,.6g}" if abs(each.total_cost) < 1e5 else f"{each.total_cost:,.0f}"]
        figures = [*(f"{n:,.2f}".removesuffix(".00") for n in counts), *(fixed(rate, 3) for rate in rates)]
        rows.append([repr(each.threshold), *figures, *(cost if found.cheapest else []), why])
    columns = [
        "Threshold",
        "TP",
        "FP",
        "FN",
        "Precision",
        "Recall",
        "F",
        *["Total cost"] * bool(found.cheapest),
        "",
    ]
    caption = (
        f"{model}: a row is called {found.label} if that class's probability is at least the threshold. The "
        "best thresholds are picked on these same rows, so new rows will do a little worse."
    )
    return Grid(columns, rows, caption, bold=[(at, 0) for at, row in enumerate(rows) if row[-1]])
