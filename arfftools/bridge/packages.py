"""Weka's add-on packages. Those in the folder that ARFFTOOLS_PACKAGES names join Java's class path.

Weka's own package manager is never started, so nothing is downloaded and nothing in that folder changes.
"""

import atexit
import functools
import os
import shutil
import tempfile
import zipfile
from pathlib import Path

from arfftools.core.errors import SetupError

VARIABLE = "ARFFTOOLS_PACKAGES"
_HINT = "name a Weka home, such as ~/wekafiles, or a folder that holds the packages' zip files"


def package_folder() -> str:
    """The folder that has a subfolder for each package, or nothing if no packages were asked for."""
    written = os.environ.get(VARIABLE, "").strip()
    return str(_unpacked(Path(written).expanduser().resolve())) if written else ""


def package_jars(folder: str, *, with_libraries: bool = True) -> list[Path]:
    """A package keeps its own classes at its top, and the libraries that it needs under `lib`."""
    jars = sorted(Path(folder).glob("*/**/*.jar")) if folder else []
    return [jar for jar in jars if with_libraries or "lib" not in jar.relative_to(folder).parts[1:]]


@functools.cache
def add_on_classes(folder: str, *, with_libraries: bool = True) -> list[str]:
    """The full name of each top-level class in the packages."""
    return [name for jar in package_jars(folder, with_libraries=with_libraries) for name in classes_in(jar)]


def classes_in(jar: Path, *, with_nested: bool = False) -> list[str]:
    try:
        with zipfile.ZipFile(jar) as archive:
            classes = [name.removesuffix(".class") for name in archive.namelist() if name.endswith(".class")]
    except zipfile.BadZipFile as error:
        raise SetupError(f"this jar is damaged ({error})", where=jar, hint="install it again") from None
    return sorted(name.replace("/", ".") for name in classes if with_nested or "$" not in name)


@functools.cache
def _unpacked(named: Path) -> Path:
    if (named / "packages").is_dir():
        return named / "packages"
    if not (zips := sorted(named.glob("*.[zZ][iI][pP]"))):
        if not package_jars(str(named)):
            raise SetupError(f"{VARIABLE} names no folder with Weka packages", where=named, hint=_HINT)
        return named
    folder = Path(tempfile.mkdtemp(prefix="arfftools-packages-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    for path in zips:
        try:
            with zipfile.ZipFile(path) as package:
                jars = [name for name in package.namelist() if name.endswith(".jar")]
                package.extractall(folder / path.stem, jars)
        except zipfile.BadZipFile as error:
            raise SetupError(f"this package is damaged ({error})", where=path, hint="copy it again") from None
    return folder
