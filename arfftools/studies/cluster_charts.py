"""Pictures of a clustering: its rows in two dimensions, its choice of a number, and its dendrogram."""

import heapq
from collections import Counter
from collections.abc import Iterator

import numpy as np

from arfftools.core.clustering import Clustering
from arfftools.core.table import Table, cell_text
from arfftools.filters.cells import whole_columns
from arfftools.report.blocks import Block, Chart, Dendrogram, Series
from arfftools_native.arrays import Floats, Indices

_PLOTTED_ROWS = 1_500
_PLOTTED_CLUSTERS = 8  # As many as there are colours.
_PROJECTED_COLUMNS = 50
_INDICATED_LABELS = 5
_DRAWN_LEAVES = 50


def cluster_charts(clustering: Clustering, table: Table) -> list[Block]:
    """`table` holds the training rows, with their class if one was left out."""
    blocks: list[Block] = list(_scatter_plots(clustering, table))
    if len(trials := clustering.trials) > 1:
        scores = Series("Log likelihood", list(range(1, len(trials) + 1)), trials, "marked")
        caption = "The mean log likelihood of held-out rows. Clusters are added while it rises."
        blocks.append(Chart([scores], "Clusters", "Log likelihood", caption))
    if clustering.merges and clustering.cluster_count <= _DRAWN_LEAVES:
        blocks.append(dendrogram(clustering, table))
    return blocks


def _scatter_plots(clustering: Clustering, table: Table) -> Iterator[Chart]:
    rows = np.sort(np.random.default_rng(0).permutation(len(table))[:_PLOTTED_ROWS])
    owners, sample = clustering.assignments[rows], table.take(rows)
    columns = sorted(_columns(sample), key=lambda column: -_separation(column[1], owners))
    which = f" {len(rows):,} of the {len(table):,} rows are shown." * (len(rows) < len(table))
    if len(numeric := [(name, values) for name, values in columns if name is not None]) >= 2:
        (across, xs), (up, ys) = numeric[:2]
        caption = f"The two numeric attributes in which the clusters differ most.{which}"
        yield Chart(_by_cluster(xs, ys, owners, clustering.sizes), across, up, caption)
    if len(columns) > 2:
        scaled = np.column_stack([_standardised(values) for _, values in columns[:_PROJECTED_COLUMNS]])
        left, sizes, _ = np.linalg.svd(scaled, full_matrices=False)
        xs, ys = (left[:, :2] * sizes[:2]).T.round(3)
        names = [f"Component {at + 1} ({sizes[at] ** 2 / (sizes**2).sum():.0%} of variance)" for at in (0, 1)]
        some = f"{_PROJECTED_COLUMNS} most telling " * (len(columns) > _PROJECTED_COLUMNS)
        caption = f"The first two principal components of the {some}standardised attributes.{which}"
        yield Chart(_by_cluster(xs, ys, owners, clustering.sizes), names[0], names[1], caption)


def _columns(table: Table) -> Iterator[tuple[str | None, Floats]]:
    """Each numeric attribute that varies, by name, and without a name an indicator of each common label."""
    for at, values in zip(table.feature_indices, whole_columns(table, table.feature_indices), strict=True):
        attribute, known = table.attributes[at], values[is_known := np.abs(values) < 1e100]
        if not len(known) or known.min() == known.max():
            continue
        if attribute.is_numeric:
            yield attribute.name if attribute.type == "numeric" else None, np.where(is_known, values, np.nan)
        elif attribute.is_nominal:
            common = Counter(known.tolist()).most_common(_INDICATED_LABELS)
            yield from (
                (None, 1.0 * (values == code)) for code, _ in common[: 1 if len(common) == 2 else None]
            )


def _standardised(values: Floats) -> Floats:
    return np.asarray(np.nan_to_num((values - np.nanmean(values)) / (np.nanstd(values) or 1)))


def _separation(values: Floats, owners: Indices) -> float:
    """The part of a column's variance that lies between the clusters."""
    return float((np.bincount(owners, _standardised(values)) ** 2 / np.maximum(np.bincount(owners), 1)).sum())


def _by_cluster(xs: Floats, ys: Floats, owners: Indices, sizes: Indices) -> list[Series]:
    numbers = np.flatnonzero(sizes)
    if len(numbers) > _PLOTTED_CLUSTERS:
        numbers = np.sort(np.argsort(-sizes, kind="stable")[: _PLOTTED_CLUSTERS - 1])
    groups = {f"Cluster {number}": owners == number for number in numbers}
    if others := np.count_nonzero(sizes) - len(numbers):
        groups[f"{others:,} others"] = ~np.isin(owners, numbers)
    is_known = ~np.isnan(xs + ys)
    return [
        Series(name, xs[own & is_known].tolist(), ys[own & is_known].tolist(), "scatter")
        for name, own in groups.items()
    ]


def dendrogram(clustering: Clustering, table: Table) -> Dendrogram:
    """The highest merges. A leaf is a row, or else stands for all the rows below it."""
    rows = len(table)
    merges = dict(enumerate(clustering.merges, rows))

    def members(node: int) -> list[int]:
        below = [node]
        for each in below:
            below += merges[each][:2] if each in merges else ()
        return [each for each in below if each not in merges]

    merged = {side for merge in clustering.merges for side in merge[:2]}
    tops = (node for node in range(rows + len(merges)) if node not in merged)
    roots = sorted((int(clustering.assignments[members(node)[0]]), node) for node in tops)
    waiting, opened = sorted((-merges[node].height, node) for _, node in roots if node in merges), set[int]()
    while waiting and len(roots) + len(opened) < _DRAWN_LEAVES:
        opened.add(node := heapq.heappop(waiting)[1])
        for side in filter(merges.__contains__, merges[node][:2]):
            heapq.heappush(waiting, (-merges[side].height, side))
    parents, heights, labels = list[int](), list[float](), list[str]()
    stack = [(node, -1) for _, node in reversed(roots)]
    while stack:
        node, parent = stack.pop()
        stack += [(side, len(parents)) for side in merges[node][1::-1]] if node in opened else []
        parents.append(parent)
        heights.append(merges[node].height if node in merges else 0.0)
        labels.append("" if node in opened else _leaf_label(table, members(node)))
    caption = "The order in which rows were merged into clusters." + bool(waiting) * (
        " A triangle stands for several rows, and reaches as far as their last merge."
    )
    return Dendrogram(parents, heights, labels, [f"Cluster {number}" for number, _ in roots], caption)


def _leaf_label(table: Table, rows: list[int]) -> str:
    """With the class, or else with the first string attribute, which is likely to be a name."""
    text = f"row {rows[0] + 1:,}" if len(rows) == 1 else f"{len(rows):,} rows"
    strings = (at for at, each in enumerate(table.attributes) if each.type == "string" and len(rows) == 1)
    if (at := next(strings, table.class_index)) is None:
        return text
    values = Counter(cell_text(value, table.attributes[at]) for value in table.column(at)[rows])
    ((commonest, count),) = values.most_common(1)
    return f"{text}: {f'{count:,} ' * (count < len(rows))}{commonest}"
