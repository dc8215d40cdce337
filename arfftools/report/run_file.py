"""A report as JSON: its results at the top level for programs, and under "report" all that renders it."""

import base64
import dataclasses
import json
import math
import typing
from collections.abc import Mapping
from typing import Any

from arfftools.core.errors import DataError
from arfftools.report.blocks import Block, Gallery
from arfftools.report.content import ReportContent, Section
from arfftools.report.provenance import Provenance

FORMAT_VERSION = 2  # Version 1 had fewer kinds of block, and fewer fields, all of which have defaults.
_BLOCK_TYPES = {kind.__name__: kind for kind in typing.get_args(Block)}


def to_json(data: object) -> str:
    """Strict JSON: NumPy values become plain ones, and NaN and infinities become null."""
    return json.dumps(_plain(data))


def run_document(report: ReportContent, *, with_pictures: bool = True) -> dict[str, Any]:
    """Everything in `report`, ready for `to_json`."""
    sections = [
        {
            **vars(section),
            "blocks": [
                {"type": type(block).__name__, **vars(block)}
                for block in section.blocks
                if with_pictures or not isinstance(block, Gallery)
            ],
        }
        for section in report.sections
    ]
    body = {"title": report.title, "subtitle": report.subtitle, "provenance": report.provenance}
    return {**report.results, "report": {"version": FORMAT_VERSION, **body, "sections": sections}}


def report_from_document(document: Mapping[str, Any]) -> ReportContent:
    """The inverse of `run_document`, with every field's type checked."""
    body = document["report"]
    if body["version"] > FORMAT_VERSION:
        raise DataError("a newer arfftools saved this run", hint="upgrade arfftools")
    return ReportContent(
        title=str(body["title"]),
        subtitle=str(body["subtitle"]),
        provenance=_checked(Provenance, body["provenance"]),
        sections=[
            Section(str(section["title"]), list(map(_block, section["blocks"])), bool(section["in_terminal"]))
            for section in body["sections"]
        ],
        results={name: value for name, value in document.items() if name != "report"},
    )


def _block(fields: dict[str, Any]) -> Any:
    for picture in fields.get("pictures", ()):
        picture["content"] = base64.b64decode(picture["content"])
    return _checked(_BLOCK_TYPES[fields["type"]], _nulls_as_nan(fields))


def _checked(kind: type, fields: object) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(kind).validate_python(fields)


def _nulls_as_nan(data: Any) -> Any:
    if isinstance(data, dict):
        return {name: _nulls_as_nan(value) for name, value in data.items()}
    if isinstance(data, list):
        return [math.nan if item is None else _nulls_as_nan(item) for item in data]
    return data


def _plain(data: Any) -> Any:
    if isinstance(data, float):
        return float(data) if math.isfinite(data) else None
    if data is None or isinstance(data, str | int):
        return data
    if isinstance(data, bytes):
        return base64.b64encode(data).decode()
    if hasattr(data, "tolist"):
        return _plain(data.tolist())
    if dataclasses.is_dataclass(data):
        return {field.name: _plain(getattr(data, field.name)) for field in dataclasses.fields(data)}
    if isinstance(data, Mapping):
        return {str(name): _plain(value) for name, value in data.items()}
    if isinstance(data, list | tuple | range):
        return [_plain(item) for item in data]
    return str(data)
