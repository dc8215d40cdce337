"""Which Java runs Weka, with how much memory, and with which add-on packages."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass

from arfftools.bridge import packages
from arfftools.core.errors import UsageError

# These would override the pinned charset, zone and locale, or bring in code from the user's folders.
_UNINHERITED = (
    "JAVA_TOOL_OPTIONS",
    "_JAVA_OPTIONS",
    "JDK_JAVA_OPTIONS",
    "CLASSPATH",
    "WEKA_HOME",
    "PYTHONPATH",
)


@dataclass(frozen=True)
class Settings:
    """Empty stands for the embedded Java, Java's default heap of a quarter of the RAM, and no packages."""

    java_home: str
    heap: str
    packages: str

    @classmethod
    def from_environment(cls) -> Settings:
        written = os.environ.get("ARFFTOOLS_HEAP", "").strip()
        size = re.fullmatch(r"([1-9]\d*) ?([mg])b?", written.lower())
        if written and not size:
            raise UsageError(f"ARFFTOOLS_HEAP cannot be {written!r}", hint="write a size such as 512m or 8g")
        return cls(
            os.environ.get("ARFFTOOLS_JAVA", ""), size[1] + size[2] if size else "", packages.package_folder()
        )

    def environment(self) -> dict[str, str]:
        """The variables for a process that is to run Java with these settings."""
        inherited = {name: value for name, value in os.environ.items() if name not in _UNINHERITED}
        return {**inherited, packages.VARIABLE: self.packages}
