"""A NaiveBayes model as Weka's table, with Weka's column widths."""

import itertools
import math
from collections.abc import Iterable
from dataclasses import dataclass

from arfftools.core.numbers import java_double, weka_number
from arfftools.core.table import Attribute, Table
from arfftools_native.bayes.naive_bayes_fit import PRINTED_DECIMALS, Estimates


@dataclass(frozen=True)
class _Block:
    """An attribute's rows, each a heading and a cell per class, and the widths that it asks for."""

    name: str
    rows: list[tuple[str, list[str]]]
    heading_width: int
    cell_width: int


def naive_bayes_text(header: Table, estimates: Estimates) -> str:
    labels = header.class_attribute.labels
    priors = [f"({weka_number(prior, 2)})" for prior in estimates.prior]
    blocks = [_block(header.attributes[column], column, estimates) for column in header.feature_indices]
    width = max(*map(_length, [*labels, *priors]), *(block.cell_width for block in blocks))
    margin = 2 + max(
        [len("  weight sum"), *(max(_length(block.name), block.heading_width) for block in blocks)]
    )

    def line(heading: str, indent: int, cells: list[str] | tuple[str, ...]) -> str:
        padded = "".join(" " * (width + 1 - _length(cell)) + cell for cell in cells)
        return f"{heading}{' ' * (indent - _length(heading))}{padded}\n"

    parts = [
        f"Naive Bayes Classifier\n\n{'Class':>{margin + width + 1}}\n",
        line("Attribute", margin, labels),
        line("", margin, priors),
        "=" * (margin + (width + 1) * len(labels) + 1) + "\n",
    ]
    for block in blocks:
        parts += [
            f"{block.name}\n",
            *(line(f"  {name}", margin + 1, cells) for name, cells in block.rows),
            "\n",
        ]
    return "".join(parts)


def _block(attribute: Attribute, column: int, estimates: Estimates) -> _Block:
    if attribute.is_nominal:
        return _counts_block(attribute, column, estimates)
    return (_kernels_block if len(estimates.kernel_starts) else _normal_block)(
        attribute.name, column, estimates
    )


def _counts_block(attribute: Attribute, column: int, estimates: Estimates) -> _Block:
    counts = estimates.label_counts[estimates.offsets[column] : estimates.offsets[column + 1]]
    numbers = zip(
        (*attribute.labels, "[total]"), (*counts.tolist(), estimates.weight[column].tolist()), strict=True
    )
    rows = [(label, [java_double(count) for count in row]) for label, row in numbers]
    widest = max(len(cell) for _, cells in rows for cell in cells)
    return _Block(attribute.name, rows, 2 + max(map(_length, attribute.labels), default=0), widest)


def _normal_block(name: str, column: int, estimates: Estimates) -> _Block:
    means, precision = estimates.mean[column], float(estimates.precision[column])
    rows = [
        ("mean", _numbers(means)),
        ("std. dev.", _numbers(estimates.deviation[column])),
        ("weight sum", _numbers(estimates.weight[column])),
        ("precision", _numbers([precision]) * len(means)),
    ]
    digits = [math.log(max(abs(mean), precision)) / math.log(10) for mean in means.tolist()]
    return _Block(name, rows, 0, max(int(6 + (1 if count < 0 else count)) for count in digits))


def _kernels_block(name: str, column: int, estimates: Estimates) -> _Block:
    classes = len(estimates.prior)
    starts = estimates.kernel_starts[column * classes :][: classes + 1].tolist()
    kernels = [
        [
            f"{weka_number(mean, PRINTED_DECIMALS)} ({weka_number(weight, 1)})"
            for mean, weight in zip(
                estimates.kernel_means[start:stop], estimates.kernel_weights[start:stop], strict=True
            )
        ]
        for start, stop in itertools.pairwise(starts)
    ]
    most = max(map(len, kernels))
    rows = [
        ("[# kernels]", [str(len(cells)) for cells in kernels]),
        ("[std. dev]", _numbers(estimates.deviation[column])),
        ("[precision]", _numbers([estimates.precision[column]]) * classes),
    ]
    for index in range(most):
        row = [cells[index] if index < len(cells) else "--" if cells else "0" for cells in kernels]
        rows.append((f"K{index + 1}: mean (weight)", row))
    widest = max((len(cell) for cells in kernels for cell in cells), default=0)
    return _Block(name, rows, len(f"K{most}: mean (weight)"), widest)


def _numbers(values: Iterable[float]) -> list[str]:
    return [weka_number(value, PRINTED_DECIMALS) for value in values]


def _length(text: str) -> int:
    """Java counts an emoji as two characters."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "surrogatepass")) // 2
