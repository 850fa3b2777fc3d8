"""The standard streams, and writing to files."""

import errno
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, TextIO

from defectguard.errors import DefectGuardError
from defectguard.report.escaping import printable
from defectguard.writing import write_whole


def tell(message: str) -> None:
    """One line on standard error. If nobody listens there, the work goes on."""
    with suppress(OSError):
        _write(sys.stderr, printable(message) + "\n")


def show(text: str, encoding: str | None = None) -> None:
    """Write to standard output, by default in its own encoding."""
    try:
        _write(sys.stdout, text, encoding)
    except OSError as error:
        if not _reader_has_left(error):
            raise DefectGuardError(f"cannot write to standard output: {error.strerror}") from error


def save(pieces: Iterable[str], path: Path) -> None:
    """Replace a file in one step, so that a failure leaves the old one as it was."""
    try:
        write_whole(path, map(str.encode, pieces))
    except OSError as error:
        raise DefectGuardError(f"cannot write {path}: {error.strerror}") from error


def take_for_protocol() -> tuple[BinaryIO, BinaryIO]:
    """Standard input and output, for the caller alone. What others print goes to standard error.

    On Windows a worker that inherits the input hangs at its start while a read is waiting (cpython#78961).
    """
    reader, writer = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return reader, writer


def _reader_has_left(error: OSError) -> bool:
    """As `head` does once it has all it wants. Windows calls that an invalid argument."""
    return isinstance(error, BrokenPipeError) or (sys.platform == "win32" and error.errno == errno.EINVAL)


def _encoding_of(stream: TextIO) -> str:
    """Python gives a pipe on Windows the old code page, but pre-commit, editors and CI logs expect UTF-8."""
    if sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING"):
        return "utf-8"
    return stream.encoding


def _write(stream: TextIO | None, text: str, encoding: str | None = None) -> None:
    if stream is None:  # closed by the caller, as in `2>&-`
        return
    try:
        stream.flush()
        # An unbuffered stream may take only a part of the bytes at a time.
        rest = memoryview(text.encode(encoding or _encoding_of(stream), "backslashreplace"))
        while rest:
            rest = rest[stream.buffer.write(rest) :]
        stream.flush()
    except OSError:
        # Python flushes once more on exit, and would complain there.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        raise
