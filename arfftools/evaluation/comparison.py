"""Several schemes on several engines, trained and tested on the very same rows."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, get_args

from arfftools.core.arguments import as_texts, one_or_many
from arfftools.core.errors import ArffToolsError, DataError, SetupError, UsageError
from arfftools.core.fitted import Engine
from arfftools.core.learning import Learner, Model
from arfftools.core.progress import job
from arfftools.core.scheme import CLASSIFIER, NotNativeError, Scheme
from arfftools.evaluation.agreement import Agreement, agreement
from arfftools.evaluation.labels import short_labels
from arfftools.evaluation.protocols import Protocol
from arfftools.evaluation.timing import compiled_kernels, timed, timed_in_weka, warm_up
from arfftools.learners.filtered import checked_learner, filtered_learner
from arfftools.learners.sklearn_engine import baseline_for, is_sklearn_name
from arfftools.learners.weka_engine import WekaLearner
from arfftools.schemes.engines import has_weka_twin
from arfftools.scores.evaluation import Evaluation
from arfftools.scores.text import ENGINE_NAMES

_BROKEN_IN_WEKA = (
    "has no twin, because -R throws an exception in the bundled Weka. The native engine follows the "
    "written rule of reduced-error pruning."
)


@dataclass(frozen=True, eq=False)
class Run:
    """One scheme on one engine. `model` and `train_seconds` are those of all the training data.

    `test_seconds` covers predicting the test data or, under cross-validation, training and testing each fold.
    """

    scheme: str
    engine: Engine
    learner: Learner
    model: Model
    evaluation: Evaluation
    train_seconds: float
    test_seconds: float

    @property
    def seconds(self) -> float:
        return self.train_seconds + self.test_seconds

    def to_dict(self) -> dict[str, Any]:
        times = {"train_seconds": self.train_seconds, "test_seconds": self.test_seconds}
        return {"scheme": self.scheme, "engine": self.engine, **self.evaluation.to_dict(), **times}


@dataclass(frozen=True, eq=False)
class Entry:
    """A scheme's runs. It has an `agreement` if it ran both natively and in Weka.

    Otherwise `remark`, which follows its name in a sentence, says why not, and `twin_failed` marks a twin
    that should have run.
    """

    scheme: str
    runs: tuple[Run, ...]
    agreement: Agreement | None = None
    remark: str = ""
    twin_failed: bool = False


@dataclass(frozen=True, eq=False)
class Comparison:
    """The schemes that were asked for, and then `baselines`: other methods, shown for scale."""

    protocol: Protocol
    filters: tuple[str, ...]
    entries: tuple[Entry, ...]
    baselines: tuple[Entry, ...]

    @property
    def runs(self) -> list[Run]:
        return [run for entry in (*self.entries, *self.baselines) for run in entry.runs]

    @cached_property
    def labels(self) -> dict[str, str]:
        """Each scheme's short label."""
        schemes = [entry.scheme for entry in self.entries + self.baselines] + [
            run.scheme for run in self.runs
        ]
        return dict(zip(schemes, short_labels(schemes), strict=True))

    @property
    def leading_runs(self) -> dict[str, Run]:
        """One run of each scheme, by its label: the native one, if there is one."""
        return {self.labels[e.scheme]: e.runs[0] for e in (*self.entries, *self.baselines) if e.runs}

    @property
    def used_weka(self) -> bool:
        return any(run.engine == "weka" for run in self.runs)

    @property
    def agrees(self) -> bool | None:
        """Whether every native scheme gave its Weka twin's answers; None if there was no twin to check."""
        verdicts = [entry.agreement.agrees for entry in self.entries if entry.agreement]
        if any(entry.twin_failed for entry in self.entries):
            return False
        return all(verdicts) if verdicts else None

    def to_dict(self) -> dict[str, Any]:
        """The figures as plain data."""
        twins = [(entry.scheme, entry.agreement) for entry in self.entries if entry.agreement]
        return {
            "agrees": self.agrees,
            "tested_by": self.protocol.description,
            "runs": [{"label": self.labels[run.scheme], **run.to_dict()} for run in self.runs],
            "agreements": [{"scheme": scheme, **found.to_dict()} for scheme, found in twins],
            "remarks": {
                entry.scheme: entry.remark for entry in self.entries + self.baselines if entry.remark
            },
        }


