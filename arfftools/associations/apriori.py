"""The native twin of Weka's Apriori."""

import math
from collections.abc import Iterator, Sequence
from typing import ClassVar

from arfftools.associations.rules import Associations, Associator, Rule
from arfftools.core.errors import DataError, UsageError, note
from arfftools.core.numbers import weka_number
from arfftools.core.progress import job
from arfftools.core.table import Table, label_counts
from arfftools.filters.cells import as_rows
from arfftools.formats.frames import fits_frames
from arfftools.schemes.capabilities import Capabilities, check_labels
from arfftools.schemes.declaration import NativeScheme
from arfftools.schemes.engines import or_in_weka
from arfftools.schemes.options import choice, switch, value
from arfftools_native.associations.itemsets import Items, Level, TooManyItemsetsError, frequent_itemsets
from arfftools_native.associations.rules import METRICS, Rules, best_rules
from arfftools_native.weka.tolerance import reaches

MAX_ITEMSETS = 10_000_000
_MEANS_PRESENT = ("yes", "y", "true", "t", "1")
_ALL_RULES = 2**31 - 1  # Asked for so many, Weka goes straight to the lowest support.


class Apriori(NativeScheme, Associator):
    """Lowers the support step by step, until enough rules are good enough."""

    capabilities: ClassVar[Capabilities] = Capabilities(
        classes=(), attributes=("nominal",), weights="refused", sparse=True, fewest_rows=1
    )
    examples = ("-N 40 -C 0.6 -D 0.13 -I", "-T 1 -C 1.1 -U 0.5", "-T 2 -C 0.02 -M 0.25", "-T 3 -C 1.2 -Z")

    shows_itemsets: bool = switch("-I", "List the frequent itemsets too")
    rules: int = value("-N", 10, "The number of rules wanted", at_least=1)
    metric: str = choice(
        "-T",
        {str(at): name for at, name in enumerate(METRICS)},
        "confidence",
        "Rank by confidence (0), lift (1), leverage (2) or conviction (3)",
    )
    least_score: float | None = value(
        "-C", None, "The least score of a rule; by default 0.9, 1.1, 0.1 or 1.1, as -T is", of_type=float
    )
    step: float = value("-D", 0.05, "The step by which the support falls", at_least=1e-6)
    highest: float = value("-U", 1.0, "The highest support of a rule")
    lowest: float = value("-M", 0.1, "The lowest support to try", at_least=0, at_most=1)
    significance: float = value("-S", -1.0, "The level of a significance test", only=[-1.0], inert=True)
    skips_first_labels: bool = switch("-Z", "Take each attribute's first label to mean that it is absent")
    class_position: int = value("-c", -1, "The class, for -A, which only Weka has", inert=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.least_score is None:
            self.least_score = {"confidence": 0.9, "leverage": 0.1}.get(self.metric, 1.1)

    @fits_frames(labelled=False)
    @or_in_weka
    def fit(self, table: Table) -> Associations:
        table = table.with_class(None)
        self._check(table)
        rows = len(table)
        lowest = 1 / rows if self.lowest * rows < 1 else self.lowest
        items = Items.of(
            as_rows(table),
            label_counts(table),
            _rows_for(lowest, rows),
            first_labels=not self.skips_first_labels,
        )
        mined_at, cycles = -1, 0
        with job("Finding rules") as advance:
            for support, following in self._supports(lowest, rows):
                cycles, shown = cycles + 1, following + self.step
                if mined_at != (mined_at := _rows_for(support, rows)):
                    levels, found = self._mined(items, support, rows)
                advance(1)
                if len(found.scores) == self.rules:
                    break
        names = [
            f"{table.attributes[column].name}={table.attributes[column].labels[label]}"
            for column, label in zip(items.columns.tolist(), items.labels.tolist(), strict=True)
        ]
        rules = tuple(_named(found, levels, names, rows))
        return Associations(
            self.scheme, "native", rules, self._text(levels, names, rules, shown, cycles, rows)
        )

    def _check(self, table: Table) -> None:
        if numeric := [each.name for each in table.attributes if each.is_numeric]:
            raise DataError(
                f"Apriori needs nominal attributes, but {numeric[0]!r} is not"
                + f", nor are {len(numeric) - 1:,} more" * (len(numeric) > 1),
                hint='for codes in a sheet, such as 0 and 1, add --nominal "*"; cut amounts into ranges '
                'with: arfftools filter "Discretize -unset-class-temporarily" -i DATA -o ranges.arff',
            )
        self.capabilities.check_columns(self.name(), table)
        self.capabilities.check_rows(self.name(), table.weights)
        check_labels(table, range(len(table.attributes)))
        for each in table.attributes if self.skips_first_labels else ():
            if each.labels and each.labels[0].casefold() in _MEANS_PRESENT:
                note(
                    f"-Z takes {each.name}={each.labels[0]} to mean absent, because it is the first label. "
                    "To name the absent label yourself, leave out -Z and add an option such as --missing no."
                )
                break

    def _supports(self, lowest: float, rows: int) -> Iterator[tuple[float, float]]:
        """Each support to try, and the next. Rounding errors add up as in Weka, where they decide counts."""
        support = lowest if self.rules == _ALL_RULES else max(1 - self.step, lowest)
        while True:
            following = support - self.step if support == lowest or support - self.step > lowest else lowest
            yield support, following
            if not reaches(support := following, lowest) or round(support * rows) < 1:
                return

    def _mined(self, items: Items, support: float, rows: int) -> tuple[list[Level], Rules]:
        try:
            levels = frequent_itemsets(items, _rows_for(support, rows), most_itemsets=MAX_ITEMSETS)
        except TooManyItemsetsError:
            raise UsageError(
                f"over {MAX_ITEMSETS:,} itemsets have a support of {support:.3g}, which is the limit",
                hint="if each attribute's first label means that an item is absent, add -Z; or else raise -M",
            ) from None
        assert self.least_score is not None
        most = _rows_for(min(self.highest, 1), rows)
        return levels, best_rules(
            levels, rows, self.metric, least=self.least_score, count=self.rules, most_rows=most
        )

    def _text(
        self,
        levels: list[Level],
        names: list[str],
        rules: Sequence[Rule],
        support: float,
        cycles: int,
        rows: int,
    ) -> str:
        if len(levels) < 2:
            return "\nNo large itemsets and rules found!\n"
        lines = [
            "\nApriori\n=======\n",
            f"Minimum support: {weka_number(support, 2)} ({_rows_for(support, rows)} instances)",
            f"Minimum metric <{self.metric}>: {weka_number(self.least_score or 0, 2)}",
            f"Number of cycles performed: {cycles}\n\nGenerated sets of large itemsets:",
        ]
        for size, level in enumerate(levels, 1):
            lines.append(f"\nSize of set of large itemsets L({size}): {len(level.counts)}")
            if self.shows_itemsets:
                lines.append(f"\nLarge Itemsets L({size}):")
                pairs = zip(level.items.tolist(), level.counts.tolist(), strict=True)
                lines += [f"{' '.join(names[at] for at in members)} {count}" for members, count in pairs]
        lines.append("\nBest rules found:\n")
        width = int(math.log(self.rules) / math.log(10) + 1)
        lines += [
            f"{number:{width}}. {_rule_text(rule, self.metric)}" for number, rule in enumerate(rules, 1)
        ]
        return "\n".join(lines) + "\n"


def _rows_for(support: float, rows: int) -> int:
    return int(support * rows + 0.5)


def _named(found: Rules, levels: list[Level], names: list[str], rows: int) -> Iterator[Rule]:
    for _, both, size, itemset, mask, premise, consequence in zip(*(c.tolist() for c in found), strict=True):
        items = list(enumerate(levels[size - 1].items[itemset].tolist()))
        left, right = (tuple(names[item] for at, item in items if mask >> at & 1 == side) for side in (0, 1))
        yield Rule(left, right, premise, consequence, both, rows)


def _rule_text(rule: Rule, metric: str) -> str:
    figures = {
        "confidence": f"conf:({weka_number(rule.confidence, 2)})",
        "lift": f" lift:({weka_number(rule.lift, 2)})",
        "leverage": f" lev:({weka_number(rule.leverage, 2)}) [{int(rule.leverage * rule.total)}]",
        "conviction": f" conv:({weka_number(rule.conviction, 2)})",
    }
    figures[metric] = f"{' ' * (metric != 'confidence')}<{figures[metric]}>"
    sides = f"{' '.join(rule.premise)} {rule.premise_rows} ==> {' '.join(rule.consequence)} {rule.rows}"
    return f"{sides}    {''.join(figures.values())}"
