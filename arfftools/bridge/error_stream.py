"""Making sense of what Java and Weka print on the error stream."""

import re

from arfftools.bridge.errors import WekaError, WorkerError
from arfftools.core.errors import ArffToolsError, SetupError

_MOST_WARNINGS = 5
# Weka has no home folder here, on purpose. The rest are the lines of a stack trace and of Java's log.
_NOISE = re.compile(r"Unable to create \w|\s+(at |weka\.\S+\(|\.\.\. )|\[[\d.]+s\]\[|\s*$")
_THROWN = re.compile(r'^(?:Exception in thread "\w+" )?(?:\w+\.)+(\w*(?:Exception|Error))\b:? *(.*)', re.M)
_USAGE = re.compile(r"^(?:\w+ options:$|Usage:)", re.M)


def warnings_in(printed: str) -> list[str]:
    """The first few different things that Weka said."""
    lines = (line.strip() for line in printed.splitlines() if not _NOISE.match(line))
    return list(dict.fromkeys(lines))[:_MOST_WARNINGS]


def without_noise(printed: str) -> str:
    return re.sub(r"(?m)^Unable to create \w.*\n", "", printed)


def failure_of_java(printed: str) -> ArffToolsError | None:
    """Why Java itself gave up, if it says so."""
    last_words = printed.strip().rpartition("\n")[2]
    if "Error occurred during initialization of VM" in printed:
        return SetupError(f"Java could not start: {last_words}", hint="check ARFFTOOLS_HEAP")
    if "OutOfMemoryError" in last_words:
        hint = "give Java more with, say, ARFFTOOLS_HEAP=8g, or use fewer rows"
        return WorkerError("Weka ran out of memory", hint=hint)
    return None


def failure_of_program(printed: str) -> WekaError | None:
    """Weka's programs always end with status 0. They print a stack trace, or a reason and their usage."""
    if thrown := _THROWN.search(printed):
        reason = thrown[2] or thrown[1]
    elif usage := _USAGE.search(printed):
        reason = " ".join(without_noise(printed[: usage.start()]).split()) or "these arguments are incomplete"
    elif said := re.search(r"^(?:Weka exception|Error): (.*)", printed, re.M):
        reason = said[1]
    else:
        return None
    reason = re.sub(r"^(Weka exception: |weka\.(?:[a-z]\w*\.)+)", "", reason)
    hint = "add -h after the class's name to list its options"
    if reason.strip() == "Illegal options: -i":
        hint = (
            "leave out -i: older versions of Weka needed it for the figures by class, which are now printed"
        )
    return WekaError(f"Weka failed: {reason}", hint=hint)
