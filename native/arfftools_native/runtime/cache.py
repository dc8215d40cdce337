"""numba's on-disk cache, made to notice edited callees, to load quickly and to survive any disk."""

import contextlib
import functools
import gc
import logging
from collections.abc import Callable, Iterator
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys

_log = logging.getLogger("arfftools.compile")


def cached_dispatcher(
    function: Callable[..., Any], options: dict[str, Any], stamp: int, prepare: Callable[[], None]
) -> Any:
    """numba's dispatcher for `function`, cached under `stamp`. `prepare` runs before any compilation."""
    if numba.config.DISABLE_JIT:
        return np.errstate(all="ignore")(function)
    dispatcher = numba.njit(no_cfunc_wrapper=True, **options)(function)
    with contextlib.suppress(RuntimeError):  # No folder is writable: compile in every process instead.
        dispatcher._cache = _KernelCache(function, stamp)
    compile_now = dispatcher._compiler.compile

    def prepare_and_compile(*signature: Any) -> Any:
        _announce()
        with _collector_paused():
            prepare()
            dispatcher.typingctx.refresh()
            dispatcher.targetctx.refresh()
            return compile_now(*signature)

    dispatcher._compiler.compile = prepare_and_compile
    return dispatcher


def is_cached(dispatcher: Any) -> bool:
    """Whether an earlier process left machine code for this dispatcher's present source."""
    with contextlib.suppress(Exception):  # There may be no cache folder, or no compiling at all.
        return bool(dispatcher._cache._cache_file._load_index())
    return False


@contextlib.contextmanager
def _collector_paused() -> Iterator[None]:
    """The compiler makes millions of objects that stay in use, so looking for garbage is wasted time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@functools.cache
def _announce() -> None:
    _log.warning("Compiling for this computer. This happens once; later runs start quickly.")


class _Index(IndexDataCacheFile):  # type: ignore[misc]
    def _load_index(self) -> Any:
        with contextlib.suppress(
            Exception
        ):  # One that is cut short, or names a class that is gone, is stale.
            return super()._load_index()
        return {}


class _KernelCache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any], stamp: int) -> None:
        super().__init__(function)
        self._cache_file = _Index(self._cache_path, self._impl.filename_base, stamp)

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return (super()._index_key(signature, codegen), bool(numba.config.BOUNDSCHECK))

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first import its whole compiler, and SciPy. Cached code needs only the allocator.
        rtsys.initialize(context)
        with contextlib.suppress(Exception):  # Whatever is wrong with a cache file, compiling mends it.
            return self._load_overload(signature, context)
        return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError):  # A full disk costs the next run some time, and nothing more.
            super().save_overload(signature, compiled)
