"""The choices in training a detector."""

import math
from dataclasses import dataclass, field

from arfftools.core.errors import UsageError
from arfftools.vision.detection.window import Window
from arfftools_native.functions.linear_svm import DEFAULT_LAMBDA


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """How to train. `epochs` are the network's passes over the crops; with 0 the template stands alone."""

    window: Window = field(default_factory=Window)
    mirror: bool = True
    augment: bool = True
    random_negatives: int = 20_000
    mining_rounds: int = 1
    regularisation: float = DEFAULT_LAMBDA
    epochs: int = 80
    seed: int = 1

    def __post_init__(self) -> None:
        if not 0 < self.regularisation < math.inf:
            raise UsageError(f"lambda must be above 0, not {self.regularisation}")
        if self.random_negatives < 1:
            raise UsageError("at least one random negative is needed")
        if min(self.mining_rounds, self.epochs, self.seed) < 0:
            raise UsageError("the rounds of mining, the epochs and the seed cannot be negative")
