"""Models that are already fitted: print one, score it, or compare several on the same test rows."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError, UsageError
from arfftools.core.learning import Model
from arfftools.evaluation.labels import numbered_apart, short_labels
from arfftools.evaluation.protocols import Protocol, for_saved_model
from arfftools.evaluation.sources import Source, data_name, is_path, load_like
from arfftools.formats.options import ReadOptions, check_options
from arfftools.formats.text import rereading
from arfftools.learners.saved import load_model
from arfftools.report.blocks import Grid, Paragraph
from arfftools.report.content import Section
from arfftools.report.model import Report
from arfftools.report.provenance import provenance
from arfftools.scores.costs import Costs
from arfftools.scores.evaluation import Evaluation
from arfftools.scores.text import ENGINE_NAMES
from arfftools.studies.classify_blocks import evaluation_sections, model_section, scheme_listing, score_cells
from arfftools.studies.classify_findings import Findings, chosen_positive
from arfftools.studies.classify_setting import Setting
from arfftools.studies.compare_charts import curve_charts
from arfftools.studies.compare_sections import detail_sections, listed
from arfftools.studies.predict import training_layout


def evaluate_model(
    model: Model | PathLike,
    test: Source | None = None,
    *,
    class_attribute: int | str | None = None,
    costs: Costs | None = None,
    positive: str | None = None,
    predictions: PathLike | None = None,
    **reading: Any,
) -> Report:
    """Print a fitted model, and score it on labelled rows.

    Parameters
    ----------
    model
        A fitted model, or the file of a saved one.
    test
        The rows to score it on. Without them, the report has only the model's text.
    class_attribute
        A model knows its class, so this is only checked against it.
    costs, positive, predictions, **reading
        As for `classify`.

    Returns
    -------
    Report
        As from `classify`, but without the relative errors, which need the training data.

    Examples
    --------
    >>> arfftools.evaluate_model(arfftools.learner("J48").fit(iris), iris).results["accuracy"]
    0.98
    """
    fitted = _fitted(model, class_attribute)
    (label,), text = short_labels([fitted.scheme]), fitted.describe()
    options: dict[str, Any] = {"scheme": fitted.scheme, "engine": fitted.engine}
    results, title = {"model": text, **options}, label
    about, sections = scheme_listing(fitted.scheme), [model_section(fitted, text)]
    if test is None:
        if any(each is not None for each in (costs, positive, predictions)):
            raise UsageError("there are no rows to score", hint="give test data with -T")
    else:
        setting = Setting(test=test, costs=costs, predictions=predictions, reading=reading)
        findings = _scored({label: fitted}, setting, positive)
        protocol, evaluation = findings.protocol, findings.evaluations[label]
        about.append(Paragraph(f"Tested by {protocol.description}."))
        sections += [*evaluation_sections(evaluation), *findings.sections()]
        results |= {**evaluation.to_dict(), **findings.results_of(label), "tested_by": protocol.description}
        options |= setting.options(protocol)
        title = f"{label} on {data_name(test, protocol.train)}"
    return Report(
        title=title,
        subtitle=f"A fitted model of the {ENGINE_NAMES[fitted.engine]} engine",
        sections=[Section("Run information", about), *sections] if about else sections,
        provenance=provenance(options, filter(is_path, [model, test]), used_weka=fitted.engine == "weka"),
        results=results,
    )


def compare_models(
    models: Iterable[Model | PathLike],
    test: Source,
    *,
    class_attribute: int | str | None = None,
    costs: Costs | None = None,
    positive: str | None = None,
    predictions: PathLike | None = None,
    **reading: Any,
) -> Report:
    """Score fitted models on the same rows, with McNemar's test of each pair.

    Parameters
    ----------
    models
        Fitted models, or the files of saved ones. They may use different attributes, but share their class.
    test, class_attribute, costs, positive, predictions, **reading
        As for `evaluate_model`.

    Returns
    -------
    Report
        Its `results` hold each model's figures under `runs`, and the tests under `mcnemar`.
    """
    given = [models] if is_path(models) or isinstance(models, Model) else list(models)
    if not given:
        raise UsageError("there is no model to compare")
    fitted = [_fitted(each, class_attribute) for each in given]
    schemes = short_labels([each.scheme for each in fitted])
    labels = numbered_apart(
        [Path(g).stem if is_path(g) else own for g, own in zip(given, schemes, strict=True)]
    )
    named = dict(zip(labels, fitted, strict=True))
    setting = Setting(test=test, costs=costs, predictions=predictions, reading=reading)
    findings = _scored(named, setting, positive)
    protocol, found = findings.protocol, findings.evaluations
    rows = [
        [label, own, *score_cells(found[label]).values()] for label, own in zip(labels, schemes, strict=True)
    ]
    scores = Grid(
        ["Model", "Scheme", *score_cells(found[labels[0]])], rows, f"Scores on {protocol.description}."
    )
    charts = curve_charts(found, findings.positive if findings.was_named else None)
    sections = [Section("Results", [scores, *charts]), *findings.sections(), *detail_sections(found)]
    runs = [
        {"label": label, "scheme": each.scheme, "engine": each.engine}
        | found[label].to_dict()
        | findings.results_of(label)
        for label, each in named.items()
    ]
    used_weka = any(each.engine == "weka" for each in fitted)
    return Report(
        title=f"Models compared on {data_name(test, protocol.train)}",
        subtitle=listed(labels),
        sections=[section for section in sections if section.blocks],
        provenance=provenance(
            setting.options(protocol), filter(is_path, [*given, test]), used_weka=used_weka
        ),
        results={"tested_by": protocol.description, "runs": runs, "mcnemar": findings.mcnemar},
    )


def _fitted(model: Model | PathLike, class_attribute: int | str | None) -> Model:
    fitted = model if isinstance(model, Model) else load_model(model)
    header = fitted.header
    if class_attribute is not None and header.with_class(class_attribute).class_index != header.class_index:
        raise UsageError(f"the model's class is {header.class_attribute.name!r}", hint="leave out -c")
    return fitted


def _scored(models: dict[str, Model], setting: Setting, positive: str | None) -> Findings:
    """Every model's answers are put in the first one's order of labels."""
    check_options(setting.reading, ReadOptions)
    protocols: list[Protocol] = []
    evaluations = {}
    with rereading() if len(models) > 1 else setting.reading_twice():
        for label, model in models.items():
            rows = load_like(setting.test, *training_layout(model.header, model), setting.reading)
            protocols.append(
                for_saved_model(model.header.without(model.unneeded), rows).with_costs(setting.costs)
            )
            setting.check_output()
            own, wanted = model.header.class_attribute, protocols[0].truth.class_attribute
            if (own.name, set(own.labels)) != (wanted.name, set(wanted.labels)):
                raise DataError(
                    f"the models {next(iter(models))} and {label} have different classes or labels"
                )
            columns = [own.label_index[each] for each in wanted.labels] or [0]
            evaluations[label] = Evaluation(
                protocols[0].truth, model.distribution(protocols[-1].test)[:, columns]
            )
        findings = Findings(
            protocols[0], evaluations, chosen_positive(protocols[0], positive), positive is not None
        )
        setting.write_predictions(protocols[0], evaluations)
    return findings
