"""The ways to test a learner: on test data, by cross-validation, and on a percentage split."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np

from arfftools.core.errors import DataError, UsageError, one_call
from arfftools.core.learning import Fold, Learner, Model, Needs
from arfftools.core.matching import match_header, refuse_foreign_labels
from arfftools.core.progress import track
from arfftools.core.table import Data, Table, class_only
from arfftools.formats.frames import as_needed, as_table
from arfftools.prepare.folds import CrossValidationFolds, ThinnedFolds, split_fold
from arfftools.prepare.split import group_codes
from arfftools.schemes.capabilities import check_class_size
from arfftools.scores.costs import Costs, read_costs
from arfftools.scores.evaluation import Evaluation
from arfftools.scores.truth import Truth, truth_of, truth_of_parts
from arfftools_native.arrays import Floats, Indices


@dataclass(frozen=True, eq=False)
class Groups:
    """A number for each row. Rows that share one stay together. `name` is the column that they came from."""

    name: str
    numbers: Indices


@dataclass(frozen=True, eq=False)
class Protocol:
    """A way of testing, as `cross_validation`, `holdout` and `percentage_split` make it.

    Its rows are drawn once, so every learner that it evaluates is tested on the same ones. Either `test` is
    set, or `folds` divide `train`. `description` ends the phrase "tested by".
    """

    train: Table
    test: Table | None
    folds: CrossValidationFolds | ThinnedFolds | list[Fold]
    truth: Truth
    description: str

    def evaluate(self, learner: Learner, model: Model | None = None) -> Evaluation:
        """Train a learner and test it.

        Parameters
        ----------
        learner
            What `arfftools.learner` gives.
        model
            A model already fitted on all of `train`. With test data, it is used and nothing is trained.

        Returns
        -------
        Evaluation
            The predictions of all folds, and Weka's statistics for them.
        """
        if self.test is not None:
            return Evaluation(self.truth, (model or learner.fit(self.train)).distribution(self.test))
        parts = learner.fold_distributions(as_needed(self.train, Needs([learner])), self.folds)
        tracked = track(parts, f"Testing {learner.scheme} ({learner.engine})", len(self.folds))
        with one_call():
            return Evaluation(self.truth, np.concatenate(list(tracked)))

    def with_costs(self, costs: Costs | None) -> Protocol:
        """Put a price on each kind of mistake.

        Parameters
        ----------
        costs
            A cost matrix with a row for each true class: a file, a text such as "[0 1; 5 0]", or an array.

        Returns
        -------
        Protocol
            The same folds. Its evaluations have a `total_cost`.
        """
        if costs is None:
            return self
        return replace(self, truth=replace(self.truth, costs=read_costs(costs, self.truth.class_attribute)))

    def thinned(self, percent: float, *, seed: int = 1) -> Protocol:
        """Train on fewer rows, as for a learning curve.

        Parameters
        ----------
        percent
            The share of each class's training rows to keep.
        seed
            Decides which rows those are.

        Returns
        -------
        Protocol
            It tests the same rows as this one.
        """
        if percent == 100:
            return self
        if isinstance(self.folds, ThinnedFolds) or not 0 < percent < 100:
            raise UsageError(f"cannot train on {percent:g}% of these training rows")
        whole = self.folds if self.test is None else [_whole(self.train, self.test)]
        folds = ThinnedFolds(self.train, whole, percent, seed)
        tested = self.train if self.test is None else self.test
        truth = replace(truth_of(self.train, tested, folds), costs=self.truth.costs)
        if self.test is None:
            return replace(self, folds=folds, truth=truth)
        return replace(self, train=self.train.take(next(iter(folds)).train), truth=truth)

    @property
    def training_sizes(self) -> Floats:
        """The number of rows that each fold trains on."""
        if isinstance(self.folds, CrossValidationFolds):  # Its training sets are not shuffled just to count.
            return np.array([len(self.train) - len(test) for test in self.folds.tests], np.float64)
        return np.array([len(fold.train) for fold in self.folds] or [len(self.train)], np.float64)


def holdout(train: Data, test: Data) -> Protocol:
    """Train on one table and test on another.

    Parameters
    ----------
    train, test
        Tables or data frames. The test rows are matched to the training rows by attribute and label name.

    Returns
    -------
    Protocol
        Its `evaluate(learner)` gives an `Evaluation`.
    """
    train = _trainable(train)
    return for_predictions(train, _testable(test, train))


def for_predictions(train: Table, test: Table) -> Protocol:
    """`holdout` for test rows that may all lack their class."""
    test = match_header(test, train)
    refuse_foreign_labels(train, test)
    truth = truth_of(train, test, [_whole(train, test)])
    return Protocol(train, test, [], truth, f"{len(test):,} separate test rows")


def cross_validation(
    table: Data, folds: int = 10, *, seed: int = 1, group: str | Groups | None = None
) -> Protocol:
    """Hold out each of several parts of the rows in turn. These are the folds that Weka draws.

    Parameters
    ----------
    table
        A table or a data frame.
    folds
        The number of parts. Each keeps the balance of the classes.
    seed
        The same seed gives the same folds, here and in Weka.
    group
        The name of a column, such as a patient's id. Rows that share a value of it land in the same fold,
        and the column is not learned from.

    Returns
    -------
    Protocol
        Its `evaluate(learner)` gives an `Evaluation`.

    Examples
    --------
    >>> arfftools.cross_validation(iris).evaluate(arfftools.learner("J48")).accuracy
    0.96
    """
    table, groups, grouped = _grouped(table, group)
    classes = class_only(table)
    drawn = CrossValidationFolds(classes, folds, seed=seed, groups=groups)
    kind = "stratified " if table.class_attribute.is_nominal else ""
    description = f"{kind}{folds:,}-fold cross-validation{grouped}, seed {seed}"
    return Protocol(table, None, drawn, truth_of_parts(classes, drawn.tests), description)


def percentage_split(
    table: Data,
    percent: float,
    *,
    seed: int = 1,
    preserve_order: bool = False,
    group: str | Groups | None = None,
) -> Protocol:
    """Train on a share of the shuffled rows, and test on the rest. This is the split that Weka makes.

    Parameters
    ----------
    table, seed, group
        As for `cross_validation`.
    percent
        The share to train on, between 0 and 100.
    preserve_order
        Train on the first rows, without shuffling.

    Returns
    -------
    Protocol
        Its `evaluate(learner)` gives an `Evaluation`.
    """
    table, groups, grouped = _grouped(table, group)
    fold = split_fold(table, percent, seed=seed, preserve_order=preserve_order, groups=groups)
    order = "in file order" if preserve_order else f"seed {seed}"
    sizes = f"{len(fold.train):,} rows train, {len(fold.test):,} test"
    return one_fold(table, fold, f"a {percent:g}% split ({sizes}){grouped}, {order}")


def one_fold(table: Table, fold: Fold, description: str) -> Protocol:
    return Protocol(_trainable(table), None, [fold], truth_of(table, table, [fold]), description)


def on_training_data(table: Data) -> Protocol:
    """Test on the very rows that were learned from, as Weka does when it is told not to cross-validate."""
    table = _trainable(table)
    return replace(holdout(table, table), description="the training rows themselves, which flatters a model")


def for_saved_model(header: Table, test: Table) -> Protocol:
    """Test a model whose training rows are not at hand. `train` is only its `header`."""
    test = _testable(test, header)
    truth = truth_of(None, test, [_whole(header, test)])
    return Protocol(header, test, [], truth, f"{len(test):,} separate test rows")


def _whole(train: Table, test: Table) -> Fold:
    return Fold(np.arange(len(train)), np.arange(len(test)))


def _grouped(data: Data, group: str | Groups | None) -> tuple[Table, Indices | None, str]:
    """The table without the group's column, each row's group, and the words for that."""
    if isinstance(group, str):
        table = as_table(data, labelled=True)
        if table.index_of(group) == table.class_index:
            raise UsageError(f"the group, {group!r}, is also the class", hint="choose the class: with_class")
        data, group = table.without([group]), Groups(group, group_codes(table, group))
    if group is None:
        return _trainable(data), None, ""
    return _trainable(data), group.numbers, f", grouped by {group.name!r}"


def _testable(data: Data, header: Table) -> Table:
    test = match_header(as_table(data, like=header), header)
    if np.isnan(test.class_values()).all():
        raise DataError(
            f"no row of the test data has a value for the class, {header.class_attribute.name!r}",
            hint="to label new data, save a model with classify -d, and use: arfftools predict",
        )
    return test


def _trainable(data: Data) -> Table:
    table = as_table(data, labelled=True)
    attribute = table.class_attribute
    if not (attribute.is_nominal or attribute.is_numeric):
        raise DataError(
            f"the class, {attribute.name!r}, is a {attribute.type} attribute, and must be nominal or numeric",
            hint="choose another with -c, or change it with the filter StringToNominal",
        )
    check_class_size(attribute)
    if len(table) == 0:
        raise DataError("the training data has no rows")
    if not table.weights.any():
        raise DataError("every row of the training data has a weight of zero")
    if all(map(math.isnan, table.class_values())):
        raise DataError(
            f"no row of the training data has a value for the class, {attribute.name!r}",
            hint="choose another with -c",
        )
    return table
