"""Java's class-data archive, which spares each start the work of parsing the same classes again.

The first worker lists the classes that a small job loads, and has Java archive them beside this package's
bytecode. Where that folder cannot be written, Java starts without an archive.
"""

import hashlib
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_FOLDER = Path(__file__).with_name("__pycache__")
_AS_JPYPE_STARTS = "--enable-native-access=ALL-UNNAMED"


class ClassArchive:
    """The archive for one Java, which `java` starts, and for any class path that begins as this one."""

    def __init__(self, java_home: Path, class_path: Sequence[Path], module_flags: Sequence[str]) -> None:
        self.java = [str(java_home / "bin" / "java"), _AS_JPYPE_STARTS, *module_flags]
        self._command = [*self.java, "-cp", os.pathsep.join(map(str, class_path))]
        changed = [path.stat().st_mtime_ns for path in (java_home / "lib", *class_path) if path.exists()]
        key = hashlib.sha256(repr((self._command, changed)).encode()).hexdigest()[:16]
        self._path = _FOLDER / f"weka-{key}.jsa"
        self._drafts: Path | None = None

    @contextmanager
    def flags(self) -> Iterator[list[str]]:
        """What to start Java with: the archive or, if there is none yet, a list to fill for `save`."""
        if self._path.exists():
            use = [f"-XX:SharedArchiveFile={self._path}", "-XX:+VerifySharedSpaces"]  # Ignored if damaged.
            yield use if self._path.stat().st_size else []
            return
        with ExitStack() as stack:
            with suppress(OSError):
                _FOLDER.mkdir(exist_ok=True)
                drafts = tempfile.TemporaryDirectory(dir=_FOLDER, ignore_cleanup_errors=True)
                self._drafts = Path(stack.enter_context(drafts))
            yield [f"-XX:DumpLoadedClassList={self._drafts / 'loaded'}"] if self._drafts else []

    def save(self, rehearse: Callable[[], object]) -> None:
        """If Java is listing its classes, give it a typical job and archive them."""
        if self._drafts is None:
            return
        rehearse()
        listed, draft = self._drafts / "listed", self._drafts / "archive"
        with suppress(OSError):
            whole_lines = (self._drafts / "loaded").read_bytes().rpartition(b"\n")[0]
            listed.write_bytes(whole_lines + b"\n")
            dump = ["-Xshare:dump", f"-XX:SharedClassListFile={listed}", f"-XX:SharedArchiveFile={draft}"]
            if subprocess.run([*self._command, *dump], capture_output=True).returncode == 0:
                draft.replace(self._path)
            else:
                self._path.touch()  # An empty archive tells later workers not to try again.
