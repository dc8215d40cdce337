"""What a batch of RandomTrees or REPTrees is grown from, and the nodes that it grows."""

from typing import NamedTuple

from arfftools_native.arrays import Floats, Indices, Int32s
from arfftools_native.sample import Positions
from arfftools_native.weka.java_random import RandomState

# In `Nodes.feature`, a leaf, and one that no row reached.
LEAF, EMPTY = -1, -2
# The columns of `Nodes.stats` for a numeric class.
MEAN, ERROR = range(2)


class Rule(NamedTuple):
    """A RandomTree tries `tries` features at a node, and a REPTree, for which that is 0, tries them all.

    `min_variance` is a share of the root's. The rest is what `Wholeness` says of the bags.
    """

    tries: int
    min_weight: float
    min_variance: float
    max_depth: int
    first_drawn_wins: bool
    has_whole_weights: bool
    has_whole_targets: bool
    tallied: int
    tallies_all: bool


class Batch(NamedTuple):
    """Several trees' bags, end to end. Tree t grows on the entries from `starts[t]` to `stops[t]`.

    It holds out the rest. `states` are the trees' generators. For REPTrees, `places[feature, entry]` is
    the entry's place when its bag is sorted by that feature.
    """

    rows: Positions
    weights: Floats
    starts: Indices
    stops: Indices
    states: RandomState
    places: Positions


class Nodes(NamedTuple):
    """The trees of a batch, one after another from their `roots`. The test is `<`.

    `stats` holds a node's class weights, or its mean and squared error. `gains[tree, feature]` is the sum
    of the gains at the tests of that feature, and then their number.
    """

    feature: Int32s
    threshold: Floats
    first_child: Positions
    parent: Positions
    share: Floats
    weight: Floats
    stats: Floats
    roots: Indices
    root_variances: Floats
    gains: Floats
