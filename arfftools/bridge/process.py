"""One worker process, seen from its parent."""

import io
import os
import queue
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, cast

import arfftools
import arfftools_native
from arfftools.bridge import channel
from arfftools.bridge.error_stream import failure_of_java, warnings_in
from arfftools.bridge.errors import WorkerError
from arfftools.bridge.settings import Settings
from arfftools.core.errors import ArffToolsError

# The worker's own import path comes first, so that no file of the user's stands in for a library. Only our
# two packages are taken from wherever the parent found them.
_BOOTSTRAP = """import gc, sys
gc.disable()
_, root, native_root, *inherited = sys.argv
sys.path += [folder for folder in inherited if folder not in sys.path]
import lazy_loader
sys.path[:0] = root, native_root
import arfftools, arfftools_native
del sys.path[:2]
from arfftools.bridge.serve import main
main()"""
_LONGEST_LOG = 1 << 16


@dataclass(frozen=True)
class Request:
    """A call to make. A stream is answered with a list of its first item; None then asks for each next."""

    function: Callable[..., Any]
    args: tuple[Any, ...]
    kwargs: Mapping[str, Any]
    is_stream: bool = False
    folder: Path = field(default_factory=Path.cwd)


@dataclass(frozen=True)
class Reply:
    value: Any = None
    error: Exception | None = None
    seconds: Mapping[str, float] = field(default_factory=dict)


class WorkerProcess:
    """Starts at once, and serves one request at a time. It ends when its request pipe closes."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._log = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 (It lives as long as the process.)
        self._log_read = 0
        self._is_warming_up = False
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _BOOTSTRAP, *_import_path()],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._log,
            bufsize=0,
            env={**settings.environment(), "OPENBLAS_NUM_THREADS": "1"},
            # Ctrl-C must reach only the parent: pressed at a prompt, it is no reason to lose the worker.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        self._requests = cast(io.FileIO, self._process.stdin)
        self._replies = cast(io.FileIO, self._process.stdout)
        self._inbox: queue.SimpleQueue[channel.Parts | BaseException] = queue.SimpleQueue()
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def warm_up(self) -> None:
        """Have it start Java, without waiting for that. `responds` must be asked next."""
        with suppress(EOFError):
            channel.send(self._requests, channel.pack(Request(bool, (), {})))
        self._is_warming_up = True

    def responds(self) -> bool:
        """Asking is the only sure test: a process that was just killed still looks alive."""
        asked = [] if self._is_warming_up else channel.pack(Request(bool, (), {}))
        self._is_warming_up = False
        try:
            return not self._log.closed and self._exchange(asked).error is None
        except ArffToolsError:
            return False

    def ask(self, request: Request | None) -> Reply:
        return self._exchange(channel.pack(request))

    def _exchange(self, unsent: channel.Parts) -> Reply:
        try:
            if unsent:
                channel.send(self._requests, unsent)
            return cast(Reply, channel.unpack(self._next_reply()))
        except EOFError:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(timeout=2)
            error = self._cause_of_death()
            self.stop()
            raise error from None
        except BaseException:  # Such as Ctrl-C. Weka's work cannot be interrupted, only ended.
            self.stop()
            raise

    def new_warnings(self) -> list[str]:
        """What Weka has printed on its error stream since this was last asked. The worker must be idle."""
        if (size := os.fstat(self._log.fileno()).st_size) == self._log_read:
            return []
        self._log.seek(self._log_read)
        printed = self._log.read(_LONGEST_LOG).decode(errors="replace")
        self._log_read = self._log.seek(size)  # The worker writes at the same position.
        return warnings_in(printed)

    def kill(self) -> None:
        """Safe from any thread: the one that is asking then gets a WorkerError."""
        if self._log.closed:
            return
        with suppress(ProcessLookupError, PermissionError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)

    def stop(self) -> None:
        self.kill()
        self._process.wait()
        self._listener.join(timeout=2)
        self._close_pipes()

    def abandon(self) -> None:
        """Kill it, and leave the rest to the end of this process."""
        self.kill()
        self._process.returncode = -1

    def disown(self) -> None:
        """Let go of a worker that belongs to the process from which this one was forked."""
        self._close_pipes()
        self._process.returncode = 0

    def _listen(self) -> None:
        try:
            while True:
                self._inbox.put(channel.receive(self._replies))
        except BaseException as error:
            self._inbox.put(error)

    def _next_reply(self) -> channel.Parts:
        """Waits in short spells: Ctrl-C cannot break into a read on Windows, nor once polars is imported."""
        while True:
            with suppress(queue.Empty):
                reply = self._inbox.get(timeout=0.1)
                if isinstance(reply, BaseException):
                    raise reply
                return reply

    def _close_pipes(self) -> None:
        for stream in (self._requests, self._replies, self._log):
            stream.close()

    def _cause_of_death(self) -> ArffToolsError:
        self._log.seek(0)
        log = self._log.read().decode(errors="replace").strip()
        last_words = log.rpartition("\n")[2]
        if failure := failure_of_java(log):
            return failure
        code = self._process.returncode or 0
        ending = f"was killed by signal {-code}" if code < 0 else f"ended with status {code}: {last_words}"
        return WorkerError(
            f"the process that runs Weka {ending}",
            hint="try again; the system may have been short of memory. `arfftools doctor` checks the set-up",
        )


def _import_path() -> list[str]:
    """The folders of our two packages, then the parent's import path without the current folder."""
    ours = [Path(package.__path__[0]).parent for package in (arfftools, arfftools_native)]
    inherited = [Path(entry).resolve() for entry in sys.path]
    return [*map(str, ours), *(str(folder) for folder in inherited if folder != Path.cwd().resolve())]
