"""What a data set holds, gathered one batch at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from arfftools.core.errors import UsageError
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute, Data, Table, cell_text
from arfftools.formats.frames import as_table
from arfftools_native.arrays import Floats, Indices

BINS = 10
_MOST_SHOWN, _MOST_LABELS_SHOWN = 100, 5
# Histograms need the range first, so they are drawn from a sample of at most this many values.
_MOST_SAMPLED = 1 << 21
_EXTREME, _SCALING = 400, 600  # Powers of 2.


@dataclass(frozen=True)
class AttributeSummary:
    """`counts` has a count for each label, or for each of ten equal bins over the range.

    The four statistics are NaN unless the attribute is numeric or a date, and has values.
    """

    attribute: Attribute
    missing: int
    counts: tuple[int, ...]
    minimum: float
    maximum: float
    mean: float
    deviation: float

    def __str__(self) -> str:
        attribute = self.attribute
        facts = [attribute.type, f"{self.missing:,} missing"]
        if attribute.is_nominal:
            shown = zip(attribute.labels[:_MOST_LABELS_SHOWN], self.counts, strict=False)
            facts += [f"{label!r} {count:,}" for label, count in shown]
            facts += [f"... ({len(self.counts):,} labels)"] * (len(self.counts) > _MOST_LABELS_SHOWN)
        elif self.counts:
            facts.append(f"{cell_text(self.minimum, attribute)} to {cell_text(self.maximum, attribute)}")
            facts += [f"mean {self.mean:.5g}, std dev {self.deviation:.5g}"] * (attribute.type == "numeric")
        return f"{attribute.name}: {', '.join(facts)}"


@dataclass(frozen=True, repr=False)
class Summary:
    """All figures are exact and ignore weights, but the histograms are estimates if `sampled`."""

    header: Table
    rows: int
    total_weight: float
    sparse: bool
    sampled: bool
    attributes: tuple[AttributeSummary, ...]

    def __repr__(self) -> str:
        title = f"{self.header.relation}: {self.rows:,} rows, {len(self.attributes):,} attributes"
        more = ["..."] * (len(self.attributes) > _MOST_SHOWN)
        return "\n  ".join([title, *map(str, self.attributes[:_MOST_SHOWN]), *more])


def summarize(data: Data | Iterable[Data]) -> Summary:
    """Describe each attribute, as `info` does.

    Parameters
    ----------
    data
        A table or data frame, or the batches of `read_batches`, which are summarised in bounded memory.

    Returns
    -------
    Summary
        Types, missing values, ranges, means and histograms. It prints as text.
    """
    tally = None
    for table in map(as_table, data if isinstance(data, Iterator | list | tuple) else [data]):
        tally = tally or _Tally(table.header())
        step = (
            len(table) + 1 if table.is_sparse else max(1, _MOST_SAMPLED // 8 // max(1, len(table.attributes)))
        )
        for start in range(0, len(table), step):
            values = table.values
            tally.add(values if isinstance(values, SparseRows) else values[start : start + step])
        tally.total_weight += float(table.weights.sum())
    if tally is None:
        raise UsageError("there are no batches to summarise")
    return tally.summary()


class _Tally:
    """Running figures for all attributes at once. The zeros that sparse rows omit are only counted."""

    def __init__(self, header: Table) -> None:
        width = len(header.attributes)
        self.total_weight = 0.0
        self._header, self._rows, self._sparse = header, 0, False
        self._omitted, self._known, self._means, self._squares = np.zeros((4, width))
        self._powers = np.zeros(width, dtype=np.intp)  # Means and squares are of values times 2 to these.
        self._lowest, self._highest = np.full(width, np.inf), np.full(width, -np.inf)
        self._is_nominal = np.array([each.is_nominal for each in header.attributes], dtype=bool)
        self._first_label = np.cumsum(
            [0, *(len(each.labels) * each.is_nominal for each in header.attributes)]
        )
        self._label_counts = np.zeros(self._first_label[-1] + 1, dtype=np.int64)
        self._sample: list[tuple[Indices, Floats]] = []
        self._rate = 1.0

    def add(self, rows: Floats | SparseRows) -> None:
        count, width = rows.shape
        if isinstance(rows, SparseRows):
            columns, values, self._sparse = rows.indices.astype(np.intp), rows.data, True
            omitted = count - np.bincount(columns, minlength=width)
        else:
            columns = np.tile(np.arange(width), count)
            values = rows.ravel()
            omitted = np.zeros(width, dtype=np.intp)
        if (missing := np.isnan(values)).any():
            columns, values = columns[~missing], values[~missing]
        self._rows += count
        self._omitted += omitted
        np.minimum.at(self._lowest, columns, values)
        np.maximum.at(self._highest, columns, values)
        self._choose_scales()
        self._add_moments(columns, self._scaled(columns, values), omitted)
        labelled = np.flatnonzero(self._is_nominal[columns])
        np.add.at(
            self._label_counts, self._first_label[columns[labelled]] + values[labelled].astype(np.intp), 1
        )
        self._add_to_sample(columns, values)

    def summary(self) -> Summary:
        lowest = np.where(self._omitted > 0, np.minimum(self._lowest, 0), self._lowest)
        highest = np.where(self._omitted > 0, np.maximum(self._highest, 0), self._highest)
        with np.errstate(all="ignore"):
            deviations = np.sqrt(self._squares / (self._known - 1).clip(min=0))
            figures = np.array([lowest, highest, *np.ldexp([self._means, deviations], -self._powers)])
            histograms = self._histograms(*np.ldexp([lowest, highest], self._powers))
        attributes = []
        for index, attribute in enumerate(self._header.attributes):
            has_figures = attribute.is_numeric and self._known[index] > 0
            counts = histograms[index].tolist() if has_figures else []
            if attribute.is_nominal and attribute.labels:
                counts = self._label_counts[self._first_label[index] : self._first_label[index + 1]].tolist()
                counts[0] += int(self._omitted[index])
            own = figures[:, index].tolist() if has_figures else [np.nan] * 4
            attributes.append(
                AttributeSummary(attribute, self._rows - int(self._known[index]), tuple(counts), *own)
            )
        return Summary(
            self._header, self._rows, self.total_weight, self._sparse, self._rate < 1, tuple(attributes)
        )

    def _choose_scales(self) -> None:
        """Sums and squares of extreme values would leave a float's range. Scaling by 2 loses nothing."""
        sizes = np.maximum(-self._lowest, self._highest)
        powers = np.select([sizes > 2.0**_EXTREME, sizes < 2.0**-_EXTREME], [-_SCALING, _SCALING], 0)
        powers[sizes <= 0] = 0
        with np.errstate(all="ignore"):
            self._means = np.ldexp(self._means, powers - self._powers)
            self._squares = np.ldexp(self._squares, 2 * (powers - self._powers))
        self._powers = powers

    def _scaled(self, columns: Indices, values: Floats) -> Floats:
        with np.errstate(under="ignore"):
            return np.ldexp(values, self._powers[columns]) if self._powers.any() else values

    def _add_moments(self, columns: Indices, values: Floats, omitted: Indices) -> None:
        """Chan's update, which stays accurate where a sum of squares would cancel."""
        width = len(omitted)
        count = np.bincount(columns, minlength=width) + omitted
        with np.errstate(all="ignore"):
            means = np.bincount(columns, values, width) / count.clip(min=1)
            squares = np.bincount(columns, (values - means[columns]) ** 2, width) + omitted * means**2
            gap, share = means - self._means, count / (self._known + count).clip(min=1)
            self._squares += squares + gap**2 * self._known * share
            self._means += gap * share
        self._known += count

    def _add_to_sample(self, columns: Indices, values: Floats) -> None:
        self._sample.append(self._thinned(columns, values, self._rate))
        if sum(len(kept) for kept, _ in self._sample) > _MOST_SAMPLED:
            self._sample = [self._thinned(*part, 0.5) for part in self._sample]
            self._rate /= 2

    def _thinned(self, columns: Indices, values: Floats, rate: float) -> tuple[Indices, Floats]:
        if rate == 1:
            return columns, values
        random = np.random.default_rng([self._rows, len(values)])
        kept = random.integers(len(values), size=round(len(values) * rate)) if len(values) else columns
        return columns[kept], values[kept]

    def _histograms(self, lowest: Floats, highest: Floats) -> Indices:
        def bins(columns: Indices, values: Floats) -> Indices:
            places = (self._scaled(columns, values) - lowest[columns]) / (highest - lowest)[columns] * BINS
            return columns * BINS + np.nan_to_num(places).clip(0, BINS - 1).astype(np.intp)

        counts = np.zeros(len(lowest) * BINS)
        for columns, values in self._sample:
            np.add.at(counts, bins(columns, values), 1 / self._rate)
        counts[bins(np.arange(len(lowest)), np.zeros(len(lowest)))] += self._omitted
        return counts.astype(np.intp).reshape(-1, BINS)
