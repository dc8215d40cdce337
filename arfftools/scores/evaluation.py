"""What testing a learner gives: Weka's statistics, which print as Weka's text."""

from arfftools.core.preview import display_text
from arfftools.scores.metrics import Scores
from arfftools.scores.text import evaluation_text


class Evaluation(Scores):
    """Every count is a sum of row weights, and rows whose class is missing are left out, as in Weka."""

    _repr_pretty_ = display_text

    def __str__(self) -> str:
        return evaluation_text(self)

    def __repr__(self) -> str:
        score = f"accuracy {self.accuracy:.4f}" if self.is_nominal else f"RMSE {self.rmse:.4g}"
        return f"<Evaluation of {len(self.distributions):,} rows: {score}>"
