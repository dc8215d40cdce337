"""What a report says. The terminal, JSON, HTML and PDF renderers all take this."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from arfftools.report.blocks import Block
from arfftools.report.provenance import Provenance


@dataclass(frozen=True)
class Section:
    """A heading and its blocks. The terminal leaves out sections that are not `in_terminal`."""

    title: str
    blocks: Sequence[Block]
    in_terminal: bool = True


@dataclass(frozen=True, repr=False)
class ReportContent:
    """What a run found. `results` holds its figures as plain JSON data, for programs."""

    title: str
    sections: Sequence[Section]
    provenance: Provenance
    results: Mapping[str, Any] = field(default_factory=dict)
    subtitle: str = ""
