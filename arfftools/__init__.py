"""ARFF files, Weka's exact answers in native Python, and side-by-side reports."""

from types import FunctionType as _Function

import lazy_loader

# The public names are listed in __init__.pyi and load on first use, so importing costs almost nothing.
_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    from arfftools.core.overwriting import as_one_task

    found = _load(name)
    # What `write_batches` is given may come from the very file that the caller means to replace.
    if isinstance(found, _Function) and name != "write_batches":
        found = as_one_task(found)
        found.__module__, found.__qualname__ = __name__, name  # Where pickle will look for it.
    globals()[name] = found
    return found
