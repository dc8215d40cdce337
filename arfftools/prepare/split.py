"""Dividing rows into training and test sets that share a header and a class balance."""

import math
from collections.abc import Iterator

import numpy as np

from arfftools.core.errors import DataError, UsageError, note
from arfftools.core.matching import label_codes
from arfftools.core.table import Data, Table
from arfftools.formats.frames import as_table
from arfftools_native.arrays import Flags, Indices
from arfftools_native.weka.folds import stratified_folds
from arfftools_native.weka.java_random import seeded, shuffled

# A part's size breaks ties between classes' claims, until the part is full; then it outweighs them.
_TIE_BREAK = 0.001


def split(
    table: Data, percent: float = 66, *, group: int | str | None = None, stratify: bool = True, seed: int = 1
) -> tuple[Table, Table]:
    """Divide the rows into a training part and a test part.

    Parameters
    ----------
    table
        A table, or a pandas or polars data frame.
    percent
        The training part's share, between 0 and 100.
    group
        An attribute. Rows that share its value stay on one side.
    stratify
        Keep the balance of a nominal class in every part.
    seed
        The same seed always gives the same parts.

    Returns
    -------
    train, test
        Both keep the table's row order.

    Examples
    --------
    >>> train, test = arfftools.split(iris, 80)
    >>> len(train), len(test)
    (120, 30)
    """
    table = as_table(table)
    size, balanced = training_size(table, percent), table if stratify else table.with_class(None)
    if group is None:
        training = _share_of_each(strata(balanced), size, seed)
    else:
        shares = [percent / 100, (100 - percent) / 100]
        training = parts_by_group(balanced, group_codes(table, group), shares, seed) == 0
    return table.take(training), table.take(~training)


def split_folds(
    table: Data, folds: int = 10, *, group: int | str | None = None, stratify: bool = True, seed: int = 1
) -> Iterator[tuple[Table, Table]]:
    """Divide the rows into folds for cross-validation.

    Parameters
    ----------
    table
        A table, or a pandas or polars data frame.
    folds
        How many.
    group, stratify, seed
        As for `split`. Without `group`, the folds are those that Weka draws with this seed.

    Returns
    -------
    iterator of (train, test)
        A pair for each fold.
    """
    table = as_table(table)
    if not 2 <= folds <= len(table):
        raise UsageError(
            f"{len(table):,} rows cannot be dealt into {folds:,} folds",
            hint="ask for 2 or more, but no more than rows",
        )
    groups, fold_of = None if group is None else group_codes(table, group), np.empty(len(table), np.intp)
    order = shuffled(np.arange(len(table)), seeded(seed))
    balanced = table if stratify else table.with_class(None)
    for fold, rows in enumerate(dealt(balanced, order, folds, groups, seed)):
        fold_of[rows] = fold
    return ((table.take(fold_of != fold), table.take(fold_of == fold)) for fold in range(folds))


def dealt(table: Table, order: Indices, folds: int, groups: Indices | None, seed: int) -> list[Indices]:
    """The test rows of each fold, from rows that were shuffled into `order`."""
    if groups is not None:
        parts = parts_by_group(table, groups, [1 / folds] * folds, seed)[order]
        return np.split(order[parts.argsort(kind="stable")], np.bincount(parts).cumsum()[:-1])
    if _has_nominal_class(table):
        return stratified_folds(order, table.class_values(), folds)
    return np.array_split(order, folds)


def _has_nominal_class(table: Table) -> bool:
    return table.class_index is not None and table.class_attribute.is_nominal


def strata(table: Table) -> Indices:
    """A number from 0 for each row's class, a missing one included."""
    if _has_nominal_class(table):
        return label_codes(table.class_values()) + 1
    return np.zeros(len(table), dtype=np.intp)


