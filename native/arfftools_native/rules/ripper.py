"""RIPPER as Weka's JRip does it: rules for each class from the rarest on, and the commonest as default."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from arfftools_native.arrays import Floats, Indices
from arfftools_native.rules.description_length import Coding
from arfftools_native.rules.ripper_pass import RULES, Pass, run_pass
from arfftools_native.rules.ripper_rule import COMPARISON, FEATURE, RANK, TALLIED, Growth, Rows
from arfftools_native.rules.rule_list import AT_MOST, EQUAL, RuleList
from arfftools_native.runtime.allocation_free import OutOfRoomError, bare_kernel
from arfftools_native.runtime.interruption import work_meter
from arfftools_native.runtime.lanes import LANES
from arfftools_native.sample import Positions, Sample, sums_are_exact
from arfftools_native.trees.ranked.columns import FIRST_VALUE, IS_NOMINAL, LEVELS, Columns
from arfftools_native.weka.java_random import RandomState, seed_draw, seeded, shuffled
from arfftools_native.weka.sort import PENDING_SHAPE, sorted_like_weka
from arfftools_native.weka.sums import in_order, sums_in_order
from arfftools_native.weka.tolerance import TOLERANCE

Report = Callable[[float], None]

_FIRST_ROOM = 512  # For the rules of one class; and eight times as many tests.


@dataclass(frozen=True, kw_only=True)
class RipperSettings:
    """JRip's options. With one fold nothing is held out, so nothing is pruned or optimised."""

    folds: int = 3
    min_weight: float = 2.0
    optimizations: int = 2
    checks_errors: bool = True

    @property
    def passes(self) -> int:
        return 1 + (self.optimizations if self.folds > 1 else 0)


class Ripper:
    """Fits rules to bags of one sample, whose features are ranked in `columns`."""

    def __init__(self, sample: Sample, columns: Columns, settings: RipperSettings) -> None:
        self._sample, self._columns, self._settings = sample, columns, settings
        minus_zeros = (np.signbit(sample.values) & (sample.values == 0)).any(axis=0)
        self._with_minus_zero = np.flatnonzero(minus_zeros & (sample.arity == 0))

    def fit(self, rows: Indices, weights: Floats, random: RandomState, report: Report) -> RuleList:
        """The rules of these rows, which may repeat. `report` hears of the passes for each class but one."""
        sample, room = self._sample, _FIRST_ROOM
        columns = self._columns._replace(ranks=self._columns.ranks.take(rows, axis=1))
        order, class_weights = _rarest_first(sample.labels[rows], weights, sample.classes, seed_draw(random))
        labels = order.argsort().astype(np.uint32)[sample.labels[rows]]
        replays = not (sums_are_exact(weights) and weights.all())
        data = Rows(columns, weights, np.empty(len(rows)), self._settings.min_weight, replays)
        space, possible_tests = _new_growth(columns), self._possible_tests(columns, rows)
        work, left = self._new_pass(labels, random, room), np.arange(len(rows), dtype=np.uint32)

        tests, named, taken, owners = list[Indices](), list[int](), [], []
        for label, weight in enumerate(class_weights[:-1].tolist()):
            np.multiply(weights, labels == label, out=data.positive)
            if weight >= TOLERANCE and data.positive[left].any():
                share = weight / in_order(class_weights[label:])
                coding, start = Coding(possible_tests, share, self._settings.checks_errors), random.copy()
                while (ordered := self._learn_class(data, coding, work, space, left, report)) is None:
                    random[:], room = start, 4 * room
                    work = self._new_pass(labels, random, room)
                if (count := int(work.state[RULES])) or work.folds < 2:
                    owner = work.owner[ordered]
                    taken.append(ordered[is_taken := owner < count])
                    owners.append(owner[is_taken] + len(tests))
                    tests += [work.tests[start:stop].copy() for start, stop in work.spans[:count].tolist()]
                    named, left = named + [label] * count, ordered[~is_taken]
            else:
                report(self._settings.passes)

        owner = np.concatenate([*owners, np.full(len(left), len(tests))])
        entries = np.concatenate([*taken, left])
        counted = _counted(
            owner, labels[entries], weights[entries], np.array([*named, len(order) - 1]), order
        )
        rules = RuleList(*self._tidied([*tests, np.empty((0, 3), np.intp)]), *counted)
        for column in self._with_minus_zero:  # Ranks make no difference between the zeros, but the text does.
            values = sample.values[rows, column]
            if np.signbit(values[values == 0]).all():
                rules.value[(rules.feature == column) & (rules.value == 0)] = -0.0
        return rules

    def _learn_class(
        self, data: Rows, coding: Coding, work: Pass, space: Growth, received: Positions, report: Report
    ) -> Positions | None:
        """Leave a class's rules in `work`. Returns the rows in their last order, or None without room."""
        work.state[:], passes = 0, self._settings.passes
        steps = len(received) * (len(space.used) + 10) * len(received).bit_length() * 0.28
        try:
            for number in range(passes):
                run_pass.sized(steps)(data, coding, work, space, rows := received.copy(), number == 0)
                report(1)
        except OutOfRoomError:
            return None
        return rows

    def _new_pass(self, labels: Positions, random: RandomState, room: int) -> Pass:
        rows = len(labels)
        return Pass(
            np.zeros(5, np.intp),
            np.empty(2),
            np.empty((8 * room, 3), np.intp),
            np.empty((room, 2), np.intp),
            np.empty((room, 4)),
            np.empty(rows, np.intp),
            np.zeros(rows, np.bool_),
            labels,
            np.empty(self._sample.classes, np.intp),
            random,
            self._settings.folds,
            *np.empty((4, rows), np.uint32),
        )

    def _possible_tests(self, columns: Columns, rows: Indices) -> float:
        """One for each label, and two for each distinct number. To Weka, minus zero is one of its own."""
        count = _count_tests.sized(columns.ranks.size / 2)(
            columns, np.zeros((columns.about[:, LEVELS].max(initial=0) + 1), np.intp)
        )
        for column in self._with_minus_zero:
            values = self._sample.values[rows, column]
            count += 2 * (len(np.unique(np.signbit(values[values == 0]))) == 2)
        return float(count)

    def _tidied(self, rules: list[Indices]) -> tuple[Indices, Indices, Floats, Floats, Indices]:
        """The tests as a `RuleList` has them, without those that a later one of their rule makes needless."""
        kept, ends = list[list[int]](), []
        for rule in rules:
            own: list[list[int]] = []
            for test in reversed(rule.tolist()):
                if not any(_implies(later, test) for later in own):
                    own.append(test)
            kept += reversed(own)
            ends.append(len(kept))
        features, comparisons, ranks = np.array(kept, np.intp).reshape(-1, 3).T.copy()
        values, numeric = ranks.astype(np.float64), comparisons != EQUAL
        values[numeric] = self._columns.values[
            self._columns.about[features[numeric], FIRST_VALUE] + ranks[numeric]
        ]
        return (
            self._sample.features[features],
            comparisons,
            values,
            np.zeros(len(kept)),
            np.array(ends, np.intp),
        )


