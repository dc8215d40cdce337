"""Labels and probabilities for new rows, from a fitted or saved model."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import Any

import numpy as np

from arfftools.core.added_columns import widened
from arfftools.core.atomic import PathLike
from arfftools.core.learning import Model
from arfftools.core.matching import match_header, with_extras
from arfftools.core.misfits import MisfitError
from arfftools.core.table import Attribute, Table
from arfftools.evaluation.sources import Source, load_like
from arfftools.formats.files import write
from arfftools.formats.options import ReadOptions, check_options
from arfftools.learners.saved import load_model
from arfftools.scores.metrics import predictions_of


def predict(
    model: Model | PathLike,
    data: Source,
    *,
    output: PathLike | None = None,
    **reading: Any,
) -> Table:
    """The rows of `data`, each followed by `predicted` and, for a nominal class, `probability_LABEL` columns.

    Columns and labels are matched to the model's by name. The class may be absent, and other columns, such
    as an identifier, are passed through. With `repair`, a label that the model never saw counts as missing.
    `reading` takes that and the other options of `read`.
    """
    check_options(reading, ReadOptions)
    fitted = model if isinstance(model, Model) else load_model(model)
    # Without the class: whatever that column holds, such as placeholders or new labels, is not read.
    features = fitted.header.select(fitted.header.feature_indices)
    try:
        table = load_like(data, *_layout(features, fitted), reading | {"keep_extra": True})
        rows = match_header(table, features.without(fitted.unneeded), repair=bool(reading.get("repair")))
    except MisfitError as error:
        error.advise("make such cells missing with: predict --repair")
        raise
    distributions = fitted.distribution(rows)
    target = replace(fitted.header.class_attribute, name="predicted", weight=1.0)
    shares = [Attribute(f"probability_{label}") for label in target.labels]
    columns = np.column_stack([predictions_of(distributions, target), distributions[:, : len(shares)]])
    labelled = widened(table, [target, *shares], columns).replace(class_index=len(table.attributes))
    if output is not None:
        write(labelled, output)
    return labelled


def _layout(features: Table, model: Model) -> tuple[Table, list[str]]:
    """The columns of the training file, and those not needed. Gaps in att1, att2... are ignored columns."""
    if not all(re.fullmatch("att[1-9][0-9]{0,5}", name) for name in features.names):
        return features, model.unneeded
    last = max((int(name.removeprefix("att")) for name in features.names), default=0)
    known = set(model.header.names)
    gaps = [Attribute(name) for number in range(1, last) if (name := f"att{number}") not in known]
    if not gaps:
        return features, model.unneeded
    columns = sorted([*features.attributes, *gaps], key=lambda each: int(each.name.removeprefix("att")))
    return with_extras(features, columns), [*model.unneeded, *(each.name for each in gaps)]
