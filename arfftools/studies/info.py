"""A look at a data set, as the Explorer's Preprocess and Visualize tabs give it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from arfftools.core.atomic import PathLike
from arfftools.core.plurals import counted
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Table, cell_text
from arfftools.evaluation.sources import Source, data_name, is_path
from arfftools.formats.files import read
from arfftools.formats.frames import as_table
from arfftools.formats.options import ReadOptions, check_options
from arfftools.prepare.summary import AttributeSummary, Summary, summarize
from arfftools.report.blocks import Block, Chart, Grid, Paragraph, Series
from arfftools.report.content import Section
from arfftools.report.model import Report
from arfftools.report.provenance import provenance
from arfftools.studies.info_charts import chart_sections
from arfftools.studies.info_columns import SEED

_LISTED_ATTRIBUTES, _NAMED_ATTRIBUTES, _CHARTED_GAPS = 100, 8, 20


def info_report(data: Source, *, class_attribute: int | str | None = None, **reading: Any) -> Report:
    """Draw a data set: histograms by class, a scatter matrix, correlations and missing values.

    Parameters
    ----------
    data
        A path, table or data frame. Of a large one, the report shows a part, and says which.
    class_attribute
        The attribute that colours the rows, if not the data's own class or the last.
    **reading
        The options of `read`.

    Returns
    -------
    Report
        Its `results` hold the counts of missing values and the strongest correlations.

    Examples
    --------
    >>> arfftools.info_report("iris.arff").save("iris.html")
    """
    check_options(reading, ReadOptions)
    if is_path(data):
        chosen: dict[str, Any] = {} if class_attribute is None else {"class_attribute": class_attribute}
        table = read(data, **(reading | chosen))
    else:
        table = as_table(data) if class_attribute is None else as_table(data).with_class(class_attribute)
    return report_on(table, summarize(table), data if is_path(data) else None)


def report_on(table: Table, summary: Summary, path: PathLike | None) -> Report:
    """`info_report`, for a table that has been read and summarised already."""
    target = None if table.class_index is None else table.class_attribute.name
    varied = [at for at, each in enumerate(summary.attributes) if _varies(each)]
    charts, ranked, pairs = chart_sections(table, varied) if varied else ([], [], [])
    first = dict.fromkeys([*ranked, *range(len(table.attributes))])
    size = f"{counted(len(table), 'row')}, {counted(len(table.attributes), 'attribute')}"
    return Report(
        title=f"A look at {data_name(path, table)}",
        subtitle=f"{size}, {'no class' if target is None else f'class {target!r}'}",
        sections=[
            Section("Attributes", [*_remarks(summary), _attribute_grid(summary, list(first))]),
            *charts,
            Section("Missing values", _missing_blocks(table, summary)),
        ],
        provenance=provenance({"class": target, "seed": SEED}, [path] if path else []),
        results={
            "rows": len(table),
            "class": target,
            "missing": {each.attribute.name: each.missing for each in summary.attributes if each.missing},
            "correlations": [{"attributes": [one, other], "r": r} for one, other, r in pairs],
        },
    )


def _varies(each: AttributeSummary) -> bool:
    return sum(map(bool, each.counts)) > 1 if each.attribute.is_nominal else each.minimum < each.maximum


def _remarks(summary: Summary) -> list[Block]:
    if not summary.rows:
        return [Paragraph("The data has no rows, so there is nothing to draw.")]
    empty, unordered, constant, infinite = (list[AttributeSummary]() for _ in range(4))
    for each in summary.attributes:
        if each.missing == summary.rows:
            empty.append(each)
        elif not (each.attribute.is_nominal or each.attribute.is_numeric):
            unordered.append(each)
        elif not _varies(each):
            constant.append(each)
        elif math.isinf(each.minimum) or math.isinf(each.maximum):
            infinite.append(each)
    kinds = {
        "Not drawn, since every value is missing": empty,
        "Not drawn, since they hold text or bags": unordered,
        "Not drawn, since they never vary": constant,
        "The charts leave out the infinite values of": infinite,
    }
    remarks = [f"{reason}: {_named(found)}." for reason, found in kinds.items() if found]
    if summary.total_weight != summary.rows:
        remarks.append("The rows have weights, but here each counts once.")
    return [Paragraph(remark) for remark in remarks]


def _named(attributes: Sequence[AttributeSummary]) -> str:
    names = ", ".join(repr(each.attribute.name) for each in attributes[:_NAMED_ATTRIBUTES])
    return names + f" and {len(attributes) - _NAMED_ATTRIBUTES:,} more" * (
        len(attributes) > _NAMED_ATTRIBUTES
    )


def _attribute_grid(summary: Summary, ranked: list[int]) -> Grid:
    rows = []
    for at in sorted(ranked[:_LISTED_ATTRIBUTES]):
        each, attribute = summary.attributes[at], summary.attributes[at].attribute
        kind = counted(len(attribute.labels), "label") if attribute.is_nominal else attribute.type
        figures = [
            "" if math.isnan(figure) else cell_text(figure, attribute) if kind == "date" else f"{figure:.6g}"
            for figure in (each.minimum, each.maximum, *[each.mean, each.deviation] * (kind == "numeric"))
        ]
        rows.append([str(at + 1), attribute.name, kind, f"{each.missing:,}", *figures])
    caption = "The attributes."
    if len(rows) < len(ranked):
        caption = (
            f"{len(rows)} of {len(ranked):,} attributes, chosen as for the charts. info --all lists them all."
        )
    return Grid(
        ["No.", "Attribute", "Type", "Missing", "Minimum", "Maximum", "Mean", "Std dev"], rows, caption
    )


def _missing_blocks(table: Table, summary: Summary) -> list[Block]:
    gappy = sorted((each for each in summary.attributes if each.missing), key=lambda each: -each.missing)
    if not gappy:
        return [Paragraph("No value is missing.")]
    if isinstance(values := table.values, SparseRows):
        rows = len(np.unique(values.entry_rows()[np.isnan(values.data)]))
    else:
        rows = int(np.isnan(values).any(axis=1).sum())
    shown = gappy[:_CHARTED_GAPS]
    shares = [100 * each.missing / len(table) for each in shown]
    bars = Series("missing", [each.attribute.name for each in shown], shares, "bars")
    which = (
        f"the {len(shown)} attributes with the most" if len(shown) < len(gappy) else "each attribute with any"
    )
    return [
        Paragraph(
            f"{counted(sum(each.missing for each in gappy), 'missing value')}, in "
            f"{counted(len(gappy), 'attribute')} and {counted(rows, 'row')} "
            f"({rows / len(table):.1%} of all rows)."
        ),
        Chart([bars], y_label="% of rows", caption=f"Missing values in {which}."),
    ]
