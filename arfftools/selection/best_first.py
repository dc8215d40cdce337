"""The native twin of Weka's BestFirst."""

from collections.abc import Sequence
from functools import reduce
from itertools import repeat
from operator import itemgetter, xor
from random import Random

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
        width = len(table.attributes)
        memory = _Memory(judge, width, self.memory * width, best, best_merit)
        queue, stale = [(best_merit, best, NO_CHANGE)], 0
        with job("Searching for attributes") as advance:
            while stale < self.patience and queue:
                (_, parent, change), stale = queue.pop(0), stale + 1
                subset = parent if change == NO_CHANGE else parent ^ {change}
                for adds in _MOVES[self.direction]:
                    changes = [at for at in features if (at in subset) != adds]
                    size = len(subset) + (1 if adds else -1)
                    merits = memory.merits(subset, changes)
                    # The sort is stable, so a newcomer goes after its equals.
                    queue += zip(merits, repeat(subset), changes)
                    queue = sorted(queue, key=itemgetter(0), reverse=True)[: self.patience]
                    for change, merit in zip(changes, merits, strict=True):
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
    """The merits found so far. Weka forgets them all when it is full, and prints its `misses`.

    A subset's key joins 128 random bits for each member, so that it stays short among many attributes.
    """

    def __init__(self, judge: Judge, width: int, room: int, start: Subset, merit: float) -> None:
        random = Random(0)
        self._judge, self._room, self._bits = judge, room, [random.getrandbits(128) for _ in range(width)]
        self._known = {self._key(start): merit}
        self._added = self.misses = 0

    def merits(self, subset: Subset, changes: Sequence[int]) -> list[float]:
        own, known, bits = self._key(subset), self._known, self._bits
        keys = [own ^ bits[change] for change in changes]
        new = [change for change, key in zip(changes, keys, strict=True) if key not in known]
        fresh = iter(self._judge.merits(subset, new))
        merits = [known[key] if key in known else next(fresh) for key in keys]
        room = self._room - self._added
        for key, merit in zip(keys, merits, strict=True):
            if key not in known:
                if room < 0:
                    known.clear()
                    room = self._room
                known[key], room = merit, room - 1
                self.misses += 1
        self._added = self._room - room
        return merits

    def _key(self, subset: Subset) -> int:
        return reduce(xor, map(self._bits.__getitem__, subset), 0)
