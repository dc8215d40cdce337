"""Weka's command line, run by `java` with nothing of ours in between."""

import os
import subprocess

from arfftools.bridge import jvm
from arfftools.bridge.settings import Settings

_PINNED = ("-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "-Duser.timezone=UTC", "-Duser.language=en")
_NO_HOME = (f"-DWEKA_HOME={os.devnull}", "-Dweka.packageManager.loadPackages=false")


def java_command(*flags):
    java = jvm.java_home(Settings("", "", "")) / "bin" / "java"
    return [str(java), *_PINNED, *_NO_HOME, *flags, "-cp", os.pathsep.join(map(str, jvm.jars()))]


def java_output(words, folder):
    command = [*java_command("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"), *words]
    return subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", check=True).stdout
