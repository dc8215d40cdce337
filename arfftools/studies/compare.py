"""Schemes side by side on every engine, with proof of whether the native engine gave Weka's answers."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from arfftools.clusterers.factory import is_clusterer
from arfftools.core.errors import UsageError
from arfftools.core.fitted import Engine
from arfftools.core.scheme import as_texts
from arfftools.evaluation.comparison import compare_schemes
from arfftools.evaluation.sources import Source, choose_protocol, data_name, is_path
from arfftools.report.model import Report
from arfftools.report.provenance import provenance
from arfftools.studies.classify_blocks import protocol_options
from arfftools.studies.compare_sections import comparison_sections, listed


def compare(
    schemes: Iterable[str],
    train: Source,
    test: Source | None = None,
    *,
    folds: int | None = None,
    split: float | None = None,
    preserve_order: bool = False,
    seed: int = 1,
    class_attribute: int | str | None = None,
    engines: Collection[Engine] | None = None,
    filters: Sequence[str] = (),
    ignore: Sequence[str] = (),
    **reading: Any,
) -> Report:
    """Run each scheme natively and in Weka, beside scikit-learn's baselines, on the very same rows.

    The arguments are those of `classify`. `results["agrees"]` is True if every native scheme gave its Weka
    twin's answers, False if one did not, and None if no scheme had a twin. Clusterers can be compared too.
    """
    schemes, filters = as_texts(schemes), as_texts(filters)
    if clusterers := [scheme for scheme in schemes if is_clusterer(scheme)]:
        if len(clusterers) < len(schemes):
            raise UsageError(f"{clusterers[0]} is a clusterer, and cannot be compared with classifiers")
        if filters or engines or preserve_order or any(choice is not None for choice in (test, folds, split)):
            raise UsageError("clusterers are compared on their training data", hint="give only -t and -c")
        from arfftools.studies.clustering import compare_clusterers

        return compare_clusterers(schemes, train, class_attribute=class_attribute, ignore=ignore, **reading)
    protocol = choose_protocol(
        train,
        test,
        folds=folds,
        split=split,
        preserve_order=preserve_order,
        seed=seed,
        class_attribute=class_attribute,
        ignore=ignore,
        **reading,
    )
    comparison = compare_schemes(schemes, protocol, engines=engines, filters=filters)
    options = {"schemes": "; ".join(schemes), "filters": "; ".join(filters) or None}
    return Report(
        title=f"Classifiers compared on {data_name(train, protocol.train)}",
        subtitle=listed(list(dict.fromkeys(schemes))),
        sections=comparison_sections(comparison),
        provenance=provenance(
            options | {"ignored": "; ".join(as_texts(ignore)) or None} | protocol_options(protocol),
            filter(is_path, [train, test]),
            used_weka=comparison.used_weka,
        ),
        results=comparison.to_dict(),
    )
