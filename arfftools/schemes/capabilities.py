"""What data a scheme takes. This words the errors, hands data over to Weka and drives the tests."""

import re
import shlex
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from arfftools.core.errors import ArffToolsError, DataError
from arfftools.core.scheme import NotNativeError
from arfftools.core.sparse import SparseRows
from arfftools.core.table import Attribute, AttributeType, Table
from arfftools_native.arrays import Flags, Floats

Types = tuple[AttributeType, ...]

ANY_TYPE: Types = ("nominal", "numeric", "date", "string", "relational")
MAX_DENSE_CELLS = 250_000_000
MAX_CLASS_LABELS = 10_000
_CELLS_CHECKED_AT_ONCE = 50_000
_WEKA_REFUSAL = re.compile(r"Cannot handle (string|date|relational) attributes")


@dataclass(frozen=True, kw_only=True)
class Capabilities:
    """The types of class and attribute that a scheme takes, and what it does with weights and sparse rows.

    classes
        Empty for a scheme that looks at no class.
    classes_in_weka
        Further types of class, for which Weka takes over.
    weights
        "as copies": a weight of 2 counts as the row twice, so estimators take `sample_weight`. "refused":
        all weights must be 1, and wrappers resample for it. "unlike Weka": taken, though Weka refuses them.
    sparse
        Whether sparse rows stay sparse. Otherwise they are filled in, and past a limit Weka takes over.
    class_labels
        The number of labels that the class must have, if the options fix it.
    weka_takes_unlabelled
        False if Weka refuses rows without a class, which the native scheme passes over.
    """

    classes: Types = ("nominal",)
    classes_in_weka: Types = ()
    attributes: Types = ("nominal", "numeric", "date")
    weights: Literal["as copies", "taken", "refused", "unlike Weka"] = "taken"
    sparse: bool = False
    missing_values: bool = True
    negative_values: bool = True
    fewest_rows: int = 0
    class_labels: int | None = None
    weka_takes_unlabelled: bool = True

    @property
    def weka_takes_weights(self) -> bool:
        return self.weights in ("as copies", "taken")

    def check_columns(self, user: str, table: Table) -> None:
        """Refuse a class or attributes that `user`, a scheme's name, cannot take."""
        if self.classes:
            self._check_class(user, table.class_attribute)
        refuse_types(user, table, set(ANY_TYPE).difference(self.attributes))
        if not self.missing_values and (column := _first_with(np.isnan, table)) is not None:
            raise DataError(
                f"{user} takes no missing values, but attribute {table.attributes[column].name!r} has some",
                hint="fill them in first, with the filter ReplaceMissingValues",
            )
        if not self.negative_values and (column := _first_with(lambda cells: cells < 0, table)) is not None:
            raise DataError(
                f"{user} takes no negative values, but attribute {table.attributes[column].name!r} has some",
                hint="shift them first, with the filter Normalize",
            )
        if table.is_sparse and not self.sparse:
            check_fillable(user, table)

    def check_rows(self, user: str, weights: Floats) -> None:
        """Refuse too few rows, or weights, where `user` cannot take them."""
        if len(weights) < self.fewest_rows:
            raise DataError(f"{user} needs {self.fewest_rows} or more training rows, not {len(weights)}")
        if self.weights == "refused" and (weights != 1).any():
            raise DataError(f"{user} cannot use row weights, here or in Weka", hint="remove the weights")

    def _check_class(self, user: str, target: Attribute) -> None:
        if target.type in self.classes_in_weka:
            raise NotNativeError(f"the native {user} takes no {target.type} class", hint="use --engine weka")
        if target.type not in self.classes:
            hint = "choose another class with -c"
            if target.type != "relational":
                hint += f", or read this one with --{self.classes[0]} {shlex.quote(target.name)}"
            wanted = " or ".join(kind for kind in self.classes if kind != "date")
            raise DataError(f"{user} needs a {wanted} class, but {target.name!r} is {target.type}", hint=hint)
        if target.is_nominal and not target.labels:
            raise DataError(f"the class {target.name!r} declares no labels")
        check_class_size(target)
        if self.class_labels not in (None, count := len(target.labels)):
            raise DataError(
                f"the options of {user} are for {self.class_labels} classes, but {target.name!r} has {count}",
                hint="a cost matrix needs a row and a column for each label, in their declared order",
            )


