"""Parsing what `git diff-tree` says of many commits."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from defectguard.repo.git.command import GitError, lines_of, path_text
from defectguard.repo.git.repository import Objects

LARGEST_PATCH_BYTES = 32 * 2**20
_NAMES = ("-r", "-z", "--raw", "--no-abbrev", "--always", "--root", "-c", "--combined-all-paths")
# The default algorithm pairs stray braces across a long deletion, which hands history to the wrong function.
_PATCHES = ("-p", "-U0", "--histogram", "--full-index", "-M", "-l1000")
_EXACT_RENAMES = ("-M100%",)  # unlike -M, this needs no file contents


class Entry(NamedTuple):
    """One line of git's raw listing, with an old version per parent."""

    old_paths: list[str]
    old_blobs: list[str]
    path: str
    blob: str
    patch_key: bytes


class RawDiff(NamedTuple):
    comparison: str
    parents: list[str]
    entries: list[Entry]
    patch: bytes | None  # None where only names were read


def with_patches(objects: Objects, comparisons: Sequence[str], *options: str) -> Iterator[RawDiff]:
    """Merges come last, read again with context: without it, git hides the line after a deletion."""
    merges = []
    for raw in _read(objects, comparisons, (*_PATCHES, *options)):
        if len(raw.parents) > 1 and raw.patch and b"\n@@@" in raw.patch:
            merges.append(raw.comparison)
        else:
            yield raw
    if merges:
        yield from _read(objects, merges, (*_PATCHES, "-U1", *options))


def names_only(objects: Objects, comparisons: Sequence[str]) -> Iterator[RawDiff]:
    return _read(objects, comparisons, _EXACT_RENAMES)


def _read(objects: Objects, comparisons: Sequence[str], options: Sequence[str]) -> Iterator[RawDiff]:
    marker = os.urandom(16).hex()  # no file can hold it
    layout = f"--format={marker}%P%x00"
    stream = objects.git.stream(
        "diff-tree", "--stdin", *_NAMES, layout, *options, stdin=lines_of(comparisons)
    )
    count = 0
    most = LARGEST_PATCH_BYTES if "-p" in options else sys.maxsize
    for count, text in enumerate(_split_stream(stream, marker.encode(), most), 1):
        if text is None:
            yield from names_only(objects, [comparisons[count - 1]])
            continue
        parents, _, rest = text.partition(b"\0")
        entries, patch = _parse_entries(rest.lstrip(b"\0\n"))
        yield RawDiff(
            comparisons[count - 1], parents.decode().split(), entries, patch if "-p" in options else None
        )
    if count != len(comparisons):
        raise GitError("git failed: a commit is missing from this clone")


def _split_stream(blocks: Iterable[bytes], marker: bytes, most: int = sys.maxsize) -> Iterator[bytes | None]:
    """What follows each marker, or None where that is over `most` bytes, which are then never held."""

    def parts(text: bytearray) -> Iterator[bytes | None]:
        return (part if len(part) <= most else None for part in bytes(text).split(marker)[1:])

    held = bytearray()
    for block in blocks:
        searched = max(len(held) - len(marker), 1)
        held += block
        if (last := held.rfind(marker, searched)) > 0:
            yield from parts(held[:last])
            del held[:last]
        if len(held) > most + 3 * len(marker):
            del held[most + 2 * len(marker) : -len(marker)]  # the end may be the start of the next marker
    yield from parts(held)


def _parse_entries(text: bytes) -> tuple[list[Entry], bytes]:
    entries, position = [], 0

    def field() -> bytes:
        nonlocal position
        start, position = position, text.index(b"\0", position) + 1
        return text[start : position - 1]

    while text.startswith(b":", position):
        about = field().decode()
        parents = about.count(":")
        *words, status = about.lstrip(":").split()
        modes, names = words[: parents + 1], words[parents + 1 :]
        paths = [path_text(field()) for _ in range(parents + 1 if parents > 1 or status[0] == "R" else 1)]
        # Symlinks and submodules have no lines.
        blobs = [name if mode.startswith("100") else "" for mode, name in zip(modes, names, strict=True)]
        key = f"{','.join(names[:-1])}..{names[-1]}".encode()
        if any(blobs):
            entries.append(Entry(paths[:-1] or paths, blobs[:-1], paths[-1], blobs[-1], key))
    return entries, b"\n" + text[position:].lstrip(b"\0")
