"""The names of Weka's classes and of its add-ons', read without starting Java."""

import functools

from arfftools.bridge import jvm
from arfftools.bridge.packages import VARIABLE, add_on_classes, classes_in, package_folder
from arfftools.core.scheme import best_match

HOW_TO_ADD = f"set {VARIABLE} to a Weka home that has the package, or to a folder with its zip file"


def class_names(package: str) -> list[str]:
    """The top-level classes in and below a package of Weka's, and the add-ons' that may belong there."""
    added = add_on_classes(package_folder(), with_libraries=False)
    fitting = [name for name in added if name.startswith(f"{package}.") or not name.startswith("weka.")]
    return list(dict.fromkeys([*_in_weka(package), *fitting]))


def add_on_hint(name: str) -> str | None:
    """Which of Weka's official packages has the class with this short or full name, and how to add it."""
    listed = jvm.jars()[0].with_name("pkg_suggestions.csv").read_text("utf-8").split()
    packages = {class_name: package for package, _, class_name in (line.partition(",") for line in listed)}
    if (found := best_match(name.partition("$")[0], packages)) is None:
        return None
    return f"{found.rpartition('.')[2]} is in Weka's add-on package {packages[found]}: {HOW_TO_ADD}"


@functools.cache
def _in_weka(package: str) -> list[str]:
    if package == "weka":
        return [name for name in classes_in(jvm.jars()[0]) if name.startswith("weka.")]
    return [name for name in _in_weka("weka") if name.startswith(f"{package}.")]
