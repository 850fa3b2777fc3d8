"""Following lines through a series of patches, by way of renames, merges and moves.

The followed lines are numbered across all files. Each version of a file, named by its path and
blob, has an array that says which followed line each of its own lines stands for. Since versions
rather than commits carry the arrays, both sides of a merge are followed.
"""

from array import array
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from defectguard.repo.changes.patches import Edit, Hunk, Move, Patch

Version = tuple[str, str]
UNFOLLOWED = -1
_MOST_INHERITED_LINES = 100  # a longer deletion is code that is gone, and its history goes with it


class Touch(NamedTuple):
    """A substantive hunk and the followed lines that it changed. `lines` may hold UNFOLLOWED."""

    patch: int
    edit: Edit
    lines: "array[int]"


def number_lines(lengths: Mapping[Version, int]) -> dict[Version, range]:
    ends = accumulate(lengths.values())
    return {
        version: range(end - length, end)
        for (version, length), end in zip(lengths.items(), ends, strict=True)
    }


def follow(
    patches: Sequence[Patch], starts: Mapping[Version, range], scopes: Sequence[int]
) -> Iterator[Touch]:
    """Goes from each edit's new version to its old one, so `patches` come newest first.

    `scopes` gives each followed line's function. Lines deleted inside a function leave their
    history to it; those deleted between two functions leave it to neither.
    """
    versions = {version: array("i", lines) for version, lines in starts.items()}
    uses = Counter((edit.path, edit.blob) for patch in patches for edit in patch.edits)
    for index, patch in enumerate(patches):
        newer = {
            position: versions[edit.path, edit.blob]
            for position, edit in enumerate(patch.edits)
            if (edit.path, edit.blob) in versions
        }
        older = {position: _undo(patch.edits[position], lines, scopes) for position, lines in newer.items()}
        if patch.moves and newer:
            _undo_moves(patch.moves, newer, older)
        for position, lines in newer.items():
            edit = patch.edits[position]
            for hunk in edit.hunks:
                if hunk.substantive:
                    changed = lines[hunk.new_start : hunk.new_start + hunk.new_count]
                    yield Touch(index, edit, changed or array("i", [_enclosing(lines, hunk, scopes)]))
        for edit in patch.edits:
            version = (edit.path, edit.blob)
            uses[version] -= 1
            if not uses[version]:
                versions.pop(version, None)
        for position, lines in older.items():
            edit = patch.edits[position]
            version = (edit.old_path, edit.old_blob)
            if edit.old_blob and uses[version]:
                versions[version] = _filled(versions[version], lines) if version in versions else lines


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


def _undo(edit: Edit, newer: "array[int]", scopes: Sequence[int]) -> "array[int]":
    older = array("i")
    copied = 0
    for hunk in edit.hunks:
        _, old_count, start, count, _ = hunk
        older += newer[copied:start]
        copied = start + count
        if count == old_count:
            older += newer[start:copied]
        elif copied <= len(newer) and 0 < count * 8 >= old_count:
            older.extend([newer[start + step * count // old_count] for step in range(old_count)])
        elif old_count:
            heir = _enclosing(newer, hunk, scopes) if old_count <= _MOST_INHERITED_LINES else UNFOLLOWED
            older += array("i", [heir]) * old_count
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
    for position in {move.new_edit for move in moves} & newer.keys():
        newer[position] = newer[position][:]
    for old_edit, old_start, new_edit, new_start, length in moves:
        if new_edit not in newer and old_edit not in older:
            continue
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
