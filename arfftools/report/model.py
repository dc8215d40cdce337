"""The one Report that the terminal, JSON, HTML and PDF renderers all take."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from arfftools.core.atomic import PathLike
from arfftools.report.blocks import Block
from arfftools.report.provenance import Provenance


@dataclass(frozen=True)
class Section:
    """A heading and its blocks. The terminal leaves out sections that are not `in_terminal`."""

    title: str
    blocks: Sequence[Block]
    in_terminal: bool = True


@dataclass(frozen=True, repr=False)
class Report:
    """What a run found. `results` holds its figures as plain JSON data, for programs."""

    title: str
    sections: Sequence[Section]
    provenance: Provenance
    results: Mapping[str, Any] = field(default_factory=dict)
    subtitle: str = ""

    def save(self, path: PathLike) -> None:
        """Write as .pdf, .html, .json or .txt, by the path's ending."""
        from arfftools.report.files import save_report

        save_report(self, path)

    def __str__(self) -> str:
        from arfftools.report.terminal import render_text

        return render_text(self)

    def __repr__(self) -> str:
        return f"<Report {self.title!r}>"

    def _repr_html_(self) -> str:
        from arfftools.report.html import render_fragment

        return render_fragment(self)
