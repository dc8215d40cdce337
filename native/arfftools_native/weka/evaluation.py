"""The sums behind Weka's statistics, for many folds in one pass. Rows are added in order, as Weka adds them.

`parts` gives each row the number of the part that it counts towards. A missing class or prediction is NaN.
"""

import math
from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.runtime.allocation_free import bare_kernel, inlined
from arfftools_native.runtime.threads import parallel_map

# The rows of `Tally.sums`: weights, then the errors of the answers and of the priors.
TOTAL, MISSING_CLASS, UNCLASSIFIED, CORRECT, INCORRECT = range(5)
ABSOLUTE, SQUARED, PRIOR_ABSOLUTE, PRIOR_SQUARED = range(5, 9)

_SCORES_PER_BLOCK = 100_000
# What the walk down a ranking keeps for each part.
_POSITIVES, _FOUND, _WRONG, _FOUND_BEFORE, _WRONG_BEFORE, _ROC, _PRC = range(7)


class Answers(NamedTuple):
    """The tested rows. `priors[folds[row]]` is what a row's training set alone would answer."""

    actual: Floats
    predicted: Floats
    distributions: Floats
    weights: Floats
    parts: Indices
    priors: Floats
    folds: Indices


class Tally(NamedTuple):
    """`outcomes` are the true positives, false negatives, false positives and true negatives.

    `cells` gives each row its place in the parts' confusion matrices, laid end to end, or the place after
    them if it has none.
    """

    sums: Floats  # (9, parts)
    outcomes: Floats  # (4, parts, labels)
    cells: Indices


def tallied(answers: Answers, count: int, labels: int) -> Tally:
    """For `count` parts. With no `labels`, each row's one output is a number."""
    rows = len(answers.actual)
    cells = np.full(rows if labels else 0, count * labels * labels)
    tally = Tally(np.zeros((PRIOR_SQUARED + 1, count)), np.zeros((4, count, labels)), cells)
    _add_rows.sized(rows * (4 + 2 * labels))(*answers, *tally)
    return tally


@bare_kernel
def _add_rows(
    actual: Floats,
    predicted: Floats,
    distributions: Floats,
    weights: Floats,
    parts: Indices,
    priors: Floats,
    folds: Indices,
    sums: Floats,
    outcomes: Floats,
    cells: Indices,
) -> None:
    width, labels = distributions.shape[1], outcomes.shape[2]
    for row in range(len(actual)):
        truth, answer, part, weight = float(actual[row]), float(predicted[row]), parts[row], weights[row]
        sums[MISSING_CLASS if math.isnan(truth) else TOTAL, part] += weight
        if math.isnan(truth):
            continue
        if math.isnan(answer):
            sums[UNCLASSIFIED, part] += weight
            continue
        sums[CORRECT if answer == truth else INCORRECT, part] += weight
        fold, absolute, squared, prior_absolute, prior_squared = folds[row], 0.0, 0.0, 0.0, 0.0
        for label in range(width):
            right = (1.0 if truth == label else 0.0) if labels else truth
            error, prior_error = distributions[row, label] - right, priors[fold, label] - right
            absolute += abs(error)
            squared += error * error
            prior_absolute += abs(prior_error)
            prior_squared += prior_error * prior_error
        sums[ABSOLUTE, part] += weight * absolute / width
        sums[SQUARED, part] += weight * squared / width
        sums[PRIOR_ABSOLUTE, part] += weight * prior_absolute / width
        sums[PRIOR_SQUARED, part] += weight * prior_squared / width
        # True negatives are counted too: subtracting would leave rounding over where there are none.
        for label in range(labels):
            outcomes[(0 if truth == label else 2) + (0 if answer == label else 1), part, label] += weight
        if labels:
            cells[row] = (part * labels + int(truth)) * labels + int(answer)


def curve_areas(distributions: Floats, actual: Floats, weights: Floats, parts: Indices, count: int) -> Floats:
    """Each label's areas under the ROC and the precision-recall curve: (2, count, labels).

    Tied rows count half in the first, and the second is a sum of steps. A row without a class is a negative.
    """
    rows, labels = distributions.shape
    walks, walk = np.zeros((labels, count, _PRC + 1)), _walk_down.sized(2 * distributions.size)
    ranks, size = _ranks(distributions).T, 1 + _SCORES_PER_BLOCK // (rows + 1)
    are_alike = count == 1 and (weights == weights[:1]).all()

    def walk_block(first: int) -> None:
        some = slice(first, first + size)
        keys = np.left_shift(ranks[some], 1, order="C")
        keys |= actual == np.arange(labels)[some, None]
        if are_alike:  # Then a key says all about its row, and the walk need not jump about in memory.
            keys.sort()
        order = np.empty((len(keys), 0), np.intp) if are_alike else keys.argsort()
        walk(keys, order, weights, parts, np.zeros(count, np.int64), walks[some])

    list(parallel_map(walk_block, range(0, labels, size)))
    found, wrong, roc, prc = walks.T[[_FOUND, _WRONG, _ROC, _PRC]]
    with np.errstate(all="ignore"):
        return np.array([roc / (found * wrong), np.where(found > 0, prc, np.nan)])


def _ranks(scores: Floats) -> Indices:
    """Whole numbers that, once doubled, rise and tie as the scores do. NaN ranks lowest."""
    if scores.min(initial=0) >= 0 and scores.max(initial=0) < 2:
        return scores.view(np.int64)  # The bits of a probability serve. Doubling drops the sign of -0.
    return np.unique(np.fmax(scores, -np.inf), return_inverse=True)[1].reshape(scores.shape)


@bare_kernel
def _walk_down(
    keys: Indices, order: Indices, weights: Floats, parts: Indices, last_ranks: Indices, walks: Floats
) -> None:
    """A key is twice a row's rank, plus 1 for a positive. Without an `order`, the keys are sorted already.

    One ranking of all rows serves every part, since each keeps its own place on its own curve.
    """
    for label in range(len(keys)):
        own = walks[label]
        for row in range(len(parts)):
            if int(keys[label, row]) & 1:
                own[parts[row], _POSITIVES] += weights[row]
        for place in range(len(parts) - 1, -1, -1):
            row = order[label, place] if order.shape[1] else place
            part, key = parts[row], int(keys[label, row])
            if key >> 1 != last_ranks[part]:
                _close_step(own, part)
                last_ranks[part] = key >> 1
            own[part, _FOUND if key & 1 else _WRONG] += weights[row]
        for part in range(len(own)):
            _close_step(own, part)


@inlined
def _close_step(walks: Floats, part: int) -> None:
    found, wrong, before = walks[part, _FOUND], walks[part, _WRONG], walks[part, _FOUND_BEFORE]
    walks[part, _ROC] += (wrong - walks[part, _WRONG_BEFORE]) * (found + before) / 2
    if found > before:
        positives = walks[part, _POSITIVES]
        walks[part, _PRC] += found / (found + wrong) * (found / positives - before / positives)
    walks[part, _FOUND_BEFORE], walks[part, _WRONG_BEFORE] = found, wrong
