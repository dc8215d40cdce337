"""Filters that even out the classes of the training data: SpreadSubsample, ClassBalancer and SMOTE."""

import numpy as np

from arfftools.core.errors import DataError, UsageError
from arfftools.core.joining import concatenate
from arfftools.core.progress import job
from arfftools.core.scheme import NotNativeError
from arfftools.core.sparse import as_sparse
from arfftools.core.table import Table
from arfftools.filters.base import Learned
from arfftools.filters.cells import check_filling, whole_columns
from arfftools.filters.sampling import TrainingOnly, rows_by_class
from arfftools.schemes.capabilities import ANY_TYPE, Capabilities
from arfftools.schemes.options import switch, value
from arfftools_native.arrays import Floats, Indices
from arfftools_native.lazy.smote import Space, nearest_rows, new_rows
from arfftools_native.weka.java_random import seeded, shuffled
from arfftools_native.weka.sampling import draw_until_distinct
from arfftools_native.weka.sums import in_order


class SpreadSubsample(TrainingOnly):
    """Drops rows of the larger classes at random."""

    capabilities = Capabilities(attributes=ANY_TYPE, weights="refused", sparse=True)
    flag_order = "-M -X -S -W"
    examples = ("-M 1", "-M 1.5 -X 12 -W -S 4", "-M 0.5")

    spread: float = value(
        "-M", 0.0, "The most times larger than the smallest that a class may be; 0 for any", at_least=0
    )
    most: float = value("-X", 0.0, "The most rows of a class; 0 for any", at_least=0)
    adjusts_weights: bool = switch("-W", "Weight the rows so that each class keeps its total")
    seed: int = value("-S", 1, "The seed")

    def transform_training(self, train: Table, learned: Learned) -> Table:
        groups, state = [rows for rows in rows_by_class(train, self.name()) if len(rows)], seeded(self.seed)
        smallest, drawn, weights = min(groups, key=len, default=()), [np.empty(0, np.intp)], [np.empty(0)]
        for rows in groups:
            keeps_all = self.spread == 0 or (self.spread < 1 and rows is smallest)
            count = len(rows) if keeps_all else int(min(len(rows), len(smallest) * self.spread))
            count = min(count, int(self.most)) if int(self.most) else count
            drawn.append(draw_until_distinct(rows, count, state))
            weights.append(np.full(count, len(rows) / max(1, count) if self.adjusts_weights else 1.0))
        return train.take(np.concatenate(drawn)).replace(weights=np.concatenate(weights))


class ClassBalancer(TrainingOnly):
    """Weights the rows so that every class weighs the same."""

    capabilities = Capabilities(classes_in_weka=("numeric", "date"), attributes=ANY_TYPE, sparse=True)
    is_seeded = False

    intervals: int = value("-num-intervals", 10, "For a numeric class, which Weka takes over", inert=True)

    def transform_training(self, train: Table, learned: Learned) -> Table:
        if np.isnan(train.class_values()).any():
            raise NotNativeError("the native ClassBalancer needs every row's class", hint="use --engine weka")
        classes, size = train.class_values().astype(np.intp), len(train.class_attribute.labels)
        totals = np.bincount(classes, train.weights, size)
        weights = in_order(totals) / size * train.weights / np.where(totals > 0, totals, 1)[classes]
        return train.replace(weights=weights)


class SMOTE(TrainingOnly):
    """Adds rows to the smallest class, each between one of its rows and a near neighbour."""

    is_in_weka = False  # Weka has it only as an add-on.
    capabilities = Capabilities(weights="refused", sparse=True)
    examples = ("-P 250 -K 3 -S 2",)

    label: int = value("-C", 0, "The class to add to, by position from 1; 0 for the smallest", at_least=0)
    neighbours: int = value("-K", 5, "The nearest rows, among which one is drawn", at_least=1)
    percent: float = value("-P", 100.0, "The new rows, as a percentage of the class", at_least=0)
    seed: int = value("-S", 1, "The seed")

    def transform_training(self, train: Table, learned: Learned) -> Table:
        label, rows = self._chosen_class(train)
        whole, fraction = divmod(self.percent / 100, 1)
        check_filling(int(len(rows) * (whole + 2) * len(train.attributes)))
        state, copies = seeded(self.seed), np.full(len(rows), int(whole))
        if extra := int(fraction * len(rows)):
            copies[shuffled(np.arange(len(rows)), state)[:extra]] += 1
        features = train.take(rows).select(train.feature_indices)
        arity = np.array([len(attribute.labels) for attribute in features.attributes], np.intp)
        values = features.to_numpy()
        values = np.where(np.isnan(values) & (arity > 0), 0, values)  # A missing label counts as the first.
        space = Space(values, np.append(0, np.cumsum(arity)), _class_shares(train))
        with job("Finding neighbours for SMOTE"):
            nearest = nearest_rows(space, min(self.neighbours, len(rows) - 1))
        made = np.insert(
            new_rows(values, arity, nearest, copies, state), train.class_index or 0, label, axis=1
        )
        return concatenate(
            [train, train.replace(values=as_sparse(made) if train.is_sparse else made, weights=None)]
        )

    def _chosen_class(self, train: Table) -> tuple[int, Indices]:
        classes, labels = train.class_values(), train.class_attribute.labels
        sizes = np.bincount(classes[~np.isnan(classes)].astype(np.intp), minlength=len(labels))
        if self.label > len(labels):
            raise UsageError(f"SMOTE -C names class {self.label}, but there are {len(labels)}")
        label = self.label - 1 if self.label else int(np.where(sizes > 0, sizes, np.inf).argmin())
        if sizes[label] < 2:
            raise DataError(
                f"SMOTE needs two rows of class {labels[label]!r} to draw between, not {sizes[label]}",
                hint="choose another class with SMOTE -C, or use supervised.Resample -B 1",
            )
        return label, np.flatnonzero(classes == label)


def _class_shares(train: Table) -> Floats:
    """For each label of each nominal attribute, the share of each class among its rows."""
    classes, size = train.class_values(), len(train.class_attribute.labels)
    nominal = [at for at in train.feature_indices if train.attributes[at].is_nominal]
    known, parts = ~np.isnan(classes), [np.empty((0, size))]
    for index, column in zip(nominal, whole_columns(train, nominal), strict=True):
        places = (np.nan_to_num(column[known]) * size + classes[known]).astype(np.intp)
        counts = np.bincount(places, minlength=len(train.attributes[index].labels) * size).reshape(-1, size)
        parts.append(counts / np.maximum(counts.sum(axis=1, keepdims=True), 1))
    return np.concatenate(parts)
