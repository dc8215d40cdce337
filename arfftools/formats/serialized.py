"""Weka's .bsi files, which are Java objects. They are named for what they are, and not loaded."""

from typing import NoReturn

from arfftools.core.atomic import PathLike
from arfftools.core.errors import DataError
from arfftools.formats import text


def refuse(path: PathLike) -> NoReturn:
    opening = next(text.byte_blocks(path, size=64), b"")
    if opening.startswith(b"\xac\xed") and b"weka.core.Instances" not in opening:
        raise DataError(
            "this is a saved Java object such as a Weka model, not data",
            where=text.input_name(path),
            hint="give a model with -l",
        )
    raise DataError(
        "this is Weka's binary form of data (.bsi), a Java object that could run code if it were loaded",
        where=text.input_name(path),
        hint="if you trust it, open it in Weka's Explorer and save it as ARFF",
    )
