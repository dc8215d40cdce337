"""What testing a learner gives: Weka's statistics, which print as Weka's text."""

from arfftools.core.preview import display_text
from arfftools.scores.metrics import Scores
from arfftools.scores.text import evaluation_text


class Evaluation(Scores):
    """A model's predictions beside the truth, with Weka's statistics. It prints as Weka's report.

    Every count is a sum of row weights, and rows whose class is missing are left out, as in Weka.

    Parameters
    ----------
    truth
        The rows that were tested: `truth.rows` are their positions, and `truth.actual` their classes.
    distributions
        Each row's class probabilities, or its predicted number.

    Examples
    --------
    >>> evaluation = arfftools.cross_validation(iris).evaluate(arfftools.learner("J48"))
    >>> evaluation.confusion[0].tolist()
    [49.0, 1.0, 0.0]
    """

    _repr_pretty_ = display_text

    def __str__(self) -> str:
        return evaluation_text(self)

    def __repr__(self) -> str:
        score = f"accuracy {self.accuracy:.4f}" if self.is_nominal else f"RMSE {self.rmse:.4g}"
        return f"<Evaluation of {len(self.distributions):,} rows: {score}>"
