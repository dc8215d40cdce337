"""The native twin of Weka's NaiveBayesMultinomial."""

import numpy as np

from arfftools.core.fitted import State
from arfftools.core.numbers import weka_number
from arfftools.core.sparse import SparseRows, as_sparse
from arfftools.core.table import Table
from arfftools.learners.native import Fitter, NativeLearner, NativeModel
from arfftools.learners.training import Bag, TrainingData
from arfftools.schemes.capabilities import Capabilities, refuse_beyond
from arfftools_native.arrays import Floats, Indices
from arfftools_native.weka.java_math import java_exps, java_logs
from arfftools_native.weka.sums import in_order, sums_in_order

_LARGEST_COUNT = 1e290  # Its weighted sums must be finite.


class MultinomialModel(NativeModel):
    """`log_shares` is (classes, features): the logarithm of each word's share of the words of each class."""

    def __init__(self, learner: NativeLearner, header: Table, prior: Floats, log_shares: Floats) -> None:
        super().__init__(learner, header)
        self._prior, self._log_shares = prior, log_shares

    def describe(self) -> str:
        labels, decimals = self.header.class_attribute.labels, self.learner.decimals
        priors = [
            f"{label}\t{weka_number(p, decimals)}\n" for label, p in zip(labels, self._prior, strict=True)
        ]
        rows = [["", *labels]] + [
            [self.header.attributes[index].name, *(weka_number(share, decimals) for share in shares)]
            for index, shares in zip(
                self.header.feature_indices, java_exps(self._log_shares).T.tolist(), strict=True
            )
        ]
        return (
            f"The independent probability of a class\n{'-' * 38}\n{''.join(priors)}\n"
            f"The probability of a word given the class\n{'-' * 41}\n"
        ) + "".join("\t".join(row) + "\t\n" for row in rows)

    def outputs(self, table: Table) -> Floats:
        refuse_beyond(self.learner.name(), table, _LARGEST_COUNT)
        words = _words(table)
        rows, counts = words.entry_rows(), np.where(np.isnan(words.data), 0, words.data)
        # bincount adds in order, as Weka does.
        scores = np.array(
            [np.bincount(rows, counts * own[words.indices], len(table)) for own in self._log_shares], float
        )
        odds = java_exps(scores - scores.max(axis=0)) * self._prior[:, None]
        return np.ascontiguousarray((odds / sums_in_order(odds, 0)).T)

    def state(self) -> State:
        return self.state_with(arrays={"prior": self._prior, "log_shares": self._log_shares})


class NaiveBayesMultinomial(NativeLearner):
    """Naive Bayes for counts of words, as StringToWordVector gives them."""

    capabilities = Capabilities(
        attributes=("numeric",),
        weights="as copies",
        sparse=True,
        missing_values=False,
        negative_values=False,
        fewest_rows=1,
    )
    scores_poorly = True
    cells_worth_threads = 1_000_000

    def fitter(self, data: TrainingData) -> Fitter:
        words, classes = _words(data.table), len(data.header.class_attribute.labels)
        refuse_beyond(self.name(), data.table, _LARGEST_COUNT)

        def fit(bag: Bag) -> MultinomialModel:
            bag = data.labelled(bag)
            own, labels, width = words.take(bag.rows), data.targets[bag.rows].astype(np.intp), words.width
            sizes = np.diff(own.indptr)
            of_class, amounts = np.repeat(labels, sizes), own.data * np.repeat(bag.weights, sizes)
            counts = _from_one(of_class * width + own.indices, amounts, classes * width).reshape(
                classes, width
            )
            # Weka counts the class among the words and then takes 1 off, which can change the last bit.
            totals = np.bincount(of_class, amounts, classes) + (width + 1) - 1
            prior = _from_one(labels, bag.weights, classes)
            log_shares = java_logs(counts) - java_logs(totals)[:, None]
            return MultinomialModel(self, data.header, prior / in_order(prior), log_shares)

        return fit

    def restored(self, state: State) -> MultinomialModel:
        classes, width = len(state.header.class_attribute.labels), len(state.header.attributes) - 1
        if not classes:
            raise ValueError("its class has no labels")
        prior, log_shares = (
            state.array("prior", np.float64, classes),
            state.array("log_shares", np.float64, classes, width),
        )
        return MultinomialModel(self, state.header, prior, log_shares)


def _words(table: Table) -> SparseRows:
    return as_sparse(table.values).select(np.array(table.feature_indices, np.intp))


def _from_one(places: Indices, amounts: Floats, size: int) -> Floats:
    """Sums that each start from 1."""
    return np.asarray(
        np.bincount(np.append(np.arange(size), places), np.append(np.ones(size), amounts)), float
    )
