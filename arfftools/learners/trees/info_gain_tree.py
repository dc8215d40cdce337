"""InfoGainTree: a tree of equal-width bins, which Weka does not have."""

import math

from arfftools.core.errors import UsageError
from arfftools.core.scheme import Options
from arfftools.core.table import Table
from arfftools.learners.native import Fitter, NativeLearner
from arfftools.learners.trees.tree_model import TreeModel
from arfftools_native.sample import Sample
from arfftools_native.trees.binned import BinnedSettings, fit_binned

MAX_BINS = 1000
_DEFAULTS = BinnedSettings()


class InfoGainTree(NativeLearner):
    def take_options(self, options: Options) -> None:
        bins, depth = options.value("-B", int, _DEFAULTS.bins), options.value("-L", int, _DEFAULTS.max_depth)
        share, bits = options.value("-E", float, None), options.value("-T", float, None)
        entropy = next(given for given in (share, bits, _DEFAULTS.entropy) if given is not None)
        for is_wrong, problem in (
            (not 2 <= bins <= MAX_BINS, f"-B must be from 2 to {MAX_BINS} bins, not {bins}"),
            (not 0 <= depth < 2**31, f"-L must be a depth of 0 or more, not {depth}"),
            (share is not None and bits is not None, "takes -E or -T, not both"),
            (share is not None and not 0 <= share <= 1, f"-E must be a share from 0 to 1, not {entropy:g}"),
            (not 0 <= entropy < math.inf, f"-T must be 0 bits or more, not {entropy:g}"),
        ):
            if is_wrong:
                raise UsageError(f"InfoGainTree {problem}")
        self._settings = BinnedSettings(bins=bins, entropy=entropy, relative=bits is None, max_depth=depth)

    def fitter(self, header: Table, sample: Sample, *, for_folds: bool) -> Fitter:
        return lambda rows, _: TreeModel(
            header, self.scheme, fit_binned(sample, rows, self._settings), "InfoGainTree"
        )
