"""Command lines as Weka's manual writes them, against `java` itself."""

import random
import re
import shlex
import shutil
from pathlib import Path

import pytest

import arfftools
from tests.oracles.plain_java import java_output

PACKAGES = {
    "C": "weka.classifiers",
    "F": "weka.filters",
    "P": "weka.classifiers.evaluation.output.prediction",
}
LINES = [
    line
    for line in Path(__file__).with_name("lines.txt").read_text().splitlines()
    if not line.startswith("#")
]
ODD_HEADER = """@relation 'odd one'
@attribute 'sky cover' {'partly cloudy',"it's wet",50%_ice,é}
@attribute size numeric
@attribute count numeric
@attribute windy {yes,no}
@attribute 'what to do' {'stay in',go,'a "run"'}
@data
""".replace("50%_ice", "'50% ice'")
DATED = """@relation dated
@attribute note string
@attribute day date yyyy-MM-dd
@attribute amount numeric
@data
'two words',2020-01-31,0.0000005
plain,?,-0.0000001
?,1969-07-20,123456.7890125,{2.5}
"""


def odd_rows(count, seed, *, labelled=True):
    """Rows with quotes, missing values and weights."""
    draw, lines = random.Random(seed), []
    for _ in range(count):
        sky, size = draw.randrange(4), draw.gauss(0, 3)
        label = ["'stay in'", "go", """'a "run"'"""][(sky + (size > 0) + (draw.random() < 0.2)) % 3]
        skies = ["'partly cloudy'", '"it\'s wet"', "'50% ice'", "é"]
        cells = [skies[sky], repr(size), str(draw.randrange(9)), draw.choice(["yes", "no"]), label]
        cells = ["?" if draw.random() < 0.07 else cell for cell in cells]
        lines.append(",".join([*cells[:-1], cells[-1] if labelled else "?"]) + ",{2}" * (draw.random() < 0.1))
    return ODD_HEADER + "\n".join(lines) + "\n"


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    for name in ("weather", "iris", "wine", "houses", "baskets", "reviews"):
        arfftools.write(arfftools.sample(name), folder / f"{name}.arff")
    arfftools.write(arfftools.sample("weather"), folder / "weather.csv")
    texts = {
        "odd.arff": odd_rows(90, 1),
        "odd-test.arff": odd_rows(30, 2),
        "unlabelled.arff": odd_rows(8, 3, labelled=False),
        "dated.arff": DATED,
        "costs.txt": "% Rows Columns\n2 2\n0 1\n5 0\n",
    }
    for name, text in texts.items():
        (folder / name).write_text(text, "utf-8")
    java_output(["weka.classifiers.trees.J48", "-t", "weather.arff", "-no-cv", "-d", "saved.model"], folder)
    return folder


def without_times(text):
    return re.sub(r"[\d.]+ ?(seconds|s\b)", "TIME", text).split("\n")


def written(folder, inputs):
    new = (path for path in folder.iterdir() if not (inputs / path.name).exists())
    return {path.name: path.read_text("utf-8", "replace").split("\n") for path in new}


def test_there_are_sixty_lines():
    assert len(set(LINES)) >= 60


@pytest.mark.parametrize("line", LINES)
def test_the_text_and_the_files_are_wekas(line, inputs, tmp_path, cli, monkeypatch):
    engine, *words = shlex.split(re.sub(r"\b([CFP])\.(?=[A-Za-z])", lambda m: PACKAGES[m[1]] + ".", line))
    ours, theirs = (shutil.copytree(inputs, tmp_path / name) for name in ("ours", "theirs"))
    expected = java_output(words, theirs)
    assert expected or written(theirs, inputs)

    monkeypatch.chdir(ours)
    if engine == "native":
        monkeypatch.setenv("ARFFTOOLS_JAVA", str(tmp_path / "no java here"))
    outcome = cli("weka", *words)

    assert outcome.code == 0, outcome.stderr
    assert without_times(outcome.stdout) == without_times(expected)
    assert written(ours, inputs) == written(theirs, inputs)
