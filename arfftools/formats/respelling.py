"""What the user says about cells: which labels stand for others, and which spellings mean missing."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from arfftools.core.matching import label_codes, with_columns
from arfftools.core.table import Attribute, Table
from arfftools.formats.arff.numbers import java_number


def new_label(label: str, column: str, mapping: Mapping[str, str]) -> str:
    """A key of `mapping` is a label of any column, or COLUMN:LABEL."""
    return mapping.get(f"{column}:{label}", mapping.get(label, label))


def admitting(header: Table, mapping: Mapping[str, str]) -> Table:
    """`header` with the labels that `mapping` turns into its own, so that a file with those can be read."""

    def wider(each: Attribute) -> Attribute:
        old = (key.removeprefix(f"{each.name}:") for key, new in mapping.items() if new in each.label_index)
        return replace(each, labels=tuple(dict.fromkeys((*each.labels, *old))))

    return header.replace(attributes=[wider(each) if each.is_nominal else each for each in header.attributes])


def relabelled(table: Table, mapping: Mapping[str, str], like: Table | None = None) -> Table:
    """`table` with new labels, of which equal ones are merged. Attributes that `like` has keep its labels."""
    fixed = {each.name: each.labels for each in (() if like is None else like.attributes) if each.is_nominal}
    attributes, columns = list(table.attributes), {}
    for index, found in enumerate(attributes):
        renamed = tuple(new_label(label, found.name, mapping) for label in found.labels)
        if renamed == found.labels:
            continue
        if not found.is_nominal:
            attributes[index] = replace(found, labels=renamed)
            continue
        attributes[index] = wanted = replace(
            found, labels=fixed.get(found.name) or tuple(dict.fromkeys(renamed))
        )
        codes = [wanted.label_index.get(new, code) for code, new in enumerate(renamed)]
        columns[index] = np.array([*codes, np.nan])[label_codes(table.column(index))]
    return table.replace(attributes=attributes, values=with_columns(table, columns))


def with_missing(table: Table, spellings: Sequence[str]) -> Table:
    """`table` without the numbers, labels and texts that are spelled thus. Its header stays as it is."""
    numbers = [number for number in map(java_number, spellings) if number is not None]
    columns = {}
    for index, attribute in enumerate(table.attributes):
        codes = [code for code, label in enumerate(attribute.labels) if label in spellings]
        if (absent := numbers if attribute.type == "numeric" else codes) and (
            found := np.isin(column := table.column(index), absent)
        ).any():
            columns[index] = np.where(found, np.nan, column)
    return table.replace(values=with_columns(table, columns))
