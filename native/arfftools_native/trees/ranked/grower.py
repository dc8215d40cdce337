"""From bags of rows to finished RandomTrees or REPTrees. Many small trees are grown in one go."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from arfftools_native.arrays import Floats
from arfftools_native.runtime.allocation_free import OutOfRoomError
from arfftools_native.trees.grove import Grove, blank_grove
from arfftools_native.trees.predict import summed_outputs
from arfftools_native.trees.ranked.batch import Batch, Nodes, Rule
from arfftools_native.trees.ranked.choose import Choice
from arfftools_native.trees.ranked.columns import IS_NOMINAL, LEVELS, POSITION, Columns
from arfftools_native.trees.ranked.finish import Finish, finish
from arfftools_native.trees.ranked.grow import NODE_COUNT, grow
from arfftools_native.trees.ranked.held_out import send_down, set_aside
from arfftools_native.trees.ranked.levels import Levels, blank_levels
from arfftools_native.trees.ranked.node import Node, Stack, blank_node, blank_stack
from arfftools_native.trees.ranked.orders import places_in_bags
from arfftools_native.trees.ranked.splits import Search, blank_search
from arfftools_native.trees.ranked.wholeness import Whole, Wholeness
from arfftools_native.weka.bags import Bags
from arfftools_native.weka.java_random import RandomState
from arfftools_native.weka.sort import PENDING_SHAPE

_NO_PLACES = np.empty((0, 0), np.uint32)


@dataclass(frozen=True, kw_only=True)
class Growth:
    """A RandomTree's options if it `tries` some features at each node, and otherwise a REPTree's.

    With `folds`, rows are shuffled and stratified. A RandomTree is then refitted to fold 1, and a REPTree
    is pruned with fold 0 unless `held_fold` is -1. `prior` is added to each class's weight.
    """

    tries: int = 0
    min_weight: float
    min_variance: float
    max_depth: int | None
    folds: int = 0
    held_fold: int = -1
    prior: float = 0.0
    first_drawn_wins: bool = False
    abstains: bool = False


class Grown(NamedTuple):
    """`gains[tree, feature]` is the sum of the gains at the tests of that feature, and then their number."""

    grove: Grove
    gains: Floats


class _Room(NamedTuple):
    """Working arrays for bags of up to `rows` entries. They serve batch after batch."""

    rows: int
    nodes: Nodes
    stack: Stack
    node: Node
    levels: Levels
    search: Search
    choice: Choice


class Grower:
    """Grows trees on these columns. Several threads may use it at once."""

    def __init__(self, columns: Columns, growth: Growth) -> None:
        self._columns, self._growth, self._wholeness = columns, growth, Wholeness(columns)
        about = columns.about
        self._branches = int((about[:, LEVELS] * about[:, IS_NOMINAL]).max(initial=2))
        self._has_numbers = not about[:, IS_NOMINAL].all()
        self._idle_rooms: list[_Room] = []
        self._roominess = 1

    def grown(self, bags: Bags, states: RandomState, *, job_trees: int = 1) -> Grown:
        """A tree for each bag, which must have rows and only rows with a class, and each generator.

        `job_trees` counts the trees of the whole job, which decides whether it is worth compiling for.
        """
        trees, rows = len(states), max(bags.sizes())
        tries = self._growth.tries or len(self._columns.about)
        steps = job_trees * (10 + 4 * tries) * rows * math.log2(rows + 2)
        grow.rehearse(steps, lambda: self._grow_and_use_a_sliver(bags, states))
        whole = self._wholeness.of(bags)
        batch = self._batch(bags, states, rows, whole.weights and whole.targets, steps)
        while True:
            room = self._room(rows, 2 * len(bags.rows) + trees * self._branches)
            try:
                found = self._grown(batch._replace(states=batch.states.copy()), room, whole, steps)
            except OutOfRoomError:
                self._roominess *= 2
            else:
                self._idle_rooms.append(room)
                return found

    def _grow_and_use_a_sliver(self, bags: Bags, states: RandomState) -> None:
        size = min(bags.sizes()[0], 4)
        sliver = Bags(bags.rows[:size], bags.weights[:size], np.array([0, size], np.intp))
        grove = Grower(self._columns, self._growth).grown(sliver, states[:1].copy()).grove
        summed_outputs([grove], np.full((1, self._columns.about[:, POSITION].max(initial=0) + 1), np.nan))

    def _batch(self, bags: Bags, states: RandomState, rows: int, is_whole: bool, steps: float) -> Batch:
        columns, growth = self._columns, self._growth
        entries, weights, stops = bags.rows, bags.weights, bags.bounds[1:].copy()
        if growth.folds:
            labels = columns.targets[entries] if columns.classes else columns.targets[:0]
            order, spare = np.empty(len(entries), np.intp), np.empty((2, rows), np.intp)
            set_aside.sized(6 * len(entries))(
                labels, bags.bounds, states, growth.folds, growth.held_fold, order, stops, spare
            )
            entries, weights = entries[order], weights[order]
        batch = Batch(entries.astype(np.uint32), weights, bags.bounds, stops, states, _NO_PLACES)
        is_counted = is_whole and not len(columns.has_gap) and self._wholeness.tallies_all
        if growth.tries or is_counted or (columns.classes and not self._has_numbers):
            return batch
        return batch._replace(places=places_in_bags(columns, batch.rows, batch.starts, stops, steps / 4))

    def _grown(self, batch: Batch, room: _Room, whole: Whole, steps: float) -> Grown:
        columns, growth, trees = self._columns, self._growth, len(batch.stops)
        rule = Rule(
            growth.tries,
            float(growth.min_weight),
            float(growth.min_variance),
            2**31 if growth.max_depth is None else growth.max_depth,
            growth.first_drawn_wins,
            whole.weights,
            whole.targets,
            self._wholeness.tallied,
            self._wholeness.tallies_all,
        )
        gains = np.zeros((trees, len(columns.about), 2))
        nodes = Nodes(*room.nodes[:-3], np.empty(trees + 1, np.intp), np.empty(trees), gains)
        search = Search(*room.search[:-1], whole.x_logs)
        run, cursor = grow.sized(steps), np.zeros(3, np.intp)
        while not run(
            columns, rule, batch, nodes, room.stack, room.node, room.levels, search, room.choice, cursor
        ):
            pass
        count, width = int(cursor[NODE_COUNT]), nodes.stats.shape[1]
        held = np.zeros((count if growth.held_fold >= 0 else 0, width + 1))
        if len(held):
            spare = np.empty(max(count, width))
            send_down.sized(steps / 4)(
                columns, batch, nodes, room.stack, room.node, held, growth.prior, growth.tries > 0, spare
            )
        return Grown(self._finished(nodes, count, held[:0] if growth.tries else held, steps), gains)

    def _finished(self, nodes: Nodes, count: int, held: Floats, steps: float) -> Grove:
        columns, growth, outputs = self._columns, self._growth, max(1, self._columns.classes)
        grove = blank_grove(len(nodes.roots) - 1, count, outputs, 3 if growth.tries else 5)
        spare = np.full(count, -1), np.full(outputs, -1), np.empty((1, outputs))
        how = Finish(growth.prior, growth.abstains, not growth.tries)
        used = finish.sized(steps / 10)(
            columns, nodes, held, how, grove.trees, grove.figures, grove.roots, spare
        )
        return grove.trimmed(used)

    def _room(self, rows: int, nodes: int) -> _Room:
        """One that is idle if it is large enough. It has a little to spare, since folds differ in size."""
        columns, nodes, entries = self._columns, self._roominess * nodes, self._roominess * 2 * rows
        while room := self._idle_room():
            if room.rows >= rows and len(room.nodes.feature) >= nodes and len(room.stack.entries) >= entries:
                return room
        rows, nodes, entries = (size + size // 16 + 8 for size in (rows, nodes, entries))
        classes, branches, tallied = columns.classes, self._branches, self._wholeness.tallied
        threshold, share, weight = np.empty((3, nodes))
        first_child, parent = np.empty((2, nodes), np.uint32)
        stats, unset = np.empty((nodes, classes or 2)), np.empty(0)
        search = blank_search(rows, branches, tallied, classes)
        features, pending = np.empty(len(columns.about), np.intp), np.empty(PENDING_SHAPE, np.intp)
        return _Room(
            rows,
            Nodes(
                np.empty(nodes, np.int32),
                threshold,
                first_child,
                parent,
                share,
                weight,
                stats,
                features,
                unset,
                unset,
            ),
            blank_stack(entries, nodes, branches),
            blank_node(rows, classes),
            blank_levels(max(rows, tallied), tallied, classes),
            search,
            Choice(search.table.copy(), search.shares.copy(), features, pending),
        )

    def _idle_room(self) -> _Room | None:
        try:
            return self._idle_rooms.pop()
        except IndexError:  # Looking first would let another thread take it in between.
            return None
