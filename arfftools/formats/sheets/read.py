"""Sheets as tables, under an inferred header or a given one."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.matching import source_columns, with_extras
from arfftools.core.misfits import Misfits
from arfftools.core.table import Attribute, Table
from arfftools.formats.column_types import declared_attributes
from arfftools.formats.names import WEIGHT_COLUMN, note_unmatched_columns
from arfftools.formats.options import ReadOptions
from arfftools.formats.sheets import traits
from arfftools.formats.sheets.attributes import (
    VERBATIM,
    completed,
    inferred,
    is_dated,
    is_numeric,
    may_be_labels,
)
from arfftools.formats.sheets.column_reader import ColumnReader
from arfftools.formats.sheets.columns import Block
from arfftools.formats.sheets.sheet import Sheet, Source
from arfftools.formats.sheets.spelling import proven_spelling
from arfftools_native.runtime.threads import parallel_map

_WHOLE_NUMBERS = {traits.VALUE, traits.NO_UNIT, traits.NOT_DATE, traits.SERIAL}
_CACHED_CELLS = 1 << 16  # Columns are turned into rows in pieces that stay in the processor's cache.
_READ = Block(np.empty(0, dtype=np.intp), [])


def read_sheets(
    sources: Sequence[Source], options: ReadOptions, *, like: Table | None, streaming: bool
) -> list[Iterator[Table]]:
    """Each source's batches, all with the header of `like`, or else with one inferred from them all."""
    sheets = _opened(sources, options, like, streaming=streaming)
    if like is None:
        header = _inferred_header(sheets, sheets[0].names, options, {})
        return _read([(sheet, header) for sheet in sheets], streaming=streaming, relation=None)
    pairs = [(sheet, _header_like(like, sheet)) for sheet in sheets]
    return _read(pairs, streaming=streaming, relation=like.relation)


def read_sheets_separately(
    sources: Sequence[Source], options: ReadOptions, types: Mapping[str, str]
) -> list[Iterator[Table]]:
    """Each source's batches with its own columns, typed along with their namesakes or as `types` says."""
    sheets, pairs = _opened(sources, options, None, streaming=False), []
    for sheet in sheets:
        own = {
            name: kind for name, kind in (options.get("types") or {}).items() if name in {*sheet.names, "*"}
        }
        pairs.append((sheet, _inferred_header(sheets, sheet.names, {"types": own}, types)))
    return _read(pairs, streaming=False, relation=None)


def _opened(
    sources: Sequence[Source], options: ReadOptions, like: Table | None, *, streaming: bool
) -> list[Sheet]:
    names, sheets = [] if like is None else like.names, []
    for word in (
        word for each in (() if like is None else like.attributes) for word in each.spelling.split()
    ):
        if word.startswith("century=") and options.get("century") is None:
            options = {**options, "century": int(word.partition("=")[2])}
    texts = {name for name, kind in (options.get("types") or {}).items() if kind != "numeric"}
    texts.update(each.name for each in (() if like is None else like.attributes) if each.type != "numeric")
    for source in sources:
        sheets.append(sheet := Sheet(source, options, names, texts, streaming))
        if sheet.layout.names is None and names:
            _name_by_position(sheet, names, len(names) - 1 if like is None else like.class_index)
        names = names or sheet.names
    return sheets


def _name_by_position(sheet: Sheet, names: list[str], class_index: int | None) -> None:
    if class_index is None and len(sheet.names) == len(names) + 1 and set(sheet.names) > set(names):
        return  # Training data without names was numbered the same way, so the spare column is its class.
    indices = list(range(len(names)) if sheet.layout.width == len(names) else sheet.positions.values())
    if len(indices) == len(names) - 1 and class_index is not None:
        names = [name for index, name in enumerate(names) if index != class_index]
    if len(indices) != len(names):
        raise DataError(
            f"the file has no names and {len(indices)} columns, but the training data has {len(names)}",
            where=sheet.source.where,
            hint="add a row of names; if the first row is one, say so with --header",
        )
    sheet.name_columns(dict(zip(names, indices, strict=True)))


def _inferred_header(
    sheets: Sequence[Sheet], names: list[str], options: ReadOptions, elsewhere: Mapping[str, str]
) -> Table:
    """The named columns, with types that fit them in all `sheets`, or that they have `elsewhere`."""
    header = Table(map(Attribute, names), np.empty((0, len(names)))).with_class(
        options.get("class_attribute", -1)
    )
    chosen = None if options.get("class_attribute") is None else header.class_attribute.name
    given = {name: _verbatim(each) for name, each in declared_attributes(options.get("types"), names).items()}
    texts = {name: Attribute(name, "nominal") for name in names if name in elsewhere and name not in given}
    surveys = {name: [sheet.survey for sheet in sheets if name in sheet.positions] for name in names}
    spelled = {name for name in names if name not in given and not is_numeric(name, surveys[name])}
    labelled = {name for name, each in (given | texts).items() if each.is_nominal}
    if (
        chosen is not None
        and chosen not in given
        and (chosen in spelled or may_be_labels(chosen, surveys[chosen]))
    ):
        labelled.add(chosen)
    _examine(sheets, spelled | {name for name, each in given.items() if each.type != "numeric"}, labelled)
    # A column that began with dates has not kept those as labels.
    late = {name for name in spelled if any(each.columns[name].has(traits.DATE) for each in surveys[name])}
    _examine(sheets, (), {name for name in late if not is_dated(name, surveys[name])})
    attributes = [
        completed(found, surveys[name], is_declared=name in given)
        if (found := given.get(name) or texts.get(name))
        else inferred(name, surveys[name], is_class=name == chosen, is_last=name == names[-1])
        for name in names
    ]
    return header.replace(attributes=attributes)


