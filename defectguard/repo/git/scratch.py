"""Temporary space, also on a machine whose disk is full or read-only."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import suppress

from defectguard.errors import DefectGuardError

_IN_MEMORY = "/dev/shm"
_AMPLE_BYTES = 64 * 2**20


def scratch_parent() -> str:
    """The usual temporary folder if it has room, or else the one that has the most."""
    room = {}
    for folder in _writable_folders():
        room[folder] = shutil.disk_usage(folder).free
        if room[folder] >= _AMPLE_BYTES:
            break
    if not room:
        raise DefectGuardError("no temporary folder can be written to; set TMPDIR to one that can")
    return max(room, key=room.__getitem__)


def _writable_folders() -> Iterator[str]:
    with suppress(FileNotFoundError):
        if os.access(usual := tempfile.gettempdir(), os.W_OK):
            yield usual
    if os.access(_IN_MEMORY, os.W_OK):
        yield _IN_MEMORY
