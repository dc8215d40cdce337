"""Opening inputs and outputs: gzip, the standard streams, and text encodings."""

import codecs
import gzip
import io
import itertools
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any, BinaryIO, TypeGuard, cast

from arfftools.core.atomic import PathLike, atomic_output, open_input
from arfftools.core.errors import DataError, UsageError
from arfftools.core.overwriting import protect

STANDARD_STREAM = "-"
BLOCK_BYTES = 1 << 22

# Real tables shrink up to a few hundred times; gzip cannot do better than 1,030.
MAX_EXPANSION = 500
EXPANSION_CHECKED_FROM = 1 << 28
MAX_DECOMPRESSED_BYTES = 1 << 38

_GZIP_MAGIC = b"\x1f\x8b"
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_ENCODING_HINT = "name its encoding with --encoding, such as latin-1, cp1251 or shift_jis"

_kept_pipes: ContextVar[dict[str, bytes] | None] = ContextVar("kept_pipes", default=None)


def is_path(source: object) -> TypeGuard[PathLike]:
    return isinstance(source, str | os.PathLike)


def is_standard_stream(path: PathLike) -> bool:
    return os.fspath(path) == STANDARD_STREAM


def is_file(path: PathLike) -> bool:
    """False for standard input, pipes and devices."""
    return not is_standard_stream(path) and Path(path).is_file()


def input_name(path: PathLike) -> str:
    """What messages call an input."""
    return "<stdin>" if is_standard_stream(path) else os.fspath(path)


def plain_size(path: PathLike) -> int | None:
    """The bytes that reading will give, where that is known beforehand: not for a pipe or a gzip file."""
    if not is_file(path):
        return None
    with open_input(path) as stream:
        return None if stream.read(2) == _GZIP_MAGIC else os.fstat(stream.fileno()).st_size


@contextmanager
def rereading() -> Iterator[None]:
    """Inside this block standard input and other pipes can be read again: their content is kept in memory."""
    token = _kept_pipes.set({} if (outer := _kept_pipes.get()) is None else outer)
    try:
        yield
    finally:
        _kept_pipes.reset(token)


def opening(path: PathLike, size: int) -> bytes:
    """An input's first bytes, where looking does not use them up."""
    if is_file(path) or (_kept_pipes.get() is not None and (is_standard_stream(path) or Path(path).exists())):
        return next(byte_blocks(path, size=size), b"")
    can_peek = is_standard_stream(path) and hasattr(getattr(sys.stdin, "buffer", None), "peek")
    return cast(io.BufferedReader, sys.stdin.buffer).peek(size) if can_peek else b""


def byte_blocks(path: PathLike, *, size: int = BLOCK_BYTES) -> Iterator[bytes]:
    """The content of a file, or of standard input for "-", decompressed if it is gzip."""
    with ExitStack() as stack:
        stream = _opened(path, stack)
        block = stream.read(max(size, len(_GZIP_MAGIC)))
        if block.startswith(_GZIP_MAGIC):
            yield from _decompressed(_Replay(block, stream), size, input_name(path))
            return
        while block:
            yield block
            block = stream.read(size)


def utf8_blocks(
    path: PathLike,
    *,
    encoding: str | None = None,
    size: int = BLOCK_BYTES,
    on_encoding: Callable[[str, bool], object] = lambda name, marked: None,
) -> Iterator[bytes]:
    """A text input as UTF-8 without a byte-order mark, in blocks that may end in the middle of a line.

    ASCII is the same in UTF-8 and Windows-1252, so it passes untouched until other bytes show which it is.
    `on_encoding` is then told the encoding's name, and whether a byte-order mark came first.
    """
    blocks = byte_blocks(path, size=size)
    for block in blocks:
        if encoding is None and block.isascii():
            yield block
            continue
        while encoding is None and not _sample(block) and (more := next(blocks, b"")):
            block += more
        encoding = _known(encoding) if encoding else _encoding_of(_sample(block) or block, path)
        on_encoding(encoding, block.startswith((codecs.BOM_UTF8, *_UTF16_MARKS)))
        yield from _transcoded(block, blocks, encoding, path)


def read_utf8(path: PathLike, *, encoding: str | None = None) -> bytes:
    """A whole text input as UTF-8."""
    return b"".join(utf8_blocks(path, encoding=encoding))


def read_text(path: PathLike, *, encoding: str | None = None) -> str:
    """A whole text input, with its line ends as they are."""
    return read_utf8(path, encoding=encoding).decode()


