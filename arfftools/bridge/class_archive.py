"""Java's class-data archive, which spares each start the work of parsing the same classes again.

The first worker lists the classes that a small job loads, and has Java archive them, with all of Weka's
schemes, beside this package's bytecode. Where that folder cannot be written, Java starts without an archive.
"""

import os
import re
import subprocess
import tempfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from arfftools.bridge.packages import classes_in

_FOLDER = Path(__file__).with_name("__pycache__")
_AS_JPYPE_STARTS = "--enable-native-access=ALL-UNNAMED"
_WORTH_ARCHIVING = re.compile(r"weka\.(?!gui|knowledgeflow|experiment|.*pmml)")


class ClassArchive:
    """The archive for one Java, which `java` starts, and for any class path that begins as this one."""

    def __init__(self, java_home: Path, class_path: Sequence[Path], module_flags: Sequence[str]) -> None:
        self.java = [str(java_home / "bin" / "java"), _AS_JPYPE_STARTS, *module_flags]
        self._command = [*self.java, "-cp", os.pathsep.join(map(str, class_path))]
        changed = [path.stat().st_mtime_ns for path in (java_home / "lib", *class_path) if path.exists()]
        self._path = _FOLDER / f"weka-{zlib.crc32(repr((self._command, changed)).encode()):08x}.jsa"
        self._weka_jar = class_path[0]
        self._drafts: Path | None = None

    def exists(self) -> bool:
        return self._path.exists()

    @contextmanager
    def flags(self) -> Iterator[list[str]]:
        """What to start Java with: the archive or, if there is none yet, a list to fill for `save`."""
        if self.exists():
            yield [f"-XX:SharedArchiveFile={self._path}"] if self._path.stat().st_size else []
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
            wekas = classes_in(self._weka_jar, with_nested=True)
            more = "".join(f"{name}\n" for name in wekas if _WORTH_ARCHIVING.match(name))
            listed.write_bytes(whole_lines + b"\n" + more.replace(".", "/").encode())
            dump = ["-Xshare:dump", f"-XX:SharedClassListFile={listed}", f"-XX:SharedArchiveFile={draft}"]
            if subprocess.run([*self._command, *dump], capture_output=True).returncode == 0:
                draft.chmod(0o644)
                with draft.open("r+b") as whole:
                    os.fsync(whole.fileno())  # Java would crash on one that a power cut left half written.
                draft.replace(self._path)
            else:
                self._path.touch()  # An empty archive tells later workers not to try again.