def check_class_size(target: Attribute) -> None:
    """Every row gets a probability for each label, and a confusion matrix has a cell for each pair."""
    if target.is_nominal and len(target.labels) > MAX_CLASS_LABELS:
        raise DataError(
            f"the class {target.name!r} has {len(target.labels):,} labels; the limit is {MAX_CLASS_LABELS:,}",
            hint="if it is an identifier, choose another class with -c",
        )


def check_labels(table: Table, columns: Iterable[int]) -> None:
    """Kernels index with nominal values, and a table that was built in a program may hold anything."""
    attributes, values = table.attributes, table.values
    if not (nominal := np.array([at for at in columns if attributes[at].is_nominal], np.intp)).size:
        return
    arity = np.zeros(len(attributes))
    arity[nominal] = [len(attributes[at].labels) for at in nominal]
    parts: Iterable[tuple[Floats, Any]]
    if isinstance(values, SparseRows):
        entries = np.isin(values.indices, nominal)
        parts = [(values.data[entries], values.indices[entries])]
    else:
        size = 1 + _CELLS_CHECKED_AT_ONCE // len(nominal)
        parts = (
            (values[at : at + size].take(nominal, axis=1), nominal) for at in range(0, len(values), size)
        )
    for codes, of_column in parts:
        if (unfit := (codes < 0) | (codes >= arity[of_column]) | (codes > np.floor(codes))).any():
            column = np.broadcast_to(of_column, codes.shape)[unfit][0]
            raise DataError(
                f"{codes[unfit][0]:g} is not the index of one of the {arity[column]:g} labels of attribute "
                f"{attributes[column].name!r}"
            )


def check_fillable(user: str, table: Table) -> None:
    """Leave to Weka sparse data that is too large to be filled in."""
    if table.is_sparse and (cells := len(table) * len(table.attributes)) > MAX_DENSE_CELLS:
        raise NotNativeError(
            f"the native {user} would need {cells / 2**27:,.1f} GiB to fill in this sparse data",
            hint="use fewer attributes, or --engine weka",
        )


def too_large(user: str, attribute: Attribute) -> DataError:
    return DataError(
        f"{user} cannot use attribute {attribute.name!r}, whose values are infinite or too large",
        hint="make those values missing, or drop the attribute",
    )


def refuse_beyond(user: str, table: Table, limit: float) -> None:
    """Refuse values so far from 0 that `user`'s sums or differences of them could overflow."""
    if (column := first_beyond(table.values, limit)) is not None:
        raise too_large(user, table.attributes[column])


def first_beyond(values: Floats | SparseRows, limit: float) -> int | None:
    """The first column that has a value further than `limit` from 0."""
    is_huge = np.abs(values.data if isinstance(values, SparseRows) else values) > limit
    if not np.count_nonzero(is_huge):
        return None
    if isinstance(values, SparseRows):
        return int(values.indices[is_huge].min())
    return int(is_huge.any(axis=0).argmax())


def refuse_types(user: str, table: Table, types: Collection[str] = ("string", "relational")) -> None:
    """Raise one error for all the attributes of these types, the class aside."""
    if found := _of_types(table, types):
        raise DataError(f"{user} cannot use {_listing(found)}", hint=_remedy(found))


@contextmanager
def naming_columns(table: Table) -> Iterator[None]:
    """Add the names to Weka's refusal of a type of attribute, which has none."""
    try:
        yield
    except ArffToolsError as error:
        refusal = _WEKA_REFUSAL.search(error.message)
        if refusal and (found := _of_types(table, [refusal[1]])):
            error.message, error.hint = f"{error.message.rstrip('!.')}: {_listing(found)}", _remedy(found)
        raise


def _first_with(test: Callable[[Floats], Flags], table: Table) -> int | None:
    """The first attribute but the class that has a missing value, or a least one, that passes `test`."""
    values = table.values
    if isinstance(values, SparseRows):
        columns = set(values.indices[test(values.data)].tolist())
    else:
        columns = set(np.flatnonzero(test(values.min(axis=0, initial=0))).tolist())
    return min(columns - {table.class_index}, default=None)


def _of_types(table: Table, types: Collection[str]) -> list[Attribute]:
    return [
        each for at, each in enumerate(table.attributes) if each.type in types and at != table.class_index
    ]


def _listing(found: list[Attribute]) -> str:
    return ", ".join(f"the {each.type} attribute {each.name!r}" for each in found)


def _remedy(found: list[Attribute]) -> str:
    options = " ".join(f"--ignore {shlex.quote(each.name)}" for each in found)
    has_text = any(each.type == "string" for each in found)
    return f"add {options}" + has_text * " (or convert text with StringToNominal or StringToWordVector)"
