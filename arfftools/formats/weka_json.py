"""Reading what Weka's JSONSaver writes. Each instance becomes an ARFF row, to share the reading of values."""

import json
import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError
from arfftools.core.table import DEFAULT_DATE_FORMAT, Attribute, Table
from arfftools.formats.arff.attribute_types import WEKA_TYPES, checked_pattern, distinct_labels
from arfftools.formats.arff.blocks import Block
from arfftools.formats.arff.findings import Findings, Place
from arfftools.formats.arff.header import with_distinct_names
from arfftools.formats.arff.intended_text import in_quotes
from arfftools.formats.arff.rows import RowReader
from arfftools.formats.arff.values import CellOptions
from arfftools.formats.date_pattern import DEFAULT_CENTURY
from arfftools.formats.text import input_name, read_text

# Weka hides the backslash of an escape from its own parser.
_HIDDEN_ESCAPE = re.compile("@@-@@([bfnrt])")
_ARFF_TOKEN = re.compile(r"'(?:[^'\\\r\n]|\\.)*+'|\?|[-+.0-9eE]+")


def read_json(
    path: PathLike,
    *,
    encoding: str | None = None,
    repair: bool = False,
    century: int = DEFAULT_CENTURY,
    zone: str = "UTC",
    missing: Sequence[str] = (),
) -> Table:
    """The options are those of `read_arff`. A problem's place is the instance's number."""
    findings = Findings(input_name(path), repair=repair)
    content = read_text(path, encoding=encoding)
    try:
        document = json.loads(content, strict=False)
        header = _header(document["header"], findings)
        rows = [_row(instance) for instance in document["data"]]
        block = Block("\n".join(rows).encode(), origin=lambda row: Place(row + 1))
    except json.JSONDecodeError as error:
        place = Place(error.lineno, error.colno)
        raise findings.fatal(
            "syntax", place, f"this is not JSON: {error.msg}", hint="check that it is whole"
        ) from error
    except DataError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError, RecursionError) as error:
        raise DataError(
            "this JSON is not in Weka's layout, a header with attributes and then data",
            where=findings.file,
            hint="save the table as CSV or Parquet",
        ) from error
    reader = RowReader(header, CellOptions(century, zone, frozenset(missing)), findings)
    reader.feed(block)
    reader.finish()
    table = reader.take()
    findings.announce()
    return table


def _header(fields: Any, findings: Findings) -> Table:
    declared = fields["attributes"]
    attributes = with_distinct_names(
        [_attribute(each, findings) for each in declared], lambda _: Place(), findings
    )
    chosen = next((at for at, each in enumerate(declared) if each.get("class")), -1)
    header = Table(attributes, np.empty((0, len(attributes))), relation=_plain(fields.get("relation", "")))
    return header.with_class(chosen)


def _attribute(fields: Any, findings: Findings) -> Attribute:
    name, weight = _plain(fields["name"]), float(fields.get("weight", 1))
    place = Place(attribute=name)
    if fields["type"] == "nominal":
        labels = ["?" if label == "'?'" else _plain(label) for label in fields["labels"]]
        return Attribute(name, "nominal", distinct_labels(labels, place, findings), weight=weight)
    if (kind := WEKA_TYPES[fields["type"]]) == "relational":
        raise ValueError("Weka's JSON holds no bags")
    pattern = checked_pattern(fields.get("dateformat", DEFAULT_DATE_FORMAT), place, findings)
    return Attribute(name, kind, date_format=pattern, weight=weight)


def _row(instance: Any) -> str:
    weight = f",{{{float(instance.get('weight', 1))!r}}}"
    if not instance.get("sparse"):
        return ",".join(map(_token, instance["values"])) + weight
    pairs = (cell.split(":", 1) for cell in instance["values"])
    cells = (f"{int(at)} {_token(text)}" for at, text in pairs)
    return f"{{{','.join(cells)}}}{weight}"


def _token(value: object) -> str:
    token = "?" if value is None else _HIDDEN_ESCAPE.sub(r"\\\1", str(value))
    return token if _ARFF_TOKEN.fullmatch(token) else in_quotes(_plain(value))


def _plain(text: object) -> str:
    return _HIDDEN_ESCAPE.sub(lambda found: json.loads(f'"\\{found[1]}"'), str(text))
