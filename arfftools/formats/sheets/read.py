"""Sheets as tables, under an inferred header or a given one."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.matching import source_columns, with_extras
from arfftools.core.misfits import Misfits
from arfftools.core.table import Attribute, Table
from arfftools.formats.column_types import VERBATIM, declared_attributes
from arfftools.formats.names import WEIGHT_COLUMN, note_unmatched_columns
from arfftools.formats.options import ReadOptions
from arfftools.formats.sheets import traits
from arfftools.formats.sheets.attributes import completed, inferred, kind_of, may_be_labels
from arfftools.formats.sheets.column_reader import ColumnReader
from arfftools.formats.sheets.columns import CLEAN, Block
from arfftools.formats.sheets.sheet import Sheet, Source
from arfftools_native.runtime.collector import collector_paused
from arfftools_native.runtime.threads import parallel_map

_PLAIN = CLEAN | {traits.VALUE, traits.NOT_DATE, traits.SERIAL, traits.UNSEEN}
_CACHED_CELLS = 1 << 17  # Columns are turned into rows in pieces that stay in the processor's cache.

Batches = Iterator[Table]
Sheets = list[Sheet]
Readers = dict[str, ColumnReader]


@collector_paused()
def read_sheets(
    sources: Sequence[Source], options: ReadOptions, *, like: Table | None, streaming: bool
) -> list[Batches]:
    """Each source's batches, all with the header of `like`, or else with one inferred from them all."""
    sheets = _opened(sources, options, like, streaming)
    if like is not None:
        return _read({sheet: _header_like(like, sheet) for sheet in sheets}, like.relation)
    return _read(dict.fromkeys(sheets, _inferred_header(sheets, sheets[0].names, options, {})))


@collector_paused()
def read_sheets_separately(
    sources: Sequence[Source], options: ReadOptions, types: Mapping[str, str]
) -> list[Batches]:
    """Each source's batches with its own columns, typed along with their namesakes or as `types` says."""
    sheets, headers, declared = _opened(sources, options, None, False), {}, options.get("types") or {}
    for sheet in sheets:
        own = {name: kind for name, kind in declared.items() if name in [*sheet.names, "*"]}
        headers[sheet] = _inferred_header(sheets, sheet.names, {"types": own}, types)
    return _read(headers)


def _opened(sources: Sequence[Source], options: ReadOptions, like: Table | None, streaming: bool) -> Sheets:
    attributes, sheets = () if like is None else like.attributes, []
    known = {each.name: each.type != "numeric" for each in attributes}
    if century := re.search(r"century=(\d+)", " ".join(each.spelling for each in attributes)):
        options = {**options, "century": options.get("century") or int(century[1])}
    for source in sources:
        sheets.append(sheet := Sheet(source, options, known, streaming))
        if sheet.layout.names is None and known:
            _name_by_position(sheet, list(known), len(known) - 1 if like is None else like.class_index)
        known = known or dict.fromkeys(sheet.names, False)
    return sheets


def _name_by_position(sheet: Sheet, names: list[str], class_index: int | None) -> None:
    if class_index is None and len(sheet.names) == len(names) + 1 and set(sheet.names) > set(names):
        return  # Training data without names was numbered the same way, so the spare column is its class.
    indices = list(range(len(names)) if sheet.layout.width == len(names) else sheet.positions.values())
    if len(indices) == len(names) - 1 and class_index is not None:
        names = [name for index, name in enumerate(names) if index != class_index]
    if len(indices) != len(names):
        message = f"the file has no names and {len(indices)} columns, but the training data has {len(names)}"
        hint = "add a row of names; if the first row is one, say so with --header"
        raise DataError(message, where=sheet.source.where, hint=hint)
    sheet.name_columns(dict(zip(names, indices, strict=True)))


def _inferred_header(sheets: Sheets, names: list[str], options: ReadOptions, texts: Collection[str]) -> Table:
    """The named columns, with types that fit them in all `sheets`. Other formats have `texts` as text."""
    header = Table(map(Attribute, names), np.empty((0, len(names))))
    header = header.with_class(options.get("class_attribute", -1))
    chosen = None if options.get("class_attribute") is None else header.class_attribute.name
    declared = declared_attributes(options.get("types"), names)
    given = {name: Attribute(name, "nominal") for name in names if name in texts} | declared
    surveys = {name: [sheet.survey for sheet in sheets if name in sheet.positions] for name in names}
    types = {name: given[name].type if name in given else kind_of(name, surveys[name]) for name in names}
    if chosen is not None and chosen not in given and may_be_labels(chosen, surveys[chosen]):
        types[chosen] = "nominal"
    for sheet in sheets:
        sheet.examine(types)
    found = {name: completed(a, surveys[name], is_declared=name in declared) for name, a in given.items()}
    for name in (name for name in names if name not in given):
        # The columns that were not numbers may have been read again, in their own spelling.
        kind = "numeric" if types[name] == "numeric" else kind_of(name, surveys[name])
        found[name] = inferred(name, kind, surveys[name], is_class=name == chosen, is_last=name == names[-1])
    return header.replace(attributes=[found[name] for name in names])


