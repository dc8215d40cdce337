"""Which Java runs Weka, and with how much memory."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass

from arfftools.core.errors import UsageError


@dataclass(frozen=True)
class Settings:
    """`java_home` is empty for the embedded Java, and `heap` for Java's default of a quarter of the RAM."""

    java_home: str
    heap: str

    @classmethod
    def from_environment(cls) -> Settings:
        written = os.environ.get("ARFFTOOLS_HEAP", "").strip()
        size = re.fullmatch(r"([1-9]\d*) ?([mg])b?", written.lower())
        if written and not size:
            raise UsageError(f"ARFFTOOLS_HEAP cannot be {written!r}", hint="write a size such as 512m or 8g")
        return cls(os.environ.get("ARFFTOOLS_JAVA", ""), size[1] + size[2] if size else "")
