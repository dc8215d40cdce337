"""Labels and probabilities for new rows, from a fitted or saved model."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from arfftools.core.atomic import PathLike
from arfftools.core.attribute import Attribute
from arfftools.core.learning import Model
from arfftools.core.matching import match_header
from arfftools.core.table import Table
from arfftools.core.widening import widened
from arfftools.evaluation.metrics import predictions_of
from arfftools.evaluation.sources import Source, as_table, is_path, refuse_to_overwrite
from arfftools.formats.files import read, write
from arfftools.learners.saved import load_model


def predict(
    model: Model | PathLike,
    data: Source,
    *,
    output: PathLike | None = None,
    repair: bool = False,
    encoding: str | None = None,
) -> Table:
    """The rows of `data`, each followed by `predicted` and, for a nominal class, `probability_LABEL` columns.

    Columns and labels are matched to the model's by name. The class may be absent, and other columns, such
    as an identifier, are passed through. With `repair`, a label that the model never saw counts as missing.
    """
    if output is not None:
        refuse_to_overwrite(output, [model, data])
    fitted = model if isinstance(model, Model) else load_model(model)
    # Without the class: whatever that column holds, such as placeholders or new labels, is not read.
    wanted = fitted.header.select(fitted.header.feature_indices)
    if is_path(data):
        table = read(data, like=wanted, keep_extra=True, repair=repair, encoding=encoding)
    else:
        table = as_table(data)
    distributions = fitted.distribution(match_header(table, wanted, repair=repair))
    target = replace(fitted.header.class_attribute, name="predicted", weight=1.0)
    shares = [Attribute(f"probability_{label}") for label in target.labels]
    columns = np.column_stack([predictions_of(distributions, target), distributions[:, : len(shares)]])
    labelled = widened(table, [target, *shares], columns).replace(class_index=len(table.attributes))
    if output is not None:
        write(labelled, output)
    return labelled
