"""The native twin of Weka's GreedyStepwise."""

import math

from arfftools.core.progress import job
from arfftools.core.table import Table
from arfftools.schemes.options import switch, value
from arfftools.selection import base
from arfftools.selection.base import NO_CHANGE, Found, Judge, NativeEvaluator, NativeSearch, Subset
from arfftools.selection.text import merit_line, positions_text, threshold_line

_ORDER_ADDED = (
    "\n\tRanking is the order that attributes were added, starting \n\twith no attributes. The merit scores "
    "in the left column\n\tare the goodness of the subset after the adding the\n\tcorresponding attribute in "
    "the right column to the subset.\n"
)
_ORDER_REMOVED = (
    "\n\tRanking is the order that attributes were removed, starting \n\twith all attributes. The merit "
    "scores in the left\n\tcolumn are the goodness of the remaining attributes in the\n\tsubset after "
    "removing the corresponding in the right column\n\tattribute from the subset.\n"
)


class GreedyStepwise(NativeSearch):
    """Adds the best attribute, or drops the worst, for as long as that helps."""

    examples = ("-B", "-C -P 1", "-R", "-R -B -T 0.1")

    backward: bool = switch("-B", "Start with all the attributes, and drop them")
    conservative: bool = switch("-C", "Go on adding while the merit does not fall")
    start: str = base.start_option()
    ranks: bool = switch("-R", "Go on to the end, and rank the attributes in the order taken")
    threshold: float = base.threshold_option()
    count: int = base.count_option()
    slots: int = value("-num-slots", 1, "Weka's threads", only=[1], inert=True)

    def search(self, evaluator: NativeEvaluator, table: Table) -> Found:
        assert isinstance(evaluator, base.SubsetEvaluator)
        judge, features = evaluator.judge(table), table.feature_indices
        listed = base.listed_positions(self.start, table)
        subset = Subset(listed or (features if self.backward else ())).intersection(features)
        (merit,), steps = judge.merits(subset, [NO_CHANGE]), []
        with job("Searching for attributes") as advance:
            while step := self._best_step(judge, subset, features, merit):
                subset, merit = subset ^ {step[0]}, step[1]
                steps.append(step)
                advance(1)
            while self.ranks and (step := self._best_step(judge, subset, features, -math.inf)):
                subset ^= {step[0]}
                steps.append(step)
                advance(1)
        start = positions_text(listed, table) if listed else f"{'all' if self.backward else 'no'} attributes"
        text = f"\tGreedy Stepwise ({'back' if self.backward else 'for'}wards).\n\tStart set: {start}\n"
        if not self.ranks:
            return Found(sorted(judge.finished(subset)), text + merit_line(merit), abs(merit))
        text += (_ORDER_REMOVED if self.backward else _ORDER_ADDED) + threshold_line(self.threshold)
        return Found(base.best_of(steps, self.count, self.threshold), text, ranking=steps)

    def _best_step(
        self, judge: Judge, subset: Subset, features: list[int], to_beat: float
    ) -> tuple[int, float] | None:
        changes, best = [at for at in features if (at in subset) == self.backward], None
        for change, merit in zip(changes, judge.merits(subset, changes), strict=True):
            if merit > to_beat or (merit == to_beat and (self.backward or self.conservative)):
                best, to_beat = (change, merit), merit
        return best