def _share_of_each(classes: Indices, size: int, seed: int) -> Flags:
    """`size` rows at random, shared between the classes by largest remainder."""
    counts = np.bincount(classes)
    quotas, remainders = np.divmod(counts * size, len(classes))
    # Rounding up goes first to classes that would otherwise be absent from training.
    quotas[np.lexsort((-remainders, (quotas > 0) | (counts == 0)))[: size - quotas.sum()]] += 1
    order = shuffled(np.arange(len(classes)), seeded(seed))
    order = order[np.argsort(classes[order], kind="stable")]
    chosen = np.empty(len(classes), dtype=bool)
    chosen[order] = np.arange(len(order)) < (np.cumsum(counts) - counts + quotas)[classes[order]]
    return chosen


def group_codes(table: Table, group: int | str) -> Indices:
    attribute, values = table.attributes[table.index_of(group)], table.column(group)
    if len(missing := np.flatnonzero(np.isnan(values))):
        raise DataError(
            f"row {missing[0] + 1} has no value for the group {attribute.name!r}, so its side is unknown",
            hint="fill in or remove such rows",
        )
    if attribute.type == "string":  # Its texts may repeat.
        values = np.array([attribute.label_index[text] for text in attribute.labels])[label_codes(values)]
    return np.unique(values, return_inverse=True)[1]


def parts_by_group(table: Table, groups: Indices, fractions: list[float], seed: int) -> Indices:
    """Each row's part. Groups go, large ones first, to the part furthest from its share of their classes."""
    groups, classes, shares = np.unique(groups, return_inverse=True)[1], strata(table), np.array(fractions)
    sizes, totals = np.bincount(groups), np.bincount(classes)
    if len(sizes) < len(shares):
        raise DataError(
            f"{len(sizes)} groups cannot fill {len(shares)} parts", hint="group by a column with more values"
        )
    pairs, counts = np.unique(groups * len(totals) + classes, return_counts=True)
    starts = np.searchsorted(pairs, np.arange(len(sizes) + 1) * len(totals))
    order = shuffled(np.arange(len(sizes)), seeded(seed))
    # Only the rough size decides the order, which leaves the seed a say.
    order = order[np.argsort(-np.log2(sizes[order]).astype(np.intp), kind="stable")]
    filled, rows = np.zeros((len(shares), len(totals))), np.zeros(len(shares))
    part_of = np.empty(len(sizes), dtype=np.intp)
    for remaining, group in zip(range(len(order), 0, -1), order.tolist(), strict=True):
        own = slice(starts[group], starts[group + 1])
        present, count = pairs[own] % len(totals), counts[own]
        fullness = (rows + sizes[group] / 2) / (shares * len(groups))
        # A class that lies wholly in this group cannot be balanced, and has no say.
        say = count / sizes[group] * (1 - count / totals[present])
        cost = ((filled[:, present] + count / 2) / totals[present]) @ say / shares
        cost += _TIE_BREAK * fullness + (fullness - 1).clip(min=0) / _TIE_BREAK
        if remaining <= np.count_nonzero(rows == 0):
            cost[rows > 0] = np.inf
        part_of[group] = part = cost.argmin()
        filled[part, present] += count
        rows[part] += sizes[group]
    return part_of[groups]


def training_size(table: Table, percent: float) -> int:
    """`percent` of the rows, rounded as Weka rounds it. Neither side may be empty."""
    if not 0 < percent < 100:
        raise UsageError(f"the percentage to train on must lie between 0 and 100, not {percent:g}")
    size = math.floor(len(table) * percent / 100 + 0.5)
    if size in (0, len(table)):
        raise UsageError(
            f"{percent:g}% of {len(table):,} rows leaves none to {'test' if size else 'train'} on",
            hint="give a percentage, such as 66",
        )
    if percent < 1:  # scikit-learn takes a fraction here.
        note(
            f"{percent:g} is read as {percent:g}% of the rows; for {100 * percent:g}%, give {100 * percent:g}"
        )
    return size
