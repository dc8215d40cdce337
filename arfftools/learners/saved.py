"""Saving and loading models: native ones as archives of plain data, and Weka's as its own .model files."""

import importlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, cast, get_args

import numpy as np

from arfftools.core.archive import Archive, open_archive, write_archive
from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError, UsageError
from arfftools.core.learning import Model
from arfftools.core.table import Attribute, AttributeType, Table
from arfftools.learners.stored import Arrays, Fields, Storable, stored_array
from arfftools.learners.weka_engine import WekaModel
from arfftools.learners.weka_files import (
    is_weka_model,
    load_weka_model,
    save_weka_model,
    weka_model_from_bytes,
)

KIND, VERSION = "classifier", 1
# The `Storable` classes that a file may name, and their modules.
STORED_MODELS = {
    "TreeModel": "trees.tree_model",
    "NaiveBayesModel": "bayes.naive_bayes",
    "ZeroRModel": "rules.zero_r",
    "IBkModel": "lazy.ibk",
    "LinearSvmModel": "functions.linear_svm",
    "FilteredModel": "filtered",
}


def save_model(model: Model, path: PathLike) -> None:
    """Write a model that `load_model` reads. One that Weka fitted is a .model file for the Explorer too."""
    if isinstance(model, WekaModel):
        save_weka_model(model, path)
    else:
        write_archive(Archive(KIND, VERSION, *embedded(model)), path)


def load_model(path: PathLike) -> Model:
    """Read a saved model of either kind. Neither can run code of its own."""
    if Path(path).is_file() and is_weka_model(path):
        return load_weka_model(path)
    with open_archive(path, KIND, newest_version=VERSION) as archive:
        return restored(archive.fields, archive.arrays)


def embedded(model: Model, prefix: str = "") -> tuple[Fields, Arrays]:
    """A model as JSON fields and arrays, to be part of another archive. Array names start with `prefix`."""
    name = type(model).__name__
    if isinstance(model, WekaModel):
        state: tuple[Fields, Arrays] = {}, {"content": np.frombuffer(model.content, np.uint8)}
    elif name in STORED_MODELS:
        state = cast(Storable, model).state()
    else:
        raise UsageError(
            f"a model of the {model.engine} engine cannot be saved as plain data",
            hint="fit it with the native or the weka engine",
        )
    fields = {
        "version": VERSION,
        "model": name,
        "scheme": model.scheme,
        "header": header_fields(model.header),
    }
    return {**fields, "state": state[0]}, {prefix + key: array for key, array in state[1].items()}


def restored(fields: Fields, arrays: Arrays, prefix: str = "") -> Model:
    """The model that was `embedded`. Call this inside `open_archive`, which reports damage."""
    if fields["version"] > VERSION:
        raise DataError("a newer arfftools saved this model", hint="upgrade arfftools")
    own = {key.removeprefix(prefix): array for key, array in arrays.items() if key.startswith(prefix)}
    name, header = fields["model"], header_from_fields(fields["header"])
    if name == WekaModel.__name__:
        return weka_model_from_bytes(stored_array(own, "content", np.uint8, None).tobytes(), like=header)
    if header.class_index is None:
        raise ValueError("it has no class")
    stored: type[Storable] = getattr(
        importlib.import_module(f"arfftools.learners.{STORED_MODELS[name]}"), name
    )
    return cast(Model, stored.from_state(header, str(fields["scheme"]), fields["state"], own))


def header_fields(header: Table) -> Fields:
    """A table's header as JSON."""
    attributes = [_attribute_fields(attribute) for attribute in header.attributes]
    return {"relation": header.relation, "attributes": attributes, "class": header.class_index}


def header_from_fields(fields: Fields) -> Table:
    attributes, position = [_attribute(entry) for entry in fields["attributes"]], fields["class"]
    if position is not None and position not in range(len(attributes)):
        raise ValueError("its class is not one of its attributes")
    rows = np.empty((0, len(attributes)))
    return Table(attributes, rows, relation=str(fields["relation"]), class_index=position)


def _attribute_fields(attribute: Attribute) -> dict[str, Any]:
    """The texts of a string attribute are the training data's, and are left out."""
    return {
        "name": attribute.name,
        "type": attribute.type,
        "labels": attribute.labels if attribute.is_nominal else (),
        "date_format": attribute.date_format,
        "weight": attribute.weight,
        "inner": [_attribute_fields(inner) for inner in attribute.inner],
    }


def _attribute(fields: Mapping[str, Any]) -> Attribute:
    if fields["type"] not in get_args(AttributeType):
        raise ValueError(f"{fields['type']!r} is not a type of attribute")
    labels = tuple(map(str, fields["labels"])) if fields["type"] == "nominal" else ()
    inner = tuple(map(_attribute, fields["inner"]))
    return Attribute(
        str(fields["name"]),
        fields["type"],
        labels,
        str(fields["date_format"]),
        float(fields["weight"]),
        inner,
    )
