"""Following one file's lines through a series of patches, by way of renames, merges and moves.

Each version of a file has an array that says which followed line each of its own lines stands for.
Since versions rather than commits carry the arrays, both sides of a merge are followed, and a file
that only reuses a path inherits nothing. No file's result depends on which others are followed.
"""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from defectguard.repo.changes.patches import Edit, Hunk, Move, Patch, Version

UNFOLLOWED = -1
# A longer deletion is code that is gone, and its history goes with it. It often holds whole functions,
# which git shows inside their neighbour by pairing a stray brace.
_MOST_INHERITED_LINES = 20


class Touch(NamedTuple):
    """A substantive hunk and the followed lines that it changed. `lines` may hold UNFOLLOWED."""

    position: int
    edit: Edit
    hunk: Hunk
    lines: "array[int]"


class IndexedPatch:
    def __init__(self, patch: Patch) -> None:
        self.edits = patch.edits
        self.at: dict[str, list[int]] = {}  # by new path
        self.moves: dict[int, list[Move]] = {}  # by either of their edits
        for index, edit in enumerate(patch.edits):
            self.at.setdefault(edit.path, []).append(index)
        for move in patch.moves:
            for index in {move.old_edit, move.new_edit}:
                self.moves.setdefault(index, []).append(move)


# From a path and a position to the patches further on that edit the path, with their positions.
PatchesAfter = Callable[[str, int], Iterable[tuple[int, IndexedPatch]]]


def follow(
    version: Version, scopes: Sequence[int], patches_after: PatchesAfter, start: int = -1
) -> Iterator[Touch]:
    """Goes from each edit's new version to its old one, by rising position.

    `scopes` gives each line's function. Lines deleted inside a function leave their history to it;
    those deleted between two functions leave it to neither.
    """
    versions: dict[Version, array[int]] = {}
    uses: Counter[Version] = Counter()  # by the edits still to come, so that no array outlives its use
    waiting: dict[int, tuple[IndexedPatch, list[int]]] = {}
    positions: list[int] = []
    watched: set[str] = set()

    def reach(version: Version, lines: "array[int]", after: int) -> None:
        if (path := version[0]) not in watched:
            watched.add(path)
            for position, patch in patches_after(path, after):
                if position not in waiting:
                    heappush(positions, position)
                    waiting[position] = patch, []
                for index in patch.at.get(path, ()):
                    waiting[position][1].append(index)
                    uses[path, patch.edits[index].blob] += 1
        if uses[version]:
            versions[version] = _filled(versions[version], lines) if version in versions else lines

    reach(version, array("i", range(len(scopes))), start)
    while versions:
        position = heappop(positions)
        patch, indices = waiting.pop(position)
        edited = {index: (patch.edits[index].path, patch.edits[index].blob) for index in indices}
        newer = {index: versions[each] for index, each in edited.items() if each in versions}
        for each in edited.values():
            uses[each] -= 1
            if not uses[each]:
                versions.pop(each, None)
        older = {index: _undo(patch.edits[index], lines, scopes) for index, lines in newer.items()}
        if patch.moves:
            _undo_moves(
                sorted({move for index in newer for move in patch.moves.get(index, ())}), newer, older
            )
        for index, lines in newer.items():
            yield from _touches(position, patch.edits[index], lines, scopes)
        for index, lines in older.items():
            edit = patch.edits[index]
            if edit.old_blob and lines.tobytes().lstrip(b"\xff"):  # the bytes of UNFOLLOWED
                reach((edit.old_path, edit.old_blob), lines, position)


def reverse(patch: Patch) -> Patch:
    """The patch that undoes this one, for following lines forward in time."""
    edits = [
        Edit(
            edit.path,
            edit.blob,
            edit.old_path,
            edit.old_blob,
            [Hunk(h.new_start, h.new_count, h.old_start, h.old_count, h.substantive) for h in edit.hunks],
        )
        for edit in patch.edits
    ]
    return Patch(
        edits, [Move(m.new_edit, m.new_start, m.old_edit, m.old_start, m.length) for m in patch.moves]
    )


def _touches(position: int, edit: Edit, lines: "array[int]", scopes: Sequence[int]) -> Iterator[Touch]:
    for hunk in edit.hunks:
        if hunk.new_start > len(lines):
            break
        if hunk.substantive:
            changed = lines[hunk.new_start : hunk.new_start + hunk.new_count]
            changed = changed or array("i", [_enclosing(lines, hunk, scopes)])
            if changed.count(UNFOLLOWED) < len(changed):
                yield Touch(position, edit, hunk, changed)


def _undo(edit: Edit, newer: "array[int]", scopes: Sequence[int]) -> "array[int]":
    older = array("i")
    copied = 0
    for hunk in edit.hunks:
        _, old_count, start, count, _ = hunk
        if start > len(newer):
            break
        older += newer[copied:start]
        copied = start + count
        if count == old_count:
            older += newer[start:copied]
        elif old_count - count > _MOST_INHERITED_LINES:
            older += array("i", [UNFOLLOWED]) * old_count
        elif copied <= len(newer) and 0 < count * 8 >= old_count:
            older.extend([newer[start + step * count // old_count] for step in range(old_count)])
        elif old_count:
            older += array("i", [_enclosing(newer, hunk, scopes)]) * old_count
    return older + newer[copied:]


def _enclosing(lines: "array[int]", hunk: Hunk, scopes: Sequence[int]) -> int:
    """The line before a hunk, if the line after it is in the same function."""
    before, after = hunk.new_start - 1, hunk.new_start + hunk.new_count
    if not lines or after > len(lines):
        return UNFOLLOWED
    first, last = lines[max(before, 0)], lines[min(after, len(lines) - 1)]
    return first if min(first, last) >= 0 and scopes[first] == scopes[last] else UNFOLLOWED


def _undo_moves(
    moves: Sequence[Move], newer: dict[int, "array[int]"], older: dict[int, "array[int]"]
) -> None:
    """Hands moved lines back to where they came from, and hides them in `newer`: moving changes nothing."""
    for index in {move.new_edit for move in moves} & newer.keys():
        newer[index] = newer[index][:]
    for old_edit, old_start, new_edit, new_start, length in moves:
        hidden = array("i", [UNFOLLOWED]) * length
        moved = newer[new_edit][new_start : new_start + length] if new_edit in newer else hidden
        if new_edit in newer:
            newer[new_edit][new_start : new_start + length] = hidden[: len(moved)]
        origin = older.setdefault(old_edit, array("i"))
        origin += array("i", [UNFOLLOWED]) * (old_start + length - len(origin))
        origin[old_start : old_start + len(moved)] = moved


def _filled(known: "array[int]", other: "array[int]") -> "array[int]":
    """Where two branches lead to one version, the first to arrive counts and the other fills its gaps."""
    if known == other:
        return known
    shared = min(len(known), len(other))
    filled = [second if first < 0 else first for first, second in zip(known, other, strict=False)]
    return array("i", filled) + known[shared:] + other[shared:]
