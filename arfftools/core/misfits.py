"""Cells that cannot take the type or labels asked of them, gathered so that one message names them all."""

import shlex
from collections.abc import Iterable
from dataclasses import dataclass

from arfftools.core.errors import DataError, closest, note
from arfftools.core.table import Attribute

_MOST_KEPT = 100_000
_MOST_VALUES_SHOWN = 200
_MOST_PLACES_SHOWN = 50


@dataclass(frozen=True)
class Misfit:
    """One cell. `place` counts from 1: the line of a text file, else the row."""

    place: int
    attribute: Attribute
    text: str


class MisfitError(DataError):
    """Data that does not fit a header, such as a test file with a label that training never saw.

    `cells` holds the first 100,000 cells at fault.
    """

    cells: tuple[Misfit, ...] = ()

    def advise(self, remedy: str) -> None:
        """Make `remedy` the hint, after the labels that the first cells may have meant."""
        meant = {}
        for text, attribute in {
            cell.text: cell.attribute for cell in self.cells[:_MOST_PLACES_SHOWN]
        }.items():
            if attribute.is_nominal and (label := closest(text, attribute.labels)) is not None:
                meant[text] = label
        self.hint = remedy
        if meant:
            options = " ".join(f"--relabel {shlex.quote(f'{old}={new}')}" for old, new in meant.items())
            labels = " and ".join(map(repr, dict.fromkeys(meant.values())))
            self.hint = f"did you mean {labels}? Then add {options}\n  Otherwise {remedy}"


class Misfits:
    """The misfits of one file or table, whose places are called `unit`."""

    def __init__(self, where: object = None, unit: str = "row") -> None:
        self._where = where
        self._unit = unit
        self._cells: list[Misfit] = []
        self._count = 0

    def add(self, cells: Iterable[Misfit], count: int) -> None:
        """Record `count` cells. Only as many as are kept get drawn from `cells`."""
        self._cells += [cell for _, cell in zip(range(_MOST_KEPT - len(self._cells)), cells, strict=False)]
        self._count += count

    def settle(self, *, repair: bool) -> None:
        """Raise an error that lists the cells or, with `repair`, say that they were made missing."""
        if not self._count:
            return
        cells = "1 cell does not" if self._count == 1 else f"{self._count:,} cells do not"
        if repair:
            where = f"{self._where}: " if self._where else ""
            note(f"{where}{cells} fit the header and became missing:\n{self._listing()}")
            return
        error = MisfitError(f"{cells} fit the header:\n{self._listing()}", where=self._where)
        error.cells = tuple(self._cells)
        error.advise(
            "convert the training and test files together to give them one header, or make such cells "
            "missing with: arfftools convert FILE OUT --like TRAIN --repair"
        )
        raise error

    def _listing(self) -> str:
        groups: dict[tuple[str, str], list[Misfit]] = {}
        for cell in sorted(self._cells, key=lambda cell: cell.place):
            groups.setdefault((cell.attribute.name, cell.text), []).append(cell)
        shown = list(groups.values())[:_MOST_VALUES_SHOWN]
        lines = [f"  {self._places(cells)}: {_complaint(cells[0])}" for cells in shown]
        if others := self._count - sum(map(len, shown)):
            lines.append(f"  and {others:,} more")
        return "\n".join(lines)

    def _places(self, cells: list[Misfit]) -> str:
        places = ", ".join(str(cell.place) for cell in cells[:_MOST_PLACES_SHOWN])
        if len(cells) > _MOST_PLACES_SHOWN:
            places += f" and {len(cells) - _MOST_PLACES_SHOWN:,} more"
        return f"{self._unit}{'s' if len(cells) > 1 else ''} {places}"


def _complaint(cell: Misfit) -> str:
    wanted = {"nominal": "a label of", "date": "a date for"}.get(cell.attribute.type, "a number for")
    return f"{cell.text[:80]!r} is not {wanted} attribute {cell.attribute.name!r}"
