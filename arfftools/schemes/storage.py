"""States as the JSON fields and plain arrays of an archive, and fitted things from their states."""

from collections.abc import Mapping
from dataclasses import fields as dataclass_fields
from typing import Any, TypeVar, get_args

import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.fitted import Arrays, Fields, Fitted, State
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute, AttributeType, Table
from arfftools.schemes.registry import NATIVE, OTHER_TAGS, loaded

F = TypeVar("F", bound=Fitted)

_PLAIN_FIELDS = {
    each.name: type(each.default)
    for each in dataclass_fields(Attribute)
    if isinstance(each.default, str | float | bool)
}


def restore(state: State, wanted: type[F]) -> F:
    """The fitted thing that gave `state`. A damaged one raises ValueError, LookupError or TypeError."""
    path = next((names[state.tag] for names in (*NATIVE.values(), OTHER_TAGS) if state.tag in names), None)
    if path is None or state.version > (declared := loaded(path)).state_version:
        raise DataError("a newer arfftools saved this model, or it is damaged", hint="upgrade arfftools")
    if state.tag in OTHER_TAGS:
        made = declared.from_state(state)
    else:
        scheme = declared.parse(list(map(str, state.fields["options"])))
        scheme.scheme = str(state.fields["scheme"])
        made = scheme.restored(state)
    if not isinstance(made, wanted):
        raise ValueError(f"it holds {state.tag} where that has no place")
    return made


def packed(state: State, prefix: str = "") -> tuple[Fields, Arrays]:
    """The tree of states as JSON, which names each array's entry. Entries start with `prefix`."""
    entries: dict[str, Any] = {}

    def node(state: State, place: str, above: Table | None) -> Fields:
        entries.update({place + name: array for name, array in state.arrays.items()})
        # An ensemble's members share its header, which may be far larger than they are.
        is_shared = above is not None and _same_header(state.header, above)
        return {
            "tag": state.tag,
            "state_version": state.version,
            "header": None if is_shared else header_fields(state.header),
            "fields": state.fields,
            "arrays": {name: place + name for name in state.arrays},
            "children": [node(each, f"{place}{at}/", state.header) for at, each in enumerate(state.children)],
        }

    return node(state, prefix, None), entries


def unpacked(node: Fields, entries: Arrays, above: Table | None = None) -> State:
    """The state that was `packed`."""
    header = above if above is not None and node["header"] is None else header_from_fields(node["header"])
    arrays = {name: entries[entry] for name, entry in node["arrays"].items()}
    children = [unpacked(child, entries, header) for child in node["children"]]
    return State(str(node["tag"]), node["state_version"], header, dict(node["fields"]), arrays, children)


def table_arrays(table: Table) -> Arrays:
    """The rows of a table without strings, dense or sparse, for a model that keeps some."""
    if isinstance(values := table.values, SparseRows):
        return {
            "data": values.data,
            "indices": values.indices,
            "indptr": values.indptr,
            "weights": table.weights,
        }
    return {"values": values, "weights": table.weights}


def stored_table(state: State) -> Table:
    """The table that gave `table_arrays`."""
    weights, width = state.array("weights", np.float64, None), len(state.header.attributes)
    if "values" in state.arrays:
        return state.header.replace(
            values=state.array("values", np.float64, len(weights), width), weights=weights
        )
    data, indptr = state.array("data", np.float64, None), state.array("indptr", np.intp, len(weights) + 1)
    rows = SparseRows(data, state.array("indices", np.int32, len(data)), indptr, width)
    if indptr[0] or indptr[-1] != len(data) or np.any(np.diff(indptr) < 0):
        raise ValueError("its rows overlap")
    if np.any((rows.indices < 0) | (rows.indices >= width)) or np.any(
        np.diff(rows.entry_rows() * width + rows.indices) <= 0
    ):
        raise ValueError("its cells are out of place")
    return state.header.replace(values=rows, weights=weights)


def header_fields(header: Table) -> Fields:
    """A table's header as JSON."""
    attributes = [_attribute_fields(attribute) for attribute in header.attributes]
    return {"relation": header.relation, "attributes": attributes, "class": header.class_index}


def header_from_fields(fields: Fields) -> Table:
    attributes, position = [_attribute(entry) for entry in fields["attributes"]], fields["class"]
    if position is not None and position not in range(len(attributes)):
        raise ValueError("its class is not one of its attributes")
    rows = np.empty((0, len(attributes)))
    return Table(attributes, rows, relation=str(fields["relation"]), class_index=position)


def _same_header(first: Table, second: Table) -> bool:
    ours, theirs = ((each.relation, each.class_index, each.attributes) for each in (first, second))
    return first is second or ours == theirs


def _attribute_fields(attribute: Attribute) -> Fields:
    """The texts of a string attribute are the training data's, and are left out."""
    return {
        "name": attribute.name,
        **{name: getattr(attribute, name) for name in _PLAIN_FIELDS},
        "labels": tuple(attribute.labels) if attribute.is_nominal else (),
        "inner": [_attribute_fields(inner) for inner in attribute.inner],
    }


def _attribute(fields: Mapping[str, Any]) -> Attribute:
    if fields["type"] not in get_args(AttributeType):
        raise ValueError(f"{fields['type']!r} is not a type of attribute")
    plain: dict[str, Any] = {
        name: kind(fields[name]) for name, kind in _PLAIN_FIELDS.items() if name in fields
    }
    labels = tuple(map(str, fields["labels"])) if fields["type"] == "nominal" else ()
    return Attribute(
        str(fields["name"]), labels=labels, inner=tuple(map(_attribute, fields["inner"])), **plain
    )
