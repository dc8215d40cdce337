"""A detector's file."""

import dataclasses
import math
import operator
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from arfftools.core.archive import Archive, open_archive, write_archive
from arfftools.core.atomic import PathLike
from arfftools.vision.detection.judge import Judge
from arfftools.vision.detection.template import Template, TiltedTemplate
from arfftools.vision.detection.verifier import Verifier
from arfftools.vision.detection.window import Window
from arfftools_native.arrays import Singles
from arfftools_native.image.convnet import Layer

_KIND, _VERSION = "detector", 2  # Version 1 has no tilted templates and no judge.


class Stages(NamedTuple):
    template: Template
    verifier: Verifier | None
    tilted: Sequence[TiltedTemplate]
    judge: Judge | None


def write_stages(stages: Stages, path: PathLike) -> None:
    template, verifier, tilted, judge = stages
    arrays = {"template": template.weights}
    arrays |= {f"tilted{index}": one.template.weights for index, one in enumerate(tilted)}

    def network(stored: Verifier, prefix: str) -> dict[str, Any]:
        for depth, layer in enumerate(stored.layers):
            arrays.update({f"{prefix}filters{depth}": layer.filters, f"{prefix}biases{depth}": layer.biases})
        return {"floor": stored.floor, "strides": [layer.stride for layer in stored.layers]}

    fields = {
        "window": dataclasses.asdict(template.window),
        "bias": template.bias,
        "verifier": verifier and network(verifier, ""),
        "tilted": [{"bias": one.template.bias, "degrees": one.degrees, "floor": one.floor} for one in tilted],
        "judge": judge and {**network(judge.network, "judge."), "mirror": judge.mirror},
    }
    write_archive(Archive(_KIND, _VERSION, fields, arrays), path)


def read_stages(path: PathLike) -> Stages:
    with open_archive(path, _KIND, newest_version=_VERSION) as archive:
        fields = {"tilted": [], "judge": None, **archive.fields}
        window = Window(**{name: operator.index(size) for name, size in fields["window"].items()})
        tilted = [
            TiltedTemplate(
                _template(archive, f"tilted{index}", one["bias"], window),
                _number(one["degrees"]),
                _number(one["floor"]),
            )
            for index, one in enumerate(fields["tilted"])
        ]
        verifier, judge = fields["verifier"], fields["judge"]
        return Stages(
            _template(archive, "template", fields["bias"], window),
            None if verifier is None else _network(archive, "", verifier, window),
            tilted,
            None
            if judge is None
            else Judge(_network(archive, "judge.", judge, window), bool(judge["mirror"])),
        )


def _template(archive: Archive, name: str, bias: float, window: Window) -> Template:
    template = Template(window, _array(archive, name), _number(bias))
    if template.weights.shape != window.shape:
        raise ValueError("the template does not fit the window")
    return template


def _network(archive: Archive, prefix: str, settings: Mapping[str, Any], window: Window) -> Verifier:
    layers = [
        Layer(
            _array(archive, f"{prefix}filters{depth}"),
            _array(archive, f"{prefix}biases{depth}"),
            operator.index(stride),
        )
        for depth, stride in enumerate(settings["strides"])
    ]
    _check_layers(layers, window)
    return Verifier(window, layers, _number(settings["floor"]))


def _check_layers(layers: Sequence[Layer], window: Window) -> None:
    channels, rows, columns = window.shape
    channels += window.cell_size**2
    for layer in layers:
        height, width, inputs, outputs = layer.filters.shape
        fits = 0 < height <= rows and 0 < width <= columns and inputs == channels and layer.stride > 0
        if not fits or layer.biases.shape != (outputs,) or not outputs:
            raise ValueError("the network's layers do not fit together")
        rows, columns, channels = (
            (rows - height) // layer.stride + 1,
            (columns - width) // layer.stride + 1,
            outputs,
        )
    if (rows, columns, channels) != (1, 1, 1):
        raise ValueError("the network does not end in one score")


def _array(archive: Archive, name: str) -> Singles:
    values = archive.arrays[name].astype(np.float32)
    if not np.isfinite(values).all():
        raise ValueError(f"{name} holds values that are not numbers")
    return values


def _number(value: float) -> float:
    if not math.isfinite(value):
        raise ValueError(f"{value} is not a number")
    return float(value)
