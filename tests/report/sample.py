"""A report with every kind of block, and text that is markup in each output format."""

import numpy as np

from arfftools.report.blocks import (
    Chart,
    Discussion,
    Gallery,
    Grid,
    Listing,
    Matrix,
    Paragraph,
    Picture,
    RankDiagram,
    Series,
    TreeDrawing,
)
from arfftools.report.content import Section
from arfftools.report.model import Report
from arfftools.report.provenance import Provenance

MARKUP = '<b>"x"</b> $y^$ #panic() *é* Ж'


def sample_report(text=MARKUP, *, as_in_version_1=False):
    ramp = np.add.outer(np.arange(40), np.arange(60)).astype(np.uint8) * 2
    curves = [Series(text, [0.0, 0.2, 1.0], [0.0, 0.8, 1.0]), Series("_b", [0.0, 1.0], [0.0, 1.0], "dashed")]
    bars = [Series(name, ["J48", text], [91.5, 80.25], "bars") for name in ("native", "Weka")]
    blocks = [
        Paragraph(text),
        Paragraph("The engines agree.", "good"),
        Grid(["Scheme", text], [[text, "0.96"], ["J48", "12.5%"]], text),
        Chart(curves, text, "rate", "Curves"),
        Chart(bars, "", "accuracy", "Bars"),
        Matrix([[49.0, 1.0], [0.0, 50.5]], [text, "b"], [text, "b"], caption="Confusion"),
        TreeDrawing([-1, 0, 0], ["x", "yes (5.0)", text], ["", "<= 1", "> 1"], "Tree"),
        Listing(f"x <= 1: yes\n{text}", "Model"),
        Gallery([Picture.of(ramp, text), Picture.of(ramp.T.copy(), "turned")], 4, "Pictures"),
        Discussion(text),
    ]
    if not as_in_version_1:
        dots = [Series(name, ["iris", text], [0.9, 0.7], "dots", [0.05, 0.1]) for name in ("J48", text)]
        blocks += [
            Grid(["Data", "J48"], [["[a]", "0.9"], ["*b", "0.7"]], "Marks", [["", "v"]], [(0, 1)]),
            Chart(dots, "", "AUC", "Error bars"),
            RankDiagram(["J48", text, "ZeroR"], [1.25, 1.75, 3.0], 1.17, "Ranks"),
        ]
    origin = Provenance("2027-01-01 00:00 UTC", {"arfftools": "0.1.0"}, {"seed": "1"}, {text: "ab" * 32})
    return Report(text, [Section(text, blocks)], origin, {"accuracy": 0.96}, subtitle="Every block")
