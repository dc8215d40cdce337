"""The report of an attribute ranking."""

from collections.abc import Sequence
from typing import Any

from arfftools.core.fitted import Engine
from arfftools.core.scheme import Scheme
from arfftools.evaluation.sources import Source, is_path, load
from arfftools.report.blocks import Block, Chart, Grid, Series
from arfftools.report.content import Section
from arfftools.report.model import Report
from arfftools.report.provenance import provenance
from arfftools.selection.ranking import INFORMATION_GAIN, rank_attributes
from arfftools.selection.results import RankedAttribute

CHARTED = 20


def rank_report(
    data: Source,
    evaluator: str = INFORMATION_GAIN,
    *,
    engine: Engine | None = None,
    top: int | None = None,
    class_attribute: int | str | None = None,
    ignore: Sequence[str] = (),
    **reading: Any,
) -> Report:
    """Rank a table's attributes, as the `rank` command does.

    Parameters
    ----------
    data
        A path, table or data frame.
    evaluator, engine
        As for `rank_attributes`.
    top
        Show only this many of the best.
    class_attribute, ignore, **reading
        As for `select`.

    Returns
    -------
    Report
        Its `results["ranking"]` has each attribute's `name`, `merit` and `position`, which counts from 1.
    """
    table = load(data, class_attribute=class_attribute, ignore=ignore, **reading)
    ranking = rank_attributes(table, evaluator, engine=engine)
    shown, target = ranking.attributes[:top], table.class_attribute.name
    measure = "Information gain, bits" if Scheme.parse(evaluator).short_name == INFORMATION_GAIN else "Merit"
    grid = Grid(
        ["Rank", measure, "Position", "Attribute"],
        [[str(rank), f"{one.merit:.5f}", str(one.index + 1), one.name] for rank, one in enumerate(shown, 1)],
    )
    options = {"evaluator": ranking.evaluator, "engine": ranking.engine, "class": target}
    return Report(
        title=f"Attributes of {table.relation}, ranked",
        subtitle=f"{ranking.evaluator} on the {ranking.engine} engine; {len(table):,} rows, class {target!r}",
        sections=[
            Section("Best attributes", merit_charts(shown, measure), in_terminal=False),
            Section("Ranking", [grid]),
        ],
        provenance=provenance(options, filter(is_path, [data]), used_weka=ranking.engine == "weka"),
        results={**options, "ranking": ranking_results(shown)},
    )


def merit_charts(ranking: Sequence[RankedAttribute], measure: str) -> list[Block]:
    """A chart of the best attributes, if there are any."""
    best = ranking[:CHARTED]
    bars = Series(measure, [one.name for one in best], [one.merit for one in best], "bars")
    caption = f"The best {len(best)} of {len(ranking):,}." if len(best) < len(ranking) else "The ranking."
    return [Chart([bars], y_label=measure, caption=caption)] if best else []


def ranking_results(ranking: Sequence[RankedAttribute]) -> list[dict[str, Any]]:
    return [{"name": one.name, "position": one.index + 1, "merit": one.merit} for one in ranking]
