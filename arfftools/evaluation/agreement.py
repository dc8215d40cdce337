"""Whether two engines gave the same answers, and if not, where they part."""

from __future__ import annotations

import itertools
from dataclasses import dataclass
from typing import Any

import numpy as np

from arfftools.scores.evaluation import Evaluation
from arfftools_native.arrays import Indices

# Weka's own tolerance for equal numbers.
PROBABILITY_TOLERANCE = 1e-6
_TREE_INDENT = "|   "


@dataclass(frozen=True)
class Parting:
    """The first line, counted from 1, at which two model texts differ. In a tree, `path` leads to it."""

    line: int
    path: tuple[str, ...]
    first: str
    second: str


@dataclass(frozen=True, eq=False)
class Agreement:
    """`differing` indexes both evaluations' predictions; `rows` are the same rows' positions in the data."""

    compared: int
    differing: Indices
    rows: Indices
    largest_gap: float
    parting: Parting | None

    @property
    def same_model_text(self) -> bool:
        return self.parting is None

    @property
    def agrees(self) -> bool:
        return len(self.rows) == 0 and self.largest_gap <= PROBABILITY_TOLERANCE and self.same_model_text

    def to_dict(self) -> dict[str, Any]:
        """The findings as plain data. Rows count from 1."""
        return {
            "agrees": self.agrees,
            "rows_compared": self.compared,
            "rows_differing": len(self.rows),
            "first_differing_rows": (self.rows[:100] + 1).tolist(),
            "largest_gap": self.largest_gap,
            "same_model_text": self.same_model_text,
            "parting": self.parting and vars(self.parting),
        }


def agreement(first: Evaluation, second: Evaluation, first_text: str, second_text: str) -> Agreement:
    """Compare two evaluations on one protocol, and the texts of their models."""
    ours, theirs = first.distributions, second.distributions
    gaps = np.nan_to_num(np.abs(ours - theirs), nan=np.inf, posinf=np.inf)
    gaps[np.isnan(ours) & np.isnan(theirs)] = 0
    if first.is_nominal:
        differs = np.nan_to_num(first.predicted, nan=-1) != np.nan_to_num(second.predicted, nan=-1)
    else:  # Relative, since a sum of large numbers taken in another order is off by more than 1e-6.
        gaps /= np.fmax(1, np.abs(theirs))
        differs = gaps[:, 0] > PROBABILITY_TOLERANCE
    differing = np.flatnonzero(differs)
    differing = differing[np.argsort(first.truth.rows[differing])]
    parting = first_parting(first_text, second_text)
    return Agreement(len(ours), differing, first.truth.rows[differing], float(gaps.max(initial=0)), parting)


def first_parting(first: str, second: str) -> Parting | None:
    path: list[str] = []
    pairs = itertools.zip_longest(first.split("\n"), second.split("\n"), fillvalue="(the text has ended)")
    for number, (one, other) in enumerate(pairs, start=1):
        depth, test = _unindented(one)
        if one != other:
            return Parting(number, tuple(path[:depth]), test, _unindented(other)[1])
        path[depth:] = [test]
    return None


def _unindented(line: str) -> tuple[int, str]:
    depth = 0
    while line.startswith(_TREE_INDENT, depth * len(_TREE_INDENT)):
        depth += 1
    return depth, line[depth * len(_TREE_INDENT) :]
