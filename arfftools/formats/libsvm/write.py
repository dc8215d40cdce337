"""Writing LIBSVM."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError, note
from arfftools.core.matching import label_codes
from arfftools.core.sparse import SparseRows, as_sparse
from arfftools.core.table import Table
from arfftools.formats import text
from arfftools.formats.libsvm.numbering import label_numbers, named_indices
from arfftools_native.arrays import Floats, Indices


def write_libsvm(batches: Iterable[Table], path: PathLike) -> None:
    """Nominal values are written as their positions from 0, but a class whose labels are numbers as those."""
    losses: dict[str, bool] = {}
    ending, shows_width = "", False
    with text.open_output(path) as stream:
        for table in batches:
            for attribute in table.attributes:
                if attribute.type in ("string", "relational"):
                    raise DataError(
                        f"attribute {attribute.name!r} is {attribute.type}, which LIBSVM cannot hold",
                        hint="remove it, or turn it into numbers with a filter such as StringToWordVector",
                    )
            losses |= {what: True for what, applies in _losses(table).items() if applies}
            if not len(table):
                continue
            features = table.select(table.feature_indices)
            named, values = named_indices(features.attributes), as_sparse(features.values)
            indices = np.arange(1, values.width + 1) if named is None else named
            stream.write(_lines(table, values, indices)[not ending :].encode())
            # Without its last index, a file would show neither its width nor where its indices start.
            shows_width |= values.indices.max(initial=-1) == values.width - 1
            ending = "\n" if shows_width else f" {indices[-1]}:0\n"
        stream.write(ending.encode())
    note(f"LIBSVM has no place for {', '.join(losses)}; --like restores the attributes on the way back")


def _lines(table: Table, features: SparseRows, indices: Indices) -> str:
    """Each line with a line end before it."""
    classes = table.class_values()
    if table.class_attribute.is_nominal and (numbers := label_numbers(table.class_attribute)) is not None:
        classes = np.append(numbers, np.nan)[label_codes(classes)]
    pairs = " " + pl.Series(indices[features.indices]).cast(pl.String) + ":" + _spelled(features.data)
    words = pl.concat(["\n" + _spelled(classes), pairs])
    order = np.argsort(np.concatenate((np.arange(len(table)), features.entry_rows())), kind="stable")
    return str(words.gather(order).str.join().item())


def _spelled(values: Floats) -> pl.Series:
    return pl.Series(values).cast(pl.String).str.strip_suffix(".0")


def _losses(table: Table) -> dict[str, bool]:
    return {
        "names": True,
        "labels": any(attribute.is_nominal for attribute in table.attributes),
        "comments": bool(table.comments),
        "row weights": bool((table.weights != 1).any()),
        "missing values (written as NaN)": bool(np.isnan(as_sparse(table.values).data).any()),
    }
