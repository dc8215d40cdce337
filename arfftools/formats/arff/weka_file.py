"""A whole table as Weka itself would write it, with Weka's quotes and Weka's rounding."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from arfftools.core.numbers import weka_number
from arfftools.core.scheme import NotNativeError
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute, Table
from arfftools.formats.arff.weka_text import header_text, value_text
from arfftools.formats.arff.write import RowWriter
from arfftools_native.arrays import Floats

_MOST_DECIMALS = 6


def arff_text(table: Table, decimals: int = _MOST_DECIMALS) -> Iterator[str]:
    """The file, a part at a time. Numbers that Weka spells in other ways raise a `NotNativeError` at once."""
    attributes, values = list(table.attributes), table.values
    texts = [index for index, each in enumerate(attributes) if each.type not in ("numeric", "nominal")]
    if isinstance(values, SparseRows):
        if texts or not values.data.all():
            raise NotNativeError("only Weka knows which cells of these sparse rows it leaves out")
        values = SparseRows(_rounded(values.data, decimals), values.indices, values.indptr, values.shape[1])
    else:
        values = values.copy()
        for index in texts:
            is_known = ~np.isnan(values[:, index])
            distinct, values[is_known, index] = np.unique(values[is_known, index], return_inverse=True)
            spelled = (value_text(attributes[index], value) for value in distinct.tolist())
            attributes[index] = Attribute(attributes[index].name, "nominal", tuple(spelled))
        values = _rounded(values, decimals)
    for index, each in enumerate(table.attributes):
        if each.is_nominal:
            attributes[index] = Attribute(
                each.name, "nominal", tuple(value_text(each, at) for at in range(len(each.labels)))
            )
    rows = table.replace(attributes=attributes, values=values, weights=_rounded(table.weights, decimals))
    chunks = RowWriter(attributes, labels_are_quoted=True).chunks(rows, table.is_sparse)
    header = header_text(table.relation, table.attributes).removesuffix("\n") + "\n\n"
    return chain([header], (str(text.data, "utf-8") for _, text in chunks))


def _rounded(values: Floats, decimals: int) -> Floats:
    """Numbers whose shortest spelling is Weka's spelling of `values`."""
    size, is_whole = np.abs(values), values == np.rint(values)
    if (
        not 0 < decimals <= _MOST_DECIMALS
        or ((size >= np.where(is_whole, 1e15, 1e9)) & (size < np.inf)).any()
    ):
        raise NotNativeError("only Weka writes numbers with so many digits")
    with np.errstate(invalid="ignore"):
        scaled = size * 10**decimals
        is_near_half = ~is_whole & (np.abs(scaled % 1 - 0.5) <= scaled * 1e-15)
    rounded = np.where(is_whole, values, values.round(decimals))
    rounded[is_near_half] = [float(weka_number(value, decimals)) for value in values[is_near_half].tolist()]
    return rounded
