"""The pieces that a report's sections are made of. All text in them is plain text, never markup."""

from __future__ import annotations

import io
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from arfftools_native.arrays import Bytes


@dataclass(frozen=True)
class Paragraph:
    """Prose. A `tone` other than plain sets it apart as a verdict."""

    text: str
    tone: Literal["plain", "good", "bad"] = "plain"


@dataclass(frozen=True)
class Grid:
    """A table of formatted cells. Columns that hold only numbers are aligned right.

    `marks`, shaped like `rows`, stand after their cells without moving the figures out of line. Pages set
    the cells at the (row, column) places in `bold` in bold, and add `bold_means` to the caption.
    """

    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""
    marks: Sequence[Sequence[str]] = field(default_factory=list)
    bold: Sequence[tuple[int, int]] = field(default_factory=list)
    bold_means: str = ""


@dataclass(frozen=True)
class Listing:
    """Preformatted text, such as a model. Pages show the start of a long one; HTML and JSON hold it all."""

    text: str
    caption: str = ""


@dataclass(frozen=True)
class Picture:
    """An encoded PNG or JPEG."""

    content: bytes
    caption: str = ""

    @classmethod
    def of(cls, pixels: Bytes, caption: str = "", *, longest_side: int = 640) -> Picture:
        """A grey or RGB array, shrunk if need be. Small pictures are kept without loss."""
        from PIL import Image

        image, stream = Image.fromarray(pixels), io.BytesIO()
        image.thumbnail((longest_side, longest_side))
        image.save(stream, "PNG" if max(image.size) <= 128 else "JPEG", quality=82)
        return cls(stream.getvalue(), caption)


@dataclass(frozen=True)
class Gallery:
    """Pictures in rows of `columns`."""

    pictures: Sequence[Picture]
    columns: int = 4
    caption: str = ""


@dataclass(frozen=True)
class Series:
    """Named points. As bars or dots, `x` holds the categories' names. Error bars reach `errors` each way."""

    name: str
    x: Sequence[float] | Sequence[str]
    y: Sequence[float]
    style: Literal["line", "dashed", "marked", "points", "scatter", "bars", "dots"] = "line"
    errors: Sequence[float] = field(default_factory=list)


@dataclass(frozen=True)
class Chart:
    """Series on shared axes. Neighbouring charts and matrices are set two to a row."""

    series: Sequence[Series]
    x_label: str = ""
    y_label: str = ""
    caption: str = ""
    log_x: bool = False
    y_range: tuple[float, float] | None = None


@dataclass(frozen=True)
class Matrix:
    """A shaded table of numbers, such as a confusion matrix."""

    values: Sequence[Sequence[float]]
    row_labels: Sequence[str]
    column_labels: Sequence[str]
    row_title: str = "actual"
    column_title: str = "predicted"
    caption: str = ""


@dataclass(frozen=True)
class TreeDrawing:
    """A tree, root first and parents before children. `edges` label the branch that leads to each node."""

    parents: Sequence[int]
    labels: Sequence[str]
    edges: Sequence[str]
    caption: str = ""


@dataclass(frozen=True)
class RankDiagram:
    """Average ranks on a line. Bars join those that are closer than the critical difference."""

    names: Sequence[str]
    ranks: Sequence[float]
    critical_difference: float
    caption: str = ""


@dataclass(frozen=True)
class Dendrogram:
    """Trees of merges, depth first. Roots have the parent -1 and `names`, and leaves have `labels`."""

    parents: Sequence[int]
    heights: Sequence[float]
    labels: Sequence[str]
    names: Sequence[str]
    caption: str = ""


@dataclass(frozen=True)
class Scale:
    """An attribute's axis, which runs from 0 to 1, with `marks` written at these `places`."""

    name: str
    places: Sequence[float]
    marks: Sequence[str]
    is_nominal: bool = False


@dataclass(frozen=True)
class Histograms:
    """A panel for each scale. `counts[panel][group]` are the rows in its equally wide bins."""

    scales: Sequence[Scale]
    counts: Sequence[Sequence[Sequence[int]]]
    groups: Sequence[str]
    caption: str = ""


@dataclass(frozen=True)
class ScatterMatrix:
    """A panel for each pair of scales. A point lies at `places[scale][point]`; `members` gives its group."""

    scales: Sequence[Scale]
    places: Sequence[Sequence[float]]
    members: Sequence[int]
    groups: Sequence[str]
    caption: str = ""


@dataclass(frozen=True)
class Correlations:
    """A symmetric table of numbers from -1 to 1, shaded by sign and size."""

    names: Sequence[str]
    values: Sequence[Sequence[float]]
    caption: str = ""


@dataclass(frozen=True)
class Discussion:
    """Room for the reader's own words, under a question to start from."""

    prompt: str


DataChart = Histograms | ScatterMatrix | Correlations
Block = (
    Paragraph
    | Grid
    | Listing
    | Gallery
    | Chart
    | Matrix
    | TreeDrawing
    | RankDiagram
    | Dendrogram
    | DataChart
    | Discussion
)
