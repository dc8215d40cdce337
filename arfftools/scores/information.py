"""How many bits a model's probabilities save, against knowing only the classes' shares."""

from dataclasses import dataclass

import numpy as np

from arfftools.scores.metrics import Scores

_LEAST_CHANCE = 5e-324  # Weka's floor, so a true class that was ruled out costs 1,074 bits.


@dataclass(frozen=True)
class Information:
    """Sums in bits over the rows that were answered, which weigh `weight` in all.

    `score` is Kononenko and Bratko's information score. `prior_bits` and `model_bits` are what it takes to
    send the true classes, with the training data's shares as the code and with the model's probabilities.
    """

    score: float
    prior_bits: float
    model_bits: float
    weight: float


def information_of(scores: Scores) -> Information:
    """For a nominal class, and a test that has priors."""
    truth = scores.truth
    assert truth.priors is not None
    rows = np.flatnonzero(~np.isnan(truth.actual) & ~np.isnan(scores.predicted))
    actual, weights = truth.actual[rows].astype(np.intp), truth.weights[rows]
    given = np.maximum(scores.distributions[rows, actual], _LEAST_CHANCE)
    prior = np.maximum(truth.priors[truth.folds[rows], actual], _LEAST_CHANCE)
    with np.errstate(all="ignore"):
        gains = np.where(
            given >= prior, np.log2(given) - np.log2(prior), np.log2(1 - prior) - np.log2(1 - given)
        )
    score, prior_bits, model_bits = (
        float(weights @ bits) + 0.0 for bits in (gains, -np.log2(prior), -np.log2(given))
    )
    return Information(score, prior_bits, model_bits, float(weights.sum()))
