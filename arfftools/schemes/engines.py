"""The one choice of engine: native where it has the scheme, every option and the data, and otherwise Weka."""

import functools
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from arfftools.core.errors import UsageError, note, suggestion
from arfftools.core.fitted import Engine
from arfftools.core.scheme import Kind, NotNativeError, Scheme
from arfftools.schemes.declaration import NativeScheme, native_class, native_scheme
from arfftools.schemes.registry import IN_WEKA, NATIVE, loaded

P = ParamSpec("P")
R = TypeVar("R")
S = TypeVar("S", bound=NativeScheme)


def choose(kind: Kind, scheme: str | Scheme, engine: Engine | None = None) -> Any:
    """A scheme of any kind on `engine`, or by default natively if that gives Weka's answers."""
    if engine not in (None, "native", "weka"):
        hint = suggestion(str(engine), ["native", "weka"]) or "choose native or weka"
        raise UsageError(f"there is no engine {engine!r} for {kind.noun}s", hint=hint)
    scheme = Scheme.parse(scheme) if isinstance(scheme, str) else scheme
    in_weka = functools.partial(_in_weka, kind, scheme)
    if (declared := native_class(kind, scheme.name)) is None:
        _refuse_if_mistyped(kind, scheme)
    elif engine == "weka" and declared.full_name().startswith("arfftools."):
        raise UsageError(f"Weka has no {scheme.short_name}", hint="it is native only: leave out --engine")
    if engine == "weka":
        return in_weka()
    try:
        native = native_scheme(kind, scheme)
    except NotNativeError:
        if engine == "native" or (declared and not declared.is_in_weka):
            raise
        return in_weka()
    if engine is None and native.has_weka_twin:
        native.stand_in = in_weka
    return native


def has_weka_twin(kind: Kind, scheme: Scheme) -> bool:
    """False for a scheme that only arfftools has, or that holds one."""
    with suppress(NotNativeError):
        return bool(native_scheme(kind, scheme).has_weka_twin)
    return True


def stand_in_for(native: NativeScheme, refusal: NotNativeError) -> Any:
    """Weka's own, to run on data that `native` refused. If there is to be none, the refusal is raised."""
    if native.stand_in is None:
        raise refusal
    note(f"Weka runs {native.scheme}, because {refusal.message}.")
    return native.stand_in()


def or_in_weka(method: Callable[Concatenate[S, P], R]) -> Callable[Concatenate[S, P], R]:
    """Hand a method's work to Weka's namesake if the data raises a `NotNativeError`."""

    @functools.wraps(method)
    def call(self: S, /, *args: P.args, **kwargs: P.kwargs) -> R:
        try:
            return method(self, *args, **kwargs)
        except NotNativeError as refusal:
            return cast(R, getattr(stand_in_for(self, refusal), method.__name__)(*args, **kwargs))

    return call


def _in_weka(kind: Kind, scheme: Scheme) -> Any:
    return loaded(IN_WEKA[kind])(scheme)


def _refuse_if_mistyped(kind: Kind, scheme: Scheme) -> None:
    """Catch near misses of native names, some of which Weka could not suggest, without starting Java."""
    native = [name.rpartition(".")[2] for name in NATIVE.get(kind, {})]
    if hint := suggestion(scheme.short_name, native):
        from arfftools.bridge.catalogue import add_on_hint, class_names

        known = [name.rpartition(".")[2] for name in class_names("weka")]
        is_known = scheme.short_name in known or add_on_hint(scheme.name)
        if not is_known and hint == suggestion(scheme.short_name, [*known, *native]):
            raise UsageError(f"there is no {kind.noun} named {scheme.name!r}", hint=hint)
