"""Tables to Weka's Instances and back, inside the worker."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from arfftools.bridge.bulk import are_instances, field, java_array, java_map, joined, method, split
from arfftools.bridge.java import JavaObject, java, java_strings
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute, Table
from arfftools_native.arrays import Floats, Indices

INSTANCE = "weka.core.Instance"
_SPARSE = "weka.core.SparseInstance"
# Rows cross in blocks, so that Java never holds a second copy of a large table.
_BLOCK_CELLS = 1 << 18


def to_instances(table: Table) -> JavaObject:
    attributes = [_java_attribute(attribute) for attribute in table.attributes]
    instances = _header(table.relation, attributes, len(table))
    instances.setClassIndex(-1 if table.class_index is None else table.class_index)
    values = _recoded(table.values, _store_contents(table, attributes))
    if isinstance(values, SparseRows):
        _append(instances, _sparse_rows(values, table.weights))
        return instances
    step = max(1, _BLOCK_CELLS // max(1, values.shape[1]))
    for start in range(0, len(table), step):
        _append(instances, _dense_rows(values[start : start + step], table.weights[start : start + step]))
    return instances


def instances_in_blocks(table: Table) -> Iterator[JavaObject]:
    """A block of rows at a time. Java frees those cheaply, but copies a large table again and again."""
    cells = len(table.values.data) if isinstance(table.values, SparseRows) else table.values.size
    # Each block carries the header anew, with all its texts and bags, and must outweigh it.
    header = sum(1 + len(each.labels) + sum(map(len, each.bags)) for each in table.attributes)
    count = cells // max(_BLOCK_CELLS, 1000 * header)
    if count < 2:
        yield to_instances(table)
    else:
        yield from (to_instances(table.take(rows)) for rows in np.array_split(np.arange(len(table)), count))


def to_table(instances: JavaObject) -> Table:
    """The table is sparse if any of the rows is."""
    width, rows = instances.numAttributes(), rows_of(instances)
    values: Floats | SparseRows
    if are_instances(_SPARSE, rows).any():
        values = _sparse_values(rows, width)
    else:
        cells = joined(java_map(method(INSTANCE, "toDoubleArray"), rows), len(rows) * width)
        values = cells.reshape(len(rows), width)
    return Table(
        [_attribute(instances.attribute(index)) for index in range(width)],
        values,
        relation=instances.relationName(),
        weights=np.array(java_map(method(INSTANCE, "weight"), rows)),
        class_index=None if instances.classIndex() < 0 else instances.classIndex(),
    )


def rows_of(instances: JavaObject) -> JavaObject:
    """An `Instance[]`."""
    return instances.toArray(java(INSTANCE)[0])


def take(instances: JavaObject, rows: Indices) -> JavaObject:
    """The rows at these positions, in this order. They share their values until one is changed."""
    taken = java("weka.core.Instances")(instances, len(rows))
    row_at = method("weka.core.Instances", "instance", "int").of(instances)
    _append(taken, java_map(row_at, java_array(rows)))
    return taken


def _header(relation: str, attributes: list[JavaObject], capacity: int) -> JavaObject:
    return java("weka.core.Instances")(relation, java("java.util.ArrayList")(attributes), capacity)


def _append(instances: JavaObject, rows: JavaObject) -> None:
    java("java.util.Collections").addAll(instances, rows)


def _java_attribute(attribute: Attribute) -> JavaObject:
    import jpype

    make = java("weka.core.Attribute")
    match attribute.type:
        case "numeric":
            made = make(attribute.name)
        case "nominal":
            made = make(attribute.name, java("java.util.Arrays").asList(java_strings(attribute.labels)))
        case "string":
            made = make(attribute.name, jpype.JObject(None, java("java.util.List")))
        case "date":
            made = make(attribute.name, attribute.date_format)
        case "relational":
            inner = [_java_attribute(member) for member in attribute.inner]
            made = make(attribute.name, _header(attribute.name, inner, 0))
    made.setWeight(attribute.weight)
    return made


def _store_contents(table: Table, java_attributes: list[JavaObject]) -> dict[int, Floats]:
    """Give Weka each column's texts or bags. It stores repeats once, so return its index for each of ours."""
    codes = {}
    for index, (attribute, target) in enumerate(zip(table.attributes, java_attributes, strict=True)):
        if attribute.type == "string":
            add = method("weka.core.Attribute", "addStringValue", "java.lang.String").of(target)
            codes[index] = np.array(java_map(add, java_strings(attribute.labels)), dtype=np.float64)
        elif attribute.type == "relational":
            bags = (bag.replace(class_index=None) for bag in attribute.bags)
            codes[index] = np.array([target.addRelation(to_instances(bag)) for bag in bags], dtype=np.float64)
    return codes


def _recoded(values: Floats | SparseRows, codes: Mapping[int, Floats]) -> Floats | SparseRows:
    if not codes:
        return values
    cells = (values.data if isinstance(values, SparseRows) else values).copy()
    for index, new_codes in codes.items():
        where = values.indices == index if isinstance(values, SparseRows) else np.s_[:, index]
        old_codes = np.nan_to_num(cells[where], nan=len(new_codes)).astype(np.intp)
        cells[where] = np.append(new_codes, np.nan)[old_codes]
    return replace(values, data=cells) if isinstance(values, SparseRows) else cells


def _dense_rows(values: Floats, weights: Floats) -> JavaObject:
    make = method("weka.core.DenseInstance", "new", "double", "double[]")
    bounds = np.arange(len(values) + 1) * values.shape[1]
    return java_map(make, java_array(weights), split(values.ravel(), bounds))


def _sparse_rows(values: SparseRows, weights: Floats) -> JavaObject:
    return java_map(
        method(_SPARSE, "new", "double", "double[]", "int[]", "int"),
        java_array(weights),
        split(values.data, values.indptr),
        split(values.indices, values.indptr),
        java_array(np.full(len(weights), values.width)),
    )


def _sparse_values(rows: JavaObject, width: int) -> SparseRows:
    rows = java_map(method(_SPARSE, "new", INSTANCE), rows)
    indptr = np.append(0, np.cumsum(java_map(method(_SPARSE, "numValues"), rows))).astype(np.intp)
    data = joined(java_map(field("weka.core.AbstractInstance", "m_AttValues"), rows), int(indptr[-1]))
    indices = joined(java_map(field(_SPARSE, "m_Indices"), rows), int(indptr[-1]))
    return SparseRows(data, indices.astype(np.int32, copy=False), indptr, width)


def _attribute(source: JavaObject) -> Attribute:
    name, weight = source.name(), float(source.weight())
    if source.isDate():
        return Attribute(name, "date", date_format=source.getDateFormat(), weight=weight)
    if source.isNumeric():
        return Attribute(name, weight=weight)
    positions = range(source.numValues())
    if source.isRelationValued():
        bags = tuple(to_table(source.relation(position)) for position in positions)
        inner = to_table(source.relation().stringFreeStructure()).attributes
        return Attribute(name, "relational", weight=weight, inner=inner, bags=bags)
    labels = tuple(source.value(position) for position in positions)
    return Attribute(name, "nominal" if source.isNominal() else "string", labels, weight=weight)
