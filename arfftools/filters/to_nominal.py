"""Weka's NumericToNominal and StringToNominal."""

import json
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from arfftools.core.errors import note
from arfftools.core.numbers import weka_number
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute, Table
from arfftools.filters.base import Learned, NativeFilter
from arfftools.filters.cells import mapped, stored_columns, whole_columns
from arfftools.filters.ranges import ColumnRange, columns_option, inverted_option
from arfftools_native.arrays import Floats
from arfftools_native.columns.cell_maps import Steps

_LABEL_DECIMALS = 6


@dataclass(frozen=True, eq=False)
class _Vocabulary:
    """A column's distinct known values, rising, and the text of each."""

    values: Floats
    texts: Sequence[str]


class _ToNominal(NativeFilter):
    """The labels are those of the training data. In test data any other value becomes missing."""

    columns: str = columns_option("first-last")
    inverted: bool = inverted_option()

    @abstractmethod
    def _converts(self, attribute: Attribute) -> bool: ...

    @abstractmethod
    def _texts(self, attribute: Attribute, values: Floats) -> list[str]: ...

    @abstractmethod
    def _labels(self, train: Table) -> list[Sequence[str]]:
        """The texts of each converted column, in the order of their labels. They may repeat."""

    def learn(self, train: Table) -> Learned:
        labels = [list(dict.fromkeys(texts)) for texts in self._labels(train)]
        return {"labels": np.frombuffer(json.dumps(labels).encode(), dtype=np.uint8)}

    def transform(self, table: Table, learned: Learned) -> Table:
        attributes, steps = list(table.attributes), {}
        all_labels = json.loads(learned["labels"].tobytes())
        for (index, found), labels in zip(self._vocabularies(table).items(), all_labels, strict=True):
            source = attributes[index]
            attributes[index] = target = Attribute(
                source.name, "nominal", tuple(labels), weight=source.weight
            )
            if unseen := [text for text in found.texts if text not in target.label_index]:
                note(
                    f"attribute {source.name!r}: values that the training data lacks, such as {unseen[0]!r}, "
                    f"are now missing ({len(unseen):,} distinct)"
                )
            codes = [target.label_index.get(text, np.nan) for text in found.texts]
            # No cell lies past the last value, but a sparse column is asked what would become of a zero.
            steps[index] = (found.values, np.array([*codes, 0.0]))
        return table.replace(attributes=attributes, values=mapped(table, Steps(len(attributes), steps)))

    def _columns(self, table: Table) -> list[int]:
        return [
            i
            for i in ColumnRange(self.columns, self.inverted).chosen(len(table.attributes))
            if self._converts(table.attributes[i])
        ]

    def _vocabularies(self, table: Table) -> dict[int, _Vocabulary]:
        columns = self._columns(table)
        return {
            index: _Vocabulary(values, self._texts(table.attributes[index], values))
            for index, values in zip(columns, _distinct_values(table, columns), strict=True)
        }


class NumericToNominal(_ToNominal):
    """Each number, to six decimals, or each date becomes a label. They are in rising order."""

    def _converts(self, attribute: Attribute) -> bool:
        return attribute.is_numeric

    def _texts(self, attribute: Attribute, values: Floats) -> list[str]:
        if attribute.type == "date":
            from arfftools.formats.dates import format_dates

            return format_dates(values, attribute.date_format)
        return [weka_number(value, _LABEL_DECIMALS) for value in values.tolist()]

    def _labels(self, train: Table) -> list[Sequence[str]]:
        return [found.texts for found in self._vocabularies(train).values()]


class StringToNominal(_ToNominal):
    """Each text becomes a label. They are in order of first appearance."""

    columns: str = columns_option("last")

    def _converts(self, attribute: Attribute) -> bool:
        return attribute.type == "string"

    def _texts(self, attribute: Attribute, values: Floats) -> list[str]:
        return [attribute.labels[code] for code in values.astype(np.intp).tolist()]

    def _labels(self, train: Table) -> list[Sequence[str]]:
        columns = self._columns(train)
        if not columns and any(attribute.type == "string" for attribute in train.attributes):
            note(f"-R {self.columns} holds no string attribute; -R first-last converts them all")
        return [
            self._texts(train.attributes[index], _in_order_of_appearance(column))
            for index, column in zip(columns, whole_columns(train, columns), strict=True)
        ]


def _in_order_of_appearance(column: Floats) -> Floats:
    codes = column[~np.isnan(column)].astype(np.intp)
    first_rows = np.full(codes.max(initial=-1) + 1, len(codes))
    np.minimum.at(first_rows, codes, np.arange(len(codes)))
    return np.asarray(codes[np.sort(first_rows[first_rows < len(codes)])], dtype=np.float64)


def _distinct_values(table: Table, columns: list[int]) -> list[Floats]:
    if isinstance(table.values, SparseRows):
        stored = (values for _, values in stored_columns(table.values, columns))
        cells = (np.append(values, 0.0) if len(values) < len(table) else values for values in stored)
    else:
        cells = (table.column(index) for index in columns)
    return [values[~np.isnan(values)] + 0.0 for values in map(np.unique, cells)]  # -0 + 0 is 0.
