"""Labels and probabilities for new rows, from a fitted or saved model."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from arfftools.core.added_columns import widened
from arfftools.core.arguments import as_texts
from arfftools.core.atomic import PathLike
from arfftools.core.clustering import Clustering
from arfftools.core.errors import UsageError
from arfftools.core.fitted import Fitted
from arfftools.core.learning import Model, predictions_of
from arfftools.core.matching import AbsentAttributeError, match_header, near_miss, with_extras
from arfftools.core.misfits import MisfitError
from arfftools.core.table import Attribute, Table
from arfftools.evaluation.sources import Source, load_like
from arfftools.formats.options import ReadOptions, check_options
from arfftools.formats.passing import pass_through
from arfftools.formats.text import is_standard_stream, rereading
from arfftools.studies.saved_models import load_model
from arfftools_native.arrays import Floats, Indices


def predict(
    model: Model | Clustering | PathLike,
    data: Source,
    *,
    output: PathLike | None = None,
    keep: Sequence[str] = (),
    columns: Sequence[str] = (),
    **reading: Any,
) -> Table:
    """Label new rows.

    Parameters
    ----------
    model
        A fitted classifier or clusterer, or the file of a saved one.
    data
        A path, table or data frame. Columns and labels are matched to the model's by name. The class may be
        absent, and other columns, such as an identifier, come out as they went in.
    output
        A file to write, in the format of its ending. "-" is CSV on standard output.
    keep
        Give only these columns, and then the prediction under the name of the class, as competitions ask.
    columns
        Give only these columns, in this order. `OLD=NEW` renames one.
    **reading
        The options of `read`. With `repair`, a label that the model never saw counts as missing.

    Returns
    -------
    Table
        The columns of `data`, then `predicted` and, for a nominal class, a `probability_LABEL` for each.
        A clusterer adds `cluster` and, if it has probabilities, `probability_cluster0` and so on.

    Examples
    --------
    >>> _ = arfftools.classify("J48", "wine.csv", save="wine.model")
    >>> arfftools.predict("wine.model", "wine.csv", keep=["alcohol"]).names
    ['alcohol', 'cultivar']
    """
    check_options(reading, ReadOptions)
    if keep and columns:
        raise UsageError("--keep and --columns both choose the columns", hint="give only one of them")
    fitted = model if isinstance(model, Model | Clustering) else load_model(model)
    with rereading():
        table, rows = _read(data, fitted, reading)
        if isinstance(fitted, Model):
            target = fitted.header.class_attribute
            added = prediction_columns(target, fitted.distribution(rows))
        else:
            shares = fitted.memberships(rows) if fitted.has_densities else None
            added = cluster_columns(fitted.cluster_count, fitted.assign(rows), shares)
            target = added.class_attribute
        if keep:
            predicted = widened(table.header(), added.attributes[:1], np.empty((0, 1))).names[-1]
            columns = [*as_texts(keep), f"{predicted}={target.name}"]
        output_as = "csv" if output is not None and is_standard_stream(output) else None
        return pass_through(
            data, table, added, output, reading=reading, columns=as_texts(columns), output_as=output_as
        )


def prediction_columns(target: Attribute, distributions: Floats) -> Table:
    """`predicted` and, for a nominal class, a `probability_LABEL` column for each label."""
    shares = [Attribute(f"probability_{label}") for label in target.labels]
    values = np.column_stack([predictions_of(distributions, target), distributions[:, : len(shares)]])
    return Table([replace(target, name="predicted", weight=1.0), *shares], values, class_index=0)


def cluster_columns(count: int, assignments: Indices, memberships: Floats | None = None) -> Table:
    """`cluster` and, with `memberships`, a `probability_LABEL` column for each of `count` clusters."""
    cluster = Attribute.nominal("cluster", [f"cluster{number}" for number in range(count)])
    if memberships is None:
        return Table([cluster], assignments[:, np.newaxis])
    shares = [Attribute(f"probability_{label}") for label in cluster.labels]
    return Table([cluster, *shares], np.column_stack([assignments, memberships]), class_index=0)


def _read(data: Source, model: Fitted, reading: dict[str, Any]) -> tuple[Table, Table]:
    """All the columns, and those that the model needs."""
    # Without the class: whatever that column holds, such as placeholders or new labels, is not read.
    features = model.header.select(model.header.feature_indices)
    try:
        table = load_like(data, *training_layout(features, model), reading | {"keep_extra": True})
        return table, match_header(
            table, features.without(model.unneeded), repair=bool(reading.get("repair"))
        )
    except MisfitError as error:
        error.advise("make such cells missing with: predict --repair")
        raise
    except AbsentAttributeError as error:
        error.hint = near_miss(error.name, set(error.found) - set(model.header.names)) or "add that column"
        raise


def training_layout(features: Table, model: Fitted) -> tuple[Table, list[str]]:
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
