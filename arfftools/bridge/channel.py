"""Messages over the two pipes that join a process to its own worker. Arrays cross without being copied."""

import errno
import io
import pickle
import struct

Parts = list[memoryview]

_SIZE = struct.Struct("<Q")
_LARGE = 1 << 16


def pack(message: object) -> Parts:
    buffers: list[pickle.PickleBuffer] = []
    outline = pickle.dumps(message, protocol=5, buffer_callback=buffers.append)
    return [memoryview(outline), *(buffer.raw() for buffer in buffers)]


def unpack(parts: Parts) -> object:
    return pickle.loads(parts[0], buffers=parts[1:])


def send(pipe: io.FileIO, parts: Parts) -> None:
    """Raises EOFError once the other process has gone."""
    sizes = b"".join(_SIZE.pack(size) for size in (len(parts), *map(len, parts)))
    try:
        for unsent in (memoryview(sizes), *parts):
            while unsent:
                unsent = unsent[pipe.write(unsent) :]
    except OSError as error:
        if error.errno in (errno.EPIPE, errno.EINVAL):  # The second is how Windows says it.
            raise EOFError from error
        raise


def receive(pipe: io.FileIO) -> Parts:
    """The next message. Raises EOFError once the other process has gone."""
    (count,) = _SIZE.unpack(_read(pipe, _SIZE.size))
    return [_read(pipe, size) for (size,) in _SIZE.iter_unpack(_read(pipe, count * _SIZE.size))]


def _read(pipe: io.FileIO, size: int) -> memoryview:
    unfilled = content = _room(size)
    while unfilled:
        if not (count := pipe.readinto(unfilled)):
            raise EOFError
        unfilled = unfilled[count:]
    return content


def _room(size: int) -> memoryview:
    """NumPy's memory is much quicker to fill, but a worker is started before NumPy is imported."""
    if size < _LARGE:
        return memoryview(bytearray(size))
    import numpy as np

    return np.empty(size, dtype=np.uint8).data
