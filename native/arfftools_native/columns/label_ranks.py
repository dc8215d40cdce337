"""The order of a nominal attribute's labels by their mean class, which Weka's regressions use."""

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.weka.sort import sorted_like_weka
from arfftools_native.weka.tolerance import TOLERANCE


def label_ranks(values: Floats, arity: Indices, targets: Floats, weights: Floats) -> Indices:
    """Column by column, each label's place among that column's. An unseen label counts as average."""
    firsts, owners = arity.cumsum() - arity, np.arange(len(arity)).repeat(arity)
    nominal, count = np.flatnonzero(arity), len(owners)
    labels = np.fmin(values.take(nominal, axis=1) + firsts[nominal], count).astype(np.intp).ravel()
    totals = np.bincount(labels, weights.repeat(len(nominal)), count)[:count]
    sums = np.bincount(labels, (weights * targets).repeat(len(nominal)), count)[:count]
    is_seen, all_totals = totals > TOLERANCE, np.bincount(owners, totals)[owners]
    divisors = np.where(is_seen, totals, np.where(all_totals > TOLERANCE, all_totals, np.inf))
    means = np.where(is_seen, sums, np.bincount(owners, sums)[owners]) / divisors
    order = np.lexsort((means, owners))
    is_tied = (means[order[1:]] == means[order[:-1]]) & (owners[1:] == owners[:-1])
    for column in set(owners[1:][is_tied].tolist()):
        own = np.arange(firsts[column], firsts[column] + arity[column])
        order[own] = sorted_like_weka(means[:, np.newaxis].copy(), own, np.zeros(1, np.intp))
    ranks: Indices = order.argsort() - firsts[owners]
    return ranks
