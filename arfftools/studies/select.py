"""`select`: a choice of attributes as a report."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from arfftools.core.atomic import PathLike
from arfftools.core.fitted import Engine
from arfftools.evaluation.sources import Source, is_path, load
from arfftools.formats.files import write
from arfftools.report.blocks import Block, Chart, Listing, Series
from arfftools.report.content import Section
from arfftools.report.model import Report
from arfftools.report.provenance import provenance
from arfftools.selection.results import AcrossFolds, Selection
from arfftools.selection.selecting import select_attributes
from arfftools.studies.rank import CHARTED, merit_charts, ranking_results


def select(
    evaluator: str,
    data: Source,
    *,
    search: str | None = None,
    folds: int | None = None,
    seed: int = 1,
    output: PathLike | None = None,
    engine: Engine | None = None,
    class_attribute: int | str | None = None,
    ignore: Sequence[str] = (),
    **reading: Any,
) -> Report:
    """Choose the attributes that matter for the class, and report on the choice.

    Parameters
    ----------
    evaluator, search, folds, seed, engine
        As for `select_attributes`.
    data
        A path, table or data frame.
    output
        A file for the reduced data: the chosen attributes, and then the class.
    class_attribute
        A name or a position. By default it is the data's own class, or else the last attribute.
    ignore
        Columns to leave out, such as an identifier.
    **reading
        The options of `read`.

    Returns
    -------
    Report
        Its `results` hold the names that were `selected`, and their `merit` or `ranking`.

    Examples
    --------
    >>> arfftools.select("CfsSubsetEval", iris, search="GreedyStepwise").results["selected"]
    ['petal_length', 'petal_width']
    """
    table = load(data, class_attribute=class_attribute, ignore=ignore, **reading)
    found = select_attributes(table, evaluator, search, folds=folds, seed=seed, engine=engine)
    if output is not None:
        write(found.reduced, output)
    target = table.class_attribute.name
    options = {"evaluator": found.evaluator, "search": found.search, "engine": found.engine, "class": target}
    results: dict[str, Any] = {
        **options,
        "selected": found.selected,
        "merit": found.merit,
        "text": found.text,
    }
    if found.ranking is not None:
        results["ranking"] = ranking_results(found.ranking)
    if folds is not None:
        options |= {"folds": str(folds), "seed": str(seed)}
        results["across_folds"] = list(map(_fold_results, found.across_folds))
    charts = [*merit_charts(found.ranking or (), "Merit"), *_fold_charts(found, folds)]
    return Report(
        title=f"Attributes chosen from {table.relation}",
        subtitle=f"{found.evaluator} with {found.search}, {found.engine} engine; {len(table):,} rows",
        sections=[
            Section("Choice", [Listing(found.text)]),
            *[Section("Best attributes", charts, in_terminal=False)] * bool(charts),
        ],
        provenance=provenance(options, filter(is_path, [data]), used_weka=found.engine == "weka"),
        results=results,
    )


def _fold_results(attribute: AcrossFolds) -> dict[str, Any]:
    figures = {name: value for name, value in asdict(attribute).items() if value is not None}
    return {"position": figures.pop("index") + 1, **figures}


def _fold_charts(found: Selection, folds: int | None) -> list[Block]:
    if ranked := [(each.name, *each.merit) for each in found.across_folds[:CHARTED] if each.merit]:
        names, means, deviations = zip(*ranked, strict=True)
        caption = f"The mean merit in {folds} folds, and its standard deviation."
        return [Chart([Series("Merit", names, means, "dots", deviations)], y_label="Merit", caption=caption)]
    best = sorted((each for each in found.across_folds if each.chosen), key=lambda each: -each.chosen)[
        :CHARTED
    ]
    bars = Series("Folds", [each.name for each in best], [each.chosen for each in best], "bars")
    caption = f"How many of the {folds} folds chose each attribute."
    return [Chart([bars], y_label="Folds", caption=caption)] if best else []
