"""Running the `main` of a Weka class, in a Java of its own, as `java -cp weka.jar` would."""

import io
import os
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial

from arfftools.bridge import jvm
from arfftools.bridge.class_archive import ClassArchive
from arfftools.bridge.error_stream import failure_of_java, failure_of_program, warnings_in, without_noise
from arfftools.bridge.errors import WorkerError
from arfftools.bridge.packages import package_jars
from arfftools.bridge.settings import Settings
from arfftools.core.errors import note

_HELP = {"-h", "-help", "-info", "-synopsis"}
_STACK = "-Xss250m"  # Weka grows, prints and serialises trees by recursion.
_CHUNK = 1 << 16


def run_program(class_name: str, arguments: Sequence[str], settings: Settings) -> Iterator[str]:
    """What the program prints, a part at a time. Its failure is raised, and its warnings become notes."""
    home = jvm.java_home(settings)
    class_path = os.pathsep.join(map(str, (*jvm.jars(), *package_jars(settings.packages))))
    archive = ClassArchive(home, jvm.jars(), ())
    with archive.flags() as archive_flags, tempfile.TemporaryFile() as log:
        command = [
            *archive.java,
            *jvm.flags(settings),
            _STACK,
            "-XX:+DisplayVMOutputToStderr",
            *archive_flags,
        ]
        command += ["-Xlog:disable", "-cp", class_path, class_name, *arguments]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=log, env=settings.environment()
        ) as java:
            try:
                assert java.stdout is not None
                text = io.TextIOWrapper(java.stdout, "utf-8", errors="replace", newline="")
                yield from iter(partial(text.read, _CHUNK), "")
            except BaseException:
                java.kill()
                raise
        log.seek(0)
        printed = log.read().decode(errors="replace")
        if _HELP.intersection(arguments):
            yield without_noise(printed)
            return
        if failure := failure_of_java(printed) or failure_of_program(printed):
            raise failure
        if java.returncode:
            raise WorkerError(
                f"Java ended with status {java.returncode}", hint="`arfftools doctor` checks it"
            )
        archive.save(lambda: None)
    for warning in warnings_in(printed):
        note(f"Weka says: {warning}")