@contextmanager
def open_output(path: PathLike) -> Iterator[BinaryIO]:
    """Standard output for "-", or else a file that appears whole or not at all, gzipped if named *.gz."""
    if is_standard_stream(path):
        sys.stdout.flush()
        yield (stream := getattr(sys.stdout, "buffer", None) or cast(BinaryIO, _Printing()))
        stream.flush()
        return
    with atomic_output(path) as stream:
        if Path(path).suffix.lower() != ".gz":
            yield stream
            return
        with gzip.GzipFile("", "wb", compresslevel=4, fileobj=stream, mtime=0) as compressed:
            yield cast(BinaryIO, compressed)


def folder_of(stream: BinaryIO) -> Path | None:
    """Where a large temporary file for this output belongs: on its own disk, or else in the usual place."""
    name = getattr(stream, "name", None)
    return Path(name).parent if isinstance(name, str) and name.endswith(".part") else None


def _opened(path: PathLike, stack: ExitStack) -> BinaryIO:
    kept = None if is_file(path) else _kept_pipes.get()
    if kept is not None and os.fspath(path) in kept:
        return io.BytesIO(kept[os.fspath(path)])
    stream = _standard_input() if is_standard_stream(path) else stack.enter_context(open_input(path))
    return stream if kept is None else io.BytesIO(kept.setdefault(os.fspath(path), stream.read()))


def _standard_input() -> BinaryIO:
    protect(0)  # The shell may have connected it to a file.
    return getattr(sys.stdin, "buffer", None) or io.BytesIO(sys.stdin.read().encode())


class _Printing(io.RawIOBase):
    """Bytes for a standard output that takes only text, as a notebook's does."""

    def __init__(self) -> None:
        self._decoder = codecs.getincrementaldecoder("utf-8")()

    def write(self, content: Any, /) -> int:
        try:
            sys.stdout.write(self._decoder.decode(encoded := bytes(content)))
        except UnicodeDecodeError:
            raise UsageError(
                "standard output takes only text here, and this format is not text",
                hint="write to a file, or choose a format such as CSV",
            ) from None
        return len(encoded)


class _Replay:
    """A stream, which may be a pipe, with its first bytes put back. It counts what is read."""

    def __init__(self, head: bytes, rest: BinaryIO) -> None:
        self._head = head
        self._rest = rest
        self.position = 0

    def read(self, size: int) -> bytes:
        data = self._head[self.position : self.position + size]
        data += self._rest.read(size - len(data))
        self.position += len(data)
        return data


def _decompressed(source: _Replay, size: int, name: str) -> Iterator[bytes]:
    total = 0
    try:
        with gzip.GzipFile(fileobj=cast(BinaryIO, source), mode="rb") as stream:
            while block := stream.read(size):
                total += len(block)
                allowed = max(EXPANSION_CHECKED_FROM, MAX_EXPANSION * source.position)
                if total > min(allowed, MAX_DECOMPRESSED_BYTES):
                    raise DataError(
                        f"the gzip data expands past the limit of {MAX_EXPANSION} times its size"
                        f" or {MAX_DECOMPRESSED_BYTES >> 30} GB",
                        where=name,
                        hint="if you trust the file, decompress it first",
                    )
                yield block
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise DataError(f"the gzip data is damaged: {error}", where=name, hint="fetch it again") from error


def _sample(block: bytes) -> bytes:
    """A start of the block that cuts no character in half. It is empty if that would leave only ASCII."""
    sample = block[:2] if block.startswith(_UTF16_MARKS) else block.rstrip(bytes(range(128, 256)))
    return b"" if sample.isascii() else sample


def _encoding_of(sample: bytes, path: PathLike) -> str:
    from charset_normalizer import from_bytes

    # Tables are not prose. Scoring one character for "mess" leaves the choice to what decodes, UTF-8 first.
    match = from_bytes(
        sample,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=float("inf"),
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise DataError(
            "this is not UTF-8, UTF-16 or Windows-1252 text", where=input_name(path), hint=_ENCODING_HINT
        )
    return _known(match.encoding)


def _known(encoding: str) -> str:
    try:
        "a".encode(encoding)  # Refuses codecs that are not for text, such as zip.
    except (LookupError, UnicodeError) as error:
        raise UsageError(f"{encoding!r} is not a known text encoding", hint=_ENCODING_HINT) from error
    return codecs.lookup(encoding).name


def _transcoded(first: bytes, rest: Iterator[bytes], encoding: str, path: PathLike) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(encoding)()
    try:
        for number, block in enumerate(itertools.chain([first], rest)):
            text = decoder.decode(block)
            block = block if encoding == "utf-8" else text.encode()
            yield block.removeprefix(codecs.BOM_UTF8) if number == 0 else block
        decoder.decode(b"", final=True)
    except UnicodeError as error:
        raise DataError(
            f"this is not {encoding} text throughout: {error}", where=input_name(path), hint=_ENCODING_HINT
        ) from error