def _header_like(like: Table, sheet: Sheet) -> Table:
    """Columns that are only passed on are plain numbers, or else exactly what the file has."""
    types = sheet.options.get("types") or {}
    strings = {name for name in sheet.names if types.get(name, types.get("*")) == "string"}
    texts = strings.intersection(each.name for each in like.attributes if each.type == "string")
    attributes = [replace(a, spelling=VERBATIM) if a.name in texts else a for a in like.attributes]
    plain = {name for name, each in sheet.survey.columns.items() if each.traits.keys() <= _PLAIN} - strings
    extras = [Attribute(n) if n in plain else Attribute(n, "string", spelling=VERBATIM) for n in sheet.names]
    return with_extras(like.replace(attributes=attributes), extras if sheet.options.get("keep_extra") else [])


def _read(headers: dict[Sheet, Table], relation: str | None = None) -> list[Batches]:
    """Doubts are raised now, and misfits after the last batch."""
    known: dict[str, set[str]] = defaultdict(set)
    for sheet, header in headers.items():
        for each in (each for each in header.attributes if each.is_numeric and each.name in sheet.positions):
            known[each.name] |= {*each.spelling.split(), *sheet.survey.proven[each.name]}
    readers, results = {sheet: _readers(sheet, header, known) for sheet, header in headers.items()}, []
    for sheet, header in headers.items():
        words = {name: " ".join(sorted(known[name])) for name in header.names}
        spelled = [replace(each, spelling=each.spelling or words[each.name]) for each in header.attributes]
        titles = [title.lstrip("#%/") for title in sheet.layout.titles if not title.startswith("```")]
        comments = [*sheet.source.comments, *(f" {each.strip()}" for each in "\n".join(titles).splitlines())]
        empty = Table(spelled, np.empty((0, len(spelled))), class_index=header.class_index, comments=comments)
        results.append(_batches(sheet, empty.replace(relation=relation or sheet.source.name), readers[sheet]))
    return results


def _readers(sheet: Sheet, header: Table, known: dict[str, set[str]]) -> Readers:
    """A reader for each of the header's columns that the sheet has. What they settle is added to `known`."""
    source_columns(sheet.names, header, where=sheet.source.where)
    note_unmatched_columns(sheet.names, header, sheet.source.where)
    attributes = (Attribute(WEIGHT_COLUMN), *header.attributes)
    wanted = {each.name: each for each in attributes if each.name in sheet.positions}
    # Clean numbers were read with a decimal point. Any sign of commas calls for a second look at them.
    has_commas, types = sheet.options.get("decimal") == "," or traits.COMMA in sheet.survey.proofs, {}
    for name, has in ((name, sheet.survey.columns[name].has) for name in wanted):
        is_open = has(traits.UNSEEN, traits.DOUBTFUL_POINT) and not has(traits.POINT)
        is_open = is_open and (has_commas or has(traits.HAS_COMMA) or traits.COMMA in known[name])
        is_usual = wanted[name].is_numeric and wanted[name].date_format.startswith("yyyy-MM")
        types[name] = wanted[name].type if is_usual and not is_open else "string"
    sheet.examine(types)
    readers = {name: ColumnReader(sheet.survey, each, known[name]) for name, each in wanted.items()}
    for name, reader in readers.items():
        known[name] |= reader.spelling
    sheet.survey.tell_remarks()
    return readers


def _batches(sheet: Sheet, empty: Table, readers: Readers) -> Batches:
    misfits = Misfits(sheet.source.where, sheet.survey.unit)
    for blocks in ([block] for block in sheet) if sheet.streaming and sheet.rows else [sheet.kept or []]:
        yield _table(blocks, sheet, empty, readers, misfits)
    misfits.settle(repair=bool(sheet.options.get("repair")))


@collector_paused()
def _table(blocks: list[Block], sheet: Sheet, empty: Table, readers: Readers, misfits: Misfits) -> Table:
    """Each block is emptied once it is read, so that the table takes its place in memory."""
    starts, names = [0, *accumulate(len(block.places) for block in blocks)], empty.names
    values, weights = np.empty((starts[-1], len(names))), np.ones(starts[-1])

    def fill(number: int) -> dict[str, list[str]]:
        (places, parts), rows = blocks[number], slice(*starts[number : number + 2])
        read = {name: reader.read(parts[sheet.positions[name]], misfits) for name, reader in readers.items()}
        columns = [read[name][0] if name in read else places * np.nan for name in names]
        parts.clear()
        for start in range(0, len(places), step := max(64, _CACHED_CELLS // len(names))):
            values[rows][start : start + step] = np.array([each[start : start + step] for each in columns]).T
        if WEIGHT_COLUMN in read.keys() - names:
            weights[rows] = np.nan_to_num(read[WEIGHT_COLUMN][0], nan=1)
        return {name: texts for name, (_, texts) in read.items()}

    texts, attributes = list(parallel_map(fill, range(len(blocks)))), list(empty.attributes)
    for index in (at for at, each in enumerate(attributes) if each.type == "string"):
        labels: list[str] = []
        for number, own in enumerate(texts):
            values[starts[number] : starts[number + 1], index] += len(labels)
            labels += own.get(names[index], ())
        attributes[index] = replace(attributes[index], labels=tuple(labels))
    return empty.replace(attributes=attributes, values=values, weights=weights)
