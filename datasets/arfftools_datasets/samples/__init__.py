"""Small data sets for learning and teaching, each with its origin. `datasets/make_samples.py` writes them."""

from dataclasses import dataclass
from pathlib import Path

_UCI = "UCI Machine Learning Repository, CC BY 4.0; from scikit-learn's copy."
_MADE_UP = "Made up for arfftools by a seeded script."


@dataclass(frozen=True)
class Sample:
    file_name: str
    about: str
    credit: str

    @property
    def path(self) -> Path:
        return Path(__file__).with_name(self.file_name)


SAMPLES = {
    each.path.stem: each
    for each in (
        Sample("weather.arff", "Whether to play, on 14 days.", "The example of Quinlan (1986)."),
        Sample("iris.arff", "Three species of iris, 150 flowers.", f"Anderson and Fisher (1936). {_UCI}"),
        Sample("wine.csv", "The chemistry of 178 wines of three cultivars.", f"Aeberhard and Forina. {_UCI}"),
        Sample(
            "tumours.arff",
            "Cell nuclei of 569 breast tumours, malignant or benign.",
            f"Wolberg, Mangasarian, Street and Street (1993). {_UCI}",
        ),
        Sample("houses.csv", "The prices of 200 houses, in thousands.", _MADE_UP),
        Sample("baskets.arff", "What 300 shoppers bought.", _MADE_UP),
        Sample("reviews.csv", "200 short book reviews, liked or disliked.", _MADE_UP),
    )
}
