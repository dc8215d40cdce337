"""From a classifier's name and options to the engine that runs it."""

import importlib
from collections.abc import Iterable, Iterator
from typing import get_args

from arfftools.core.errors import UsageError, note, suggestion
from arfftools.core.learning import Engine, Fold, Learner, Model
from arfftools.core.scheme import NotNativeError, Scheme
from arfftools.core.table import Table
from arfftools.formats.frames import fits_frames
from arfftools_native.arrays import Floats

# Each native learner's full name, and its module and class. A module loads only when it is needed.
NATIVE_LEARNERS = {
    "weka.classifiers.trees.J48": "trees.j48.J48",
    "weka.classifiers.bayes.NaiveBayes": "bayes.naive_bayes.NaiveBayes",
    "weka.classifiers.rules.ZeroR": "rules.zero_r.ZeroR",
    "weka.classifiers.lazy.IBk": "lazy.ibk.IBk",
    "arfftools.InfoGainTree": "trees.info_gain_tree.InfoGainTree",
    "arfftools.LinearSVM": "functions.linear_svm.LinearSvm",
}
_NATIVE_NAMES = [name.rpartition(".")[2] for name in NATIVE_LEARNERS]


def learner(scheme: str | Scheme, engine: Engine | None = None) -> Learner:
    """A classifier or regressor from Weka's name and options, such as "J48 -C 0.25".

    By default it is native where we have the scheme with those options, and otherwise Weka's own.
    """
    engines = get_args(Engine)
    if engine is not None and engine not in engines:
        hint = suggestion(str(engine), engines) or f"the engines are {', '.join(engines)}"
        raise UsageError(f"there is no engine {engine!r}", hint=hint)
    scheme = Scheme.parse(scheme) if isinstance(scheme, str) else scheme
    if engine == "sklearn":
        from arfftools.learners.sklearn_engine import SklearnLearner

        return SklearnLearner(scheme)
    if not has_weka_twin(scheme):
        return _without_twin(scheme, engine)
    if _native_name(scheme) is None:
        _refuse_if_mistyped(scheme)
    if engine == "weka":
        return _in_weka(scheme)
    try:
        return _native(scheme) if engine == "native" else _NativeOrWeka(scheme)
    except NotNativeError:
        if engine == "native":
            raise
    return _in_weka(scheme)


def has_weka_twin(scheme: Scheme) -> bool:
    """False for the schemes that only arfftools has."""
    return not (_native_name(scheme) or "").startswith("arfftools.")


class _NativeOrWeka(Learner):
    """A native learner that hands Weka the rare table that only Weka can take."""

    def __init__(self, scheme: Scheme) -> None:
        super().__init__(str(scheme), "native")
        self._scheme, self._native = scheme, _native(scheme)

    @fits_frames(labelled=True)
    def fit(self, table: Table) -> Model:
        try:
            return self._native.fit(table)
        except NotNativeError as refusal:
            return self._stand_in(refusal).fit(table)

    def fold_distributions(self, table: Table, folds: Iterable[Fold]) -> Iterator[Floats]:
        try:
            return self._native.fold_distributions(table, folds)
        except NotNativeError as refusal:
            return self._stand_in(refusal).fold_distributions(table, folds)

    def _stand_in(self, refusal: NotNativeError) -> Learner:
        note(f"Weka runs {self.scheme}, because {refusal.message}.")
        return _in_weka(self._scheme)


def _native_name(scheme: Scheme) -> str | None:
    return next((name for name in NATIVE_LEARNERS if scheme.is_named(name)), None)


def _native(scheme: Scheme) -> Learner:
    if (name := _native_name(scheme)) is None:
        raise NotNativeError(
            f"the native engine has no {scheme.name}",
            hint=f"it has {', '.join(_NATIVE_NAMES)}; for Weka's other schemes leave out --engine",
        )
    module, _, class_name = NATIVE_LEARNERS[name].rpartition(".")
    made: Learner = getattr(importlib.import_module(f"arfftools.learners.{module}"), class_name)(scheme)
    return made


def _without_twin(scheme: Scheme, engine: Engine | None) -> Learner:
    if engine == "weka":
        raise UsageError(f"Weka has no {scheme.short_name}", hint="it is native only: leave out --engine")
    try:
        return _native(scheme)
    except NotNativeError as refusal:
        raise UsageError(refusal.message, hint="docs/learners.md lists its options") from None


def _in_weka(scheme: Scheme) -> Learner:
    from arfftools.learners.weka_engine import WekaLearner

    return WekaLearner(scheme)


def _refuse_if_mistyped(scheme: Scheme) -> None:
    """Catch near misses of native names, which Weka could not suggest, without starting Java."""
    if hint := suggestion(scheme.short_name, _NATIVE_NAMES):
        from arfftools.bridge.catalogue import class_names

        known = [name.rpartition(".")[2] for name in class_names("weka.classifiers")]
        if scheme.short_name not in known and hint == suggestion(scheme.short_name, [*known, *_NATIVE_NAMES]):
            raise UsageError(f"there is no classifier named {scheme.name!r}", hint=hint)
