"""Weka's class names, and which of them a short name means."""

import functools
import zipfile
from collections.abc import Iterable

from arfftools.bridge import jvm


def best_match(name: str, full_names: Iterable[str]) -> str | None:
    """The class that `name` means: `J48`, `trees.J48`, `supervised.Discretize` or a full name.

    Where several share a name, it is the unsupervised filter or the local search, as in Weka's menus.
    """
    *packages, simple_name = name.removeprefix(".").split(".")
    matches = [
        full_name
        for full_name in full_names
        if full_name.endswith(f".{simple_name}") and set(packages) <= set(full_name.split("."))
    ]
    return min(matches, key=lambda match: (".supervised." in match, ".global." in match), default=None)


@functools.cache
def class_names(package: str) -> list[str]:
    """The top-level classes in a package of Weka's and those below it."""
    return [name for name in _all_class_names() if name.startswith(f"{package}.")]


@functools.cache
def _all_class_names() -> list[str]:
    with zipfile.ZipFile(jvm.jars()[0]) as jar:
        files = [name for name in jar.namelist() if name.endswith(".class") and "$" not in name]
    return sorted(name.removesuffix(".class").replace("/", ".") for name in files)
