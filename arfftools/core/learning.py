"""What every engine provides, so that evaluation, skin finding and reports are each written once."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from arfftools.core.fitted import Engine, Fitted
from arfftools.core.matching import match_header
from arfftools.core.scheme import reads_prose
from arfftools.core.table import Attribute, Data, Table
from arfftools_native.arrays import Floats, Indices


class Model(Fitted):
    """A fitted classifier or regressor, as `Learner.fit` and `load_model` give it.

    Printing it shows Weka's text for the model.

    Parameters
    ----------
    header
        The training table without its rows.
    scheme, engine
        What was run, and whether natively, in Weka or in scikit-learn.

    Examples
    --------
    >>> model = arfftools.learner("J48").fit(iris)
    >>> iris.class_attribute.labels[int(model.predict(iris)[0])]
    'setosa'
    """

    def distribution(self, table: Data) -> Floats:
        """How likely each class is for each row.

        Parameters
        ----------
        table
            A table or data frame. Attributes and labels are matched by name, and the class may be absent.

        Returns
        -------
        array of (rows, classes)
            Probabilities, in the order of the class's labels. For a numeric class, one column of predictions.
        """
        return self._distribution(match_header(table, self.header))

    def predict(self, table: Data) -> Floats:
        """The model's answer for each row.

        Parameters
        ----------
        table
            A table or data frame. Attributes and labels are matched by name, and the class may be absent.

        Returns
        -------
        array of (rows,)
            The position of the likeliest label (the first on ties), or the number for a numeric class. It is
            NaN where the model gives no answer.
        """
        return predictions_of(self.distribution(table), self.header.class_attribute)

    @abstractmethod
    def _distribution(self, table: Table) -> Floats:
        """`distribution` for a table that has exactly this model's header."""

    def __repr__(self) -> str:
        return f"<Model {self.scheme!r}, {self.engine} engine, fitted on {self.header.relation!r}>"


def likeliest(distributions: Floats) -> Indices:
    """Each row's likeliest class, the first on ties, or -1 if no probability is above 0."""
    shares = distributions if distributions.min(initial=0) >= 0 else np.fmax(distributions, 0)
    best = shares.argmax(axis=1)
    return np.where((best > 0) | (shares[:, 0] > 0), best, -1)


def predictions_of(distributions: Floats, class_attribute: Attribute) -> Floats:
    """Each row's `likeliest` class or its number, and NaN where there is no answer."""
    if not class_attribute.is_nominal:
        return np.ascontiguousarray(distributions[:, 0])
    best = likeliest(distributions)
    return np.where(best < 0, np.nan, best)


@dataclass(frozen=True, eq=False)
class Fold:
    """Row positions to train on, in training order, and to test on."""

    train: Indices
    test: Indices


class Learner(ABC):
    """A scheme with its options, ready to be fitted. `learner` makes one.

    Parameters
    ----------
    scheme
        Its name and options, such as "J48 -C 0.1".
    engine
        What runs it: "native", "weka" or "sklearn".

    Examples
    --------
    >>> arfftools.learner("NaiveBayes").fit(iris)
    <Model 'NaiveBayes', native engine, fitted on 'iris'>
    """

    def __init__(self, scheme: str, engine: Engine) -> None:
        self.scheme = scheme
        self.engine = engine

    @abstractmethod
    def fit(self, table: Data) -> Model:
        """Learn to predict the class.

        Parameters
        ----------
        table
            The training rows: a table with a class, or a data frame whose last column is the class.

        Returns
        -------
        Model
            A new model. The learner is unchanged, and can be fitted again.
        """

    def class_types(self) -> Collection[str]:
        """The types of class that it takes."""
        return ("nominal", "numeric")

    @property
    def reads_prose(self) -> bool:
        """Whether it makes words of string attributes."""
        return reads_prose(self.scheme)

    def fold_distributions(self, table: Table, folds: Iterable[Fold]) -> Iterator[Floats]:
        """Train and test on each fold. Engines override this to share work between folds.

        Parameters
        ----------
        table
            All the rows.
        folds
            Each has the positions of its `train` and `test` rows.

        Returns
        -------
        iterator of arrays
            For each fold in turn, what `Model.distribution` gives for its test rows.
        """
        for fold in folds:
            yield self.fit(table.take(fold.train)).distribution(table.take(fold.test))

    def __repr__(self) -> str:
        return f"<Learner {self.scheme!r}, {self.engine} engine>"


@dataclass(frozen=True)
class Needs:
    """What the learners that will share some data ask of its guessed types."""

    learners: Sequence[Learner] = ()

    def class_types(self) -> Collection[str]:
        """Those that all take, or both if they have none in common. This may start Java."""
        both = {"nominal", "numeric"}
        return both.intersection(*(each.class_types() for each in self.learners)) or both

    @property
    def reads_prose(self) -> bool:
        return bool(self.learners) and all(each.reads_prose for each in self.learners)
