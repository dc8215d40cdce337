"""What `classify` and `compare` share: how the data is tested, and what is written about each row."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from arfftools.core.atomic import PathLike
from arfftools.core.errors import UsageError
from arfftools.core.learning import Learner, Needs
from arfftools.core.overwriting import check_outputs
from arfftools.core.table import Table
from arfftools.evaluation.groups import check_groups_apart, load_groups, without_group
from arfftools.evaluation.protocols import Protocol, on_training_data
from arfftools.evaluation.sources import Source, choose_protocol, is_path, load
from arfftools.formats.registry import output_format
from arfftools.formats.text import is_standard_stream, rereading
from arfftools.scores.costs import Costs, inline_costs
from arfftools.scores.evaluation import Evaluation


@dataclass(frozen=True, kw_only=True)
class Setting:
    """The arguments of `classify` that are about the data."""

    train: Source | None = None
    test: Source | None = None
    folds: int | None = None
    split: float | None = None
    preserve_order: bool = False
    no_cv: bool = False
    has_learning_curve: bool = False
    seed: int = 1
    class_attribute: int | str | None = None
    ignore: Sequence[str] = ()
    group: str | None = None
    costs: Costs | None = None
    predictions: PathLike | None = None
    reading: dict[str, Any] = field(default_factory=dict)

    @property
    def paths(self) -> list[PathLike]:
        return list(filter(is_path, [self.train, self.test]))

    def reading_twice(self) -> AbstractContextManager[None]:
        """Groups and predictions read the data again, for which a pipe's content must be kept."""
        return nullcontext() if self.group is None and self.predictions is None else rereading()

    def protocol(self, learners: Sequence[Learner]) -> Protocol:
        if self.no_cv and (self.folds is not None or self.split is not None or self.preserve_order):
            raise UsageError("--no-cv holds no rows out", hint="leave out either it, or -x and --split")
        if self.no_cv and self.has_learning_curve and self.test is None:
            raise UsageError("a learning curve needs rows that are held out", hint="leave out --no-cv")
        ignore = without_group(self.ignore, self.group, self.class_attribute)
        columns: dict[str, Any] = {"class_attribute": self.class_attribute, "ignore": ignore, **self.reading}
        columns["needs"] = Needs(learners)
        groups = None
        if self.group is not None and self.test is not None:
            check_groups_apart(self.train, self.test, self.group, self.ignore, self.reading)
        elif self.group is not None:
            groups = load_groups(self.train, self.group, self.ignore, self.reading)
        if self.no_cv and self.test is None:
            protocol = on_training_data(load(self.train, **columns))
        else:
            way: dict[str, Any] = {
                "folds": self.folds,
                "split": self.split,
                "preserve_order": self.preserve_order,
            }
            protocol = choose_protocol(self.train, self.test, seed=self.seed, groups=groups, **way, **columns)
        self.check_output()
        return protocol.with_costs(self.costs)

    def check_output(self) -> None:
        """A slip in the name should not cost a long run."""
        if self.predictions is not None:
            if is_standard_stream(self.predictions):
                raise UsageError("the report takes standard output", hint="give --predictions a file's name")
            output_format(self.predictions)
            check_outputs([self.predictions])

    def options(self, protocol: Protocol) -> dict[str, object]:
        """What provenance records. The description holds the seed."""
        costs = protocol.truth.costs
        return {
            "ignored": "; ".join(self.ignore) or None,
            "class": protocol.train.class_attribute.name,
            "tested by": protocol.description,
            "group": self.group,
            "costs": None if costs is None else inline_costs(costs),
        }

    def write_predictions(self, protocol: Protocol, evaluations: Mapping[str, Evaluation]) -> None:
        """The tested rows in the input's order. With several models, each one's columns end in its label."""
        if self.predictions is None:
            return
        from arfftools.formats.passing import pass_through
        from arfftools.studies.predict import prediction_columns

        order, target = protocol.truth.rows.argsort(), protocol.truth.class_attribute
        parts = {
            label: prediction_columns(target, each.distributions[order])
            for label, each in evaluations.items()
        }
        attributes = [
            replace(each, name=f"{each.name}_{label}") if len(parts) > 1 else each
            for label, part in parts.items()
            for each in part.attributes
        ]
        added = Table(attributes, np.hstack([part.to_numpy() for part in parts.values()]), class_index=None)
        source = self.train if self.test is None else self.test
        used = protocol.train if protocol.test is None else protocol.test
        pass_through(
            source, used, added, self.predictions, reading=self.reading, rows=protocol.truth.rows[order]
        )
