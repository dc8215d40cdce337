"""Data frames of either library, for callers that take both."""

import sys
from typing import Any

from arfftools.core.table import Table


def is_frame(data: object) -> bool:
    """Whether `data` is a pandas or polars data frame. Neither is imported to find out."""
    libraries = filter(None, map(sys.modules.get, ("pandas", "polars")))
    return any(isinstance(data, library.DataFrame) for library in libraries)


def from_frame(frame: Any, *, class_attribute: int | str | None = None) -> Table:
    """`from_pandas` or `from_polars`, whichever fits."""
    from arfftools.formats.interop.pandas_frames import from_pandas
    from arfftools.formats.interop.polars_frames import from_polars

    convert = from_polars if type(frame).__module__.startswith("polars") else from_pandas
    return convert(frame, class_attribute=class_attribute)