def compare_schemes(
    schemes: Iterable[str],
    protocol: Protocol,
    *,
    engines: Collection[Engine] | None = None,
    filters: Sequence[str] = (),
    baselines: bool = False,
) -> Comparison:
    """Run each scheme on each of `engines` that has it: by default, natively and in Weka.

    `baselines` adds scikit-learn to the engines. `filters` are applied in order before every scheme, and
    are fitted on training rows only.
    """
    parsed = list(dict.fromkeys(Scheme.parse(scheme) for scheme in as_texts(schemes)))
    if not parsed:
        raise UsageError("there is no scheme to compare", hint="name some, such as J48 and NaiveBayes")
    engines = one_or_many(engines or ())
    may_name_sklearn = not engines or "sklearn" in engines or baselines
    engines, filters = _checked_engines(engines), as_texts(filters)
    engines = [*engines, "sklearn"] if baselines else engines
    only_sklearn = set(engines) == {"sklearn"}
    named = [each for each in parsed if only_sklearn or (is_sklearn_name(each) and may_name_sklearn)]
    twinned = [scheme for scheme in parsed if scheme not in named]
    plans = [_plan(scheme, engines, filters) for scheme in twinned]
    wanted = dict(_baselines(twinned, engines))
    wanted |= {str(scheme): "sklearn" for scheme in named}
    learners = [filtered_learner(scheme, filters, engine=engine) for scheme, engine in wanted.items()]
    with compiled_kernels():
        entries = tuple(_run_entry(plan, protocol) for plan in plans)
        others = tuple(_run_baseline(learner, protocol, optional=bool(entries)) for learner in learners)
    return Comparison(protocol, tuple(filters), entries, others)


def run_learner(learner: Learner, protocol: Protocol) -> Run:
    """Train, test and time one learner."""
    clock: Callable[..., tuple[Any, float]] = partial(timed, may_compile=learner.engine == "native")
    if isinstance(learner, WekaLearner):
        clock = timed_in_weka
    with job(f"Running {learner.scheme} ({ENGINE_NAMES[learner.engine]})"):
        warm_up(learner, protocol.train)
        model, train_seconds = clock(lambda: learner.fit(protocol.train))
        evaluation, test_seconds = clock(lambda: protocol.evaluate(learner, model))
    return Run(learner.scheme, learner.engine, learner, model, evaluation, train_seconds, test_seconds)


@dataclass(frozen=True)
class _Plan:
    scheme: Scheme
    learners: list[Learner]
    remark: str


def _checked_engines(engines: Collection[Engine] | None) -> Collection[Engine]:
    if not engines:
        return ("native", "weka")
    if unknown := set(engines) - set(get_args(Engine)):
        raise UsageError(f"there is no engine {min(unknown)!r}", hint="choose among native, weka and sklearn")
    return engines


def _plan(scheme: Scheme, engines: Collection[Engine], filters: Sequence[str]) -> _Plan:
    learners, remark = [], "ran on one engine only, as was asked."
    if "native" in engines:
        try:
            learners.append(filtered_learner(str(scheme), filters, engine="native"))
        except NotNativeError as error:
            if "weka" not in engines:
                raise
            remark = _weka_alone(error)
    if learners and not has_weka_twin(CLASSIFIER, scheme):
        remark = "is a method of its own, which Weka lacks, so it is not expected to match any other."
    elif "weka" in engines:
        learners.append(checked_learner(str(scheme), filters, engine="weka"))
    return _Plan(scheme, learners, remark)


def _run_entry(plan: _Plan, protocol: Protocol) -> Entry:
    try:
        name, first = str(plan.scheme), run_learner(plan.learners[0], protocol)
    except NotNativeError as error:  # The data, and not the options, is beyond the native engine.
        if len(plan.learners) == 1:
            raise
        return _run_entry(_Plan(plan.scheme, plan.learners[1:], _weka_alone(error)), protocol)
    if len(plan.learners) == 1:
        return Entry(name, (first,), remark=plan.remark)
    try:
        twin = run_learner(plan.learners[1], protocol)
    except SetupError:
        raise
    except ArffToolsError as error:
        if plan.scheme.short_name == "J48" and "-R" in plan.scheme.options:
            return Entry(name, (first,), remark=_BROKEN_IN_WEKA)
        return Entry(name, (first,), remark=f"failed in Weka: {error.message}", twin_failed=True)
    found = agreement(first.evaluation, twin.evaluation, first.model.describe(), twin.model.describe())
    return Entry(name, (first, twin), found)


def _weka_alone(reason: NotNativeError) -> str:
    return f"ran in Weka alone, because {reason.message}."


def _baselines(schemes: list[Scheme], engines: Collection[Engine]) -> Iterator[tuple[str, Engine]]:
    names = {scheme.short_name for scheme in schemes}
    if "weka" in engines and "InfoGainTree" in names and "J48" not in names:
        yield "J48", "weka"
    if "sklearn" in engines:
        yield from ((name, "sklearn") for name in map(baseline_for, schemes) if name)


def _run_baseline(learner: Learner, protocol: Protocol, *, optional: bool) -> Entry:
    try:
        return Entry(learner.scheme, (run_learner(learner, protocol),))
    except DataError as error:
        if not optional:
            raise
        return Entry(learner.scheme, (), remark=f"was left out: {error.message}.")
