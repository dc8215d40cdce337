"""Weka's two Discretize filters."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

import numpy as np

from arfftools.core.errors import DataError, note
from arfftools.core.numbers import weka_number
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute, Table
from arfftools.filters.base import FeatureFilter, Learned, NativeFilter, labelled_rows, learned_floats
from arfftools.filters.cells import as_rows, mapped, whole_columns
from arfftools.filters.indicators import spread
from arfftools.filters.ranges import ColumnRange, columns_option, inverted_option
from arfftools.schemes.capabilities import ANY_TYPE, Capabilities
from arfftools.schemes.options import switch, value
from arfftools_native.arrays import Floats
from arfftools_native.columns.cell_maps import Steps
from arfftools_native.columns.discretize import Penalty, mdl_cuts
from arfftools_native.columns.equal_frequency import equal_frequency_cuts
from arfftools_native.columns.statistics import extents
from arfftools_native.runtime.threads import parallel_map
from arfftools_native.weka.sort import sorted_like_weka

MAX_BINS = 100_000
_BLOCK_CELLS = 1 << 22


def bin_labels(cuts: Sequence[float], decimals: int = 6, *, numbered: bool = False) -> tuple[str, ...]:
    """Weka's names for the bins around these cuts. The apostrophes are part of them."""
    if len(cuts) == 0:
        return ("'All'",)
    if numbered:
        return tuple(f"'B{number}of{len(cuts) + 1}'" for number in range(1, len(cuts) + 2))
    edges = ["-inf", *(weka_number(cut, decimals) for cut in cuts)]
    return (*(f"'({low}-{high}]'" for low, high in pairwise(edges)), f"'({edges[-1]}-inf)'")


class _Binning(NativeFilter):
    """Turns numbers into the labels of their bins. A value equal to a cut belongs to the lower bin."""

    makes_pairs: bool = switch("-D", "Make a two-label attribute for each cut")
    numbers_bins: bool = switch("-Y", "Name the bins by number")
    inverted: bool = inverted_option()
    columns: str = columns_option("first-last")
    decimals: int = value("-precision", 6, "Decimals in the labels of the bins", at_least=0, at_most=50)
    shares_weight: bool = switch("-spread-attribute-weight", "Share an attribute's weight among its new ones")

    @abstractmethod
    def treats(self, table: Table, index: int) -> bool: ...

    @abstractmethod
    def _cuts(self, train: Table, columns: list[int]) -> Iterable[Floats]:
        """The rising cuts of each of these columns."""

    def learn(self, train: Table) -> Learned:
        columns = self._columns(train)
        if not columns and ColumnRange(self.columns, self.inverted).chosen(len(train.attributes)) == [
            train.class_index
        ]:
            note("Discretize leaves the class as it is; to bin it, add -unset-class-temporarily")
        cuts = list(self._cuts(train, columns))
        return {"counts": np.array([len(own) for own in cuts]), "cuts": np.concatenate([np.empty(0), *cuts])}

    def transform(self, table: Table, learned: Learned) -> Table:
        columns = self._columns(table)
        ends = np.cumsum([0, *learned_floats(learned, "counts", (len(columns),))]).astype(np.intp)
        all_cuts = learned_floats(learned, "cuts", (ends[-1],))
        cuts = {
            index: all_cuts[start:stop] for index, (start, stop) in zip(columns, pairwise(ends), strict=True)
        }
        attributes, pairs = list(table.attributes), {}
        for index, own in cuts.items():
            source = attributes[index]
            if self.makes_pairs and len(own):
                pairs[index] = self._one_per_cut(source, own.tolist())
            else:
                attributes[index] = self._binned(source.name, own.tolist(), source.weight)
        values = in_bins(table, cuts)
        return spread(table.replace(attributes=attributes, values=values), pairs, "above")

    def _columns(self, table: Table) -> list[int]:
        chosen = ColumnRange(self.columns, self.inverted).chosen(len(table.attributes))
        return [index for index in chosen if table.attributes[index].is_numeric and self.treats(table, index)]

    def _one_per_cut(self, source: Attribute, cuts: Sequence[float]) -> list[Attribute]:
        weight = source.weight / len(cuts) if self.shares_weight else source.weight
        return [self._binned(f"{source.name}_{number}", [cut], weight) for number, cut in enumerate(cuts, 1)]

    def _binned(self, name: str, cuts: Sequence[float], weight: float) -> Attribute:
        labels = bin_labels(cuts, self.decimals, numbered=self.numbers_bins)
        if len(set(labels)) < len(labels):
            raise DataError(
                f"two bins of attribute {name!r} would have the same label",
                hint=f"raise -precision above {self.decimals}, or number the bins with -Y",
            )
        return Attribute(name, "nominal", labels, weight=weight)


