"""Writing Parquet."""

import json
import mmap
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from typing import Any

import polars as pl
from polars.io.plugins import register_io_source

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError
from arfftools.core.table import Attribute, Table
from arfftools.formats import text
from arfftools.formats.flattening import dense_slices
from arfftools.formats.interop.polars_frames import frame_of, whole_columns
from arfftools.formats.parquet import checksums
from arfftools.formats.parquet.read import METADATA_KEY, METADATA_VERSION, rows_per_batch


def write_parquet(batches: Iterable[Table], path: PathLike, *, weights: bool | None = None) -> None:
    """Nominal attributes are stored as enums, dates as UTC timestamps, and bags as lists of structs."""
    header, weighted, slices = dense_slices(batches, weights=weights)
    saved = {
        "version": METADATA_VERSION,
        "relation": header.relation,
        "comments": header.comments,
        "class": None if header.class_index is None else header.class_attribute.name,
        "sparse": header.is_sparse,
        "attributes": [_described(attribute) for attribute in header.attributes],
    }
    integers, failures = whole_columns(header), list[BaseException]()

    def frames(*_: object) -> Iterator[pl.DataFrame]:
        try:
            for table in slices:
                if changed := integers - whole_columns(table):
                    raise DataError(
                        f"only the first batches hold whole numbers in {min(changed)!r}", hint="write ARFF"
                    )
                yield frame_of(table, weights=weighted, integers=integers)
        except Exception as error:  # polars would wrap it, and lose its type.
            failures.append(error)

    source = register_io_source(
        frames, schema=frame_of(header.header(), weights=weighted, integers=integers).schema
    )
    metadata = {METADATA_KEY: json.dumps(saved), checksums.KEY: checksums.BLANK}
    with text.open_output(path) as stream, tempfile.TemporaryFile(dir=text.folder_of(stream)) as draft:
        try:
            source.sink_parquet(
                draft, metadata=metadata, row_group_size=rows_per_batch(len(header.attributes))
            )
        except pl.exceptions.PolarsError as error:  # Such as a full disk.
            raise OSError(str(error).partition("\n")[0].rpartition(": ")[2]) from error
        if failures:
            raise failures[0]
        draft.flush()
        with mmap.mmap(draft.fileno(), 0) as content:
            checksums.stamp(content)
            shutil.copyfileobj(content, stream)


def _described(attribute: Attribute) -> dict[str, Any]:
    return {
        "name": attribute.name,
        "type": attribute.type,
        "date_format": attribute.date_format,
        "weight": attribute.weight,
        "inner": [_described(inner) for inner in attribute.inner],
    }
