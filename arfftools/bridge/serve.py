"""The worker's side: start Java, then answer requests until the parent goes."""

import gc
import io
import os
import queue
import signal
import sys
import threading
import traceback
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NoReturn, cast

from arfftools.bridge import channel, jvm
from arfftools.bridge.java import plain_error, take_timings
from arfftools.bridge.process import Reply, Request
from arfftools.bridge.settings import Settings
from arfftools.core.errors import ArffToolsError

# Weka grows, prints and serialises trees by recursion. Only the part of a stack that is used costs memory.
_STACK_BYTES = 250 << 20


def main() -> NoReturn:
    requests, replies = _take_over_pipes()
    inbox: queue.SimpleQueue[channel.Parts] = queue.SimpleQueue()
    threading.stack_size(_STACK_BYTES)
    threading.Thread(target=_serve, args=(Settings.from_environment(), inbox, replies), daemon=True).start()
    # Always reading, even in mid-fit, is what notices that the parent has died, however it died.
    try:
        while True:
            inbox.put(channel.receive(requests))
    except EOFError:
        if sys.platform != "win32":
            os.killpg(os.getpid(), signal.SIGKILL)  # Its own group, which includes a Java that is archiving.
        os._exit(0)
    except BaseException:
        _crash()


def _take_over_pipes() -> tuple[io.FileIO, io.FileIO]:
    """Move the channel off the standard streams, so that nothing Java prints or reads can touch it."""
    requests, replies = io.FileIO(os.dup(0), "r"), io.FileIO(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


def _serve(settings: Settings, inbox: queue.SimpleQueue[channel.Parts], replies: io.FileIO) -> NoReturn:
    server = _Server(settings)
    try:
        while True:
            channel.send(replies, server.answer(inbox.get()))
    except BaseException:
        _crash()


def _crash() -> NoReturn:
    traceback.print_exc()
    os._exit(1)


def _rehearse() -> None:
    from arfftools.bridge.doctor import rehearse

    rehearse()


class _Server:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._stream: Iterator[Any] = iter(())
        self._folder = Path()

    def answer(self, parts: channel.Parts) -> channel.Parts:
        try:
            if not jvm.is_running():
                jvm.start(self._settings, rehearse=_rehearse)
                take_timings()
                gc.freeze()  # Collecting is off until here: starting makes many objects and no garbage.
                gc.enable()
            value = self._run(cast(Request | None, channel.unpack(parts)))
            return channel.pack(Reply(value, seconds=take_timings()))
        except Exception as error:
            plain = plain_error(error)
            if not isinstance(plain, ArffToolsError):
                plain.add_note(f"In the Weka worker:\n{traceback.format_exc()}")
            return channel.pack(Reply(error=plain, seconds=take_timings()))

    def _run(self, request: Request | None) -> Any:
        if request is not None:
            self._stream, self._folder = iter(()), request.folder
        os.chdir(self._folder)  # Options may name files, such as a list of stop words.
        try:
            if request is not None:
                value = request.function(*request.args, **request.kwargs)
                if not request.is_stream:
                    return value
                self._stream = value
            return list(islice(self._stream, 1))
        finally:
            os.chdir(sys.prefix)  # Windows will not delete a folder that a process is in.
