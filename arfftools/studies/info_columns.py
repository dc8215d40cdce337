"""Columns made ready to draw: which to show, where their values lie on an axis, and the rows' colours."""

from __future__ import annotations

import itertools
from dataclasses import dataclass

import numpy as np

from arfftools.core.sparse import SparseRows, as_sparse
from arfftools.core.table import Attribute, Table, cell_text
from arfftools.report.blocks import Scale
from arfftools_native.arrays import Floats, Indices

SEED = 1
MOST_LABELS = 10  # On an axis.
_MOST_GROUPS = 8  # As many as there are colours that can be told apart.
_MOST_BINS, _SCORING_BINS = 24, 12
_SCORED_ROWS, _SCORED_CELLS = 50_000, 5_000_000


@dataclass(frozen=True)
class Placed:
    """A column's values from 0 to 1 along its `scale`, which has room for `bins` bars. NaN is not drawn."""

    scale: Scale
    places: Floats
    bins: int


@dataclass(frozen=True)
class Groups:
    """Each row's colour, by its class. Without a class there are no `names`, and all rows are group 0."""

    names: list[str]
    members: Indices


def sampled_rows(table: Table, most: int) -> Indices:
    """At most this many rows, always the same ones, in a random order."""
    return np.random.default_rng(SEED).choice(len(table), min(len(table), most), replace=False)


