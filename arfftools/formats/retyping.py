"""Other types for the columns of a table that already has some, such as one made from a data frame."""

from dataclasses import replace

import numpy as np

from arfftools.core.matching import as_text, conform, label_codes, with_columns
from arfftools.core.misfits import Misfits
from arfftools.core.table import Attribute, Table
from arfftools.formats.column_types import declared_attributes
from arfftools.formats.options import ReadOptions
from arfftools_native.arrays import Floats


def retyped(table: Table, options: ReadOptions, *, where: object = None) -> Table:
    """`table` with the `types` of `options`. Cells that do not fit are an error, or missing on repair."""
    declared = declared_attributes(options.get("types"), table.names)
    if not declared:
        return table
    misfits, attributes, columns = Misfits(where), list(table.attributes), dict[int, Floats]()
    for index, found in enumerate(attributes):
        if (wanted := declared.get(found.name)) is None or found.type == "relational":
            continue
        if wanted.type == "date" == found.type:
            attributes[index] = replace(found, date_format=wanted.date_format or found.date_format)
        elif wanted.type == "numeric" and found.is_numeric:
            attributes[index] = replace(found, type="numeric")
        elif wanted.is_numeric:
            wanted = replace(wanted, weight=found.weight)
            attributes[index], columns[index] = parsed(
                table.column(index), found, wanted, options, misfits, where
            )
        elif found.type == "date":
            attributes[index], columns[index] = _dates_as_text(table.column(index), found)
    table = table.replace(attributes=attributes, values=with_columns(table, columns))
    attributes = [
        _labelled(table, index, declared[found.name]) if found.name in declared else found
        for index, found in enumerate(table.attributes)
    ]
    table = conform(table, table.header().replace(attributes=attributes), misfits)
    misfits.settle(repair=bool(options.get("repair")))
    chosen = (replace(each, is_guessed=False) if each.name in declared else each for each in table.attributes)
    return table.replace(attributes=chosen)


def parsed(
    column: Floats,
    found: Attribute,
    wanted: Attribute,
    options: ReadOptions,
    misfits: Misfits,
    where: object = None,
) -> tuple[Attribute, Floats]:
    """A column's texts as numbers or dates, by the rules for sheets and with the spelling of `wanted`."""
    from arfftools.formats.sheets.attributes import completed
    from arfftools.formats.sheets.column_reader import ColumnReader
    from arfftools.formats.sheets.columns import Conventions, Words
    from arfftools.formats.sheets.spelling import find_proofs
    from arfftools.formats.sheets.survey import Evidence, Survey

    texts, codes = as_text(column, found)
    cells = np.array([*texts, ""], dtype=object)[label_codes(codes)].tolist()
    words, evidence = Words.of(cells, np.arange(len(cells)) + 1, Conventions(options)), Evidence()
    evidence.add(words)
    find_proofs(survey := Survey(where, options, ",", {found.name: evidence}))
    reader = ColumnReader(survey, wanted := completed(wanted, [survey]), set(wanted.spelling.split()))
    survey.tell_remarks()
    return replace(wanted, spelling=" ".join(sorted(reader.spelling))), reader.read(words, misfits)[0]


def _labelled(table: Table, index: int, wanted: Attribute) -> Attribute:
    found = table.attributes[index]
    if wanted.type == found.type:
        return found
    labels = as_text(table.column(index), found)[0] if wanted.is_nominal else ()
    return replace(found, type=wanted.type, labels=tuple(dict.fromkeys(labels)))


def _dates_as_text(column: Floats, found: Attribute) -> tuple[Attribute, Floats]:
    from arfftools.formats.dates import format_dates

    known, codes = ~np.isnan(column), column.copy()
    times, codes[known] = np.unique(column[known], return_inverse=True)
    return Attribute(found.name, "string", tuple(format_dates(times, found.date_format))), codes