class Discretize(FeatureFilter, _Binning):
    """-B bins of equal width, or with -F of equal weight."""

    flag_order = "-D -Y -F -V -B -M -R -precision -spread-attribute-weight"
    examples = ("-F -B 4", "-D -Y -B 3")

    by_frequency: bool = switch("-F", "Bins of equal weight, not of equal width")
    bins: int = value("-B", 10, "The number of bins", at_least=1, at_most=MAX_BINS)
    bin_weight: float = value("-M", -1.0, "Under -F, the weight in each bin, in place of -B")

    def _cuts(self, train: Table, columns: list[int]) -> Iterable[Floats]:
        if not self.by_frequency:
            return self._equal_width_cuts(train, columns)
        share_out = map if train.is_sparse else parallel_map  # Threads would hold every column at once.
        return share_out(
            lambda column: self._equal_weight_cuts(column, train.weights), whole_columns(train, columns)
        )

    def _equal_width_cuts(self, train: Table, columns: list[int]) -> Iterable[Floats]:
        low, high = extents(as_rows(train))
        for index in columns:
            width = (float(high[index]) - float(low[index])) / self.bins
            if np.isinf(width):
                raise DataError(
                    f"attribute {train.names[index]!r} has infinite values, so no bins of equal width",
                    hint="use -F for bins of equal frequency",
                )
            yield low[index] + width * np.arange(1, self.bins) if width > 0 else np.empty(0)

    def _equal_weight_cuts(self, column: Floats, weights: Floats) -> Floats:
        if np.all(weights == 1):
            ordered = np.sort(column)
        else:  # Sums of fractions depend on the order of equal values.
            values = np.ascontiguousarray(column)[:, np.newaxis]
            order = sorted_like_weka(values, np.arange(len(column)), np.zeros(1, np.intp))
            ordered, weights = column[order], weights[order]
        known = np.count_nonzero(~np.isnan(ordered))
        return equal_frequency_cuts(
            ordered[:known], weights[:known], bins=self.bins, bin_weight=self.bin_weight
        )


class SupervisedDiscretize(_Binning):
    """Cuts wherever that pays for itself in describing the class (Fayyad and Irani's MDL rule)."""

    capabilities = Capabilities(attributes=ANY_TYPE, sparse=True, weka_takes_unlabelled=False)
    flag_order = "-D -Y -E"
    examples = ("-E -D",)

    counts_candidates: bool = switch("-E", "Charge a cut for the candidate cuts, not for the rows")

    def treats(self, table: Table, index: int) -> bool:
        return index != table.class_index

    def _cuts(self, train: Table, columns: list[int]) -> Iterable[Floats]:
        return supervised_cuts(train, columns, "candidates" if self.counts_candidates else "rows")


def supervised_cuts(train: Table, columns: list[int], penalty: Penalty = "rows") -> Iterator[Floats]:
    """The cuts of each of these columns that pay for themselves in describing the class."""
    train = labelled_rows(train)
    labels, classes = train.class_values(), len(train.class_attribute.labels)
    step = max(1, _BLOCK_CELLS // max(1, len(train)) if train.is_sparse else len(columns))
    for start in range(0, len(columns), step):
        block = columns[start : start + step]
        source = train.select(block) if train.is_sparse else train
        positions = range(len(block)) if train.is_sparse else block
        yield from mdl_cuts(source.to_numpy(), positions, labels, train.weights, classes, penalty=penalty)


def in_bins(table: Table, cuts: Mapping[int, Floats]) -> Floats | SparseRows:
    """The table's cells, with those of each column in `cuts` as the numbers of their bins."""
    steps = {index: (own, np.arange(len(own) + 1.0)) for index, own in cuts.items()}
    return mapped(table, Steps(len(table.attributes), steps))
