"""Parquet files. Ours carry the rest of the ARFF header as metadata, so that they lose nothing."""

import io
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl
from polars.io.plugins import register_io_source

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError
from arfftools.core.sparse import as_sparse
from arfftools.core.table import Attribute, Table
from arfftools.formats import text
from arfftools.formats.endings import stem
from arfftools.formats.flattening import dense_slices
from arfftools.formats.interop.polars_frames import frame_header, frame_of, table_of

METADATA_VERSION = 1

_METADATA_KEY = "arfftools"
_CELLS_PER_BATCH = 1 << 19
_STORED_AS = {
    "numeric": pl.Float64,
    "nominal": pl.Enum,
    "string": pl.String,
    "date": pl.Datetime,
    "relational": pl.List,
}


def read_parquet_batches(path: PathLike) -> Iterator[Table]:
    """At least one batch."""
    # polars would take a name with :// for an address, so it gets a resolved path or the bytes themselves.
    source = Path(path).resolve() if text.plain_size(path) else b"".join(text.byte_blocks(path))
    with _as_data_errors(text.input_name(path)):
        lazy = pl.scan_parquet(source, glob=False, hive_partitioning=False)
        schema, rows = lazy.collect_schema(), lazy.select(pl.len()).collect().item()
        step, positions = _rows_per_batch(len(schema)), {name: at for at, name in enumerate(schema)}

        def frames(names: list[str]) -> Iterator[pl.DataFrame]:
            # By position, since polars takes names such as * for patterns.
            chosen = lazy.select(pl.nth([positions[name] for name in names]))
            return (chosen.slice(start, step).collect() for start in range(0, max(rows, 1), step))

        saved = _saved_header(source, text.input_name(path))
        known = _known_attributes(saved.get("attributes", []), schema)
        header = frame_header(schema, frames, known)
        header = header.replace(
            relation=str(saved.get("relation", stem(path))), comments=map(str, saved.get("comments", ()))
        )
        if saved.get("class") in header.names:
            header = header.replace(class_index=header.index_of(saved["class"]))
        for frame in frames(schema.names()):
            table = table_of(frame, header)
            yield table.replace(values=as_sparse(table.values)) if saved.get("sparse") else table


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
    failures: list[BaseException] = []

    def frames(*_: object) -> Iterator[pl.DataFrame]:
        try:
            for table in slices:
                yield frame_of(table, weights=weighted)
        except Exception as error:  # polars would wrap it, and lose its type.
            failures.append(error)

    source = register_io_source(frames, schema=frame_of(header.header(), weights=weighted).schema)
    with text.open_output(path) as stream:
        metadata = {_METADATA_KEY: json.dumps(saved)}
        source.sink_parquet(stream, metadata=metadata, row_group_size=_rows_per_batch(len(header.attributes)))
        if failures:
            raise failures[0]


def is_ours(path: PathLike) -> bool:
    """Whether arfftools wrote the file."""
    with _as_data_errors(where := text.input_name(path)):
        return bool(_saved_header(b"".join(text.byte_blocks(path)), where))


def _rows_per_batch(width: int) -> int:
    return max(1024, _CELLS_PER_BATCH // max(width, 1))


def _described(attribute: Attribute) -> dict[str, Any]:
    return {
        "name": attribute.name,
        "type": attribute.type,
        "date_format": attribute.date_format,
        "weight": attribute.weight,
        "inner": [_described(inner) for inner in attribute.inner],
    }


def _saved_header(source: Path | bytes, where: str) -> dict[str, Any]:
    with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as stream:
        saved = json.loads(pl.read_parquet_metadata(stream).get(_METADATA_KEY, "{}"))
    if saved.get("version", METADATA_VERSION) > METADATA_VERSION:
        raise DataError("a newer arfftools saved this file", where=where, hint="upgrade arfftools")
    return dict(saved)


def _known_attributes(described: list[dict[str, Any]], schema: pl.Schema) -> dict[str, Attribute]:
    """The saved attributes whose columns still have the types that they were written with."""
    known = {}
    for fields in described:
        if (kind := schema.get(name := fields["name"])) != _STORED_AS[fields["type"]]:
            continue
        attribute = Attribute(
            name, fields["type"], date_format=str(fields["date_format"]), weight=float(fields["weight"])
        )
        if isinstance(kind, pl.Enum):
            attribute = replace(attribute, labels=tuple(kind.categories))
        elif isinstance(kind, pl.List) and isinstance(kind.inner, pl.Struct):
            inner = _known_attributes(fields["inner"], pl.Schema(kind.inner.to_schema()))
            attribute = replace(attribute, inner=tuple(inner.values()))
        known[name] = attribute
    return known


@contextmanager
def _as_data_errors(where: str) -> Iterator[None]:
    try:
        yield
    except DataError:
        raise
    except (
        pl.exceptions.PolarsError,
        pl.exceptions.PanicException,
        OSError,
        ValueError,
        KeyError,
        TypeError,
    ) as error:
        raise DataError(
            f"cannot read as Parquet: {str(error).partition(chr(10))[0]}",
            where=where,
            hint="check that the file is whole",
        ) from error