def _implies(first: list[int], second: list[int]) -> bool:
    if first[FEATURE] != second[FEATURE] or first[COMPARISON] != second[COMPARISON]:
        return False
    return first[RANK] <= second[RANK] if first[COMPARISON] == AT_MOST else first[RANK] >= second[RANK]


def _rarest_first(labels: Positions, weights: Floats, classes: int, seed: int) -> tuple[Indices, Floats]:
    """The classes by rising weight, with ties in a random order, and their weights."""
    totals = np.bincount(labels, weights, classes).astype(np.float64)
    order = sorted_like_weka(
        totals[:, None], shuffled(np.arange(classes), seeded(seed)), np.zeros(1, np.intp)
    )
    return order, totals[order]


def _counted(
    owner: Indices, labels: Positions, weights: Floats, named: Indices, order: Indices
) -> tuple[Floats, Indices, Floats, Floats]:
    """Each rule's output, label, weight and errors. A rule that took no weight gives all to its own class."""
    rules, classes = len(named), len(order)
    counts = np.bincount(owner * classes + labels, weights, rules * classes).reshape(rules, classes)
    counts[np.arange(rules), named] += ~counts.any(axis=1)
    output = (counts / sums_in_order(counts, 1)[:, None]).take(order.argsort(), axis=1)
    weight, errors = (
        np.bincount(owner, each, rules) for each in (weights, weights * (labels != named[owner]))
    )
    return output, order[named], weight.astype(np.float64), errors.astype(np.float64)


def _new_growth(columns: Columns) -> Growth:
    features, rows = columns.ranks.shape
    covered, kept, positives, keys = np.empty((4, rows + LANES), np.uint32)
    by_rank = np.empty((2, TALLIED, columns.about[:, LEVELS].max(initial=0) + 1))
    used, pending = np.empty(features, np.bool_), np.empty(PENDING_SHAPE, np.intp)
    return Growth(covered, kept, positives, keys, by_rank, used, pending, work_meter())


@bare_kernel
def _count_tests(columns: Columns, seen_in: Indices) -> int:
    count = 0
    for feature in range(len(columns.ranks)):
        for rank in columns.ranks[feature]:
            seen_in[rank] = feature + 1
        for level in range(columns.about[feature, LEVELS]):
            count += 1 if columns.about[feature, IS_NOMINAL] else 2 * (seen_in[level] == feature + 1)
    return int(count)
