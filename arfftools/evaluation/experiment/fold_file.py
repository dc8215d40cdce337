"""Results as a row for each fold, under the Experimenter's column names, and back again."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError
from arfftools.core.table import Attribute, Table, cell_text
from arfftools.evaluation.experiment.columns import COLUMNS, HANDED_TO_WEKA, TUNED_CHOICE
from arfftools.evaluation.experiment.contenders import Contender, with_labels
from arfftools.evaluation.experiment.results import WHOLE, ExperimentResults, Place
from arfftools.evaluation.measures import OF_COSTS
from arfftools.formats.files import read
from arfftools.formats.registry import input_format
from arfftools.formats.text import rereading
from arfftools.scores.text import ENGINE_NAMES
from arfftools_native.arrays import Floats

_KEYS = ("Key_Dataset", "Key_Run", "Key_Fold", "Key_Scheme", "Key_Scheme_options", "Key_Scheme_engine")
_NOTES = ("Key_Scheme_label", "Scheme_filters", "Positive_class", "Training_percent", "Design")
_NEEDED = ("Key_Dataset", "Key_Run", "Key_Scheme", *COLUMNS[:2])
# These are written only by the experiments that have them.
_OPTIONAL = (*(each.name for each in OF_COSTS), TUNED_CHOICE, HANDED_TO_WEKA)
_MOST_SCORES = 500_000_000


def to_table(results: ExperimentResults) -> Table:
    """Weka's Experimenter can analyse this table too."""
    rows = []
    for data_set, contender, size in results.scores:
        name, _, options = contender.scheme.partition(" ")
        notes = contender.label, contender.filters, results.positives.get(data_set, ""), f"{size:g}"
        rows += [
            (data_set, str(run), str(fold), name, options, contender.engine, *notes, results.description)
            for run in results.runs
            for fold in range(1, results.folds + 1)
        ]
    texts = dict(zip((*_KEYS, *_NOTES), zip(*rows, strict=True), strict=True))
    columns: dict[Attribute, Any] = dict(_nominal(name, texts[name]) for name in _KEYS)
    scores = np.reshape(list(results.scores.values()), (len(rows), len(COLUMNS)))
    for name, values in zip(COLUMNS, scores.T, strict=True):
        if name not in _OPTIONAL or (values == 1 if name == HANDED_TO_WEKA else np.isfinite(values)).any():
            columns[Attribute(name)] = values
    unused = [name for name in _NOTES if set(texts[name]) == {"100" if name == "Training_percent" else ""}]
    columns |= dict(_nominal(name, texts[name]) for name in _NOTES if name not in unused)
    return Table(columns, np.column_stack(list(columns.values())), relation="experiment", class_index=None)


def read_results(path: PathLike) -> tuple[ExperimentResults, list[str]]:
    """The results that `experiment` or Weka's Experimenter wrote, and the names of the file's columns."""
    table = _read(path)
    texts = {name: _texts(table, name) for name in (*_KEYS, *_NOTES)}
    try:
        runs, folds = (np.array([int(text or 1) for text in texts[key]]) for key in ("Key_Run", "Key_Fold"))
        sizes = [float(text or WHOLE) for text in texts["Training_percent"]]
    except ValueError as error:
        raise DataError("a run, a fold or a training percentage is not a number", where=path) from error
    contenders = _contenders(texts, path)
    places = list(map(Place, texts["Key_Dataset"], contenders, sizes))
    numbers = {place: number for number, place in enumerate(dict.fromkeys(places))}
    (run_names, run_of), (fold_names, fold_of) = (
        np.unique(each, return_inverse=True) for each in (runs, folds)
    )
    shape = (len(numbers), len(run_names), len(fold_names))
    cells = np.ravel_multi_index(([numbers[place] for place in places], run_of, fold_of), shape)
    if len(np.unique(cells)) < len(cells) or np.prod(shape) * len(COLUMNS) > _MOST_SCORES:
        raise DataError(
            "the rows are not one for each data set, scheme, run and fold",
            hint="analyse each experiment's file by itself",
            where=path,
        )
    scores = np.full((*shape, len(COLUMNS)), np.nan)
    scores.reshape(-1, len(COLUMNS))[cells] = np.column_stack(
        [_numbers(table, name, path) for name in COLUMNS]
    )
    data_sets, everyone = tuple(dict.fromkeys(texts["Key_Dataset"])), tuple(dict.fromkeys(contenders))
    wanted = (Place(name, contender) for name in data_sets for contender in everyone)
    positives = dict(zip(texts["Key_Dataset"], texts["Positive_class"], strict=True))
    return ExperimentResults(
        description=texts["Design"][0] or f"{len(run_names):,} x {len(fold_names):,} folds",
        data_sets=data_sets,
        contenders=everyone,
        runs=tuple(run_names.tolist()),
        folds=len(fold_names),
        positives={name: label for name, label in positives.items() if label},
        scores=dict(zip(numbers, scores, strict=True)),
        failures={place: "the file has no rows for it" for place in wanted if place not in numbers},
    ), table.names


def _nominal(name: str, texts: Sequence[str]) -> tuple[Attribute, list[int]]:
    attribute = Attribute.nominal(name, dict.fromkeys(texts))
    return attribute, [attribute.label_index[text] for text in texts]


@rereading()
def _read(path: PathLike) -> Table:
    table = read(path)
    if absent := [name for name in _NEEDED if name not in table.names]:
        raise DataError(
            f"this is not an experiment's results: it has no column {absent[0]}",
            hint="make such a file with: arfftools experiment ... -o folds.csv",
            where=path,
        )
    if not len(table):
        raise DataError("these results have no rows", where=path)
    if not input_format(path).is_sheet:
        return table
    # Again, now that the columns are known: a data set called 007 or a class called NA is just that.
    return read(
        path, types={name: "string" for name in (*_KEYS, *_NOTES) if name in table.names}, missing=["?", ""]
    )


def _texts(table: Table, name: str) -> list[str]:
    if name not in table.names:
        return [""] * len(table)
    attribute = table.attributes[table.index_of(name)]
    return ["" if value != value else cell_text(value, attribute) for value in table.column(name).tolist()]


def _numbers(table: Table, name: str, path: PathLike) -> Floats:
    if name not in table.names:
        return np.full(len(table), np.nan)
    values = table.column(name)
    if table.attributes[table.index_of(name)].type != "numeric" and not np.isnan(values).all():
        raise DataError(f"the column {name} holds something other than numbers", where=path)
    return values


def _contenders(texts: Mapping[str, list[str]], path: PathLike) -> list[Contender]:
    """Each row's. A file without engines is the Experimenter's own."""
    names = ("Key_Scheme_label", "Key_Scheme", "Key_Scheme_options", "Key_Scheme_engine", "Scheme_filters")
    rows = list(zip(*(texts[name] for name in names), strict=True))
    found = {}
    for row in dict.fromkeys(rows):
        label, name, options, engine, filters = row
        known: Any = engine or "weka"
        if known not in ENGINE_NAMES:
            raise DataError(f"there is no engine {engine!r}", where=path)
        found[row] = Contender(label, f"{name} {options}".strip(), known, filters)
    labelled = dict(zip(found, with_labels(list(found.values())), strict=True))
    return [labelled[row] for row in rows]
