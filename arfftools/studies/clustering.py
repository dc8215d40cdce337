"""`cluster`, and `compare` for clusterers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from arfftools.clusterers.factory import clusterer
from arfftools.core.atomic import PathLike
from arfftools.core.clustering import Clustering
from arfftools.core.fitted import Engine
from arfftools.core.numbers import weka_number
from arfftools.core.overwriting import check_outputs
from arfftools.core.progress import track
from arfftools.core.scheme import NotNativeError
from arfftools.core.table import Table
from arfftools.evaluation.cluster_evaluation import ClusterEvaluation, evaluate_clustering
from arfftools.evaluation.sources import Source, is_path, load_together
from arfftools.evaluation.timing import compiled_kernels, timed
from arfftools.formats.passing import pass_through
from arfftools.formats.text import rereading
from arfftools.report.blocks import Block, Grid, Listing, Matrix, Paragraph
from arfftools.report.content import Section
from arfftools.report.model import Report
from arfftools.report.provenance import provenance
from arfftools.studies.cluster_charts import cluster_charts
from arfftools.studies.predict import cluster_columns
from arfftools.studies.saved_models import save_model

_SSE_TOLERANCE = 1e-9


@dataclass(frozen=True, eq=False)
class _Run:
    clustering: Clustering
    training: ClusterEvaluation


def cluster(
    scheme: str,
    data: Source,
    *,
    test: Source | None = None,
    class_attribute: int | str | None = None,
    engine: Engine | None = None,
    output: PathLike | None = None,
    save: PathLike | None = None,
    ignore: Sequence[str] = (),
    **reading: Any,
) -> Report:
    """Find clusters of rows, and report on them.

    Parameters
    ----------
    scheme, engine
        As for `clusterer`.
    data
        A path, table or data frame. As in Weka, all its attributes are used.
    test
        Other rows to put in the clusters that were found.
    class_attribute
        An attribute to leave out, and to score the clusters against.
    output
        A file for the rows, ignored columns included, with their `cluster`. With `test`, for its rows.
    save
        A file for the fitted clusterer, which `load_model` and `predict` read.
    ignore
        Columns to leave out, such as an identifier.
    **reading
        The options of `read`.

    Returns
    -------
    Report
        Its `results` hold the clusters' `sizes`, the `log_likelihood` or `sse`, and Weka's text as `model`.

    Examples
    --------
    >>> arfftools.cluster("EM -N 3", iris, class_attribute="last").results["sizes"]
    [64, 36, 50]
    """
    made, sources = clusterer(scheme, engine=engine), [data] if test is None else [data, test]
    with rereading():
        table, *tests = _loaded(sources, class_attribute, ignore, reading)
        check_outputs([path for path in (output, save) if path is not None])
        run = _scored(found := made.fit(table.select(table.feature_indices)), table)
        tested = [evaluate_clustering(found, rows) for rows in tests]
        if output is not None:
            added = cluster_columns(found.cluster_count, [run.training, *tested][-1].assignments)
            pass_through(sources[-1], [table, *tests][-1], added, output, reading=reading)
    if save is not None:
        save_model(found, save)
    options = {"scheme": scheme, "engine": found.engine, "class": class_attribute}
    charts = cluster_charts(found, table)
    return Report(
        title=f"{scheme} on {table.relation}",
        subtitle=f"{len(table):,} rows, {found.engine} engine",
        sections=[
            *[Section("Model", [Listing(found.text)])] * bool(found.text.strip()),
            Section("Clusters", _cluster_blocks(run.training)),
            *(Section("Clusters of the test rows", _cluster_blocks(each)) for each in tested),
            *[Section("Pictures", charts, in_terminal=False)] * bool(charts),
        ],
        provenance=provenance(options, filter(is_path, sources), used_weka=found.engine == "weka"),
        results=_results(run) | ({"test": _scores(tested[0])} if tested else {}),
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
    (table,) = _loaded([data], class_attribute, ignore, reading)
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
            sections.append(
                Section(title, [Listing(run.clustering.text), *_cluster_blocks(run.training)], False)
            )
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
    sources: list[Source], class_attribute: int | str | None, ignore: Sequence[str], reading: dict[str, Any]
) -> list[Table]:
    tables = load_together(sources, class_attribute, ignore, reading)
    return [table.with_class(None) for table in tables] if class_attribute is None else tables


def _scored(clustering: Clustering, table: Table) -> _Run:
    return _Run(clustering, evaluate_clustering(clustering, table, is_training=True))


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
    wrong = "-" if (classes := run.training.classes) is None else f"{classes.error_rate:.2%}"
    return [found.scheme, found.engine, str(found.cluster_count), sse, wrong, f"{1000 * seconds:,.1f}"]


def _cluster_blocks(scored: ClusterEvaluation) -> list[Block]:
    sizes, fit = scored.sizes, scored.log_likelihood
    rows = [[str(number), f"{size:,}", f"{size / sizes.sum():.0%}"] for number, size in enumerate(sizes)]
    likelihood = [] if fit is None else [Paragraph(f"Log likelihood: {weka_number(fit, 5)}")]
    if (classes := scored.classes) is None:
        return [Grid(["Cluster", "Rows", "Share"], rows), *likelihood]
    rows = [
        [*row, "no class" if name is None else name] for row, name in zip(rows, classes.classes, strict=True)
    ]
    numbers = [row[0] for row in rows]
    return [
        Grid(["Cluster", "Rows", "Share", "Class"], rows),
        *likelihood,
        Matrix(classes.counts.tolist(), classes.labels, numbers, "class", "cluster", "Classes to clusters"),
        Paragraph(
            f"Incorrectly clustered instances: {classes.incorrect:,} ({100 * classes.error_rate:.4f} %)"
        ),
    ]


def _results(run: _Run) -> dict[str, Any]:
    found = run.clustering
    return {"engine": found.engine, "sse": found.sse, "model": found.text, **_scores(run.training)}


def _scores(scored: ClusterEvaluation) -> dict[str, Any]:
    results: dict[str, Any] = {"sizes": scored.sizes.tolist(), "log_likelihood": scored.log_likelihood}
    if (classes := scored.classes) is None:
        return results
    scores = {"incorrect": classes.incorrect, "error_rate": classes.error_rate}
    return results | scores | {"classes": classes.classes, "counts": classes.counts.tolist()}
