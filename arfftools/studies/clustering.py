"""`cluster`, and `compare` for clusterers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from arfftools.clusterers.factory import clusterer
from arfftools.core.atomic import PathLike
from arfftools.core.clustering import Clustering
from arfftools.core.fitted import Engine
from arfftools.core.progress import track
from arfftools.core.scheme import NotNativeError
from arfftools.core.table import Attribute, Table
from arfftools.evaluation.clusters import ClassesToClusters, classes_to_clusters
from arfftools.evaluation.sources import Source, is_path, load_together
from arfftools.evaluation.timing import compiled_kernels, timed
from arfftools.formats.passing import pass_through
from arfftools.formats.text import rereading
from arfftools.report.blocks import Block, Grid, Listing, Matrix, Paragraph
from arfftools.report.content import Section
from arfftools.report.model import Report
from arfftools.report.provenance import provenance

_SSE_TOLERANCE = 1e-9


@dataclass(frozen=True, eq=False)
class _Run:
    clustering: Clustering
    classes: ClassesToClusters | None


def cluster(
    scheme: str,
    data: Source,
    *,
    class_attribute: int | str | None = None,
    engine: Engine | None = None,
    output: PathLike | None = None,
    ignore: Sequence[str] = (),
    **reading: Any,
) -> Report:
    """Divide rows into clusters, as the `cluster` command does.

    Parameters
    ----------
    scheme
        A clusterer with its options, such as "SimpleKMeans -N 3".
    data
        A path, a table or a data frame.
    class_attribute
        An attribute to leave out, and to score the clusters against. By default all are used, as in Weka.
    engine
        "native" or "weka". By default it is native where that has the scheme with those options.
    output
        A file for the data, ignored columns included, with each row's cluster as a last attribute.
    ignore
        Columns to leave out, such as an identifier.
    **reading
        The options of `read`.

    Returns
    -------
    Report
        The model's text and the clusters' sizes.
    """
    with rereading():
        table = _loaded(data, class_attribute, ignore, reading)
        run = _scored(clusterer(scheme, engine=engine).fit(table.select(table.feature_indices)), table)
        if output is not None:
            pass_through(data, table, _cluster_column(run.clustering), output, reading=reading)
    used = run.clustering.engine
    options = {"scheme": scheme, "engine": used, "class": class_attribute}
    return Report(
        title=f"{scheme} on {table.relation}",
        subtitle=f"{len(table):,} rows, {used} engine",
        sections=[
            Section("Model", [Listing(run.clustering.text)]),
            Section("Clusters", _cluster_blocks(run)),
        ],
        provenance=provenance(options, [data] if is_path(data) else [], used_weka=used == "weka"),
        results=_results(run),
    )


def compare_clusterers(
    schemes: Sequence[str],
    data: Source,
    *,
    class_attribute: int | str | None = None,
    ignore: Sequence[str] = (),
    **reading: Any,
) -> Report:
    """Each clusterer on both engines. `results["agrees"]` is None if no scheme has a native twin."""
    table = _loaded(data, class_attribute, ignore, reading)
    scores, twins, sections = [], [], []
    entries: list[dict[str, Any]] = []
    for scheme in track(schemes, "Clustering"):
        runs = _timed_runs(scheme, table)
        scores += [_score_row(run, seconds) for run, seconds in runs]
        entries.append({"scheme": scheme, "runs": [_results(run) | {"seconds": s} for run, s in runs]})
        if len(runs) == 2:
            entries[-1]["agreement"] = agreement = _agreement(runs[0][0].clustering, runs[1][0].clustering)
            twins.append((scheme, agreement))
        distinct = {run.clustering.text: run for run, _ in reversed(runs)}
        for run in distinct.values():
            title = scheme if len(distinct) == 1 else f"{scheme}, {run.clustering.engine} engine"
            sections.append(Section(title, [Listing(run.clustering.text), *_cluster_blocks(run)], False))
    agrees = all(agreement["agrees"] for _, agreement in twins) if twins else None
    columns = ["Scheme", "Engine", "Clusters", "Squared error", "Wrong class", "Time, ms"]
    summary = Section("Summary", [Grid(columns, scores), *_agreement_blocks(twins, agrees)])
    options = {"schemes": "; ".join(schemes), "class": class_attribute}
    return Report(
        title=f"Clusterers compared on {table.relation}",
        subtitle=f"{len(table):,} rows, {len(table.feature_indices):,} attributes",
        sections=[summary, *sections],
        provenance=provenance(options, [data] if is_path(data) else [], used_weka=True),
        results={"schemes": entries, "agrees": agrees},
    )


def _loaded(
    data: Source, class_attribute: int | str | None, ignore: Sequence[str], reading: dict[str, Any]
) -> Table:
    table = load_together([data], class_attribute, ignore, reading)[0]
    return table.with_class(None) if class_attribute is None else table


def _scored(clustering: Clustering, table: Table) -> _Run:
    if table.class_index is None:
        return _Run(clustering, None)
    return _Run(clustering, classes_to_clusters(table, clustering.assignments, clustering.cluster_count))


def _timed_runs(scheme: str, table: Table) -> list[tuple[_Run, float]]:
    from arfftools.bridge.worker import stopwatch

    features, runs = table.select(table.feature_indices), []
    with stopwatch() as inside_weka:
        theirs = clusterer(scheme, engine="weka").fit(features)
    try:
        with compiled_kernels():
            ours, seconds = timed(lambda: clusterer(scheme, engine="native").fit(features))
        runs.append((_scored(ours, table), seconds))
    except NotNativeError:
        pass  # Weka's result stands alone, and the report says so.
    return [*runs, (_scored(theirs, table), inside_weka["fit"] + inside_weka["predict"])]


def _agreement(native: Clustering, weka: Clustering) -> dict[str, Any]:
    differing = int(np.count_nonzero(native.assignments != weka.assignments))
    gap = abs((native.sse or 0.0) - (weka.sse or 0.0))
    agrees = differing == 0 and gap <= _SSE_TOLERANCE * max(1.0, weka.sse or 0.0)
    return {
        "rows_differing": differing,
        "sse_gap": gap,
        "same_model": native.text == weka.text,
        "agrees": agrees,
    }


def _agreement_blocks(twins: list[tuple[str, dict[str, Any]]], agrees: bool | None) -> list[Block]:
    if agrees is None:
        return [Paragraph("None of these schemes has a native twin, so there is nothing to check.")]
    rows = [
        [
            scheme,
            f"{found['rows_differing']:,}",
            f"{found['sse_gap']:.2g}",
            "yes" if found["same_model"] else "no",
        ]
        for scheme, found in twins
    ]
    grid = Grid(
        ["Scheme", "Rows that differ", "Gap in squared error", "Same model text"], rows, "Native against Weka"
    )
    if agrees:
        return [grid, Paragraph("The native engine puts every row in the same cluster as Weka.", "good")]
    return [grid, Paragraph("The native engine and Weka disagree.", "bad")]


def _score_row(run: _Run, seconds: float) -> list[str]:
    found = run.clustering
    sse = "-" if found.sse is None else f"{found.sse:,.4f}"
    wrong = "-" if run.classes is None else f"{run.classes.error_rate:.2%}"
    return [found.scheme, found.engine, str(found.cluster_count), sse, wrong, f"{1000 * seconds:,.1f}"]


def _cluster_blocks(run: _Run) -> list[Block]:
    sizes = run.clustering.sizes
    rows = [[str(number), f"{size:,}", f"{size / sizes.sum():.0%}"] for number, size in enumerate(sizes)]
    if (classes := run.classes) is None:
        return [Grid(["Cluster", "Rows", "Share"], rows)]
    rows = [
        [*row, "no class" if name is None else name] for row, name in zip(rows, classes.classes, strict=True)
    ]
    numbers = [row[0] for row in rows]
    return [
        Grid(["Cluster", "Rows", "Share", "Class"], rows),
        Matrix(classes.counts.tolist(), classes.labels, numbers, "class", "cluster", "Classes to clusters"),
        Paragraph(
            f"Incorrectly clustered instances: {classes.incorrect:,} ({100 * classes.error_rate:.4f} %)"
        ),
    ]


def _results(run: _Run) -> dict[str, Any]:
    found = run.clustering
    results = {"engine": found.engine, "sse": found.sse, "sizes": found.sizes.tolist(), "model": found.text}
    if (classes := run.classes) is None:
        return results
    scores = {"incorrect": classes.incorrect, "error_rate": classes.error_rate}
    return results | scores | {"classes": classes.classes, "counts": classes.counts.tolist()}


def _cluster_column(clustering: Clustering) -> Table:
    labels = [f"cluster{number}" for number in range(clustering.cluster_count)]
    return Table([Attribute.nominal("cluster", labels)], clustering.assignments[:, np.newaxis])
