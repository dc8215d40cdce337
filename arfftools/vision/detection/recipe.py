"""The choices in training a detector."""

import math
from dataclasses import dataclass, field

from arfftools.core.errors import UsageError
from arfftools.vision.detection.window import Window
from arfftools_native.functions.linear_svm import DEFAULT_LAMBDA


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """How to train a detector.

    Parameters
    ----------
    window
        The size of the window and of its HOG cells.
    mirror, augment
        Whether to learn also from mirror images, and from turned, covered, blurred and relit copies.
    tilt
        Whether to add templates of the object leaning to either side. They need the network.
    random_negatives
        How many windows are cut from the scenes at random.
    mining_rounds
        How often a template is fitted again with its own worst false alarms.
    regularisation
        The SVM's lambda.
    epochs
        The network's passes over the crops. With 0 the upright template stands alone.
    seed
        The same seed gives the same detector.
    """

    window: Window = field(default_factory=Window)
    mirror: bool = True
    augment: bool = True
    tilt: bool = True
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
