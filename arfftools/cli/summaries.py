"""A data set's summary as text and as JSON."""

import math
import sys
from typing import Any

import numpy as np

from arfftools.prepare.summary import AttributeSummary, Summary
from arfftools.report.blocks import Grid
from arfftools.report.cells import printable
from arfftools.report.terminal import grid_text

_MOST_ATTRIBUTES, _MOST_CLASSES, _MOST_LABELS, _LONGEST_TEXT = 100, 30, 3, 40


def summary_fields(summary: Summary) -> dict[str, Any]:
    header = summary.header
    return {
        "relation": header.relation,
        "rows": summary.rows,
        "total_weight": summary.total_weight,
        "sparse": summary.sparse,
        "class": None if header.class_index is None else header.class_attribute.name,
        "histograms_sampled": summary.sampled,
        "attributes": [_attribute_fields(each) for each in summary.attributes],
    }


def summary_text(summary: Summary, *, everything: bool) -> str:
    header, width = summary.header, len(summary.attributes)
    facts = [
        f"{summary.rows:,} rows",
        f"{width:,} attributes",
        f"{sum(each.missing for each in summary.attributes):,} missing values",
    ]
    facts += ["sparse"] * summary.sparse
    facts += [f"total weight {summary.total_weight:,.6g}"] * (summary.total_weight != summary.rows)
    shown = (
        range(width) if everything or width <= _MOST_ATTRIBUTES else [*range(_MOST_ATTRIBUTES - 1), width - 1]
    )
    rows = [[str(index + 1), *_attribute_row(summary.attributes[index], summary.rows)] for index in shown]
    columns = ["", "attribute", "type", "missing", "values", "mean", "std dev", "histogram"]
    parts = [printable(f"{_short(header.relation, 100)}: {', '.join(facts)}"), grid_text(Grid(columns, rows))]
    if len(rows) < width:
        parts.append(f"{width - len(rows):,} attributes are not listed; --all shows them.")
    if header.class_index is not None and header.class_attribute.is_nominal:
        parts.append(_class_balance(summary.attributes[header.class_index]))
    return "\n\n".join(parts)


def _attribute_fields(summary: AttributeSummary) -> dict[str, Any]:
    attribute = summary.attribute
    fields: dict[str, Any] = {"name": attribute.name, "type": attribute.type, "missing": summary.missing}
    if attribute.is_nominal:
        fields |= {"labels": attribute.labels, "counts": summary.counts}
    elif attribute.is_numeric:
        fields |= {
            "min": summary.minimum,
            "max": summary.maximum,
            "mean": summary.mean,
            "std": summary.deviation,
        }
        fields["histogram"] = summary.counts
    if attribute.type == "date":
        fields["date_format"] = attribute.date_format
    return fields


def _share(part: int, whole: int) -> str:
    """A whole percentage that never rounds some to none or to all."""
    text = f"{part / whole:.0%}"
    return text if part in (0, whole) else {"0%": "<1%", "100%": ">99%"}.get(text, text)


def _attribute_row(summary: AttributeSummary, rows: int) -> list[str]:
    attribute, values, moments = summary.attribute, "", ["", ""]
    missing = f"{summary.missing:,} ({_share(summary.missing, rows)})" if summary.missing else "0"
    if attribute.is_nominal:
        labels = ", ".join(_short(label, 16) for label in attribute.labels[:_MOST_LABELS])
        values = (
            f"{{{labels}}}"
            if len(attribute.labels) <= _MOST_LABELS
            else f"{{{labels}, ...}} ({len(attribute.labels):,})"
        )
    elif attribute.type == "relational":
        values = f"bags of {len(attribute.inner):,} attributes"
    elif attribute.type == "date" and summary.counts:
        from arfftools.formats.flattening import iso_dates

        values = " to ".join(map(str, iso_dates(np.array([summary.minimum, summary.maximum]), attribute)))
    elif summary.counts:
        values = f"{summary.minimum:.7g} to {summary.maximum:.7g}"
        moments = ["" if math.isnan(value) else f"{value:.5g}" for value in (summary.mean, summary.deviation)]
    return [_short(attribute.name), attribute.type, missing, values, *moments, _bars(summary.counts[:20])]


def _class_balance(summary: AttributeSummary) -> str:
    counts = list(zip(summary.attribute.labels, summary.counts, strict=True))
    total = max(1, sum(summary.counts))
    if len(counts) > _MOST_CLASSES:
        counts.sort(key=lambda pair: -pair[1])
        others = counts[_MOST_CLASSES - 1 :]
        counts[_MOST_CLASSES - 1 :] = [(f"({len(others):,} others)", sum(count for _, count in others))]
    rows = [[_short(label), f"{count:,}", f"{count / total:.1%}"] for label, count in counts]
    return grid_text(Grid([_short(summary.attribute.name), "rows", "share"], rows))


def _bars(counts: tuple[int, ...]) -> str:
    levels = " ▁▂▃▄▅▆▇█" if (sys.stdout.encoding or "").lower().startswith("utf") else " .:-=+*%#"
    return "".join(levels[math.ceil(8 * count / max(*counts, 1))] for count in counts)


def _short(text: str, longest: int = _LONGEST_TEXT) -> str:
    return text if len(text) <= longest else f"{text[: longest - 3]}..."
