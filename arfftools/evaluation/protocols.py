"""The three ways to test a learner: on test data, by cross-validation, and on a percentage split."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.learning import Fold, Learner, Model
from arfftools.core.matching import match_header, refuse_foreign_labels
from arfftools.core.progress import track
from arfftools.core.table import Data, Table
from arfftools.formats.frames import as_table
from arfftools.prepare.folds import CrossValidationFolds, split_fold
from arfftools.schemes.capabilities import check_class_size
from arfftools.scores.evaluation import Evaluation
from arfftools.scores.truth import Truth, truth_of


@dataclass(frozen=True, eq=False)
class Protocol:
    """What to train on and what to test, drawn once and given to every learner.

    Either `test` is set, or `folds` divide `train`. `description` ends the phrase "tested by".
    """

    train: Table
    test: Table | None
    folds: CrossValidationFolds | list[Fold]
    truth: Truth
    description: str

    def evaluate(self, learner: Learner, model: Model | None = None) -> Evaluation:
        """Train and test. A `model` already fitted on all of `train` spares fitting it for test data."""
        if self.test is not None:
            return Evaluation(self.truth, (model or learner.fit(self.train)).distribution(self.test))
        parts = learner.fold_distributions(self.train, self.folds)
        tracked = track(parts, f"Testing {learner.scheme} ({learner.engine})", len(self.folds))
        return Evaluation(self.truth, np.concatenate(list(tracked)))


def holdout(train: Data, test: Data) -> Protocol:
    """Train on one table and test on another, matched to it by attribute and label name."""
    train = _trainable(train)
    test = match_header(as_table(test, like=train), train)
    if np.isnan(test.class_values()).all():
        raise DataError(
            f"no row of the test data has a value for the class, {train.class_attribute.name!r}",
            hint="to label new data, save a model with classify -d, and use: arfftools predict",
        )
    refuse_foreign_labels(train, test)
    fold = Fold(np.arange(len(train)), np.arange(len(test)))
    return Protocol(train, test, [], truth_of(train, test, [fold]), f"{len(test):,} separate test rows")


def cross_validation(table: Data, folds: int = 10, *, seed: int = 1) -> Protocol:
    """The folds that Weka draws with this seed."""
    table = _trainable(table)
    drawn = CrossValidationFolds(table, folds, seed=seed)
    kind = "stratified " if table.class_attribute.is_nominal else ""
    description = f"{kind}{folds:,}-fold cross-validation, seed {seed}"
    return Protocol(table, None, drawn, truth_of(table, table, drawn), description)


def percentage_split(table: Data, percent: float, *, seed: int = 1, preserve_order: bool = False) -> Protocol:
    """The split that Weka makes with this seed."""
    table = _trainable(table)
    fold = split_fold(table, percent, seed=seed, preserve_order=preserve_order)
    order = "in file order" if preserve_order else f"seed {seed}"
    description = f"a {percent:g}% split ({len(fold.train):,} rows train, {len(fold.test):,} test), {order}"
    return Protocol(table, None, [fold], truth_of(table, table, [fold]), description)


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
    if np.isnan(table.class_values()).all():
        raise DataError(
            f"no row of the training data has a value for the class, {attribute.name!r}",
            hint="choose another with -c",
        )
    return table
