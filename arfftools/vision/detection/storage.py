"""A detector's file."""

import dataclasses
import math
import operator
from collections.abc import Sequence

import numpy as np

from arfftools.core.archive import Archive, open_archive, write_archive
from arfftools.core.atomic import PathLike
from arfftools.vision.detection.template import Template
from arfftools.vision.detection.verifier import Verifier
from arfftools.vision.detection.window import Window
from arfftools_native.arrays import Singles
from arfftools_native.image.convnet import Layer

_KIND, _VERSION = "detector", 1


def write_stages(template: Template, verifier: Verifier | None, path: PathLike) -> None:
    fields = {"window": dataclasses.asdict(template.window), "bias": template.bias, "verifier": None}
    arrays = {"template": template.weights}
    if verifier:
        fields["verifier"] = {"floor": verifier.floor, "strides": [layer.stride for layer in verifier.layers]}
        for depth, layer in enumerate(verifier.layers):
            arrays |= {f"filters{depth}": layer.filters, f"biases{depth}": layer.biases}
    write_archive(Archive(_KIND, _VERSION, fields, arrays), path)


def read_stages(path: PathLike) -> tuple[Template, Verifier | None]:
    with open_archive(path, _KIND, newest_version=_VERSION) as archive:
        window = Window(**{name: operator.index(size) for name, size in archive.fields["window"].items()})
        template = Template(window, _array(archive, "template"), _number(archive.fields["bias"]))
        if template.weights.shape != window.shape:
            raise ValueError("the template does not fit the window")
        if (settings := archive.fields["verifier"]) is None:
            return template, None
        layers = [
            Layer(
                _array(archive, f"filters{depth}"), _array(archive, f"biases{depth}"), operator.index(stride)
            )
            for depth, stride in enumerate(settings["strides"])
        ]
        _check_layers(layers, window)
        return template, Verifier(window, layers, _number(settings["floor"]))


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
