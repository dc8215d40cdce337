"""Compiled kernels on disk. Whatever is wrong with a file or a folder, compiling again mends it."""

import contextlib
import functools
import marshal
import os
import re
import sys
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parents[1]
# No kernel calls into the runtime's threads or its cache, so an edit there outdates none.
_NATIVE_IMPORT = re.compile(
    rb"^from arfftools_native\.(?!runtime\.(?:threads|blas|cache|background)\b)([\w.]+) import", re.MULTILINE
)
_LOADED_LATE = ("compiler/compiling", "vector_instructions")


class KernelFiles:
    """The files of one kernel: one for each set of argument types and each kind of computer."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self._name = f"{function.__module__.removeprefix('arfftools_native.')}.{function.__name__}"
        self._source = Path(function.__code__.co_filename)
        self._stamp = _source_stamp(self._source)  # Now, in case the file is edited while this process runs.

    def exist(self) -> bool:
        """Whether the kernel's present source was ever compiled."""
        return any(f"{self._name}-{self._stamp:08x}" in _kernels_in(folder) for folder in _folders())

    def load(self, variant: str) -> Any:
        """What was saved for `variant`, or None."""
        for folder in _folders():
            with contextlib.suppress(OSError):
                content = (folder / self._file_name(variant)).read_bytes()
                if (
                    content[:4] == _checksum(content[4:])
                    and (found := marshal.loads(content[4:]))[0] == variant
                ):
                    return found[1]
        return None

    def save(self, variant: str, plain_data: Any) -> None:
        content = marshal.dumps((variant, plain_data))
        for folder in _folders():
            with contextlib.suppress(OSError):  # A full disk costs the next run some time, and nothing more.
                folder.mkdir(parents=True, exist_ok=True)
                draft = folder / f"{self._name}.{os.getpid()}.part"
                try:
                    draft.write_bytes(_checksum(content) + content)
                    draft.replace(folder / self._file_name(variant))
                finally:
                    draft.unlink(missing_ok=True)
                for outdated in folder.glob(f"{self._name}-*"):
                    if not outdated.name.startswith(f"{self._name}-{self._stamp:08x}"):
                        outdated.unlink()
                return

    def _file_name(self, variant: str) -> str:
        return f"{self._name}-{self._stamp:08x}-{zlib.crc32(variant.encode()):08x}.kernel"


def _checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4)


def _folders() -> list[Path]:
    """Beside the package, which a read-only image can come with, and then the user's own."""
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        return [Path(chosen, "arfftools")]
    base = os.environ.get("LOCALAPPDATA" if sys.platform == "win32" else "XDG_CACHE_HOME")
    own = Path(base or os.path.expanduser("~/.cache"), "arfftools", f"{zlib.crc32(bytes(_PACKAGE)):08x}")  # noqa: PTH111
    return [_PACKAGE / "__pycache__" / "kernels", own]


@functools.cache
def _kernels_in(folder: Path) -> set[str]:
    with contextlib.suppress(OSError):
        return {name.rpartition("-")[0] for name in os.listdir(folder)}  # noqa: PTH208
    return set()


@functools.cache
def _source_stamp(path: Path) -> int:
    """A checksum of a module and the native modules that it imports, whose subkernels it may call."""
    stamp, queue = 0, [path, *(_PACKAGE / "runtime" / f"{name}.py" for name in _LOADED_LATE)]
    for module in queue:
        checksum, imported = _scanned(module)
        stamp = zlib.crc32(checksum, stamp)
        queue += [each for each in imported if each not in queue]
    return stamp


@functools.cache
def _scanned(module: Path) -> tuple[bytes, list[Path]]:
    source = module.read_bytes()
    names = dict.fromkeys(_NATIVE_IMPORT.findall(source))
    paths = (_PACKAGE.joinpath(*name.decode().split(".")).with_suffix(".py") for name in names)
    return _checksum(source), list(filter(Path.is_file, paths))
