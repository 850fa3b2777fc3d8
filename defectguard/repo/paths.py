"""Paths as the disk spells them, which is how git reports them."""

import os
from contextlib import suppress
from pathlib import Path


def real_path(path: str | os.PathLike[str], *, strict: bool = False) -> Path:
    """Absolute, without links, and in its stored letter case, which `realpath` finds on Windows alone."""
    anchor, *names = Path(os.path.realpath(path, strict=strict)).parts
    found = Path(anchor)
    for name in names:
        found /= _stored_name(found, name)
    return found


def _stored_name(folder: Path, name: str) -> str:
    may_ignore_case = all(os.path.lexists(folder / each) for each in (name.swapcase(), name))
    if may_ignore_case:
        with suppress(OSError):
            stored = [entry.name for entry in folder.iterdir()]
            if name not in stored:
                return next((each for each in stored if each.casefold() == name.casefold()), name)
    return name
