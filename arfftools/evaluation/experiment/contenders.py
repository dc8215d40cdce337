"""From the schemes that were asked for to the columns of an experiment's table."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from arfftools.core.arguments import one_or_many
from arfftools.core.errors import UsageError, note
from arfftools.core.fitted import Engine
from arfftools.core.learning import Learner
from arfftools.core.scheme import Scheme
from arfftools.evaluation.experiment.sweeps import swept
from arfftools.evaluation.labels import numbered_apart, short_labels
from arfftools.learners.filtered import FilteredLearner, behind_filters, checked_learner
from arfftools.scores.text import ENGINE_NAMES

Schemes: TypeAlias = str | Learner | Iterable[str | Learner] | Mapping[str, str | Learner]

# What comes before the first = is a label, unless it already has an option.
_LABELLED = re.compile(r"((?:(?!\s-)[^=])+)=(.*)", re.DOTALL)


@dataclass(frozen=True)
class Contender:
    """A scheme on an engine: one column of the table. `filters` are those that it alone has.

    With several `learners`, each fold chooses among them. They are the very ones that were made from what
    was asked for, so those of the default engine can still hand data over to Weka.
    """

    label: str
    scheme: str
    engine: Engine
    filters: str = ""
    learners: tuple[Learner, ...] = field(default=(), compare=False)

    def to_dict(self) -> dict[str, str]:
        return {"label": self.label, "scheme": self.scheme, "engine": self.engine}


def choose_contenders(
    schemes: Schemes, engines: Collection[Engine] | None, filters: Sequence[str], *, tune: bool = False
) -> list[Contender]:
    """Each scheme on each of `engines` that has it, or on its default one. A mistake is refused at once."""
    found: dict[object, Contender] = {}
    for label, scheme in _labelled(schemes):
        if isinstance(scheme, Learner):
            steps = scheme.filters if isinstance(scheme, FilteredLearner) else ()
            own, made = "; ".join(each.scheme for each in steps), behind_filters(scheme, filters)
            entered = [Contender(label, scheme.scheme, scheme.engine, own, (made,))]
        else:
            entered = list(_from_text(label, scheme, engines, filters, tune))
        for each in entered:
            found.setdefault((each, recipe_of(each.learners) or id(scheme)), each)
    if not found:
        raise UsageError("there is no scheme to run", hint="name some, such as J48 and NaiveBayes")
    if tune and all(len(each.learners) == 1 for each in found.values()):
        raise UsageError("there is nothing to tune", hint='put the values to try in braces: "IBk -K {1,3,5}"')
    return with_labels(list(found.values()))


def with_labels(contenders: Sequence[Contender]) -> list[Contender]:
    """Give a label to each that has none, and make all labels differ."""
    tuned = [len(each.learners) > 1 for each in contenders]
    plain = iter(
        short_labels([each.scheme for each, is_it in zip(contenders, tuned, strict=True) if not is_it])
    )
    labels = []
    for each, is_tuned in zip(contenders, tuned, strict=True):
        name = f"{Scheme.parse(each.scheme).short_name} tuned" if is_tuned else next(plain)
        steps = [Scheme.parse(text).short_name for text in each.filters.split("; ") if text]
        labels.append(each.label or " + ".join([*steps, name]))
    engines = Counter(label for label, _ in set(zip(labels, (c.engine for c in contenders), strict=True)))
    labels = [
        f"{label} ({ENGINE_NAMES[each.engine]})" if engines[label] > 1 else label
        for label, each in zip(labels, contenders, strict=True)
    ]
    return [
        replace(each, label=label) for each, label in zip(contenders, numbered_apart(labels), strict=True)
    ]


def recipe_of(learners: Iterable[Learner]) -> str | None:
    """All that decides these learners' answers, or None if the caller's own code or files have a say."""
    recipes = []
    for learner in learners:
        steps: list[Any] = []
        while isinstance(learner, FilteredLearner):
            steps, learner = [*steps, *learner.filters], learner.base
        for each in [*steps, learner]:
            if not type(each).__module__.startswith("arfftools.") or _may_read_a_file(each.scheme):
                return None
            recipes.append((each.scheme, each.engine, getattr(each, "stand_in", None) is None))
    return repr(recipes)


def _may_read_a_file(scheme: str) -> bool:
    """Such as costs or stop words. Without a matrix, costs come from a file that is named after the data."""
    if "Cost" in scheme and "-cost-matrix" not in scheme:
        return True
    with suppress(UsageError):  # An option's value need not be a scheme.
        options = Scheme.parse(scheme).options
        return any(os.path.isfile(word) or _may_read_a_file(word) for word in options)  # noqa: PTH113
    return False


def _labelled(schemes: Schemes) -> Iterator[tuple[str, str | Learner]]:
    pairs = schemes.items() if isinstance(schemes, Mapping) else [("", each) for each in one_or_many(schemes)]
    for label, scheme in pairs:
        if not isinstance(scheme, str | Learner):
            raise UsageError(
                f"a scheme must be a text or a Learner, not a {type(scheme).__name__}",
                hint='give one such as "J48 -C 0.1" or arfftools.learner("J48")',
            )
        named = None if label or isinstance(scheme, Learner) else _LABELLED.fullmatch(scheme)
        yield (named[1].strip(), named[2]) if named else (str(label), scheme)


def _from_text(
    label: str, text: str, engines: Collection[Engine] | None, filters: Sequence[str], tune: bool
) -> Iterator[Contender]:
    wanted: list[Engine | None] = [*dict.fromkeys(one_or_many(engines))] if engines else [None]
    texts = swept(text)
    for candidates in [texts] if tune else [[each] for each in texts]:
        refusals = []
        for engine in wanted:
            try:
                learners = tuple(checked_learner(each, filters, engine=engine) for each in candidates)
            except UsageError as error:
                refusals.append(error)
            else:
                scheme = learners[0].scheme if len(learners) == 1 else text.strip()
                yield Contender(label, scheme, learners[0].engine, "", learners)
        if len(refusals) == len(wanted):
            raise refusals[0]
        for refusal in refusals:
            note(f"{text} does not run on every engine: {refusal.message}")
