"""Train one scheme and test it, as Weka's command line does."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from arfftools.core.atomic import PathLike
from arfftools.core.errors import UsageError
from arfftools.core.fitted import Engine
from arfftools.core.learning import Model
from arfftools.core.scheme import as_texts
from arfftools.evaluation.protocols import Protocol
from arfftools.evaluation.sources import Source, choose_protocol, data_name, is_path
from arfftools.learners.filtered import filtered_learner
from arfftools.report.blocks import Block, Listing, Paragraph
from arfftools.report.content import Section
from arfftools.report.model import Report
from arfftools.report.provenance import provenance
from arfftools.scores.evaluation import Evaluation
from arfftools.scores.text import ENGINE_NAMES, class_details_text, confusion_text, summary_text
from arfftools.studies.classify_blocks import (
    confusion_matrix,
    data_sentence,
    fit_chart,
    protocol_options,
    roc_chart,
    tree_drawing,
)


def classify(
    scheme: str,
    train: Source,
    test: Source | None = None,
    *,
    folds: int | None = None,
    split: float | None = None,
    preserve_order: bool = False,
    seed: int = 1,
    class_attribute: int | str | None = None,
    engine: Engine | None = None,
    filters: Sequence[str] = (),
    save: PathLike | None = None,
    ignore: Sequence[str] = (),
    **reading: Any,
) -> Report:
    """Fit `scheme` on `train`, and test it on `test`, on a percentage `split` or on `folds` (10 by default).

    Data is a path, a Table or a data frame. `filters` are fitted anew inside each fold. The model that is
    shown, and written to `save`, is that of all the training data. The columns in `ignore` are
    dropped before anything else, and `reading` takes the options of `read`.
    """
    filters = as_texts(filters)
    learner = filtered_learner(scheme, filters, engine=engine)
    if save is not None and learner.engine == "sklearn":
        raise UsageError("a scikit-learn baseline cannot be saved", hint="leave out --engine sklearn")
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
    model = learner.fit(protocol.train)
    evaluation, text = protocol.evaluate(learner, model), model.describe()
    if save is not None:
        from arfftools.learners.saved import save_model

        save_model(model, save)
    options = {"scheme": learner.scheme, "engine": model.engine, "filters": "; ".join(filters) or None}
    facts = {**options, "filters": filters, "tested_by": protocol.description}
    return Report(
        title=f"{learner.scheme} on {data_name(train, protocol.train)}",
        subtitle=f"Run by the {ENGINE_NAMES[model.engine]} engine",
        sections=_sections(protocol, filters, model, text, evaluation),
        provenance=provenance(
            options | {"ignored": "; ".join(as_texts(ignore)) or None} | protocol_options(protocol),
            filter(is_path, [train, test]),
            used_weka=model.engine == "weka",
        ),
        results={"model": text, **evaluation.to_dict(), **facts},
    )


def _sections(
    protocol: Protocol, filters: Sequence[str], model: Model, text: str, evaluation: Evaluation
) -> list[Section]:
    """Weka's own text, under Weka's headings, and for pages the charts."""
    sections = [
        Section("Run information", [Paragraph(data_sentence(protocol, filters))]),
        Section("Classifier model (full training set)", [*tree_drawing(model), Listing(text)]),
        Section("Summary", [Listing(summary_text(evaluation))]),
    ]
    if not evaluation.is_nominal:
        return [*sections, Section("Predictions", [fit_chart(evaluation)])]
    figures: list[Block] = [
        confusion_matrix(evaluation, "Confusion matrix."),
        *roc_chart(evaluation, "ROC curves."),
    ]
    return [
        *sections,
        Section("Detailed Accuracy By Class", [Listing(class_details_text(evaluation))]),
        Section("Confusion Matrix", [Listing(confusion_text(evaluation))]),
        Section("Charts", figures, in_terminal=False),
    ]
