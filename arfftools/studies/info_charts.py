"""The histograms, scatter matrix and correlations of a data set, for as many attributes as fit."""

from __future__ import annotations

import numpy as np

from arfftools.core.table import Table
from arfftools.report.blocks import Block, Correlations, Grid, Histograms, Paragraph, ScatterMatrix
from arfftools.report.content import Section
from arfftools.studies.info_columns import (
    SEED,
    Groups,
    Placed,
    class_groups,
    correlations,
    most_telling,
    placed,
    sampled_rows,
)

Pair = tuple[str, str, float]

_HISTOGRAMS, _HISTOGRAMS_IN_A_FIGURE = 24, 12
_SCATTERED, _POINTS = 6, 2_000
_SHADED, _SEARCHED, _LISTED_PAIRS, _CORRELATED_CELLS = 16, 300, 10, 3_000_000


def chart_sections(table: Table, varied: list[int]) -> tuple[list[Section], list[int], list[Pair]]:
    """The sections; `varied` with the class first and then the most telling; the strongest correlations."""
    groups = class_groups(table)
    target = [at for at in varied if at == table.class_index]
    ranked = [*target, *most_telling(table, [at for at in varied if at not in target], groups)]
    columns = {at: placed(table.attributes[at], table.column(at)) for at in ranked[:_HISTOGRAMS]}
    # Colour shows a nominal class already, and numbers scatter better than labels.
    plotted = [at for at in columns if at not in target or table.attributes[at].is_numeric]
    plotted = sorted(plotted, key=lambda at: table.attributes[at].is_nominal)[:_SCATTERED]
    histograms = _histograms([columns[at] for at in sorted(columns)], groups, _colouring(table, groups))
    if len(ranked) - len(target) > _SCATTERED - len(set(target) & set(plotted)):
        order = "each say most about the class" if groups.names else "are spread most evenly"
        choice = (
            f"Where a chart has no room for all {len(ranked):,} attributes that vary, it shows those that"
        )
        left_out = f" The histograms leave out {len(ranked) - len(columns):,}." * (len(columns) < len(ranked))
        histograms.append(Paragraph(f"{choice} {order}.{left_out}"))
    scatter = _scatter(table, [columns[at] for at in sorted(plotted)], groups)
    shaded, pairs = _correlations(table, [at for at in ranked if table.attributes[at].is_numeric])
    sections = [
        Section("Histograms", histograms, in_terminal=False),
        Section("Scatter matrix", scatter, in_terminal=False),
        Section("Correlations", shaded),
    ]
    return [section for section in sections if section.blocks], ranked, pairs


def _colouring(table: Table, groups: Groups) -> str:
    return f", coloured by {table.class_attribute.name!r}" if groups.names else ""


def _rows_text(table: Table, used: int) -> str:
    return "all rows" if used == len(table) else f"{used:,} of {len(table):,} rows, drawn with seed {SEED}"


def _histograms(columns: list[Placed], groups: Groups, colouring: str) -> list[Block]:
    def counts(column: Placed) -> list[list[int]]:
        known, size = ~np.isnan(column.places), max(1, len(groups.names))
        bins = np.minimum(column.places[known] * column.bins, column.bins - 1).astype(np.intp)
        found = np.bincount(groups.members[known] * column.bins + bins, minlength=size * column.bins)
        return [row.tolist() for row in found.reshape(size, -1)]

    step, caption = (
        _HISTOGRAMS_IN_A_FIGURE,
        f"The number of rows at each value{colouring}. All rows are counted.",
    )
    parts = [columns[start : start + step] for start in range(0, len(columns), step)]
    return [
        Histograms([each.scale for each in part], list(map(counts, part)), groups.names, caption)
        for part in parts
    ]


def _scatter(table: Table, columns: list[Placed], groups: Groups) -> list[Block]:
    if len(columns) < 2:
        return []
    rows, random, places = sampled_rows(table, _POINTS), np.random.default_rng(SEED), []
    for column in columns:
        jitter = random.uniform(-0.3, 0.3, len(rows)) / column.bins * column.scale.is_nominal
        places.append((column.places[rows] + jitter).round(4).tolist())
    caption = (
        f"Each pair of {len(columns)} attributes{_colouring(table, groups)}, "
        f"for {_rows_text(table, len(rows))}."
        + " Rows that share a label are spread out a little."
        * any(each.scale.is_nominal for each in columns)
    )
    scales = [column.scale for column in columns]
    return [ScatterMatrix(scales, places, groups.members[rows].tolist(), groups.names, caption)]


def _correlations(table: Table, numeric: list[int]) -> tuple[list[Block], list[Pair]]:
    if len(searched := numeric[:_SEARCHED]) < 2:
        return [], []
    rows = sampled_rows(table, _CORRELATED_CELLS // len(searched))
    part = table.select(searched).take(np.sort(rows))
    found, names = correlations(part.to_numpy()), part.names
    ones, others = np.nonzero(np.triu(~np.isnan(found), 1))
    strongest = np.argsort(-np.abs(found[ones, others]), kind="stable")[:_LISTED_PAIRS]
    pairs = [(names[ones[at]], names[others[at]], float(found[ones[at], others[at]])) for at in strongest]
    shown = np.argsort(searched[:_SHADED])

    def which(count: int) -> str:
        return f"{'the' if count == len(numeric) else f'{count} of the'} {len(numeric):,} numeric attributes"

    shaded = Correlations(
        [names[at] for at in shown],
        found[np.ix_(shown, shown)].round(4).tolist(),
        f"Pearson's correlation between {which(len(shown))}, over {_rows_text(table, len(rows))}. "
        "A pair leaves out the rows that lack either value.",
    )
    listed = Grid(
        ["Attribute", "With", "Correlation"],
        [[one, other, f"{r:z.3f}"] for one, other, r in pairs],
        f"The strongest correlations among {which(len(searched))}.",
    )
    return [shaded, *[listed] * bool(pairs)], pairs
