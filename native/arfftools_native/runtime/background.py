"""Compiling kernels into the cache in a second process, while this one gets on with its job.

The second process ends when it has been idle for a moment, and this one waits for it before exiting. It is
only ever a head start: whatever it fails to deliver is compiled here, if it is needed.
"""

import atexit
import concurrent.futures.thread  # noqa: F401  numba needs it, and Python will not import it while exiting.
import contextlib
import os
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any

from arfftools_native.runtime.threads import core_count

READY = b"ready\n"

_IDLE_SECONDS = 3
# It takes this process's import path before it imports anything, since -c puts the current folder first.
_PROGRAM = "import sys; sys.path[:] = sys.argv[1:]; import arfftools_native.runtime.serving as s; s.serve()"


class Orders:
    """The kernels that are still to be compiled. Each is a line for the second process.

    That takes the longest first. Rather than stand idle, this process takes some too.
    """

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._waiting: dict[str, tuple[int, Callable[[], object]]] = {}
        self._in_hand: str | None = None
        self._process: subprocess.Popen[bytes] | None = None
        self._has_failed = not sys.executable or hasattr(sys, "frozen")

    def __contains__(self, line: str) -> bool:
        with self._changed:
            return line in self._waiting or line == self._in_hand

    def can_be_taken(self) -> bool:
        return core_count() > 1 and not self._has_failed

    def are_done(self) -> bool:
        with self._changed:
            return not self._waiting and self._in_hand is None

    def add(self, line: str, length: int, compile_here: Callable[[], object]) -> None:
        with self._changed:
            if self._process is None and not self._has_failed:
                self._start()
            if not self._has_failed:
                self._waiting[line] = length, compile_here
                self._changed.notify_all()

    def withdraw(self, line: str) -> None:
        """Return when the second process has either finished this kernel or will never start it."""
        with self._changed:
            self._waiting.pop(line, None)
        self._work_until(lambda: self._in_hand != line, min)

    def finish(self) -> None:
        """Leave the cache complete for the next run, and no process behind."""
        with contextlib.suppress(BaseException):  # The job is done, so a signal only cuts this short.
            self._work_until(self.are_done, max)
        if process := self._process:
            process.kill()
            process.wait()

    def _work_until(self, is_done: Callable[[], bool], pick: Callable[..., str]) -> None:
        while True:
            with self._changed:
                if is_done():
                    return
                if not self._waiting:
                    self._changed.wait(0.1)  # In short spells, so that Ctrl-C gets in on Windows.
                    continue
                _, compile_here = self._waiting.pop(pick(self._waiting, key=self._length))
            compile_here()

    def _length(self, line: str) -> int:
        return self._waiting[line][0]

    def _start(self) -> None:
        try:
            self._process = subprocess.Popen(
                [sys.executable, "-c", _PROGRAM, *map(str, sys.path)],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},  # BLAS's threads spin for a while at first.
            )
            threading.Thread(target=self._supervise, args=[self._process], daemon=True).start()
        except (OSError, RuntimeError):
            self._has_failed = True

    def _supervise(self, process: Any) -> None:
        with process, contextlib.suppress(OSError):
            for _ in filter(READY.__eq__, process.stdout):
                with self._changed:
                    self._in_hand = None
                    self._changed.notify_all()
                    if not self._changed.wait_for(lambda: self._waiting, _IDLE_SECONDS):
                        self._process = None
                        process.kill()  # Closing its input would not do, if a fork of this process holds it.
                        return
                    self._in_hand = line = max(self._waiting, key=self._length)
                    del self._waiting[line]
                process.stdin.write(f"{line}\n".encode())
        with self._changed:  # Ctrl-C ends it too, and then nobody wants to wait for the rest.
            self._has_failed, self._in_hand = True, None
            self._waiting.clear()
            self._changed.notify_all()


orders = Orders()
atexit.register(orders.finish)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: Orders.__init__(orders))  # They stay the parent's.
