"""Cost matrices, in the forms that Weka reads. A row is a true class, and a column a predicted one."""

import math
import os
import re

import numpy as np
from numpy.typing import ArrayLike

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError, UsageError
from arfftools.core.numbers import aligned_number, java_double
from arfftools.core.scheme import NotNativeError
from arfftools.core.table import Attribute
from arfftools.formats.text import read_text
from arfftools_native.arrays import Floats

Costs = PathLike | ArrayLike  # A file, a text such as "[0 1; 5 0]", or the numbers themselves.

_EXAMPLE = 'write a row for each true class and a column for each predicted one, as in "[0 1; 5 0]"'
_FORMULA = re.compile(r"\ba[0-9]+\b", re.IGNORECASE)  # Weka can compute a cost from attributes a1, a2...

_Line = tuple[str, list[str]]  # Where it is, and its words.


def read_costs(costs: Costs, class_attribute: Attribute) -> Floats:
    """What each kind of mistake costs.

    Parameters
    ----------
    costs
        A square array, a text such as ``"[0 1; 5 0]"``, or the path of a cost file. The file gives its
        numbers of rows and columns, and then the rows. In Weka's older form each line instead gives a true
        class, a predicted class (both counted from 0) and a cost; other mistakes cost 1.
    class_attribute
        The nominal class that the costs are for.

    Returns
    -------
    matrix
        ``matrix[true, predicted]``, with the labels in their declared order.

    Examples
    --------
    >>> read_costs("[0 1; 5 0]", Attribute.nominal("ill", ["no", "yes"])).tolist()
    [[0.0, 1.0], [5.0, 0.0]]
    """
    if not class_attribute.is_nominal:
        raise UsageError(
            f"costs need a nominal class, but {class_attribute.name!r} is {class_attribute.type}"
        )
    labels, where = class_attribute.labels, None
    if isinstance(costs, str) and costs.lstrip().startswith("["):
        matrix = parse_inline_costs(costs)
    elif isinstance(costs, str | os.PathLike):
        matrix, where = _read_file(costs, len(labels)), costs
    else:
        matrix = checked_costs(costs)
    if len(matrix) != len(labels):
        shown = ", ".join(labels[:10]) + ", ..." * (len(labels) > 10)
        raise DataError(
            f"the cost matrix is {len(matrix)} by {len(matrix)}, but {class_attribute.name!r} needs "
            f"{len(labels)} by {len(labels)}",
            hint=f"give a row and a column for each of its labels, in this order: {shown}",
            where=where,
        )
    return matrix


def parse_inline_costs(text: str) -> Floats:
    """The matrix of a text such as "[0 1; 5 0]"."""
    if not (inside := re.fullmatch(r"\s*\[([^][]*)]\s*", text)):
        raise UsageError(f"the cost matrix {text!r} needs one pair of square brackets", hint=_EXAMPLE)
    rows = [words for row in re.split(r"[;\n]", inside[1]) if (words := _words(row))]
    if not rows:
        raise UsageError("the cost matrix is empty", hint=_EXAMPLE)
    return _square([(f"row {number} of the cost matrix", row) for number, row in enumerate(rows, 1)])


def inline_costs(matrix: Floats) -> str:
    """A matrix as Weka writes it in an option."""
    return "[" + "; ".join(" ".join(map(java_double, row)) for row in matrix) + "]"


def costs_text(costs: Floats) -> str:
    """A matrix as Weka prints it."""
    decimals = 2 if (np.abs(costs - np.rint(costs)) >= 0.01).any() else 0
    # Weka leaves room for a minus sign by taking the number for eleven times as large.
    widest = min(float(np.where(costs < 0, -11 * costs, costs).max()), 1e300)
    width = int(math.log(widest) / math.log(10) + (4 if decimals else 1)) if widest else 0
    return "".join(
        "".join(f" {aligned_number(cost, width, decimals)}" for cost in row) + "\n" for row in costs
    )


def _read_file(path: PathLike, label_count: int) -> Floats:
    text = "\n".join(line.partition("%")[0] for line in read_text(path).splitlines())
    if text.lstrip().startswith("["):
        return parse_inline_costs(text)
    lines = [
        (f"{path}:{at}", words) for at, line in enumerate(text.split("\n"), 1) if (words := _words(line))
    ]
    if not lines:
        raise DataError("the cost file is empty", where=path)
    (where, first), rows = lines[0], lines[1:]
    if len(first) == 2 and first[0] == first[1] != "0" and first[0].isdecimal():
        if len(rows) != float(first[0]):
            raise DataError(f"this line announces {first[0]} rows, but {len(rows)} follow", where=where)
        return _square(rows)
    # Three rows of three without their size could pass for the older form, but for its rules.
    if len(first) == 3 and all(len(words) == 3 and _cost(words[2], at) > 0 for at, words in lines):
        return _listed(lines, label_count)
    raise DataError(
        "a cost file starts with its numbers of rows and columns",
        hint=f"for this class, make the first line '{label_count} {label_count}'",
        where=where,
    )


def _words(line: str) -> list[str]:
    """Commas separate costs only where spaces do not, so that "0 1,5" is refused rather than misread."""
    words = re.split(r"\s*,\s+|\s+", line.strip())
    return [word for word in (words[0].split(",") if len(words) == 1 else words) if word]


def _square(rows: list[_Line]) -> Floats:
    for where, words in rows:
        if len(words) != len(rows):
            message = f"a cost matrix is square, so each row needs {len(rows)} here, not {len(words)}"
            raise DataError(message, hint=_EXAMPLE, where=where)
    return np.array([[_cost(word, where) for word in words] for where, words in rows])


def _listed(lines: list[_Line], label_count: int) -> Floats:
    matrix = 1 - np.eye(label_count)
    for where, words in lines:
        actual, predicted, cost = (_cost(word, where) for word in words)
        if actual == predicted or not all(at in range(label_count) for at in (actual, predicted)):
            raise DataError(
                f"expected two different classes, from 0 to {label_count - 1}, and a cost",
                hint=f"if it holds a whole matrix, start it with the line '{label_count} {label_count}'",
                where=where,
            )
        matrix[int(actual), int(predicted)] = cost
    return matrix


def _cost(word: str, where: str) -> float:
    try:
        if math.isfinite(cost := float(word)):
            return cost
    except ValueError:
        if _FORMULA.search(word):
            raise NotNativeError(f"only Weka computes a cost from a formula, {word!r}", where=where) from None
    raise DataError(f"the cost {word!r} is not a number", hint="write it like 5 or 0.5", where=where)


def checked_costs(costs: ArrayLike) -> Floats:
    """Numbers from a program, as a matrix."""
    try:
        matrix = np.array(costs, dtype=np.float64)
    except (TypeError, ValueError):
        matrix = np.empty(0)
    if matrix.ndim != 2 or len(matrix) != matrix.shape[1] or not np.isfinite(matrix).all():
        raise UsageError("the costs must be a square array of finite numbers", hint=_EXAMPLE)
    return matrix
