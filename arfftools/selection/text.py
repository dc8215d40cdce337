"""Weka's text for a choice of attributes, and for its cross-validation."""

import math
from collections.abc import Sequence

from arfftools.core.numbers import aligned_number
from arfftools.core.table import Table
from arfftools.selection.base import NO_THRESHOLD, Found
from arfftools.selection.results import AcrossFolds


def selection_text(table: Table, found: Found, evaluator_text: str, *, scores_subsets: bool) -> str:
    target, names = table.class_attribute, table.names
    kind = "numeric" if target.is_numeric else "nominal"
    text = (
        f"\n\n=== Attribute Selection on all input data ===\n\nSearch Method:\n{found.text}\n"
        f"Attribute {'Subset ' * scores_subsets}Evaluator (supervised, Class ({kind}): "
        f"{table.index_of(target.name) + 1} {target.name}):\n{evaluator_text}\n"
    )
    positions = ",".join(str(at + 1) for at in found.chosen)
    selected = "Selected attributes: " + f"{positions} : {len(found.chosen)}\n" * bool(positions)
    if found.ranking is None:
        return text + selected + "".join(f"{' ' * 21}{names[at]}\n" for at in found.chosen)
    shown = found.ranking[: len(found.chosen)]
    whole, decimals = _merit_format([merit for _, merit in shown])
    lines = "".join(
        aligned_number(merit, whole + decimals + 1, decimals)
        + f"{aligned_number(at + 1, _position_width(table) + 1, 0)} {names[at]}\n"
        for at, merit in shown
    )
    return f"{text}Ranked attributes:\n{lines}\n{selected}"


def folds_text(table: Table, attributes: Sequence[AcrossFolds], folds: int, seed: int) -> str:
    stratified = "(stratified), " * table.class_attribute.is_nominal
    lines = [f"\n\n=== Attribute selection {folds} fold cross-validation {stratified}seed: {seed} ===\n"]
    is_ranking, width = all(each.rank for each in attributes), _position_width(table)
    lines.append(
        "average merit      average rank  attribute" if is_ranking else "number of folds (%)  attribute"
    )
    for each in attributes:
        if each.merit and each.rank:
            merit, rank = each.merit, each.rank
            figures = f"{aligned_number(merit[0], 6, 3)} +-{aligned_number(merit[1], 6, 3)}   "
            figures += f"{aligned_number(rank[0], width + 2, 1)} +-{aligned_number(rank[1], 5, 2)}"
        else:
            figures = f"{each.chosen:12}({aligned_number(each.chosen / folds * 100, 3, 0)} %)"
        lines.append(f"{figures}  {each.index + 1:{width}} {each.name}")
    return "\n".join(lines) + "\n"


def positions_text(positions: Sequence[int], table: Table) -> str:
    """A start set. Weka means to leave out the class, but leaves out the entry at the class's position."""
    return "".join(
        f"{at + 1}{',' * (place < len(positions) - 1)}"
        for place, at in enumerate(positions)
        if place != table.class_index
    )


def merit_line(merit: float) -> str:
    return f"\tMerit of best subset found: {aligned_number(abs(merit), 8, 3)}\n"


def threshold_line(threshold: float) -> str:
    if threshold == NO_THRESHOLD:
        return ""
    return f"\tThreshold for discarding attributes: {aligned_number(threshold, 8, 4)}\n"


def missing_line(spreads_missing: bool) -> str:
    return "" if spreads_missing else "\tMissing values treated as separate\n"


def _position_width(table: Table) -> int:
    return int(math.log(len(table.attributes)) + 1)


def _merit_format(merits: Sequence[float]) -> tuple[int, int]:
    """The places before the point, and enough after it for three digits of the smallest fraction."""
    whole = decimals = 0
    for merit in merits:
        fraction, units = math.modf(abs(merit)) if math.isfinite(merit) else (0, 0)
        if fraction:
            decimals = max(decimals, int(abs(math.log(fraction) / math.log(10)) + 3))
        if not units:
            whole = max(whole, 2)
        elif merit > 0:
            whole = max(whole, int(math.log(merit) / math.log(10)) + 1)
    return whole, decimals
