"""The sums behind Weka's statistics, for many folds in one pass. Rows are added in order, as Weka adds them.

`parts` gives each row the number of the part that it counts towards. A missing class or prediction is NaN.
"""

import math

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.runtime.allocation_free import bare_kernel, inlined
from arfftools_native.runtime.threads import map_ranges

_ROWS_WORTH_A_THREAD = 50_000
# What the walk down a ranking keeps for each part.
_POSITIVES, _SCORE, _FOUND, _WRONG, _FOUND_BEFORE, _WRONG_BEFORE, _ROC, _PRC = range(8)


def error_sums(
    guesses: Floats, picks: Indices, actual: Floats, weights: Floats, parts: Indices, count: int, labels: int
) -> Floats:
    """The absolute and the squared error of answering `guesses[picks]`, shaped (2, count).

    Rows whose `actual` is NaN are left out. With no `labels`, the one guess is at a number.
    """
    sums = np.zeros((2, count))
    _add_errors.sized(len(picks) * (2 + labels))(guesses, picks, actual, weights, parts, labels > 0, sums)
    return sums


@bare_kernel
def _add_errors(
    guesses: Floats,
    picks: Indices,
    actual: Floats,
    weights: Floats,
    parts: Indices,
    nominal: bool,
    sums: Floats,
) -> None:
    width = guesses.shape[1]
    for row in range(len(picks)):
        truth, pick = actual[row], picks[row]
        if math.isnan(truth):
            continue
        absolute = squared = 0.0
        for label in range(width):
            error = guesses[pick, label] - ((1.0 if truth == label else 0.0) if nominal else truth)
            absolute += abs(error)
            squared += error * error
        sums[0, parts[row]] += weights[row] * absolute / width
        sums[1, parts[row]] += weights[row] * squared / width


def outcome_counts(
    actual: Floats, predicted: Floats, weights: Floats, parts: Indices, count: int, labels: int
) -> Floats:
    """True positives, false negatives, false positives and true negatives: (4, count, labels)."""
    counts = np.zeros((4, count, labels))
    _add_outcomes.sized(len(actual) * (1 + labels))(actual, predicted, weights, parts, counts)
    return counts


@bare_kernel
def _add_outcomes(actual: Floats, predicted: Floats, weights: Floats, parts: Indices, counts: Floats) -> None:
    # True negatives are counted too: subtracting would leave rounding over where there are none.
    for row in range(len(actual)):
        truth, answer, part, weight = actual[row], predicted[row], parts[row], weights[row]
        if not math.isnan(truth + answer):
            for label in range(counts.shape[2]):
                counts[(0 if truth == label else 2) + (0 if answer == label else 1), part, label] += weight


def curve_areas(distributions: Floats, actual: Floats, weights: Floats, parts: Indices, count: int) -> Floats:
    """Each label's areas under the ROC and the precision-recall curve: (2, count, labels).

    Tied rows count half in the first, and the second is a sum of steps. A row without a class is a negative.
    """
    rows, labels = distributions.shape
    walks, walk = np.zeros((labels, count, 8)), _walk_down.sized(2 * distributions.size)

    def walk_range(start: int, stop: int) -> None:
        for label in range(start, stop):
            falling = np.fmin(-distributions[:, label], np.inf)  # NaN ranks last.
            walk(falling.argsort(), falling, label, actual, weights, parts, walks[label])

    map_ranges(walk_range, labels, smallest=1 + _ROWS_WORTH_A_THREAD // (rows + 1))
    found, wrong, roc, prc = walks.T[[_FOUND, _WRONG, _ROC, _PRC]]
    with np.errstate(all="ignore"):
        return np.array([roc / (found * wrong), np.where(found > 0, prc, np.nan)])


@bare_kernel
def _walk_down(
    order: Indices, scores: Floats, label: int, actual: Floats, weights: Floats, parts: Indices, walks: Floats
) -> None:
    """One ranking of all rows serves every part, since each keeps its own place on its own curve."""
    for row in range(len(order)):
        if actual[row] == label:
            walks[parts[row], _POSITIVES] += weights[row]
    for row in order:
        part = parts[row]
        if scores[row] != walks[part, _SCORE]:
            _close_step(walks, part)
            walks[part, _SCORE] = scores[row]
        walks[part, _FOUND if actual[row] == label else _WRONG] += weights[row]
    for part in range(len(walks)):
        _close_step(walks, part)


@inlined
def _close_step(walks: Floats, part: int) -> None:
    found, wrong, before = walks[part, _FOUND], walks[part, _WRONG], walks[part, _FOUND_BEFORE]
    walks[part, _ROC] += (wrong - walks[part, _WRONG_BEFORE]) * (found + before) / 2
    if found > before:
        positives = walks[part, _POSITIVES]
        walks[part, _PRC] += found / (found + wrong) * (found / positives - before / positives)
    walks[part, _FOUND_BEFORE], walks[part, _WRONG_BEFORE] = found, wrong
