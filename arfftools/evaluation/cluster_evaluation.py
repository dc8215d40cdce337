"""How a clustering divides some rows, and Weka's text for that."""

import math
from dataclasses import dataclass

import numpy as np

from arfftools.core.clustering import Clustering
from arfftools.core.errors import DataError
from arfftools.core.numbers import aligned_number, java_double, weka_number
from arfftools.core.table import Table
from arfftools.evaluation.clusters import ClassesToClusters, classes_to_clusters
from arfftools_native.arrays import Indices


@dataclass(frozen=True, eq=False)
class ClusterEvaluation:
    """`log_likelihood` is None for a clusterer without densities, and `classes` for rows without a class."""

    assignments: Indices
    sizes: Indices
    log_likelihood: float | None
    class_name: str | None
    classes: ClassesToClusters | None

    def __str__(self) -> str:
        """Weka's text, from "Clustered Instances" on."""
        rows, count = len(self.assignments), len(self.sizes)
        text = "Clustered Instances\n" + "\n" * (self.classes is not None)
        for number in np.flatnonzero(self.sizes):
            size = self.sizes[number]
            share = aligned_number(size / rows * 100, 3, 0)
            text += f"{number:{_digits(count)}}      {size:{_digits(rows)}} ({share}%)\n"
        if self.log_likelihood is not None:
            text += f"\n\nLog likelihood: {weka_number(self.log_likelihood, 5)}\n"
        if self.classes is not None:
            text += f"\n\nClass attribute: {self.class_name}\n{_classes_text(self.classes, rows)}"
        return text


def evaluate_clustering(
    clustering: Clustering, table: Table, *, is_training: bool = False
) -> ClusterEvaluation:
    """Cluster these rows, and match the clusters to their class if they have one.

    `is_training` says that they are the rows that were just fitted, whose clusters are known.
    """
    if not len(table):
        raise DataError("there are no rows to put in clusters")
    features, count = table.select(table.feature_indices), clustering.cluster_count
    assignments = clustering.assignments if is_training else clustering.assign(features)
    has_class = table.class_index is not None and (is_training or not np.isnan(table.class_values()).all())
    return ClusterEvaluation(
        assignments,
        np.bincount(assignments, minlength=count),
        clustering.log_likelihood(features) if clustering.has_densities else None,
        table.class_attribute.name if has_class else None,
        classes_to_clusters(table, assignments, count) if has_class else None,
    )


def clustering_text(
    clustering: Clustering, training: ClusterEvaluation, test: ClusterEvaluation | None = None
) -> str:
    """All that Weka's command line prints: the model, and how it divides the training and test rows."""
    heading = "\n\n=== Clustering stats for {} data ===\n\n"
    parts = [clustering.text, heading.format("training")]
    text = "".join(parts if training.classes is None else parts[::-1]) + str(training)
    return text if test is None else text + heading.format("testing") + str(test)


def _classes_text(classes: ClassesToClusters, rows: int) -> str:
    """Weka's percentage is of all the rows, even those without a class."""
    counts, used = classes.counts, np.flatnonzero(classes.counts.sum(axis=0))
    width = max(_digits(counts.max()), number_width := _digits(counts.shape[1]))
    lines = ["Classes to Clusters:\n", "".join(f" {at:{width}}" for at in used) + "  <-- assigned to cluster"]
    for label, row in zip(classes.labels, counts, strict=True):
        lines.append("".join(f" {count:{width}}" for count in row[used]) + f" | {label}")
    lines.append("")
    for at in used:
        name = classes.classes[at]
        lines.append(f"Cluster {at:{number_width}} <-- {'No class' if name is None else name}")
    wrong = f"{java_double(classes.incorrect)}\t{aligned_number(classes.incorrect / rows * 100, 8, 4)}"
    return "\n".join(lines) + f"\n\nIncorrectly clustered instances :\t{wrong} %\n"


def _digits(number: int) -> int:
    """As Weka counts them, which is one too few for 1,000."""
    return int(math.log(max(number, 1)) / math.log(10)) + 1
