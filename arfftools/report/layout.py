"""A report laid out as plain data and image files, which the writers of pages all read."""

import io
import itertools
import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from PIL import Image

from arfftools.core.errors import DataError
from arfftools.report import cells
from arfftools.report.blocks import (
    Block,
    Chart,
    Correlations,
    DataChart,
    Dendrogram,
    Discussion,
    Gallery,
    Grid,
    Histograms,
    Listing,
    Matrix,
    Paragraph,
    Picture,
    RankDiagram,
    ScatterMatrix,
    TreeDrawing,
)
from arfftools.report.cells import printable
from arfftools.report.content import ReportContent, Section

Item = dict[str, Any]

_HALF_WIDTH_MATRIX_COLUMNS = 5
_LISTED_INPUTS = 40
_PRINTED_LINES = 70


class Layout:
    """`document` is JSON data; the images that it names are in `files`, and those of trees in `trees` too."""

    def __init__(self, report: ReportContent, *, shades_matrices: bool = True) -> None:
        self._shades_matrices = shades_matrices
        self.files: dict[str, bytes] = {}
        self.trees: dict[str, TreeDrawing] = {}
        self._numbers: Counter[str] = Counter()
        sections = [*report.sections, _provenance_section(report)]
        self.document: Item = {
            "title": cells.heading(report.title),
            "subtitle": cells.heading(report.subtitle, 220),
            "created": printable(report.provenance.created),
            "sections": [
                {"title": printable(section.title), "rows": self._rows(section.blocks)}
                for section in sections
            ],
        }

    def _rows(self, blocks: Sequence[Block]) -> list[list[Item]]:
        """Each row holds one item, or two that are narrow enough to stand side by side."""
        rows = []
        for narrow, run in itertools.groupby(blocks, _is_narrow):
            group = list(run)
            per_row = 2 if narrow and len(group) > 1 else 1
            items = [self._item(block, wide=per_row == 1) for block in group]
            rows += [items[start : start + per_row] for start in range(0, len(items), per_row)]
        return rows

    def _item(self, block: Block, *, wide: bool) -> Item:
        match block:
            case Paragraph():
                return {"kind": "paragraph", "text": printable(block.text), "tone": block.tone}
            case Discussion():
                return {"kind": "discussion", "text": printable(block.prompt)}
            case Listing():
                lines = printable(block.text).strip("\n").expandtabs().split("\n")
                forms: Item = {"lines": lines, "on_paper": cells.fitted_lines(lines[:_PRINTED_LINES])}
                forms["hidden"] = max(0, len(lines) - _PRINTED_LINES)
                return {"kind": "listing", **forms, **self._caption("Listing", block.caption)}
            case Grid():
                return self._grid(block)
            case Matrix() if len(block.column_labels) > cells.MAX_MATRIX_COLUMNS:
                return self._grid(cells.largest_confusions(block))
            case Matrix():
                return self._matrix(block) if self._shades_matrices else self._grid(cells.matrix_grid(block))
            case Gallery():
                shown = {
                    "pictures": list(map(self._picture, block.pictures)),
                    "columns": max(1, block.columns),
                }
                return {"kind": "gallery", **shown, **self._caption("Figure", block.caption)}
            case _:
                file = self._store(_svg(block, wide), "svg")
                if isinstance(block, TreeDrawing):
                    self.trees[file] = block
                return {"kind": "drawing", "file": file, "wide": wide} | self._caption(
                    "Figure", block.caption
                )

    def _grid(self, grid: Grid) -> Item:
        bold = set(grid.bold)
        return {
            "kind": "grid",
            "columns": list(map(printable, grid.columns)),
            "rows": cells.padded_rows(grid),
            "marks": cells.padded_marks(grid),
            "bold": [[(row, at) in bold for at in range(len(grid.columns))] for row in range(len(grid.rows))],
            "numeric": cells.number_columns(grid),
            **self._caption("Table", f"{grid.caption} {grid.bold_means}".strip()),
        }

    def _matrix(self, matrix: Matrix) -> Item:
        rows = []
        for label, values, texts in zip(
            matrix.row_labels, matrix.values, cells.matrix_texts(matrix), strict=True
        ):
            # Shaded by share of the row, so that a small class's errors show as much as a large one's.
            sizes = [abs(value) if math.isfinite(value) else 0.0 for value in values]
            shaded = [
                {"text": text, "shade": round(float(size / (sum(sizes) or 1)), 2)}
                for text, size in zip(texts, sizes, strict=True)
            ]
            rows.append({"label": printable(label), "cells": shaded})
        return {
            "kind": "matrix",
            "columns": list(map(printable, matrix.column_labels)),
            "rows": rows,
            "row_title": printable(matrix.row_title),
            "column_title": printable(matrix.column_title),
            **self._caption("Table", matrix.caption),
        }

    def _picture(self, picture: Picture) -> Item:
        try:
            image = Image.open(io.BytesIO(picture.content), formats=("PNG", "JPEG"))
        except (OSError, Image.DecompressionBombError) as error:
            raise DataError(f"the picture {picture.caption!r} is not a PNG or JPEG image") from error
        file = self._store(picture.content, str(image.format).lower())
        return {"file": file, "caption": printable(picture.caption), "aspect": image.height / image.width}

    def _caption(self, kind: str, text: str) -> Item:
        self._numbers[kind] += bool(text)
        return {"label": f"{kind} {self._numbers[kind]}." if text else "", "caption": printable(text)}

    def _store(self, content: bytes, ending: str) -> str:
        name = f"figure-{len(self.files) + 1}.{ending}"
        self.files[name] = content
        return name


def _svg(block: Chart | TreeDrawing | RankDiagram | Dendrogram | DataChart, wide: bool) -> bytes:
    from arfftools.report.charts import chart_svg, tree_svg
    from arfftools.report.data_charts import correlations_svg, histograms_svg, scatter_matrix_svg
    from arfftools.report.dendrogram import dendrogram_svg
    from arfftools.report.rank_diagram import rank_diagram_svg

    match block:
        case Chart():
            return chart_svg(block, wide=wide)
        case TreeDrawing():
            return tree_svg(block)
        case RankDiagram():
            return rank_diagram_svg(block)
        case Dendrogram():
            return dendrogram_svg(block)
        case Histograms():
            return histograms_svg(block)
        case ScatterMatrix():
            return scatter_matrix_svg(block)
        case Correlations():
            return correlations_svg(block)


def _is_narrow(block: Block) -> bool:
    is_small_matrix = isinstance(block, Matrix) and len(block.column_labels) <= _HALF_WIDTH_MATRIX_COLUMNS
    return is_small_matrix or isinstance(block, Chart)


def _provenance_section(report: ReportContent) -> Section:
    origin = report.provenance
    versions = ", ".join(f"{name} {version}" for name, version in origin.versions.items())
    blocks: list[Block] = [Paragraph(f"Made on {origin.created} with {versions}.")]
    if cells.heading(report.title) != printable(report.title):
        blocks.append(Listing(report.title, "The title in full."))
    if origin.options:
        blocks.append(Grid(["Option", "Value"], list(origin.options.items())))
    if inputs := list(origin.inputs.items()):
        blocks.append(Grid(["Input", "SHA-256"], inputs[:_LISTED_INPUTS]))
    if len(inputs) > _LISTED_INPUTS:
        blocks.append(Paragraph(f"The JSON form of this report lists all {len(inputs):,} inputs."))
    return Section("Provenance", blocks)
