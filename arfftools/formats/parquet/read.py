"""Reading Parquet."""

import io
import json
import mmap
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from arfftools.core.atomic import PathLike, open_input
from arfftools.core.errors import DataError
from arfftools.core.sparse import as_sparse
from arfftools.core.table import WHOLE, Attribute, Table
from arfftools.formats import text
from arfftools.formats.endings import stem
from arfftools.formats.interop.polars_frames import frame_header, table_of
from arfftools.formats.options import ReadOptions
from arfftools.formats.parquet.checksums import is_intact

METADATA_KEY, METADATA_VERSION = "arfftools", 1

_CELLS_PER_BATCH = 1 << 19
_ANY_ZONE = "POLARS_IGNORE_TIMEZONE_PARSE_ERROR"
_STORED_AS = {
    "numeric": (pl.Float64, pl.Int64),
    "nominal": (pl.Enum,),
    "string": (pl.String,),
    "date": (pl.Datetime,),
    "relational": (pl.List,),
}


def read_parquet(path: PathLike, *, streaming: bool = False) -> Iterator[Table]:
    """The file as one table or, if `streaming`, as at least one batch."""
    source, where = _checked_source(path), text.input_name(path)
    with _reading(where):
        metadata = _metadata(source)
        saved, (lazy, schema) = _saved_header(metadata, where), _scan(source, metadata)
        whole = None if streaming else lazy.collect()
        lazy = lazy if whole is None else whole.lazy()
        rows = max(1, lazy.select(pl.len()).collect().item())
        step = rows_per_batch(len(schema)) if streaming else rows
        positions = {name: at for at, name in enumerate(schema)}

        def frames(names: list[str]) -> Iterator[pl.DataFrame]:
            # By position, since polars takes names such as * for patterns.
            chosen = lazy.select(pl.nth([positions[name] for name in names]))
            return (chosen.slice(start, step).collect() for start in range(0, rows, step))

        header = frame_header(schema, frames, _known_attributes(saved.get("attributes", []), schema))
        header = header.replace(
            relation=str(saved.get("relation", stem(path))), comments=map(str, saved.get("comments", ()))
        )
        if saved.get("class") in header.names:
            header = header.replace(class_index=header.index_of(saved["class"]))
    for start in range(0, rows, step):
        with _reading(where):
            table = table_of(lazy.slice(start, step).collect() if whole is None else whole, header)
        yield table.replace(values=as_sparse(table.values)) if saved.get("sparse") else table


def lost_on_rewriting(path: PathLike, _: ReadOptions) -> str | None:
    with _reading(text.input_name(path)):
        return None if METADATA_KEY in _metadata(_checked_source(path)) else "its column types"


def rows_per_batch(width: int) -> int:
    return max(1024, _CELLS_PER_BATCH // max(width, 1))


def _checked_source(path: PathLike) -> Path | bytes:
    """polars would take a name with :// for an address, so it gets a resolved path or the bytes."""
    source: Path | bytes
    if text.plain_size(path):
        with open_input(path) as stream, mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ) as content:
            source, intact = Path(path).resolve(), is_intact(content)
            if not str(source).isprintable():  # polars takes only names that are valid Unicode.
                source = content[:]
    else:
        intact = is_intact(source := b"".join(text.byte_blocks(path)))
    if not intact:
        raise DataError(
            "the file is damaged: its checksum fails", where=text.input_name(path), hint="fetch it again"
        )
    return source


def _scan(source: Path | bytes, metadata: dict[str, str]) -> tuple[pl.LazyFrame, pl.Schema]:
    lazy = pl.scan_parquet(source, glob=False, hive_partitioning=False)
    schema = lazy.collect_schema()
    # Spark's times are read as nanoseconds, which reach only from 1677 to 2262, and stop there.
    for at, (name, kind) in enumerate(list(schema.items())):
        if isinstance(kind, pl.Datetime) and kind.time_unit == "ns":
            latest = lazy.select(pl.nth(at).to_physical().max()).collect().item()
            if latest == 2**63 - 1:
                schema[name] = pl.Datetime("ms", kind.time_zone)
                lazy = pl.scan_parquet(source, glob=False, hive_partitioning=False, schema=schema)
    # pandas stores its index last, where the class belongs. As in `from_pandas`, only a named one counts.
    positions = {name: at for at, name in enumerate(schema)}
    listed = json.loads(metadata.get("pandas", "{}")).get("index_columns", ())
    index = {name: positions.pop(name) for name in listed if isinstance(name, str) and name in positions}
    named = [at for name, at in index.items() if not name.startswith("__index_level_")]
    if not index:
        return lazy, schema
    lazy = lazy.select(pl.nth([*named, *positions.values()]))
    return lazy, lazy.collect_schema()


def _metadata(source: Path | bytes) -> dict[str, str]:
    with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as stream:
        return pl.read_parquet_metadata(stream)


def _saved_header(metadata: dict[str, str], where: str) -> dict[str, Any]:
    saved = json.loads(metadata.get(METADATA_KEY, "{}"))
    if saved.get("version", METADATA_VERSION) > METADATA_VERSION:
        raise DataError("a newer arfftools saved this file", where=where, hint="upgrade arfftools")
    return dict(saved)


def _known_attributes(described: list[dict[str, Any]], schema: pl.Schema) -> dict[str, Attribute]:
    """The saved attributes whose columns still have the types that they were written with."""
    known = {}
    for fields in described:
        if (kind := schema.get(name := fields["name"])) not in _STORED_AS[fields["type"]]:
            continue
        attribute = Attribute(
            name, fields["type"], date_format=str(fields["date_format"]), weight=float(fields["weight"])
        )
        if kind == pl.Int64:
            attribute = replace(attribute, spelling=WHOLE)
        elif isinstance(kind, pl.Enum):
            attribute = replace(attribute, labels=tuple(kind.categories.to_list()))
        elif isinstance(kind, pl.List) and isinstance(kind.inner, pl.Struct):
            inner = _known_attributes(fields["inner"], pl.Schema(kind.inner.to_schema()))
            attribute = replace(attribute, inner=tuple(inner.values()))
        known[name] = attribute
    return known


@contextmanager
def _reading(where: str) -> Iterator[None]:
    """polars' errors become ours. It must not panic at a zone such as +05:30, since we keep only instants."""
    is_ours = _ANY_ZONE not in os.environ
    os.environ.setdefault(_ANY_ZONE, "1")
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
        AttributeError,
    ) as error:
        raise DataError(
            f"cannot read as Parquet: {str(error).partition(chr(10))[0]}",
            where=where,
            hint="check that the file is whole",
        ) from error
    finally:
        if is_ours:
            os.environ.pop(_ANY_ZONE, None)
