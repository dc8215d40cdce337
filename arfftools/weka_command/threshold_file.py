"""The table that Weka's -threshold-file holds: a row for each probability that one class was given."""

import numpy as np

from arfftools.core.errors import UsageError
from arfftools.core.table import Attribute, Table
from arfftools.scores.metrics import Scores

_JUST_ABOVE = 1e-5


def threshold_table(scores: Scores, label: str) -> Table:
    """The counts and rates if rows are called `label`, by default the first, from each threshold up."""
    if label and label not in scores.labels:
        raise UsageError(f"the class has no label {label!r}", hint=f"choose among {', '.join(scores.labels)}")
    index = scores.labels.index(label) if label else 0
    thresholds, steps = np.unique(scores.distributions[:, index], return_inverse=True)
    is_positive, weights = scores.truth.actual == index, scores.truth.weights
    fn, tn = (
        np.append(0.0, np.bincount(steps, weights * side).cumsum()) for side in (is_positive, ~is_positive)
    )
    tp, fp = fn[-1] - fn, tn[-1] - tn
    with np.errstate(all="ignore"):
        precision, recall, share = tp / (tp + fp), tp / fn[-1], (tp + fp) / (fn[-1] + tn[-1])
        columns = {
            "True Positives": tp,
            "False Negatives": fn,
            "False Positives": fp,
            "True Negatives": tn,
            "False Positive Rate": fp / tn[-1],
            "True Positive Rate": recall,
            "Precision": precision,
            "Recall": recall,
            "Fallout": fp / (tp + fp),
            "FMeasure": 2 * precision * recall / (precision + recall),
            "Sample Size": share,
            "Lift": np.where(share * fn[-1] < 1, np.nan, tp / (share * fn[-1])),
            "Threshold": np.append(thresholds, thresholds[-1] + _JUST_ABOVE),
        }
    attributes = [Attribute(name, "numeric") for name in columns]
    return Table(attributes, np.column_stack(list(columns.values())), relation="ThresholdCurve")
