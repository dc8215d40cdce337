"""Weka's PrincipalComponents filter. Weka has no rule for a component's sign, so ours may be the opposite."""

from collections import Counter

import numpy as np

from arfftools.core.errors import DataError
from arfftools.core.numbers import weka_number
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute, Table
from arfftools.filters.base import Learned, NativeFilter, learned_floats
from arfftools.filters.cells import check_filling
from arfftools.filters.indicators import NominalToBinary
from arfftools.filters.missing import ReplaceMissingValues
from arfftools.schemes.capabilities import Capabilities
from arfftools.schemes.options import switch, value
from arfftools_native.arrays import Floats
from arfftools_native.columns.pca import principal_components
from arfftools_native.columns.statistics import means_and_deviations

MOST_DIMENSIONS = 12_000  # Of the eigenproblem, whose time grows with the cube.
_FILLER = ReplaceMissingValues()
_INDICATORS = NominalToBinary()


class PrincipalComponents(NativeFilter):
    """Replaces the attributes by components that cover a share of their variance. The class comes last."""

    capabilities = Capabilities(classes=(), weights="refused", sparse=True, fewest_rows=2)
    differs_from_weka = "a native principal component may have the opposite sign to Weka's"

    covered: float = value("-R", 0.95, "The share of the variance to cover", at_least=0, at_most=1)
    terms_in_name: int = value("-A", 5, "The terms in each component's name; -1 for all")
    most: int = value("-M", -1, "The most components; -1 for no limit")
    only_centres: bool = switch("-C", "Centre the attributes, but do not standardise them")

    def learn(self, train: Table) -> Learned:
        fillers = _FILLER.learn(train)
        values = _as_numbers(train, fillers).to_numpy()
        varies = (values != values[0]).any(axis=0)
        if not varies.any():
            raise DataError("PrincipalComponents needs an attribute with at least two different values")
        values = values if varies.all() else values.compress(varies, axis=1)
        if min(values.shape) > MOST_DIMENSIONS:
            raise DataError(
                f"over {MOST_DIMENSIONS:,} rows of over {MOST_DIMENSIONS:,} attributes are too many",
                hint="remove attributes, or sample rows, first",
            )
        means, deviations = means_and_deviations(values, train.weights)
        if not np.isfinite([means, deviations]).all():
            raise DataError("PrincipalComponents cannot use values that are infinite or too large to square")
        scales = np.where(self.only_centres | (deviations == 0), 1.0, deviations)
        count = self.most if self.most > 0 else None
        found = principal_components(values / scales, count=count)
        shares = found.variances.cumsum() / found.total_variance
        axes = found.axes[: np.searchsorted(shares, self.covered) + 1]
        return {**fillers, "varies": varies, "means": means, "scales": scales, "axes": axes}

    def transform(self, table: Table, learned: Learned) -> Table:
        numbers = _as_numbers(table, learned)
        columns = np.flatnonzero(learned_floats(learned, "varies", (len(numbers.attributes),)))
        if len(columns) < len(numbers.attributes):
            numbers = numbers.select(columns.tolist())
        means, scales = (learned_floats(learned, name, columns.shape) for name in ("means", "scales"))
        axes = learned_floats(learned, "axes", (len(learned["axes"]), len(columns)))
        attributes = [Attribute(name) for name in self._names(axes, numbers.names)]
        projection = np.zeros((len(columns), len(axes) + (table.class_index is not None)))
        projection[:, : len(axes)] = (axes / scales).T
        scores = (numbers.to_numpy() - means) @ projection
        if table.class_index is not None:
            attributes.append(table.class_attribute)
            scores[:, -1] = table.class_values()
        return table.replace(
            attributes=attributes,
            values=SparseRows.from_dense(scores) if table.is_sparse else scores,
            class_index=None if table.class_index is None else -1,
        )

    def _names(self, axes: Floats, inputs: list[str]) -> list[str]:
        """Each component's largest terms, as in "0.581length-0.263width...". A repeated name is numbered."""
        terms = self.terms_in_name if self.terms_in_name > 0 else len(inputs)
        names, seen = [], Counter[str]()
        for axis in axes:
            largest = np.argsort(-np.abs(axis), kind="stable")[:terms]
            name = "".join(_term(axis[i], inputs[i], is_first=i == largest[0]) for i in largest)
            name += "..." if terms < len(inputs) else ""
            seen[name] += 1
            names.append(name if seen[name] == 1 else f"{name}_{seen[name]}")
        return names


def _term(coefficient: float, name: str, *, is_first: bool) -> str:
    number = weka_number(coefficient, 3)
    if coefficient < 0:
        return f"{number}{name}"
    return f"{'' if is_first else '+'}{number:5}{name}"


def _as_numbers(table: Table, learned: Learned) -> Table:
    """Every attribute but the class, without missing values and with labels as indicators."""
    filled = _FILLER.transform(table, learned)
    numbers = _INDICATORS.transform(filled.select(table.feature_indices), {})
    if numbers.is_sparse:
        check_filling(len(numbers) * len(numbers.attributes))
    return numbers
