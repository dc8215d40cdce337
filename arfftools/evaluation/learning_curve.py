"""How the score grows with the number of training rows."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

from arfftools.core.arguments import as_texts
from arfftools.core.errors import UsageError
from arfftools.core.learning import Learner
from arfftools.evaluation.protocols import Protocol
from arfftools.scores.evaluation import Evaluation

# Percentages of the training rows, as numbers or as "10,25,50". True stands for the usual ones.
Sizes: TypeAlias = bool | str | float | Iterable[float] | None

_USUAL_SIZES = (10, 25, 50, 75)


@dataclass(frozen=True)
class CurvePoint:
    """`rows` is the mean size of the training sets."""

    percent: float
    rows: float
    evaluation: Evaluation

    def to_dict(self) -> dict[str, Any]:
        figures = {
            name: value for name, value in self.evaluation.to_dict().items() if isinstance(value, float)
        }
        return {"percent": self.percent, "rows": self.rows, **figures}


def smaller_sizes(sizes: Sizes) -> tuple[float, ...]:
    """The percentages below 100, in order. All the rows are always the curve's last point."""
    if sizes is None or sizes is False:
        return ()
    given = ",".join(as_texts(_USUAL_SIZES if sizes is True else sizes)).replace("%", "").split(",")
    try:
        percents = {float(size) for size in given} - {100}
    except ValueError:
        percents = set()
    if not percents or not all(0 < percent < 100 for percent in percents):
        raise UsageError(
            f"a learning curve needs percentages between 0 and 100, not {sizes!r}", hint="give, say, 10,25,50"
        )
    return tuple(sorted(percents))


def learning_curve_of(
    learner: Learner, protocol: Protocol, whole: Evaluation, sizes: Iterable[float], seed: int
) -> list[CurvePoint]:
    """The same test rows at each size, and last the evaluation of the `whole` training rows."""
    points = []
    for percent in (*sizes, 100.0):
        thinned = protocol.thinned(percent, seed=seed)
        evaluation = whole if percent == 100 else thinned.evaluate(learner)
        points.append(CurvePoint(percent, float(thinned.training_sizes.mean()), evaluation))
    return points
