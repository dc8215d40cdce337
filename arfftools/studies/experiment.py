"""Repeated cross-validation of several schemes on several data sets, with tests of significance."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from arfftools.core.atomic import PathLike
from arfftools.core.errors import UsageError
from arfftools.core.fitted import Engine
from arfftools.core.scheme import as_texts
from arfftools.core.table import Table
from arfftools.evaluation.experiment.checkpoint import Checkpoint
from arfftools.evaluation.experiment.measures import measure_named
from arfftools.evaluation.experiment.running import choose_contenders, run_experiment
from arfftools.evaluation.sources import Source, data_name, is_path, load
from arfftools.formats.files import write
from arfftools.formats.registry import is_data_file, output_format
from arfftools.report.model import Report
from arfftools.report.provenance import provenance
from arfftools.studies.experiment_sections import Analysis


def experiment(
    schemes: Iterable[str],
    data: Source | Iterable[Source] | Mapping[str, Source],
    *,
    runs: int = 10,
    folds: int = 10,
    seed: int = 1,
    class_attribute: int | str | None = None,
    engines: Collection[Engine] | None = None,
    filters: Sequence[str] = (),
    measure: str | None = None,
    significance: float = 0.05,
    output: PathLike | None = None,
    checkpoint: PathLike | None = None,
    scheduler: str | None = None,
    ignore: Sequence[str] = (),
    **reading: Any,
) -> Report:
    """Run Weka's Experimenter protocol, and test every scheme against the first.

    `data` is one or several files, folders of files, Tables or data frames, or a mapping from names to data
    sets. The runs are seeded `seed`, `seed + 1` and so on. `output` receives a row for each fold. Finished
    work is kept in the folder `checkpoint` (by default a hidden one, until the end), so the same call resumes
    after a kill. `scheduler` is the address of a Dask scheduler.

    Cells that fail are listed in `results["failures"]`.
    """
    if not 0 < significance < 1:
        raise UsageError(f"the significance level must lie between 0 and 1, not {significance:g}")
    sources = _sources(data)
    if not sources:
        raise UsageError("there is no data set", hint="give one or more, each with -t")
    if output is not None:
        output_format(output)  # A slip in the name should not cost a long run.
    chosen, filters = measure and measure_named(measure), as_texts(filters)
    contenders = choose_contenders(schemes, engines, filters)
    tables = [load(source, class_attribute=class_attribute, ignore=ignore, **reading) for source in sources]
    names = list(map(str, data)) if isinstance(data, Mapping) else _distinct_names(sources, tables)
    any_nominal = any(table.class_attribute.is_nominal for table in tables)
    store = Checkpoint(checkpoint)
    results, tasks = run_experiment(
        dict(zip(names, tables, strict=True)),
        contenders,
        store,
        runs=range(seed, seed + runs),
        folds=folds,
        filters=filters,
        scheduler=scheduler,
    )
    if output is not None and results.scores:
        write(results.to_table(), output)
    if not results.failures:
        store.release(tasks)
    analysis = Analysis(results, chosen or measure_named("accuracy" if any_nominal else "rmse"), significance)
    options = {"runs": runs, "folds": folds, "first seed": seed, "class": class_attribute}
    return Report(
        title="Experiment",
        subtitle=", after ".join([f"{runs:,} x {folds:,}-fold cross-validation", *filters]),
        sections=analysis.sections(),
        provenance=provenance(
            options | {"filters": "; ".join(filters) or None},
            filter(is_path, sources),
            used_weka=any(contender.engine == "weka" for contender in contenders),
        ),
        results=analysis.to_dict(),
    )


def _sources(data: Source | Iterable[Source] | Mapping[str, Source]) -> list[Source]:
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
