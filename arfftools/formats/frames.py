"""Data frames of either library, for callers that take both."""

import functools
import os
import sys
from collections.abc import Callable
from dataclasses import replace
from typing import Any, TypeVar, cast

from arfftools.core.errors import DataError, UsageError
from arfftools.core.learning import Needs
from arfftools.core.matching import label_finder
from arfftools.core.scheme import reads_prose
from arfftools.core.table import Attribute, Data, Table
from arfftools.formats.guessed_types import with_prose, with_settled_class

_Fit = TypeVar("_Fit", bound=Callable[..., Any])


def as_table(data: Data, *, labelled: bool = False, like: Table | None = None) -> Table:
    """A table as it is, or a data frame as a table. Anything else is an error that names the right call.

    If `labelled`, a class of text or of a few whole numbers, whose type was guessed, becomes labels.
    With `like`, a frame's labels are spelled and its dates are read as that header has them.
    """
    if labelled:
        return as_needed(data, Needs())
    if isinstance(data, Table):
        return data
    if not is_frame(data):
        raise DataError(f"a Table or a data frame is needed, not {type(data).__name__}", hint=_way_in(data))
    table = from_frame(data)
    return table if like is None else _typed_like(table, like)


def as_needed(data: Data, needs: Needs) -> Table:
    """`as_table`, with its guessed types settled for the learners that it is meant for."""
    table = as_table(data)
    if table.class_index is not None:
        table = with_settled_class([table], needs)[0]
    return with_prose(table) if needs.reads_prose else table


def fits_frames(*, labelled: bool) -> Callable[[_Fit], _Fit]:
    """Pass the argument of a `fit` method through `as_table`, and explain scikit-learn's `fit(X, y)`."""

    def decorate(fit: _Fit) -> _Fit:
        @functools.wraps(fit)
        def checked(self: Any, table: Data, y: object = None) -> Any:
            if y is not None:
                raise UsageError(
                    "fit takes one table or data frame, whose last column is the class",
                    hint="for fit(X, y) use an estimator, such as arfftools.estimators.J48Classifier()",
                )
            if labelled:
                return fit(self, as_needed(table, Needs([self])))
            return fit(self, with_prose(as_table(table)) if reads_prose(self.scheme) else as_table(table))

        return cast(_Fit, checked)

    return decorate


def is_frame(data: object) -> bool:
    """Whether `data` is a pandas or polars data frame. Neither is imported to find out."""
    libraries = filter(None, map(sys.modules.get, ("pandas", "polars")))
    kinds = (getattr(library, name, ()) for library in libraries for name in ("DataFrame", "LazyFrame"))
    return isinstance(data, tuple(kinds))


def from_frame(frame: Any, *, class_attribute: int | str | None = None) -> Table:
    """`from_pandas` or `from_polars`, whichever fits."""
    from arfftools.formats.interop.pandas_frames import from_pandas
    from arfftools.formats.interop.polars_frames import from_polars

    convert = from_polars if type(frame).__module__.startswith("polars") else from_pandas
    return convert(frame, class_attribute=class_attribute)


def _way_in(data: object) -> str:
    if isinstance(data, str | os.PathLike):
        return f"read it first: arfftools.read({os.fspath(data)!r})"
    if hasattr(data, "to_frame"):
        return "a single column becomes a data frame with .to_frame()"
    return f"make a Table with arfftools.{'from_scipy' if hasattr(data, 'tocsr') else 'from_numpy'}"


def _typed_like(table: Table, header: Table) -> Table:
    from arfftools.formats.retyping import retyped

    wanted = {each.name: each for each in header.attributes}
    pairs = [(found, wanted.get(found.name, found)) for found in table.attributes]
    dates = {a.name: f"date {b.date_format}" for a, b in pairs if a.labels and b.type == "date"}
    return retyped(table.replace(attributes=[_respelled(*pair) for pair in pairs]), {"types": dates})


def _respelled(found: Attribute, wanted: Attribute) -> Attribute:
    """A frame's types respell labels: one gap among 1 and 2 makes them 1.0 and 2.0."""
    if not wanted.is_nominal or found.labels in ((), wanted.labels):
        return found
    find = label_finder(wanted)
    labels = tuple(wanted.labels[at] if (at := find(text)) >= 0 else text for text in found.labels)
    return replace(found, labels=labels, type=found.type if len(set(labels)) == len(labels) else "string")
