"""The native twin of Weka's EM."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

import numpy as np

from arfftools.clusterers.base import FittedClustering, NativeClusterer, stored_assignments
from arfftools.clusterers.em_text import em_text
from arfftools.clusterers.simple_k_means import MOST_PASSES, k_means_points
from arfftools.core.errors import DataError, UsageError
from arfftools.core.fitted import Arrays, State
from arfftools.core.learning import Fold
from arfftools.core.progress import job
from arfftools.core.scheme import NotNativeError
from arfftools.core.table import Table, label_counts
from arfftools.filters.base import FittedFilter
from arfftools.filters.missing import ReplaceMissingValues
from arfftools.prepare.folds import CrossValidationFolds
from arfftools.schemes.capabilities import check_labels, refuse_beyond
from arfftools.schemes.options import value
from arfftools.schemes.storage import restore
from arfftools_native.arrays import Floats, Indices
from arfftools_native.clusters import mixture as mixtures
from arfftools_native.clusters.kmeans.points import Points
from arfftools_native.clusters.kmeans.weka_runs import best_of_random_runs
from arfftools_native.runtime.threads import parallel_map
from arfftools_native.weka.java_random import next_double, seed_draw, seeded
from arfftools_native.weka.sums import in_order

_FEWEST_ROWS_FOR_FOLDS = 10
_RESTARTS_FOR_EACH_COUNT = 6
_LARGEST_VALUE = 1e150  # Its square must be summed.


class EM(NativeClusterer):
    """A mixture of normal distributions, in which each row belongs to each cluster with some probability."""

    examples = ("-N 3 -S 1", "-N 2 -I 3 -K 2 -M 0.1", "-max 3 -X 3 -ll-cv 0.05 -ll-iter 0.01")

    max_passes: int = value("-I", 100, "The most iterations", at_least=1)
    clusters: int = value("-N", -1, "The number of clusters; -1 chooses it by cross-validation", at_least=-1)
    folds: int = value("-X", 10, "The folds for choosing the number", at_least=2)
    most_clusters: int = value("-max", -1, "The most clusters to try; -1 for no limit")
    least_gain_in_folds: float = value(
        "-ll-cv", 1e-6, "The gain in log likelihood that earns another cluster"
    )
    least_gain: float = value("-ll-iter", 1e-6, "The gain in log likelihood that earns another iteration")
    least_deviation: float = value("-M", 1e-6, "The least standard deviation", above=0)
    starts: int = value("-K", 10, "The runs of k-means, of which the best is the start", at_least=1)
    slots: int = value("-num-slots", 1, "Weka's threads; the native engine uses every core", inert=True)
    seed: int = value("-S", 100, "The seed")

    def check(self) -> None:
        if self.clusters == 0:
            raise UsageError("EM -N must be 1 or more, or -1 to have it chosen")

    def clustered(self, table: Table) -> EMClustering:
        refuse_beyond("EM", table, _LARGEST_VALUE)
        filling = ReplaceMissingValues().fit(table)
        if any(each.is_nominal and not each.labels for each in table.attributes):
            raise NotNativeError("the native EM takes no attribute without labels", hint="use --engine weka")
        filled = _checked(filling.output)
        points = k_means_points(filled)
        count, trials = (self.clusters, []) if self.clusters > 0 else self._chosen_count(filled, points)
        with job("Clustering"):
            made = EMClustering(self, filling.without_rows(), *self._fitted(points, count, points), trials)
        made.assignments = made.explained(filled)[0].argmax(axis=1)
        return made

    def restored(self, state: State) -> EMClustering:
        filling, counts = restore(state.children[0], FittedFilter), label_counts(state.header)
        starts = mixtures.starts_of(counts)
        mixture = state.array("mixture", np.float64, starts[-1], None)
        positive = np.delete(mixture, starts[:-1][counts == 0], axis=0)
        if not (mixture.size and np.isfinite(mixture).all() and (positive > 0).all()):
            raise ValueError("its distributions are impossible")
        if not filling.header.attributes == filling.output.attributes == state.header.attributes:
            raise ValueError("its parts do not fit each other")
        trials = list(map(float, state.fields["trials"]))
        made = EMClustering(self, filling, mixture, int(state.fields["passes"]), trials)
        made.assignments = stored_assignments(state, made.cluster_count)
        return made

    def _chosen_count(self, table: Table, everything: Points) -> tuple[int, list[float]]:
        """The last number of clusters that beats the one before on held-out rows, and each one's score."""
        if len(table) < _FEWEST_ROWS_FOR_FOLDS:
            return 1, []
        folds = list(CrossValidationFolds(table, min(self.folds, len(table)), seed=self.seed))
        most, trials = min(len(fold.train) for fold in folds), list[float]()

        def score(count: int, fold: Fold) -> float:
            points, held_out = k_means_points(table.take(fold.train)), table.take(fold.test)
            mixture, _ = self._fitted(points, count, everything)
            _, densities = mixtures.memberships(held_out.to_numpy(), points.label_counts, mixture)
            return in_order(held_out.weights * densities) / in_order(held_out.weights)

        with job("Choosing the number of clusters") as advance:
            for count in range(1, min(most, self.most_clusters if self.most_clusters > 0 else most) + 1):
                scores = parallel_map(partial(score, count), folds)
                trials.append(in_order(np.fromiter(scores, float)) / len(folds))
                if count > 1 and not trials[-1] - trials[-2] > self.least_gain_in_folds:
                    return count - 1, trials
                advance(1)
        return len(trials), trials

    def _fitted(self, points: Points, count: int, everything: Points) -> tuple[Floats, int]:
        """The mixture, and the iterations that it took.

        If a cluster runs empty, Weka starts again with the next seed, and from `everything` even in a fold.
        """
        if len(points) > 1 and in_order(points.weights) <= 1:
            raise NotNativeError(
                "EM's rows weigh too little in all to have a deviation", hint="scale the weights up"
            )
        improve = partial(
            mixtures.improve,
            points.values,
            points.weights,
            points.label_counts,
            fallbacks=self._fallbacks(points),
            least_deviation=self.least_deviation,
            least_gain=self.least_gain,
            most_passes=self.max_passes,
        )
        mixture, restarts = self._start(points, count, 0), 0
        while (passes := improve(mixture)) < 0:
            if passes == -self.max_passes:  # Weka notices only when it uses the mixture.
                raise NotNativeError("a cluster of EM ran empty in the last iteration", hint="raise -I")
            restarts += 1
            count = mixture.shape[1] - (restarts % _RESTARTS_FOR_EACH_COUNT == 0)
            if not count:
                raise DataError("EM finds no mixture that fits this data", hint="scale it with Standardize")
            mixture = self._start(everything, count, restarts)
        return mixture, passes

    def _start(self, points: Points, count: int, restarts: int) -> Floats:
        """The mixture that the best of several runs of k-means gives."""
        random, least = seeded(self.seed + restarts), self.least_deviation
        for _ in range(10):  # Weka throws these away.
            next_double(random)
            if restarts:
                seed_draw(random)
        seeds = [seed_draw(random) for _ in range(self.starts)]
        ordered, found = best_of_random_runs(points, count, seeds, max_passes=MOST_PASSES)
        own = mixtures.deviations(ordered.values, ordered.weights, found.labels, len(found.centres))
        spreads = np.fmax(np.where(own < least, self._fallbacks(points), own), least)
        return mixtures.from_groups(
            ordered.values, ordered.weights, points.label_counts, found.labels, found.centres, spreads
        )

    def _fallbacks(self, points: Points) -> Floats:
        """The deviations of all the rows, which a cluster takes where its own rows have only one value."""
        (whole,) = mixtures.deviations(points.values, points.weights, np.zeros(len(points), np.intp), 1)
        return np.asarray(np.fmax(whole, self.least_deviation))


