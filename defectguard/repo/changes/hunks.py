"""The changed lines of one file, from git's patch or from two contents."""

import difflib
import re
from codecs import BOM_UTF8
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from defectguard.repo.changes.comments import without_comments
from defectguard.text import decode

_HUNK_HEADER = re.compile(rb"\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@[^\n]*")
_COMBINED_HEADER = re.compile(rb"\n@@@+ [^+\n]*\+(\d+),\d+ @@@+[^\n]*")
_SPACE = b" \t\r\f"
_MARKED_LINE = b"\n" + BOM_UTF8
_MOST_COMPARISONS = 25_000_000  # difflib is quadratic at worst


class Lines(NamedTuple):
    """One hunk's lines, without comments and white space."""

    old_start: int
    removed: list[bytes]
    new_start: int
    added: list[bytes]
    spaced: tuple[bytes, bytes]  # both sides with their white space, each line after a line break


@dataclass
class FileHunks:
    old_path: str
    old_blob: str
    path: str
    blob: str
    hunks: list[Lines]


def parse_hunks(path: str, patch: bytes) -> list[Lines]:
    """One file's part of a patch without context."""
    parts = iter(_HUNK_HEADER.split(_without_notes(patch).rstrip(b"\n"))[1:])
    hunks = []
    for old, old_count, new, new_count, body in zip(parts, parts, parts, parts, parts, strict=True):
        removed, sign, added = body.partition(b"\n+")
        # An empty side names the line before it, and any other its first line.
        old_start, new_start = int(old) - (old_count != b"0"), int(new) - (new_count != b"0")
        sides = removed.replace(b"\n-", b"\n"), (sign + added).replace(b"\n+", b"\n")
        hunks.append(_lines(path, old_start, new_start, *sides))
    return hunks


def parse_combined_hunks(patch: bytes, parent: int, parents: int) -> list[Lines]:
    """The change from one parent, out of a merge's patch with context."""
    parts = iter(_COMBINED_HEADER.split(patch)[1:])
    hunks: list[Lines] = []
    growth = 0
    for start, body in zip(parts, parts, strict=True):
        line, adjacent = int(start) - 1, False
        for row in _without_notes(body).strip(b"\n").split(b"\n"):
            sign = row[parent : parent + 1]
            if sign in (b"+", b"-"):
                if not adjacent:
                    hunks.append(Lines(line - growth, [], line, [], (b"", b"")))
                side = hunks[-1].added if sign == b"+" else hunks[-1].removed
                side.append(row[parents:].translate(None, _SPACE))
                growth += 1 if sign == b"+" else -1
                adjacent = True
            if b"-" not in row[:parents]:
                line += 1
                adjacent = sign == b"+"
    return hunks


def diff_contents(path: str, old_content: bytes, new_content: bytes) -> list[Lines]:
    """For what git cannot diff for us, such as UTF-16."""
    old, new = (
        [b"\n" + line for line in decode(content).encode().splitlines()]
        for content in (old_content, new_content)
    )
    head = _common_length(old, new)
    tail = _common_length(old[head:][::-1], new[head:][::-1])
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if len(old) * len(new) > _MOST_COMPARISONS:
        spans = [(0, len(old), 0, len(new))]  # the search for moved lines still pairs what is unchanged
    else:
        spans = [
            code[1:] for code in difflib.SequenceMatcher(None, old, new).get_opcodes() if code[0] != "equal"
        ]
    hunks = []
    for old_start, old_end, new_start, new_end in spans:
        sides = b"".join(old[old_start:old_end]), b"".join(new[new_start:new_end])
        hunks.append(_lines(path, head + old_start, head + new_start, *sides))
    return hunks


def _lines(path: str, old_start: int, new_start: int, old: bytes, new: bytes) -> Lines:
    old, removed = _side(path, old)
    new, added = _side(path, new)
    return Lines(old_start, removed, new_start, added, (old, new))


def _side(path: str, text: bytes) -> tuple[bytes, list[bytes]]:
    if not text:
        return text, []
    code = without_comments(path, text.replace(_MARKED_LINE, b"\n", 1))
    return code, code.translate(None, _SPACE).split(b"\n")[1:]


def _without_notes(body: bytes) -> bytes:
    return body.replace(b"\n\\ No newline at end of file", b"")


def _common_length(first: Sequence[bytes], second: Sequence[bytes]) -> int:
    differing = (index for index, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))
