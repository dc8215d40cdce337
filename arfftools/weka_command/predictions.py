"""Predictions row by row, as Weka's -p and -classifications print them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from arfftools.core.numbers import aligned_number, weka_number
from arfftools.core.scheme import NotNativeError, Scheme
from arfftools.core.table import Table
from arfftools.filters.ranges import ColumnRange
from arfftools.formats.arff.weka_text import value_text, weka_quoted
from arfftools.scores.metrics import Scores
from arfftools.weka_command.arguments import Arguments

_PACKAGE = "weka.classifiers.evaluation.output.prediction."


def shown_columns(columns: str, table: Table) -> list[int]:
    """The attributes that -p lists. "0" is none, and the class is never shown."""
    listed = [] if columns == "0" else ColumnRange(columns, False).chosen(len(table.attributes))
    return [index for index in listed if index != table.class_index]


@dataclass(frozen=True)
class Listing:
    """`columns` is the range of attributes that is shown beside each prediction."""

    is_csv: bool
    columns: str
    has_distribution: bool
    decimals: int = 3

    @classmethod
    def asked_for(cls, arguments: Arguments) -> Listing | None:
        columns, has_distribution = arguments.text("-p"), arguments.switch("-distribution")
        if not (written := arguments.text("-classifications")):
            return cls(False, columns, has_distribution) if columns else None
        named = Scheme.parse(written)
        own = Arguments(named.name.removeprefix(_PACKAGE), named.options)
        listing = cls(
            own.class_name == "CSV",
            own.text("-p"),
            own.switch("-distribution"),
            own.number("-decimals", int, 3),
        )
        if columns or own.words or own.class_name not in ("CSV", "PlainText"):
            raise NotNativeError("only Weka lists predictions in this way")
        return listing

    def lines(self, scores: Scores, tested: Table) -> Iterator[str]:
        """A heading, and a line for each row of `tested` that was scored. Each fold counts from 1."""
        shown, truth = shown_columns(self.columns, tested), scores.truth
        attributes = [tested.attributes[index] for index in shown]
        yield self._heading(scores, [attribute.name for attribute in attributes])
        numbers = 1 + np.arange(len(truth.folds)) - np.searchsorted(truth.folds, truth.folds)
        values = tested.select(shown).to_numpy()[truth.rows] if shown else np.empty((len(numbers), 0))
        rows = numbers, truth.actual, scores.predicted, scores.distributions, values
        outcome = self._nominal if scores.is_nominal else self._numeric
        for number, actual, predicted, shares, row in zip(*(each.tolist() for each in rows), strict=True):
            cells, beside = outcome(scores, actual, predicted, shares), list(map(value_text, attributes, row))
            if self.is_csv:
                yield ",".join([str(number), *cells]) + self._after_comma(beside)
            else:
                yield " ".join([f"{number:>9}", *cells, f"({','.join(beside)})" if beside else ""]) + "\n"

    @property
    def _has_range(self) -> bool:
        """True even if the range holds only the class, which is never shown."""
        return self.columns not in ("", "0")

    def _heading(self, scores: Scores, names: list[str]) -> str:
        last = "distribution" if self.has_distribution else "prediction"
        if self.is_csv:
            spread = [""] * (len(scores.labels) - 1) * self.has_distribution
            shares = [last, *spread] if scores.is_nominal else []
            return ",".join(["inst#", "actual", "predicted", "error", *shares]) + self._after_comma(names)
        start = "    inst#     actual  predicted " + (f"error {last}" if scores.is_nominal else "     error")
        return start + (f" ({','.join(names)})\n" if self._has_range else "\n")

    def _after_comma(self, cells: list[str]) -> str:
        return f",{','.join(cells)}\n" if self._has_range else "\n"

    def _nominal(self, scores: Scores, actual: float, predicted: float, shares: list[float]) -> list[str]:
        has_class, has_answer = actual == actual, predicted == predicted
        labels = [  # Weka quotes the true label, but not the predicted one.
            f"{int(actual) + 1}:{weka_quoted(scores.labels[int(actual)])}" if has_class else "1:?",
            f"{int(predicted) + 1}:{scores.labels[int(predicted)]}" if has_answer else "?",
        ]
        mark = "+" if has_class and has_answer and actual != predicted else ""
        if not has_answer:
            figures = "?"
        elif self.has_distribution:
            texts = (
                "*" * (at == predicted) + weka_number(each, self.decimals) for at, each in enumerate(shares)
            )
            figures = ",".join(texts)
        else:
            figures = weka_number(shares[int(predicted)], self.decimals)
        if self.is_csv:
            return [*labels, mark, figures]
        return [*(each.rjust(7 + self.decimals) for each in labels), f"{mark:^5}", figures]

    def _numeric(self, _: Scores, actual: float, predicted: float, __: list[float]) -> list[str]:
        predicted = predicted or math.nan  # Weka lists a prediction of exactly 0 as no answer.
        width = 0 if self.is_csv else 7 + self.decimals
        return [
            aligned_number(value, width, self.decimals) if value == value else "?".rjust(width)
            for value in (actual, predicted, predicted - actual)
        ]