def placed(attribute: Attribute, values: Floats) -> Placed:
    """For a nominal, numeric or date column."""
    if attribute.is_nominal:
        names, codes = _commonest(attribute, values, MOST_LABELS)
        middles = (np.arange(len(names)) + 0.5) / len(names)
        return Placed(
            Scale(attribute.name, middles.tolist(), names, True), (codes + 0.5) / len(names), len(names)
        )
    values = np.where(np.isfinite(values), values, np.nan)
    known = values[~np.isnan(values)]
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 0.0)
    bins, margin, marked = (
        int(np.clip(np.sqrt(len(known)), 5, _MOST_BINS)),
        0.0,
        [low, low / 2 + high / 2, high],
    )
    end = high
    if high - low < 1000 and max(-low, high) < 1e15 and np.all(known == known.round()):
        # Each bar takes equally many whole numbers, or some would stand out for no reason.
        each = -(-(high - low + 1) // (_MOST_BINS if high - low < _MOST_BINS else bins))
        bins, margin, marked[1] = int(-(-(high - low + 1) // each)), 0.5, round(marked[1])
        end = low + bins * each - 1
    marked = sorted(set(marked))
    texts = _distinct_texts(attribute, marked)
    if len(texts) == 3 and max(map(len, texts)) > 8:
        del marked[1], texts[1]

    def along(numbers: Floats) -> Floats:  # Halved, since a range can be too wide for a float.
        return (numbers / 2 - (low - margin) / 2) / ((end + margin) / 2 - (low - margin) / 2 or 1)

    return Placed(Scale(attribute.name, along(np.array(marked)).tolist(), texts), along(values), bins)


def class_groups(table: Table) -> Groups:
    """The commonest labels, or the quarters of a numeric class."""
    target = None if table.class_index is None else table.class_attribute
    if target is None or not (target.is_nominal or target.is_numeric):
        return Groups([], np.zeros(len(table), np.intp))
    values = table.class_values()
    is_missing = np.isnan(values)
    if target.is_nominal:
        names, codes = _commonest(target, values, _MOST_GROUPS - int(is_missing.any()))
    else:
        finite = values[np.isfinite(values)]
        cuts = np.unique(np.quantile(finite, [0.25, 0.5, 0.75], method="lower")) if len(finite) else finite
        cuts = cuts[cuts < finite.max(initial=-np.inf)]
        if not len(cuts):
            return Groups([], np.zeros(len(table), np.intp))
        texts = _distinct_texts(target, cuts.tolist())
        between = [f"over {lower}, up to {upper}" for lower, upper in itertools.pairwise(texts)]
        names, codes = [f"up to {texts[0]}", *between, f"over {texts[-1]}"], cuts.searchsorted(values) * 1.0
    members = np.where(is_missing, len(names), codes).astype(np.intp)
    return Groups([*names, *["(missing)"] * int(is_missing.any())], members)


def most_telling(table: Table, columns: list[int], groups: Groups) -> list[int]:
    """`columns`, first those whose histograms say most about the groups, or without groups the most even."""
    values = table.values
    row_cells = 1 + len(values.data) // len(table) if isinstance(values, SparseRows) else values.shape[1]
    rows = sampled_rows(table, min(_SCORED_ROWS, max(200, _SCORED_CELLS // row_cells)))
    cells, members = as_sparse(table.take(rows).select(columns).values), groups.members[rows]
    # Only the columns that have a value other than 0 take any room.
    is_used = np.bincount(cells.indices, minlength=len(columns)) > 0
    owners, data = (
        (is_used.cumsum() - 1)[cells.indices],
        np.where(np.isfinite(cells.data), cells.data, np.nan),
    )
    used = np.flatnonzero(is_used)
    has_zero = np.bincount(owners, minlength=len(used)) < len(rows)
    low, high = np.where(has_zero, 0, np.inf), np.where(has_zero, 0, -np.inf)
    np.fmin.at(low, owners, data)
    np.fmax.at(high, owners, data)

    def bins(numbers: Floats, of: Indices) -> Indices:
        with np.errstate(all="ignore"):
            places = (numbers / 2 - low[of] / 2) / (high / 2 - low / 2)[of] * _SCORING_BINS
        return np.where(np.isnan(places), _SCORING_BINS, places.clip(0, _SCORING_BINS - 1)).astype(np.intp)

    sizes, every = np.bincount(members), np.arange(len(used))
    shape = len(used), _SCORING_BINS + 1, len(sizes)
    slots = np.ravel_multi_index((owners, bins(data, owners), members[cells.entry_rows()]), shape)
    counts = np.bincount(slots, minlength=int(np.prod(shape))).reshape(shape)
    counts[every, bins(np.zeros(len(used)), every)] += sizes - counts.sum(axis=1)
    scores = np.full(len(columns), -np.inf)
    scores[used] = _entropy(counts.sum(axis=2))
    if groups.names:
        scores[used] += _entropy(sizes[np.newaxis]) - _entropy(counts.reshape(-1, shape[1] * shape[2]))
        # What chance alone would score, which grows with the bins in use (Miller and Madow).
        filled = np.count_nonzero(counts.any(axis=2), axis=1)
        scores[used] -= (filled - 1) * (np.count_nonzero(sizes) - 1) / (2 * len(rows))
    return [columns[at] for at in np.argsort(-scores, kind="stable")]


def correlations(values: Floats) -> Floats:
    """Pearson's r for each pair of columns, over the rows in which both are finite. NaN if undefined."""
    known = np.isfinite(values)
    cells, present = np.where(known, values, 0), known.astype(float)
    with np.errstate(all="ignore"):
        cells = np.ldexp(cells, -np.frexp(np.abs(cells).max(axis=0))[1])  # Squares must not overflow.
        cells = np.where(known, cells - cells.sum(axis=0) / present.sum(axis=0), 0)
        pairs, sums, squares = present.T @ present, cells.T @ present, (cells**2).T @ present
        spread = squares - sums**2 / pairs
        spread[~(spread > 1e-12 * squares) | (pairs < 3)] = np.nan
        found: Floats = (cells.T @ cells - sums * sums.T / pairs) / np.sqrt(spread * spread.T)
    return found.clip(-1, 1)


def _entropy(counts: Indices) -> Floats:
    shares = counts / counts.sum(axis=1, keepdims=True)
    entropies: Floats = -(shares * np.log(shares, where=shares > 0, out=np.zeros(shares.shape))).sum(axis=1)
    return entropies


def _commonest(attribute: Attribute, values: Floats, most: int) -> tuple[list[str], Floats]:
    """At most this many names, the last of which may stand for all the rarer labels, and each value's."""
    labels, is_known = attribute.labels, ~np.isnan(values)
    if len(labels) <= most:
        return list(labels), values
    known = values[is_known].astype(np.intp)
    kept = np.sort(np.argsort(-np.bincount(known, minlength=len(labels)), kind="stable")[: most - 1])
    places, codes = np.full(len(labels), len(kept)), values.copy()
    places[kept] = np.arange(len(kept))
    codes[is_known] = places[known]
    return [*(labels[at] for at in kept), f"({len(labels) - len(kept):,} others)"], codes


def _distinct_texts(attribute: Attribute, values: list[float]) -> list[str]:
    """With no more detail than tells them apart."""
    if attribute.type == "date":
        whole = [cell_text(value, attribute).replace("T", "\n") for value in values]
        days = [text.partition("\n")[0] for text in whole]
        return days if len(set(days)) == len(days) else whole
    for digits in range(4, 18):
        texts = [
            f"{value:,.0f}" if digits == 4 and 1e3 <= abs(value) < 1e9 else f"{value:.{digits}g}"
            for value in values
        ]
        if len(set(texts)) == len(texts):
            break
    return texts
