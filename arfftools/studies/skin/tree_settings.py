"""How InfoGainTree's entropy threshold and depth limit change its size and accuracy."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, cast

import numpy as np

from arfftools.core.learning import Model
from arfftools.core.progress import track
from arfftools.core.table import Table
from arfftools.learners.factory import learner
from arfftools.learners.trees.tree_model import TreeModel
from arfftools.report.blocks import Block, Chart, Grid, Paragraph, Series
from arfftools.studies.skin.blocks import percent
from arfftools_native.trees.binned import BinnedSettings

DEFAULTS = BinnedSettings()

_SETTINGS: Mapping[str, tuple[str, Sequence[float]]] = {
    "entropy": ("-E", (0, 0.2, 0.4, 0.6, 0.8, 0.9)),
    "depth": ("-L", (1, 2, 3, 4, 6, 10)),
}
_AXES = {"entropy": "Entropy threshold, as a share of the root's", "depth": "Depth limit"}


@dataclass(frozen=True)
class Trial:
    """One tree. Its accuracies are on the sampled pixels; that on test pixels is NaN if there are none."""

    value: float
    nodes: int
    train_accuracy: float
    test_accuracy: float


@dataclass(frozen=True)
class SettingsSweep:
    """For each setting, trials of its values with the other setting at its default."""

    trials: Mapping[str, Sequence[Trial]]

    def to_dict(self) -> dict[str, Any]:
        return {setting: list(map(asdict, trials)) for setting, trials in self.trials.items()}

    def blocks(self) -> list[Block]:
        rows = [
            [setting, f"{t.value:g}", f"{t.nodes:,}", percent(t.train_accuracy), percent(t.test_accuracy)]
            for setting, trials in self.trials.items()
            for t in trials
        ]
        caption = "Accuracy on the sampled pixels as one setting changes. The other results use the defaults."
        grid = Grid(["Setting", "Value", "Nodes", "Training pixels", "Test pixels"], rows, caption)
        return [*(_chart(setting, trials) for setting, trials in self.trials.items()), grid]


def stopping_rule(train: Table) -> Paragraph:
    """The default tree's thresholds in words, for pixels of both classes."""
    skin = float(train.class_values().mean())
    root = -sum(share * np.log2(share) for share in (skin, 1 - skin))
    return Paragraph(
        f"The entropy threshold is {DEFAULTS.entropy:g} of the root's entropy. The root has {root:.3f} bits, "
        f"so a node becomes a leaf when its entropy is under {DEFAULTS.entropy * root:.3f} bits, or at depth "
        f"{DEFAULTS.max_depth}. A leaf says skin if most of its training pixels are skin."
    )


def sweep_settings(train: Table, test: Table | None) -> SettingsSweep:
    def trial(option: str, value: float) -> Trial:
        model = cast(TreeModel, learner(f"InfoGainTree {option} {value}", engine="native").fit(train))
        return Trial(value, len(model.tree.test), _accuracy(model, train), _accuracy(model, test))

    return SettingsSweep(
        {
            setting: [trial(option, value) for value in track(values, f"Varying the tree's {setting}")]
            for setting, (option, values) in _SETTINGS.items()
        }
    )


def _accuracy(model: Model, table: Table | None) -> float:
    return np.nan if table is None else float(np.mean(model.predict(table) == table.class_values()))


def _chart(setting: str, trials: Sequence[Trial]) -> Chart:
    values = [trial.value for trial in trials]
    series = [Series("training pixels", values, [100 * trial.train_accuracy for trial in trials], "marked")]
    if not np.isnan(trials[0].test_accuracy):
        series.append(
            Series("test pixels", values, [100 * trial.test_accuracy for trial in trials], "marked")
        )
    return Chart(series, _AXES[setting], "Accuracy, %", f"The effect of the {setting} setting.")
