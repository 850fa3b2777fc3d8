"""From changed lines to hunks: which are substantive, and which only moved or were reformatted."""

import difflib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from defectguard.repo.changes.patches import Change, Edit, Hunk, Move, Patch
from defectguard.text import decode

_HUNK_HEADER = re.compile(rb"\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@[^\n]*")
_COMBINED_HEADER = re.compile(rb"\n@@@+ [^+\n]*\+(\d+),\d+ @@@+[^\n]*")
_SPACE = b" \t\r\f"
_LAYOUT = b"\"',;"  # besides white space, what formatters add, drop or swap
_WRAPPING = b"()\\"
_MOVE_LINES, _MOVE_BYTES, _MOVE_CANDIDATES = 3, 40, 8
_MOST_COMPARISONS = 25_000_000  # difflib is quadratic at worst


class Lines(NamedTuple):
    """One hunk's lines, without white space."""

    old_start: int
    removed: list[bytes]
    new_start: int
    added: list[bytes]


@dataclass
class FileDiff:
    old_path: str
    old_blob: str
    path: str
    blob: str
    hunks: list[Lines]


def parse_hunks(patch: bytes) -> list[Lines]:
    """One file's part of a patch without context."""
    parts = iter(_HUNK_HEADER.split(patch)[1:])
    hunks = []
    for old, old_count, new, new_count, body in zip(parts, parts, parts, parts, parts, strict=True):
        removed, *added = _without_notes(body).translate(None, _SPACE).rstrip(b"\n").split(b"\n+")
        # An empty side names the line before it, and any other its first line.
        old_start, new_start = int(old) - (old_count != b"0"), int(new) - (new_count != b"0")
        hunks.append(Lines(old_start, removed.split(b"\n-")[1:], new_start, added))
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
                    hunks.append(Lines(line - growth, [], line, []))
                side = hunks[-1].added if sign == b"+" else hunks[-1].removed
                side.append(row[parents:].translate(None, _SPACE))
                growth += 1 if sign == b"+" else -1
                adjacent = True
            if b"-" not in row[:parents]:
                line += 1
                adjacent = sign == b"+"
    return hunks


def text_lines(content: bytes) -> list[bytes]:
    return [line.translate(None, _SPACE) for line in decode(content).encode().splitlines()]


def diff_contents(old_content: bytes, new_content: bytes) -> list[Lines]:
    """For what git cannot diff for us: UTF-16, and the work tree, where it would run filters."""
    old, new = text_lines(old_content), text_lines(new_content)
    head = _common_length(old, new)
    tail = _common_length(old[head:][::-1], new[head:][::-1])
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if len(old) * len(new) > _MOST_COMPARISONS:
        return [Lines(head, old, head, new)]  # the search for moved lines still pairs what is unchanged
    return [
        Lines(head + old_start, old[old_start:old_end], head + new_start, new[new_start:new_end])
        for kind, old_start, old_end, new_start, new_end in difflib.SequenceMatcher(
            None, old, new
        ).get_opcodes()
        if kind != "equal"
    ]


def summarise(diffs: Sequence[FileDiff], *, literal: bool = False) -> tuple[list[Change], Patch]:
    """With `literal`, reformatted and moved lines count as changed."""
    reworded = [[literal or not _same_but_for_layout(hunk) for hunk in diff.hunks] for diff in diffs]
    moves = [] if literal else list(_find_moves(diffs, reworded))
    left = {(move.old_edit, move.old_start + step) for move in moves for step in range(move.length)}
    arrived = {(move.new_edit, move.new_start + step) for move in moves for step in range(move.length)}
    changes, edits = [], []
    for index, diff in enumerate(diffs):
        hunks, added, deleted = [], 0, 0
        for hunk, is_reworded in zip(diff.hunks, reworded[index], strict=True):
            new = gone = 0
            if is_reworded:
                new = _count_unmoved(hunk.added, index, hunk.new_start, arrived)
                gone = _count_unmoved(hunk.removed, index, hunk.old_start, left)
            added, deleted = added + new, deleted + gone
            hunks.append(
                Hunk(hunk.old_start, len(hunk.removed), hunk.new_start, len(hunk.added), new + gone > 0)
            )
        renamed_from = diff.old_path if diff.old_path != diff.path else None
        changes.append(Change(diff.path, renamed_from, not diff.old_blob, added, deleted))
        edits.append(Edit(diff.old_path, diff.old_blob, diff.path, diff.blob, hunks))
    return changes, Patch(edits, moves)


def _without_notes(body: bytes) -> bytes:
    return body.replace(b"\n\\ No newline at end of file", b"")


def _common_length(first: Sequence[bytes], second: Sequence[bytes]) -> int:
    differing = (index for index, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))


def _same_but_for_layout(hunk: Lines) -> bool:
    # Formatters add and drop brackets only where they wrap. Elsewhere, brackets are precedence.
    layout = _LAYOUT if len(hunk.removed) == len(hunk.added) else _LAYOUT + _WRAPPING
    removed, added = (b"".join(side).translate(None, layout) for side in (hunk.removed, hunk.added))
    return removed == added


def _count_unmoved(lines: list[bytes], edit: int, start: int, moved: set[tuple[int, int]]) -> int:
    if not moved:
        return len(lines) - lines.count(b"")
    return sum(1 for line, text in enumerate(lines, start) if text and (edit, line) not in moved)


def _find_moves(diffs: Sequence[FileDiff], reworded: list[list[bool]]) -> Iterator[Move]:
    hunks = [
        (index, hunk)
        for index, diff in enumerate(diffs)
        for hunk, is_reworded in zip(diff.hunks, reworded[index], strict=True)
        if is_reworded
    ]
    removed = [text for _, hunk in hunks for text in hunk.removed]
    added = [text for _, hunk in hunks for text in hunk.added]
    runs = list(_matching_runs(removed, added))
    if not runs:
        return
    origins = [(index, hunk.old_start + step) for index, hunk in hunks for step in range(len(hunk.removed))]
    places = [(index, hunk.new_start + step) for index, hunk in hunks for step in range(len(hunk.added))]
    for old, new, length in runs:
        # A run may span hunks, since git pairs stray braces and blank lines inside a moved block.
        first = 0
        for step in range(1, length + 1):
            if step == length or not (_follows(origins, old + step) and _follows(places, new + step)):
                yield Move(*origins[old + first], *places[new + first], step - first)
                first = step


def _follows(places: list[tuple[int, int]], index: int) -> bool:
    edit, line = places[index]
    return places[index - 1] == (edit, line - 1)


def _matching_runs(removed: list[bytes], added: list[bytes]) -> Iterator[tuple[int, int, int]]:
    shared = {text for text in set(removed).intersection(added) if len(text) > 3}
    if not shared:
        return
    candidates: dict[bytes, list[int]] = {text: [] for text in shared}
    for old, text in enumerate(removed):
        if text in shared and len(candidates[text]) < _MOVE_CANDIDATES:
            candidates[text].append(old)
    unclaimed: list[bytes | None] = list(removed)
    resume = 0
    for new, text in enumerate(added):
        if new < resume or text not in shared:
            continue
        length, old = max((_run_length(unclaimed, old, added, new), old) for old in candidates[text])
        if length >= _MOVE_LINES and sum(map(len, added[new : new + length])) >= _MOVE_BYTES:
            yield old, new, length
            unclaimed[old : old + length] = [None] * length
            resume = new + length


def _run_length(removed: list[bytes | None], old: int, added: list[bytes], new: int) -> int:
    length, most = 0, min(len(removed) - old, len(added) - new)
    while length < most and removed[old + length] == added[new + length]:
        length += 1
    return length
