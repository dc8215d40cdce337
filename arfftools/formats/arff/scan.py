"""Running the row kernel over a block on all cores, straight into the arrays of the result."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from arfftools.core.table import Attribute
from arfftools.formats.arff.blocks import Block
from arfftools.formats.arff.store import CellStore
from arfftools_native.arrays import Indices
from arfftools_native.runtime.threads import parallel_map, thread_count
from arfftools_native.text.pool import index_texts, pool_of
from arfftools_native.text.scan_rows import NEEDS_SPARSE, NUMBER, TEXT, Layout, Output, scan_rows
from arfftools_native.text.tokens import PADDING, count_lines

SMALLEST_PIECE = 1 << 17

# A core that is busy fetching the next block leaves its share to the others.
_PIECES_PER_THREAD = 2
_UNCOMPILED_MICROSECONDS_PER_BYTE = 3


@dataclass(frozen=True)
class Scan:
    """The line ends passed, and either the lines that are odd or, if none is, the cells left as text."""

    line_count: int
    odd_lines: Indices
    texts: Indices


def layout_of(attributes: Sequence[Attribute]) -> Layout:
    groups: dict[tuple[str, ...], int] = {}
    others = {"numeric": NUMBER, "string": TEXT, "date": TEXT, "relational": TEXT}
    kinds = [others.get(a.type) or groups.setdefault(a.labels, len(groups)) for a in attributes]
    sizes = np.array([len(labels) for labels in groups], dtype=np.intp)
    owners = np.repeat(np.arange(len(groups)), sizes)
    vocabulary = index_texts(pool_of(list(itertools.chain.from_iterable(groups))), owners, len(groups))[0]
    codes = np.arange(len(owners), dtype=np.float64) - (np.cumsum(sizes) - sizes)[owners]
    return Layout(np.array(kinds, dtype=np.intp), vocabulary, codes)


def scan(block: Block, start: int, layout: Layout, store: CellStore, growth: float) -> Scan:
    """Add the block's rows from `start` on to `store`, unless some lines are odd."""
    size = block.stop - start
    cuts = block.cuts(start, _piece_count(size))
    spans = list(itertools.pairwise(cuts)) or [(start, start)]
    kernel = scan_rows.sized(_UNCOMPILED_MICROSECONDS_PER_BYTE * size)
    count = count_lines if kernel is scan_rows else count_lines.sized(size / 10)
    lines = [count(block.array, *span) for span in spans]
    outputs = _outputs(spans, lines, store, growth)
    counts = list(
        parallel_map(lambda i: kernel(block.array, *spans[i], layout, outputs[i]), range(len(spans)))
    )
    if any(rows == NEEDS_SPARSE for rows, *_ in counts):
        store.make_sparse()
        return scan(block, start, layout, store, growth)
    odd_lines = np.concatenate([out.odd_lines[:odd] for out, (*_, odd) in zip(outputs, counts, strict=True)])
    if len(odd_lines):
        return Scan(sum(lines), odd_lines, outputs[0].texts[:0])
    texts = [_keep(out, *found[:3], store) for out, found in zip(outputs, counts, strict=True)]
    return Scan(sum(lines), odd_lines, np.concatenate(texts))


def _piece_count(size: int) -> int:
    if size < 2 * SMALLEST_PIECE or (threads := thread_count()) == 1:
        return 1
    return min(_PIECES_PER_THREAD * threads, size // SMALLEST_PIECE)


def _outputs(spans: list[tuple[int, int]], lines: list[int], store: CellStore, growth: float) -> list[Output]:
    """Room for the most that each piece can hold. A cell takes at least two bytes, counting its separator."""
    rows = [*lines[:-1], lines[-1] + 1]  # The last line may have no end.
    cells = [
        min(count * store.width, (stop - start) // 2 + 1)
        for count, (start, stop) in zip(rows, spans, strict=True)
    ]
    values, weights = store.values.room(sum(cells), growth), store.weights.room(sum(rows), growth)
    columns = store.columns.room(sum(cells) * store.sparse, growth)
    outputs, cell, row = [], 0, 0
    for (start, stop), cell_count, row_count in zip(spans, cells, rows, strict=True):
        outputs.append(
            Output(
                values=values[cell : cell + cell_count],
                columns=columns[cell : cell + cell_count],
                row_ends=np.empty((row_count + 1) * store.sparse, dtype=np.intp),
                weights=weights[row : row + row_count],
                texts=np.empty((cell_count, 5), dtype=np.intp),
                odd_lines=np.empty((row_count + 1, 2), dtype=np.intp),
                scratch=np.empty(stop - start + 2 * len(PADDING), dtype=np.uint8),
            )
        )
        cell, row = cell + cell_count, row + row_count
    return outputs


def _keep(out: Output, rows: int, cells: int, texts: int, store: CellStore) -> Indices:
    """Close up a piece's output behind the last one's. Returns its texts, which now point into the store."""
    out.texts[:texts, 3] += store.values.size
    if store.sparse:
        store.row_ends.append(out.row_ends[:rows] + store.values.size)
        store.columns.append(out.columns[:cells])
    store.values.append(out.values[:cells])
    store.weights.append(out.weights[:rows])
    return out.texts[:texts]
