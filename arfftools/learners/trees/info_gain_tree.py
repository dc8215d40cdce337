"""InfoGainTree: a tree of equal-width bins, which Weka does not have."""

from arfftools.core.fitted import State
from arfftools.learners.native import Fitter, NativeLearner
from arfftools.learners.training import TrainingData
from arfftools.learners.trees.class_tree import ClassTreeModel
from arfftools.schemes.capabilities import Capabilities
from arfftools.schemes.options import value
from arfftools_native.trees.binned import BinnedSettings, fit_binned

MAX_BINS = 1000
_HAS_NO_BITS = (lambda tree: tree.entropy_bits is None, "takes -E or -T, not both")


class InfoGainTree(NativeLearner):
    """A tree that cuts numbers into equal bins, and tests the attribute of greatest information gain."""

    is_in_weka = False
    capabilities = Capabilities(weights="as copies")
    takes_any_bag = False
    examples = ("-B 4 -T 0.3 -L 3",)

    bins: int = value("-B", 10, "Bins for each numeric attribute", at_least=2, at_most=MAX_BINS)
    entropy_share: float = value(
        "-E", 0.6, "Stop under this share of the root's entropy", at_least=0, at_most=1, needs=_HAS_NO_BITS
    )
    entropy_bits: float | None = value(
        "-T", None, "Stop under this many bits, instead", of_type=float, at_least=0
    )
    max_depth: int = value("-L", 20, "The depth limit; 0 gives one leaf", at_least=0)

    def fitter(self, data: TrainingData) -> Fitter:
        bits = self.entropy_bits
        entropy = self.entropy_share if bits is None else bits
        settings = BinnedSettings(
            bins=self.bins, entropy=entropy, relative=bits is None, max_depth=self.max_depth
        )
        sample = data.sample
        return lambda bag: ClassTreeModel(
            self, data.header, fit_binned(sample, data.labelled(bag).rows, settings)
        )

    def restored(self, state: State) -> ClassTreeModel:
        return ClassTreeModel.from_state(self, state)
