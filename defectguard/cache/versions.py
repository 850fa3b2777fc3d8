"""Cache spaces that change whenever the code that fills them does."""

import hashlib
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent


def space_for(package: str, *inputs: str) -> str:
    """A name for values computed by the package or module at this path, from these further inputs."""
    return _digest([_code_digest(package).encode(), *(text.encode() for text in inputs)])


@cache
def _code_digest(package: str) -> str:
    place = _PACKAGE / package
    sources = [*([place] if place.suffix else sorted(place.rglob("*.py"))), _PACKAGE / "text.py"]
    return _digest([sys.version.encode(), *(source.read_bytes() for source in sources)])


def _digest(parts: Iterable[bytes]) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]
