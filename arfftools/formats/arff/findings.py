"""What reading a file turns up: faults, repairs, and places where Weka would do otherwise."""

from collections import Counter
from dataclasses import dataclass
from typing import Literal, NamedTuple

from arfftools.core.errors import DataError, note

WekaOutcome = Literal["same", "refuses", "misreads"]

_WEKA_WOULD = {"same": "", "refuses": "; Weka would refuse it", "misreads": "; Weka would misread it"}
_CHANGES_PER_NOTE = 1000


class Place(NamedTuple):
    """Lines and columns count from 1."""

    line: int | None = None
    column: int | None = None
    attribute: str | None = None

    def within(self, file: str) -> str:
        return ":".join(str(part) for part in (file, self.line, self.column) if part is not None)


@dataclass(frozen=True)
class Problem:
    """An error stops a file from being read. A note does not, and says what Weka does at that place."""

    severity: Literal["error", "note"]
    kind: str
    message: str
    hint: str | None
    line: int | None
    column: int | None
    attribute: str | None
    weka: WekaOutcome | None = None

    @property
    def place(self) -> Place:
        return Place(self.line, self.column, self.attribute)

    @property
    def description(self) -> str:
        return self.message + _WEKA_WOULD[self.weka or "same"]


class FileError(DataError):
    """A problem at a place in a file."""

    line: int | None = None


class Findings:
    """The problems of one file: all are counted, and the first `keep` of each kind are kept.

    A fault is raised at once, unless it is to be repaired or the file is only being surveyed.
    """

    def __init__(self, file: str, *, repair: bool = False, survey: bool = False, keep: float = 1) -> None:
        self.file = file
        self.repair = repair
        self.problems: list[Problem] = []
        self.counts: Counter[tuple[str, str]] = Counter()
        self.weka_outcomes: set[WekaOutcome] = set()
        self.survey = survey
        self._keep = keep
        self._kept: Counter[tuple[str, str | None]] = Counter()
        self._changes: list[tuple[int, str]] = []

    def remark(
        self,
        kind: str,
        place: Place,
        message: str,
        weka: WekaOutcome,
        *,
        hint: str | None = None,
        count: int = 1,
    ) -> None:
        """Record something that was read as meant, here and at `count - 1` later places."""
        self.weka_outcomes.add(weka)
        self._record(Problem("note", kind, message, hint, *place, weka), count)

    def fault(self, kind: str, place: Place, message: str, *, hint: str, repair: str) -> None:
        """Report something with no one meaning. If this returns, the caller makes the `repair`."""
        if self.survey:
            self._record(Problem("error", kind, message, hint, *place), 1)
        elif self.repair:
            self.counts["repair", kind] += 1
            self._changes.append((place.line or 0, f"{place.within(self.file)}: {message}; repair: {repair}"))
            if len(self._changes) >= _CHANGES_PER_NOTE:
                self._announce_changes()
        else:
            raise self.fatal(kind, place, message, hint=f"{hint} (--repair would {repair})")

    def fatal(self, kind: str, place: Place, message: str, *, hint: str | None) -> DataError:
        """The error for something that reading cannot get past."""
        self.problems.append(Problem("error", kind, message, hint, *place))
        self.counts["error", kind] += 1
        error = FileError(message, hint=hint, where=place.within(self.file))
        error.line = place.line
        return error

    def total(self, severity: str) -> int:
        return sum(count for (level, _), count in self.counts.items() if level == severity)

    def unlisted(self) -> dict[str, int]:
        """How many problems of each kind were counted but not kept."""
        left = Counter[str]()
        for (_, kind), count in self.counts.items():
            left[kind] += count
        return dict(left - Counter(problem.kind for problem in self.problems))

    def announce(self) -> None:
        """Give a note for each kind of remark, and list every repair."""
        for problem in self.problems:
            others = self.counts[problem.severity, problem.kind] - 1
            more = f" ({others:,} more like it)" if others else ""
            hint = f"\n  hint: {problem.hint}" if problem.hint else ""
            note(f"{problem.place.within(self.file)}: {problem.description}{more}{hint}")
        self._announce_changes()

    def _record(self, problem: Problem, count: int) -> None:
        # One bad column must not hide the others, nor thousands of them fill the screen.
        kind, narrower = (
            (problem.kind, None),
            (problem.kind, (problem.attribute if self.survey else None) or ""),
        )
        if self._kept[narrower] < self._keep and self._kept[kind] < 10 * self._keep:
            self._kept.update((kind, narrower))
            self.problems.append(problem)
        self.counts[problem.severity, problem.kind] += count

    def _announce_changes(self) -> None:
        if self._changes:
            note("\n      ".join(change for _, change in sorted(self._changes)))
            self._changes.clear()


def shown(text: str) -> str:
    """A piece of the file, short enough for a message."""
    return repr(text if len(text) <= 60 else f"{text[:57]}...")
