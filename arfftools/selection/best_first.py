"""The native twin of Weka's BestFirst."""

from collections.abc import Sequence

from arfftools.core.progress import job
from arfftools.core.table import Table
from arfftools.schemes.options import choice, value
from arfftools.selection import base
from arfftools.selection.base import NO_CHANGE, Found, Judge, NativeEvaluator, NativeSearch, Subset
from arfftools.selection.text import merit_line, positions_text

_LEAST_GAIN = 1e-5
_MOVES = {"backward": [False], "forward": [True], "bi-directional": [True, False]}  # Whether each adds.


class BestFirst(NativeSearch):
    """Climbs from subset to subset, and goes back to the runners-up when it is stuck."""

    examples = ("-D 0", "-D 2 -N 3 -P 1")

    start: str = base.start_option()
    direction: str = choice(
        "-D",
        {"0": "backward", "1": "forward", "2": "bi-directional"},
        "forward",
        "Drop attributes (0), add them (1) or do both (2)",
    )
    patience: int = value("-N", 5, "Stop after this many steps that find nothing better", at_least=1)
    memory: int = value("-S", 1, "The merits remembered for each attribute", at_least=0, quiet=True)

    def search(self, evaluator: NativeEvaluator, table: Table) -> Found:
        assert isinstance(evaluator, base.SubsetEvaluator)
        judge, features = evaluator.judge(table), table.feature_indices
        listed = base.listed_positions(self.start, table)
        if not listed and self.direction == "backward":
            listed = [*features, 0]  # As Weka prints it.
        best = Subset(listed).intersection(features)
        (best_merit,), best_size = judge.merits(best, [NO_CHANGE]), len(listed) if self.start else len(best)
        memory = _Memory(judge, self.memory * len(table.attributes), best, best_merit)
        queue, stale = [best], 0
        queued_merits = [best_merit]
        with job("Searching for attributes") as advance:
            while stale < self.patience and queue:
                subset, stale = queue.pop(0), stale + 1
                del queued_merits[0]
                for adds in _MOVES[self.direction]:
                    changes = [at for at in features if (at in subset) != adds]
                    size = len(subset) + (1 if adds else -1)
                    for change, merit in zip(changes, memory.merits(subset, changes), strict=True):
                        if len(queue) < self.patience or merit > queued_merits[-1]:
                            place = sum(not merit > other for other in queued_merits)
                            queue.insert(place, subset ^ {change})
                            queued_merits.insert(place, merit)
                            del queue[self.patience :], queued_merits[self.patience :]
                        is_leaner = merit == best_merit and size < best_size
                        if merit - best_merit > _LEAST_GAIN if adds else merit > best_merit or is_leaner:
                            best, best_merit, best_size, stale = subset ^ {change}, merit, size, 0
                advance(1)
        text = (
            f"\tBest first.\n\tStart set: {positions_text(listed, table) if listed else 'no attributes'}\n"
            f"\tSearch direction: {self.direction}\n\tStale search after {self.patience} node expansions\n"
            f"\tTotal number of subsets evaluated: {memory.misses + bool(listed)}\n"
        )
        return Found(sorted(judge.finished(best)), text + merit_line(best_merit), abs(best_merit))


class _Memory:
    """The merits found so far, by bit mask. Weka forgets all when it is full, and prints its `misses`."""

    def __init__(self, judge: Judge, room: int, start: Subset, merit: float) -> None:
        self._judge, self._room, self._known = judge, room, {_mask(start): merit}
        self._added = self.misses = 0

    def merits(self, subset: Subset, changes: Sequence[int]) -> list[float]:
        mask = _mask(subset)
        keys = {change: mask ^ (1 << change) for change in changes}
        found = {change: self._known[key] for change, key in keys.items() if key in self._known}
        new = [change for change in changes if change not in found]
        found.update(zip(new, self._judge.merits(subset, new), strict=True))
        for change, key in keys.items():
            if key not in self._known:
                if self._added > self._room:
                    self._known, self._added = {}, 0
                self._known[key] = found[change]
                self._added, self.misses = self._added + 1, self.misses + 1
        return [found[change] for change in changes]


def _mask(subset: Subset) -> int:
    return sum(1 << at for at in subset)
