"""Write the eight imbalanced data sets of reports/imbalanced.pdf: python datasets/make_imbalanced.py FOLDER

Four are real sets of the UCI Machine Learning Repository (CC BY 4.0), taken from scikit-learn's copies. Each
is changed: one class stands against all the others, and only some of its rows are kept. The other four are
made up from a seed, and are named so.
"""

import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from sklearn import datasets

import arfftools
from arfftools_native.arrays import Flags, Floats

# Name: the loader, the rare class's number and label, the rows of it that are kept, and the credit.
REAL = {
    "tumours": (
        datasets.load_breast_cancer,
        0,
        "malignant",
        36,
        "Wolberg, Mangasarian, Street and Street (1993)",
    ),
    "wine": (datasets.load_wine, 1, "cultivar 2", 20, "Aeberhard and Forina (1992)"),
    "iris": (datasets.load_iris, 1, "versicolor", 20, "Anderson and Fisher (1936)"),
    "digits": (datasets.load_digits, 8, "eight", 80, "Alpaydin and Kaynak (1998)"),
}
# Name: the rows, the attributes, the share that is rare, and what makes a row rare before noise is added.
MADE_UP: dict[str, tuple[int, int, float, Callable[[Floats], Floats]]] = {
    "synthetic-plane": (800, 12, 0.05, lambda x: x @ np.linspace(1, 0, 12)),
    "synthetic-shell": (700, 6, 0.08, lambda x: (x[:, :4] ** 2).sum(axis=1)),
    "synthetic-corners": (600, 8, 0.10, lambda x: x[:, 0] * x[:, 1] + x[:, 2] / 2),
    "synthetic-rules": (900, 10, 0.06, lambda x: np.maximum(x[:, :2].min(axis=1), x[:, 2:5].min(axis=1))),
}


def write(path: Path, values: Floats, is_rare: Flags, label: str, comment: str) -> None:
    attributes = [arfftools.Attribute(f"x{column + 1}") for column in range(values.shape[1])]
    attributes.append(arfftools.Attribute.nominal("class", ["other", label]))
    table = arfftools.Table(
        attributes, np.column_stack([values, is_rare]), relation=path.stem, comments=[comment]
    )
    arfftools.write(table, path)


def main(folder: Path) -> None:
    random = np.random.RandomState(1)  # The older generator, whose draws NumPy promises never to change.
    for name, (load, rare, label, count, credit) in REAL.items():
        values, classes = load(return_X_y=True)
        kept = classes != rare
        kept[random.choice(np.flatnonzero(classes == rare), count, replace=False)] = True
        comment = f"{credit}. UCI Machine Learning Repository, CC BY 4.0. Classes merged and rows left out."
        write(folder / f"{name}.arff", values[kept], classes[kept] == rare, label, comment)
    for name, (rows, width, share, signal) in MADE_UP.items():
        values = random.normal(size=(rows, width)).round(3)
        noisy = signal(values) + random.normal(0, 0.4 * signal(values).std(), rows)
        write(
            folder / f"{name}.arff",
            values,
            noisy > np.quantile(noisy, 1 - share),
            "rare",
            "Made up from a seed.",
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
