"""`associate`: association rules as a report."""

from collections.abc import Sequence
from typing import Any

from arfftools.associations.factory import associator
from arfftools.associations.rules import FIGURES, Rule
from arfftools.core.atomic import PathLike
from arfftools.core.fitted import Engine
from arfftools.evaluation.sources import Source, is_path, load_together
from arfftools.formats.files import write
from arfftools.report.blocks import Grid, Listing
from arfftools.report.content import Section
from arfftools.report.model import Report
from arfftools.report.provenance import provenance

_TABULATED = 200


def associate(
    scheme: str,
    data: Source,
    *,
    output: PathLike | None = None,
    engine: Engine | None = None,
    ignore: Sequence[str] = (),
    **reading: Any,
) -> Report:
    """Find association rules, and report on them.

    Parameters
    ----------
    scheme, engine
        As for `associator`.
    data
        A path, table or data frame, whose attributes are nominal.
    output
        A file for the rules as a table, in the format of its ending.
    ignore
        Columns to leave out, such as an identifier.
    **reading
        The options of `read`.

    Returns
    -------
    Report
        Its `results` hold the `rules`, best first, and Weka's text as `model`.

    Examples
    --------
    >>> len(arfftools.associate("Apriori -N 5", arfftools.sample("baskets")).results["rules"])
    5
    """
    made = associator(scheme, engine=engine)
    table = load_together([data], None, ignore, reading)[0]
    found = made.fit(table)
    if output is not None:
        write(found.to_table(), output)
    options = {"scheme": scheme, "engine": found.engine}
    rules = [
        {name: getattr(rule, name) for name in ("premise", "consequence", *FIGURES)} for rule in found.rules
    ]
    return Report(
        title=f"{scheme} on {table.relation}",
        subtitle=f"{len(table):,} rows, {found.engine} engine",
        sections=[
            *[Section("Rules", [_grid(found.rules)], in_terminal=False)] * bool(rules),
            Section("Model", [Listing(found.text)]),
        ],
        provenance=provenance(options, filter(is_path, [data]), used_weka=found.engine == "weka"),
        results={**options, "rules": rules, "model": found.text},
    )


def _grid(rules: Sequence[Rule]) -> Grid:
    rows = [
        [
            " & ".join(rule.premise),
            " & ".join(rule.consequence),
            f"{rule.rows:,}",
            f"{rule.confidence:.1%}",
            *(f"{figure:.2f}" for figure in (rule.lift, rule.leverage, rule.conviction)),
        ]
        for rule in rules[:_TABULATED]
    ]
    caption = f"The best {len(rows)} of {len(rules):,} rules." if len(rows) < len(rules) else ""
    return Grid(["If", "Then", "Rows", "Confidence", "Lift", "Leverage", "Conviction"], rows, caption)
