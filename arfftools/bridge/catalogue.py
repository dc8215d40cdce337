"""Weka's class names, read from its jar without starting Java."""

import functools
import zipfile

from arfftools.bridge import jvm


@functools.cache
def class_names(package: str) -> list[str]:
    """The top-level classes in a package of Weka's and those below it."""
    return [name for name in _all_class_names() if name.startswith(f"{package}.")]


@functools.cache
def _all_class_names() -> list[str]:
    with zipfile.ZipFile(jvm.jars()[0]) as jar:
        files = [name for name in jar.namelist() if name.endswith(".class") and "$" not in name]
    return sorted(name.removesuffix(".class").replace("/", ".") for name in files)
