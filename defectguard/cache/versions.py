"""Cache spaces that change whenever the code that fills them does."""

import hashlib
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from defectguard.disk import read_file

_PACKAGE = Path(__file__).parent.parent


def space_for(package: str, *inputs: str) -> str:
    """A name for values computed by the package or module at this path, from these further inputs."""
    return _digest([_code_digest(package).encode(), *(text.encode() for text in inputs)])


def installed_packages() -> list[str]:
    """Each with its version, from the names of their folders: importing importlib.metadata is slow."""
    names = []
    for folder in filter(os.path.isdir, sys.path):
        with suppress(OSError):
            names += [name for name in os.listdir(folder) if name.endswith((".dist-info", ".egg-info"))]  # noqa: PTH208
    return sorted(names)


@cache
def _code_digest(package: str) -> str:
    place = _PACKAGE / package
    sources = [str(place)] if place.suffix else _modules_in(place)
    return _digest([sys.version.encode(), *map(read_file, [*sources, str(_PACKAGE / "text.py")])])


def _modules_in(package: Path) -> list[str]:
    found = []
    for folder, subfolders, names in os.walk(package):
        subfolders[:] = set(subfolders) - {"__pycache__"}
        found += [f"{folder}/{name}" for name in names if name.endswith(".py")]
    assert found, f"{package} holds no code, so its key would never change"
    return sorted(found)


def _digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]
