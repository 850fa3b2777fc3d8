"""Which hunks change logic, and which only move it or lay it out anew."""

import hashlib
from collections.abc import Sequence

from msgspec.structs import replace

from defectguard.repo.changes.formatting import differs_in_place, same_but_for_layout, with_reindented
from defectguard.repo.changes.hunks import FileHunks
from defectguard.repo.changes.moves import find_moves
from defectguard.repo.changes.patches import Diff, Edit, Footprint, Hunk, Move, Patch, pack
from defectguard.repo.conventions import left_out_as


def summarise(files: Sequence[FileHunks], *, is_merge: bool = False) -> Diff:
    if is_merge:
        return replace(_diff(files, [[True] * len(file.hunks) for file in files], []), is_merge=True)
    reworded = [[not same_but_for_layout(file.path, hunk) for hunk in file.hunks] for file in files]
    movable = [
        (index, hunk)
        for index, file in enumerate(files)
        for hunk, is_reworded in zip(file.hunks, reworded[index], strict=True)
        if is_reworded
    ]
    moves = list(find_moves(movable))
    diff = _diff(files, list(map(with_reindented, files, reworded)), moves)
    if _changes_product(diff) or all(left_out_as(file.path) for file in files):
        return diff
    literal = _diff(files, [[differs_in_place(file.path, hunk) for hunk in file.hunks] for file in files], [])
    return replace(diff, literal=literal) if _changes_product(literal) else diff


def _changes_product(diff: Diff) -> bool:
    """The test that comes with a fix does not say where the fix is."""
    return any(each.churn and not left_out_as(each.path) for each in diff.footprints)


def _diff(files: Sequence[FileHunks], changed: Sequence[Sequence[bool]], moves: list[Move]) -> Diff:
    left: dict[int, set[int]] = {}
    arrived: dict[int, set[int]] = {}
    for move in moves:
        left.setdefault(move.old_edit, set()).update(range(move.old_start, move.old_start + move.length))
        arrived.setdefault(move.new_edit, set()).update(range(move.new_start, move.new_start + move.length))
    footprints, edits, fingerprint = [], [], hashlib.blake2b(digest_size=8)
    for index, file in enumerate(files):
        hunks, added, deleted = [], 0, 0
        fingerprint.update(file.path.encode())
        for hunk, is_changed in zip(file.hunks, changed[index], strict=True):
            new = gone = 0
            if is_changed:
                new = _count_unmoved(hunk.added, hunk.new_start, arrived.get(index))
                gone = _count_unmoved(hunk.removed, hunk.old_start, left.get(index))
                fingerprint.update(b"".join([*hunk.removed, b"\n", *hunk.added]))
            added, deleted = added + new, deleted + gone
            hunks.append(
                Hunk(hunk.old_start, len(hunk.removed), hunk.new_start, len(hunk.added), new + gone > 0)
            )
        versions = file.old_path, file.old_blob, file.path, file.blob
        footprints.append(Footprint(*versions, added, deleted))
        edits.append(Edit(*versions, hunks))
    return Diff(footprints, pack(Patch(edits, moves)), fingerprint.hexdigest())


def _count_unmoved(lines: list[bytes], start: int, moved: set[int] | None) -> int:
    if not moved:
        return len(lines) - lines.count(b"")
    return sum(1 for line, text in enumerate(lines, start) if text and line not in moved)
