"""Reading XRFF. Each instance becomes an ARFF row, so that both formats share one reading of values."""

from collections.abc import Sequence

import numpy as np

from arfftools.core.atomic import PathLike
from arfftools.core.table import DEFAULT_DATE_FORMAT, Attribute, Table
from arfftools.formats.arff.attribute_types import WEKA_TYPES, checked_pattern, distinct_labels
from arfftools.formats.arff.blocks import Block
from arfftools.formats.arff.findings import Findings, Place, shown
from arfftools.formats.arff.header import MAX_NESTING, with_distinct_names
from arfftools.formats.arff.intended_text import in_quotes
from arfftools.formats.arff.numbers import java_number
from arfftools.formats.arff.rows import RowReader
from arfftools.formats.arff.values import CellOptions
from arfftools.formats.date_pattern import DEFAULT_CENTURY
from arfftools.formats.text import byte_blocks, input_name
from arfftools.formats.xrff.elements import Element, parse_xml


def read_xrff(
    path: PathLike,
    *,
    repair: bool = False,
    century: int = DEFAULT_CENTURY,
    zone: str = "UTC",
    missing: Sequence[str] = (),
) -> Table:
    """Read an XRFF file, which may be gzipped. The options are those of `read_arff`."""
    findings = Findings(input_name(path), repair=repair)
    table = read_xrff_table(path, findings, CellOptions(century, zone, frozenset(missing)))
    findings.announce()
    return table


def read_xrff_table(path: PathLike, findings: Findings, options: CellOptions) -> Table:
    """The file's table, with its problems going to `findings`."""
    attributes: list[Attribute] = []
    rows: list[str] = []
    lines: list[int] = []

    def take_row(root: Element, instance: Element) -> None:
        if not attributes:
            attributes.extend(_attributes(root, ("header",), findings))
        rows.append(_row(instance, attributes, findings))
        lines.append(instance.line)

    root, comments = parse_xml(byte_blocks(path), findings, take_row)
    attributes = attributes or _attributes(root, ("header",), findings)
    declared = root.find_all("header", "attributes", "attribute")
    header = Table(
        attributes,
        np.empty((0, len(attributes))),
        relation=root.attributes.get("name", ""),
        class_index=next(
            (at for at, each in enumerate(declared) if each.attributes.get("class") == "yes"), -1
        ),
        comments=comments
        + [line for notes in root.find_all("header", "notes") for line in notes.text.splitlines()],
    )
    reader = RowReader(header, options, findings)
    reader.feed(Block("\n".join(rows).encode(), origin=lambda row: Place(lines[row])))
    return reader.take()


def _attributes(
    parent: Element, path: tuple[str, ...], findings: Findings, depth: int = 0
) -> list[Attribute]:
    elements = parent.find_all(*path, "attributes", "attribute")
    if not elements:
        hint = "XRFF has <dataset><header><attributes><attribute> before its <body>"
        raise findings.fatal("header", parent.place, "no attributes are declared", hint=hint)
    if depth > MAX_NESTING:
        message = f"relational attributes are nested deeper than the limit of {MAX_NESTING}"
        raise findings.fatal("limit", parent.place, message, hint="flatten the data")
    attributes = [_attribute(element, findings, depth) for element in elements]
    return with_distinct_names(attributes, lambda index: elements[index].place, findings)


def _attribute(element: Element, findings: Findings, depth: int) -> Attribute:
    name, word = element.attributes.get("name", ""), element.attributes.get("type", "")
    place = Place(element.line, attribute=name)
    properties = {each.attributes.get("name"): each.text for each in element.find_all("metadata", "property")}
    weight = java_number(properties.get("weight", "1"))
    if weight is None or np.isnan(weight):
        findings.fault(
            "weight",
            place,
            f"the weight of {shown(name)} is not a number",
            hint="correct it",
            repair="drop it",
        )
        weight = 1.0
    if word == "nominal":
        labels = [label.text for label in element.find_all("labels", "label")]
        return Attribute(name, "nominal", distinct_labels(labels, place, findings), weight=weight)
    if word.lower() not in WEKA_TYPES:
        message, hint = (
            f"attribute {shown(name)} has the unknown type {shown(word)}",
            "use numeric, nominal, string, date or relational",
        )
        findings.fault("type", place, message, hint=hint, repair="read it as string")
        return Attribute(name, "string", weight=weight)
    kind = WEKA_TYPES[word.lower()]
    if kind != word:
        findings.remark("type", place, f"the type {shown(word)} is read as {kind}", "refuses")
    pattern = element.attributes.get("format") or DEFAULT_DATE_FORMAT
    return Attribute(
        name,
        kind,
        date_format=checked_pattern(pattern, place, findings) if kind == "date" else DEFAULT_DATE_FORMAT,
        weight=weight,
        inner=tuple(_attributes(element, (), findings, depth + 1)) if kind == "relational" else (),
    )


def _row(instance: Element, attributes: Sequence[Attribute], findings: Findings) -> str:
    values = instance.find_all("value")
    weight = instance.attributes.get("weight")
    ending = f",{{{weight if weight.replace('.', '').isdecimal() else in_quotes(weight)}}}" if weight else ""
    if instance.attributes.get("type") != "sparse":
        columns = [*attributes, *[attributes[-1]] * (len(values) - len(attributes))]
        cells = [
            _token(value, attribute, findings) for value, attribute in zip(values, columns, strict=False)
        ]
        if not cells:
            findings.fault(
                "short row", instance.place, "the instance has no values", hint="remove it", repair="drop it"
            )
        return ",".join(cells) + ending if cells else ""
    pairs = []
    for value in values:
        index = value.attributes.get("index", "")
        if not (index.isdecimal() and len(index) < 10 and 1 <= int(index) <= len(attributes)):
            message, hint = f"{shown(index)} is not an attribute's index", f"use 1 to {len(attributes)}"
            findings.fault("sparse index", value.place, message, hint=hint, repair="drop the row")
            return ""
        pairs.append(f"{int(index) - 1} {_token(value, attributes[int(index) - 1], findings)}")
    return "{" + ",".join(pairs) + "}" + ending


def _token(value: Element, attribute: Attribute, findings: Findings) -> str:
    if value.attributes.get("missing") == "yes":
        return "?"
    if attribute.type == "relational":
        rows = [_row(inner, attribute.inner, findings) for inner in value.find_all("instances", "instance")]
        return in_quotes("\n".join(rows))
    text, labels = value.text, attribute.label_index
    if text[:1] == text[-1:] == '"' and text not in labels and text[1:-1] in labels:
        message = f"the quotes around the label {shown(text[1:-1])} are dropped"
        findings.remark("quoting", Place(value.line, attribute=attribute.name), message, "refuses")
        text = text[1:-1]
    return in_quotes(text)
