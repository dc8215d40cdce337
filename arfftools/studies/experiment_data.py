"""From files, folders, tables and frames to an experiment's named data sets."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

from arfftools.core.errors import ArffToolsError, UsageError, suggestion
from arfftools.core.table import Table
from arfftools.evaluation.experiment.design import DataSet
from arfftools.evaluation.groups import load_groups, without_group
from arfftools.evaluation.positive_class import means_minority, positive_index
from arfftools.evaluation.sources import Source, data_name, is_path, load
from arfftools.formats.registry import is_data_file
from arfftools.formats.text import rereading
from arfftools.scores.costs import Costs, read_costs

Sources: TypeAlias = Source | Iterable[Source] | Mapping[str, Source]


@rereading()
def load_data_sets(
    data: Sources,
    sources: Sequence[Source],
    *,
    class_attribute: int | str | None,
    ignore: Sequence[str],
    positive: Sequence[str],
    group: str | None,
    costs: Costs | None,
    reading: dict[str, Any],
) -> dict[str, DataSet]:
    """`sources` are those that `sources_of(data)` found. Whatever does not fit one is refused here."""
    dropped = without_group(ignore, group, class_attribute)
    tables = [load(source, class_attribute=class_attribute, ignore=dropped, **reading) for source in sources]
    names = list(map(str, data)) if isinstance(data, Mapping) else _distinct_names(sources, tables)
    found = {}
    for name, source, table in zip(names, sources, tables, strict=True):
        target = table.class_attribute
        own = Path(costs, f"{name}.cost") if is_path(costs) and os.path.isdir(costs) else costs  # noqa: PTH112
        try:
            found[name] = DataSet(
                table,
                positive_index(table, positive) if positive and target.is_nominal else 0,
                None if group is None else load_groups(source, group, ignore, reading),
                None if own is None else read_costs(own, target),
            )
        except ArffToolsError as error:
            error.where = error.where or name
            raise
    labels = {label for table in tables for label in table.class_attribute.labels}
    if unused := [label for label in positive if label not in labels and not means_minority(label)]:
        raise UsageError(f"no data set has the class {unused[0]!r}", hint=suggestion(unused[0], labels))
    return found


def sources_of(data: Sources) -> list[Source]:
    if isinstance(data, Mapping):
        return list(data.values())
    sources: list[Source] = []
    for source in data if isinstance(data, list | tuple | Iterator) else [data]:
        if not (is_path(source) and Path(source).is_dir()):
            sources.append(source)
        elif files := sorted(filter(is_data_file, Path(source).iterdir())):
            sources += files
        elif any(
            each.is_dir() and any(each.glob("[!.]*")) and not any(map(is_data_file, each.iterdir()))
            for each in Path(source).glob("[!.]*")
        ):
            sources.append(source)  # A folder of texts, with a subfolder for each class.
        else:
            raise UsageError(
                "this folder has no data files", where=source, hint="subfolders are not searched"
            )
    return sources


def _distinct_names(sources: Sequence[Source], tables: Sequence[Table]) -> list[str]:
    """Namesakes are told apart by their folders and endings or, failing that, by number."""
    names = list(map(data_name, sources, tables))
    counts = Counter(names)
    names = [
        "/".join(Path(source).absolute().parts[-2:]) if counts[name] > 1 and is_path(source) else name
        for name, source in zip(names, sources, strict=True)
    ]
    counts = Counter(names)
    return [f"{name} ({number})" if counts[name] > 1 else name for number, name in enumerate(names, start=1)]
