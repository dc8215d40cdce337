"""The command line of a classifier: Weka's general options, and the order in which it prints things."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

import numpy as np

from arfftools.core.atomic import write_bytes
from arfftools.core.errors import UsageError
from arfftools.core.numbers import weka_number
from arfftools.core.overwriting import check_outputs
from arfftools.core.scheme import CLASSIFIER, NotNativeError
from arfftools.core.table import Table
from arfftools.evaluation import protocols
from arfftools.learners.native import NativeLearner, refuse_if_asking_changes
from arfftools.scores.costs import costs_text, read_costs
from arfftools.scores.metrics import Scores
from arfftools.scores.text import class_details_text, confusion_text, summary_text
from arfftools.weka_command.arguments import Arguments, read_arff, timed
from arfftools.weka_command.predictions import Listing


@dataclass(frozen=True)
class _Test:
    """A protocol, with Weka's words for it: after "Predictions", after "Time taken to", and as a title."""

    protocol: protocols.Protocol
    listed: str
    timed: str
    title: str

    @classmethod
    def on(cls, what: str, protocol: protocols.Protocol) -> _Test:
        return cls(protocol, f"on {what}", f"test model on {what}", f"=== Error on {what} ===")


class _Testing:
    """The options that say what to test on."""

    def __init__(self, arguments: Arguments) -> None:
        self.position, self.costs = arguments.text("-c") or "last", arguments.text("-m") or None
        self.train_path, self.test_path = arguments.text("-t"), arguments.text("-T")
        self.folds, self.seed = arguments.number("-x", int, 10), arguments.number("-s", int, 1)
        self.percent = arguments.number("-split-percentage", float, 0.0)
        self.preserves_order, self.has_folds = (
            arguments.switch("-preserve-order"),
            not arguments.switch("-no-cv"),
        )

    def costs_section(self, train: Table) -> str:
        if self.costs is None:
            return ""
        matrix = read_costs(self.costs, train.class_attribute)
        return f"\n=== Evaluation Cost Matrix ===\n\n{costs_text(matrix)}"

    def on_training(self, train: Table) -> _Test:
        return _Test.on("training data", protocols.on_training_data(train).with_costs(self.costs))

    def held_out(self, train: Table, *, needs_classes: bool) -> _Test | None:
        if self.test_path and self.percent:
            raise UsageError("-T and -split-percentage cannot both be given", hint="leave one out")
        if self.test_path:
            test = read_arff(self.test_path, self.position)
            protocol = (protocols.holdout if needs_classes else protocols.for_predictions)(train, test)
            return _Test.on("test data", protocol.with_costs(self.costs))
        if self.percent:
            protocol = protocols.percentage_split(
                train, self.percent, seed=self.seed, preserve_order=self.preserves_order
            )
            return _Test.on("test split", protocol.with_costs(self.costs))
        if not self.has_folds:
            return None
        protocol = protocols.cross_validation(train, self.folds, seed=self.seed).with_costs(self.costs)
        title = "Stratified cross-validation" if train.class_attribute.is_nominal else "Cross-validation"
        return _Test(protocol, "under cross-validation", "perform cross-validation", f"\n=== {title} ===")


class _Layout:
    """The options that say what to print."""

    def __init__(self, arguments: Arguments) -> None:
        self.has_model, self.has_training = not arguments.switch("-o"), not arguments.switch("-v")
        self.has_information = arguments.switch("-k")
        self.has_classes = not arguments.switch("-do-not-output-per-class-statistics")
        self.listing, self.is_graph = Listing.asked_for(arguments), arguments.switch("-g")
        self.curve_path, self.curve_label = (
            arguments.text("-threshold-file"),
            arguments.text("-threshold-label"),
        )

    def section(self, test: _Test, scores: Scores, seconds: float) -> str:
        summary = summary_text(scores, with_information=self.has_information)
        parts = [
            f"\nTime taken to {test.timed}: {weka_number(seconds, 2)} seconds\n\n{test.title}\n\n{summary}"
        ]
        if scores.is_nominal:
            if self.has_classes:
                parts.append(f"=== Detailed Accuracy By Class ===\n\n{class_details_text(scores)}")
            parts.append(f"=== Confusion Matrix ===\n\n{confusion_text(scores)}")
        return "\n\n".join(parts)

    def save_curve(self, scores: Scores) -> None:
        if self.curve_path and scores.is_nominal:
            from arfftools.formats.arff.weka_file import arff_text
            from arfftools.weka_command.threshold_file import threshold_table

            text = "".join(arff_text(threshold_table(scores, self.curve_label)))
            write_bytes(self.curve_path, text.replace("\n@data\n\n", "\n@data\n", 1).encode())


def main(arguments: Arguments) -> Iterable[str]:
    testing, layout = _Testing(arguments), _Layout(arguments)
    arguments.switch("-force-batch-training")
    learner: NativeLearner = arguments.scheme(CLASSIFIER)
    if layout.curve_path and not layout.curve_path.endswith(".arff"):
        raise NotNativeError("only Weka writes other formats as Weka does")
    if not testing.train_path:
        raise UsageError(f"{learner.name()} needs training data", hint="name it with -t, or a model with -l")
    train = read_arff(testing.train_path, testing.position)
    if layout.is_graph:
        return [_graph(learner, train), "\n"]
    test = testing.held_out(train, needs_classes=layout.listing is None)
    check_outputs(filter(None, [layout.curve_path]))
    costs = testing.costs_section(train)
    if layout.listing is None:
        if testing.test_path and layout.has_training:
            all_learned = not np.isnan(train.class_values()).any()
            refuse_if_asking_changes(learner, "the command line", knows_rows=all_learned)
        words = "".join(f'"{word}" ' if " " in word else f"{word} " for word in arguments.words if word)
        options = [f"\nOptions: {words}\n"] if arguments.words and layout.has_model else []
        return [*options, *_figures(learner, train, test, testing, layout, costs), "\n"]
    test = test or testing.on_training(train)
    scores = test.protocol.evaluate(learner)
    lines = layout.listing.lines(scores, train if test.protocol.test is None else test.protocol.test)
    layout.save_curve(scores)
    return chain([costs, f"\n\n=== Predictions {test.listed} ===\n\n"], lines, ["\n"])


def _figures(
    learner: NativeLearner, train: Table, test: _Test | None, testing: _Testing, layout: _Layout, costs: str
) -> Iterable[str]:
    tests = [*([testing.on_training(train)] if layout.has_training else []), *([test] if test else [])]
    model = None
    if layout.has_model or layout.has_training:
        model, seconds = timed(learner.fit, train)
        if layout.has_model:
            yield f"\n=== Classifier model (full training set) ===\n\n{model.describe()}\n"
            yield f"\nTime taken to build model: {weka_number(seconds, 2)} seconds\n"
    yield costs
    for each in tests:
        scores, seconds = timed(each.protocol.evaluate, learner, model)
        yield layout.section(each, scores, seconds)
    if tests:
        layout.save_curve(scores)


def _graph(learner: NativeLearner, train: Table) -> str:
    from arfftools.learners.trees.j48 import J48, J48Model
    from arfftools.learners.weka_graph import dot_text

    model = learner.fit(train) if isinstance(learner, J48) else None
    if not isinstance(model, J48Model):
        raise NotNativeError("only Weka draws this model as Weka does")
    return dot_text("J48Tree", model.outline())