def _header_like(like: Table, sheet: Sheet) -> Table:
    """Columns that are only passed on are whole numbers, or else exactly what the file has."""
    types = sheet.options.get("types") or {}
    attributes = [_verbatim(each) if types.get(each.name) == "string" else each for each in like.attributes]
    if not sheet.options.get("keep_extra"):
        return like.replace(attributes=attributes)
    extras = [
        Attribute(name)
        if column.traits.keys() <= _WHOLE_NUMBERS
        and column.values == sheet.rows
        and types.get(name) != "string"
        else _verbatim(Attribute(name, "string"))
        for name, column in sheet.survey.columns.items()
        if name in sheet.names
    ]
    return with_extras(like.replace(attributes=attributes), extras)


def _verbatim(attribute: Attribute) -> Attribute:
    return replace(attribute, spelling=VERBATIM) if attribute.type == "string" else attribute


def _examine(sheets: Iterable[Sheet], spelled: Collection[str], labelled: Collection[str]) -> None:
    for sheet in sheets:
        sheet.examine(spelled=sheet.positions.keys() & spelled, labelled=sheet.positions.keys() & labelled)


def _read(
    pairs: list[tuple[Sheet, Table]], *, streaming: bool, relation: str | None
) -> list[Iterator[Table]]:
    """Doubts are raised now, and misfits after the last batch."""
    known = {each.name: set(each.spelling.split()) for _, header in pairs for each in header.attributes}
    for sheet, _ in pairs:
        for name in sheet.positions.keys() & known.keys():
            known[name] |= proven_spelling(sheet.survey.columns[name])
    readers = [_readers(sheet, header, known) for sheet, header in pairs]
    results = []
    for (sheet, header), own in zip(pairs, readers, strict=True):
        attributes = [
            replace(each, spelling=each.spelling or " ".join(sorted(known[each.name])))
            if each.is_numeric
            else each
            for each in header.attributes
        ]
        empty = Table(attributes, np.empty((0, len(attributes))), class_index=header.class_index)
        empty = empty.replace(
            relation=sheet.source.name if relation is None else relation, comments=sheet.comments
        )
        results.append(_batches(sheet, empty, own, streaming=streaming))
    return results


def _readers(sheet: Sheet, header: Table, known: dict[str, set[str]]) -> dict[str, ColumnReader]:
    """A reader for each of the header's columns that the sheet has. What they settle is added to `known`."""
    source_columns(sheet.names, header, where=sheet.source.where)
    note_unmatched_columns(sheet.names, header, sheet.source.where)
    attributes = [each for each in header.attributes if each.name in sheet.positions]
    if WEIGHT_COLUMN in sheet.positions.keys() - sheet.names:
        attributes.append(Attribute(WEIGHT_COLUMN))
    # Clean numbers were read with a decimal point. Any sign of commas calls for a second look at them.
    has_commas = sheet.options.get("decimal") == "," or traits.COMMA in sheet.survey.proofs
    sheet.examine(
        spelled=[
            each.name
            for each in attributes
            if each.type != "numeric"
            or sheet.survey.columns[each.name].may_hide_thousands(
                has_commas or traits.COMMA in known.get(each.name, ())
            )
        ]
    )
    readers = {
        each.name: ColumnReader(sheet.survey, each, known.setdefault(each.name, set())) for each in attributes
    }
    for name, reader in readers.items():
        known[name] |= reader.spelling
    sheet.survey.tell_remarks()
    return readers


def _batches(
    sheet: Sheet, empty: Table, readers: dict[str, ColumnReader], *, streaming: bool
) -> Iterator[Table]:
    misfits = Misfits(sheet.source.where, sheet.survey.unit)
    for blocks in ([block] for block in sheet) if streaming and sheet.rows else [sheet.take_blocks()]:
        table = _table(blocks, sheet.positions, empty, readers, misfits)
        if not streaming:
            misfits.settle(repair=bool(sheet.options.get("repair")))
        yield table
    if streaming:
        misfits.settle(repair=bool(sheet.options.get("repair")))


def _table(
    blocks: list[Block],
    positions: dict[str, int],
    empty: Table,
    readers: dict[str, ColumnReader],
    misfits: Misfits,
) -> Table:
    """Each block is let go once it is read, so that the table takes its place in memory."""
    starts, names = [0, *accumulate(len(block.places) for block in blocks)], empty.names
    values, weights = np.empty((starts[-1], len(names))), np.ones(starts[-1])

    def fill(number: int) -> list[list[str]]:
        block, blocks[number] = blocks[number], _READ
        read = {
            name: reader.read(block.columns[positions[name]], misfits) for name, reader in readers.items()
        }
        rows, absent = slice(*starts[number : number + 2]), (np.full(len(block.places), np.nan), list[str]())
        columns, texts = zip(*(read.get(name, absent) for name in names), strict=True)
        for start in range(0, len(block.places), step := max(64, _CACHED_CELLS // len(names))):
            values[rows][start : start + step] = np.array([each[start : start + step] for each in columns]).T
        if WEIGHT_COLUMN in read.keys() - names:
            weights[rows] = np.nan_to_num(read[WEIGHT_COLUMN][0], nan=1)
        return list(texts)

    texts, attributes = list(parallel_map(fill, range(len(blocks)))), list(empty.attributes)
    for index in (at for at, each in enumerate(attributes) if each.type == "string"):
        labels: list[str] = []
        for number, own in enumerate(texts):
            values[starts[number] : starts[number + 1], index] += len(labels)
            labels += own[index]
        attributes[index] = replace(attributes[index], labels=tuple(labels))
    return empty.replace(attributes=attributes, values=values, weights=weights)
