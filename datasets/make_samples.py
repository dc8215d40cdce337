"""Write the sample data that ships. The public sets come from scikit-learn's copies; the rest is made up."""

import csv
from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np
from sklearn import datasets

import arfftools
from arfftools import Attribute, Table
from arfftools_datasets.samples import SAMPLES

_WEATHER = "ssorrrossrsoor", "hhhmcccmcmmmhm", "hhhhnnnhnnnhnh", "ftfffttfffttft", "nnyyynynyyyyyn"
_WEATHER_LABELS = {
    "outlook": ("sunny", "overcast", "rainy"),
    "temperature": ("hot", "mild", "cool"),
    "humidity": ("high", "normal"),
    "windy": ("true", "false"),
    "play": ("yes", "no"),
}
_MEALS = (
    ("bread", "butter", "jam"),
    ("pasta", "tomatoes", "cheese"),
    ("tea", "milk", "biscuits"),
    ("apples",),
)
_PRAISE = (
    "a joy to read",
    "well written",
    "hard to put down",
    "funny and moving",
    "never dull",
    "not bad at all",
)
_BLAME = (
    "a chore to read",
    "badly written",
    "hard to finish",
    "slow and dull",
    "never funny",
    "not good at all",
)
_PARTS = ("The story", "The first half", "The ending", "This book", "The last chapter", "Most of it")


def main() -> None:
    rng = np.random.default_rng(1)
    attributes = [Attribute.nominal(*pair) for pair in _WEATHER_LABELS.items()]
    initials = ([label[0] for label in each.labels] for each in attributes)
    columns = [list(map(own.index, column)) for own, column in zip(initials, _WEATHER, strict=True)]
    _write_arff("weather", Table(attributes, np.transpose(columns)))
    _write_arff("iris", _public(datasets.load_iris(), "species"))
    _write_arff("tumours", _public(datasets.load_breast_cancer(), "diagnosis"))
    wine, grapes = datasets.load_wine(), ("first", "second", "third")
    names = [name.replace("od280/od315_of_diluted_wines", "od_ratio") for name in wine.feature_names]
    rows = ([*(f"{x:g}" for x in row), grapes[at]] for row, at in zip(wine.data, wine.target, strict=True))
    _write_csv("wine", [*names, "cultivar"], rows)
    _write_arff("baskets", _baskets(rng))
    _write_csv("houses", ["area", "rooms", "age", "district", "price"], _houses(rng))
    _write_csv("reviews", ["review", "verdict"], _reviews(rng))


def _public(bunch, class_name: str) -> Table:
    attributes = [Attribute(name.removesuffix(" (cm)").replace(" ", "_")) for name in bunch.feature_names]
    target = Attribute.nominal(class_name, map(str, bunch.target_names))
    return Table([*attributes, target], np.column_stack([bunch.data, bunch.target]))


def _baskets(rng: np.random.Generator, rows: int = 300) -> Table:
    plans = [rng.random((rows, 1)) < 0.35 for _ in _MEALS]
    bought = np.hstack(
        [rng.random((rows, len(meal))) < 0.05 + 0.85 * plan for meal, plan in zip(_MEALS, plans, strict=True)]
    )
    attributes = [Attribute.nominal(item, ["yes"]) for meal in _MEALS for item in meal]
    return Table(attributes, np.where(bought, 0, np.nan))


def _houses(rng: np.random.Generator) -> Iterable[Sequence[object]]:
    for _ in range(200):
        area, age, district = int(rng.integers(35, 220)), int(rng.integers(90)), int(rng.integers(3))
        price = area * (1.6, 2.2, 3.4)[district] - 0.6 * age + 60 + rng.normal(0, 18)
        rooms = max(1, round(area / 30 + rng.normal(0, 0.6)))
        yield area, rooms, age, ("village", "suburb", "centre")[district], round(price, 1)


def _reviews(rng: np.random.Generator) -> Iterable[Sequence[object]]:
    for _, liked in product(range(100), (True, False)):
        remarks = [rng.choice(_PRAISE if liked == (rng.random() < 0.85) else _BLAME) for _ in range(3)]
        parts = rng.choice(_PARTS, 3, replace=False)
        yield (
            " ".join(f"{part} is {remark}." for part, remark in zip(parts, remarks, strict=True)),
            "liked" if liked else "disliked",
        )


def _write_arff(name: str, table: Table) -> None:
    sample = SAMPLES[name]
    arfftools.write(
        table.replace(relation=name, comments=[f" {sample.about}", f" {sample.credit}"]), sample.path
    )


def _write_csv(name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with SAMPLES[name].path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream, lineterminator="\n").writerows([header, *rows])


if __name__ == "__main__":
    main()