class EMClustering(FittedClustering):
    """`trials` are the cross-validated log likelihoods of 1, 2, 3... clusters, if their number was chosen."""

    has_densities = True

    def __init__(
        self, learner: EM, filling: FittedFilter, mixture: Floats, passes: int, trials: Sequence[float]
    ) -> None:
        super().__init__(filling.header, learner.scheme, "native")
        self.cluster_count, self.trials = mixture.shape[1], tuple(trials)
        self._learner, self._filling, self._mixture, self._passes = learner, filling, mixture, passes

    def describe(self) -> str:
        return em_text(self.header, self._mixture, self._passes, was_chosen=self._learner.clusters < 0)

    def state(self) -> State:
        arrays: Arrays = {"assignments": self.assignments, "mixture": self._mixture}
        fields = {"passes": self._passes, "trials": self.trials}
        return self._learner.state_of(self.header, fields=fields, arrays=arrays, children=[self._filling])

    def explained(self, table: Table) -> tuple[Floats, Floats]:
        filled = _checked(self._filling.apply(table))
        return mixtures.memberships(filled.to_numpy(), label_counts(filled), self._mixture)

    def _assign(self, table: Table) -> Indices:
        return np.asarray(self.explained(table)[0].argmax(axis=1))


def _checked(filled: Table) -> Table:
    refuse_beyond("EM", filled, _LARGEST_VALUE)
    check_labels(filled, range(len(filled.attributes)))
    return filled
