"""What came of running one scheme on one data set, on both engines."""

from dataclasses import dataclass

# Between them: numeric, nominal and mixed attributes, missing values, 2 to 19 classes, and numeric ones.
SAMPLE = (
    *(
        f"weka/{name}"
        for name in ("breast-cancer", "credit-g", "diabetes", "glass", "labor", "soybean", "vote")
    ),
    *("weka/cpu.with.vendor", "uci/anneal.orig", "uci/zoo"),
)


@dataclass(frozen=True)
class Verdict:
    """`outputs` counts what was compared, such as predictions or cells. `unfinished` says why nothing was."""

    scheme: str
    data_set: str
    same_text: bool = True
    outputs: int = 0
    differing: int = 0
    largest_gap: float = 0.0
    unfinished: str = ""
    excuse: str = ""

    @property
    def agrees(self) -> bool:
        return self.same_text and not self.differing and self.largest_gap <= 1e-6
