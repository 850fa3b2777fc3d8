"""Which hunks change logic, and which only move it or lay it out anew."""

import hashlib
import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from defectguard.repo.changes.comments import STRING
from defectguard.repo.changes.hunks import FileHunks, Lines
from defectguard.repo.changes.moves import find_moves
from defectguard.repo.changes.patches import Diff, Edit, Footprint, Hunk, Move, Patch, pack

_QUOTES, _SEPARATORS, _WRAPPING = b"\"'", b",;", b"()\\"  # what formatters add, drop or swap
_INDENTED_LANGUAGES = (".py", ".pyw", ".gd", ".fs", ".fsx")
_STATEMENT = (
    rb"(?:return|raise|break|continue|pass|yield|await|del|assert|import)\b.*|.*:"
    rb"|[\w.,\[\]\"' ]+ [-+*/|&]?= .*|[\w.]+\(.*\)"
)
_HUNKS_OF_A_SWEEP = 3


def summarise(files: Sequence[FileHunks], *, is_merge: bool = False) -> Diff:
    if is_merge:
        return replace(_diff(files, [[True] * len(file.hunks) for file in files], []), is_merge=True)
    reworded = [[not _same_but_for_layout(hunk) for hunk in file.hunks] for file in files]
    movable = [
        (index, hunk)
        for index, file in enumerate(files)
        for hunk, is_reworded in zip(file.hunks, reworded[index], strict=True)
        if is_reworded
    ]
    moves = list(find_moves(movable))
    diff = _diff(files, list(map(_with_reindented, files, reworded)), moves)
    if any(each.churn for each in diff.footprints):
        return diff
    literal = _diff(files, [list(map(_differs_in_place, file.hunks)) for file in files], [])
    return replace(diff, literal=literal) if any(each.churn for each in literal.footprints) else diff


def _diff(files: Sequence[FileHunks], changed: Sequence[Sequence[bool]], moves: list[Move]) -> Diff:
    left = {(move.old_edit, move.old_start + step) for move in moves for step in range(move.length)}
    arrived = {(move.new_edit, move.new_start + step) for move in moves for step in range(move.length)}
    footprints, edits, fingerprint = [], [], hashlib.blake2b(digest_size=8)
    for index, file in enumerate(files):
        hunks, added, deleted = [], 0, 0
        fingerprint.update(file.path.encode())
        for hunk, is_changed in zip(file.hunks, changed[index], strict=True):
            new = gone = 0
            if is_changed:
                new = _count_unmoved(hunk.added, index, hunk.new_start, arrived)
                gone = _count_unmoved(hunk.removed, index, hunk.old_start, left)
                fingerprint.update(b"".join([*hunk.removed, b"\n", *hunk.added]))
            added, deleted = added + new, deleted + gone
            hunks.append(
                Hunk(hunk.old_start, len(hunk.removed), hunk.new_start, len(hunk.added), new + gone > 0)
            )
        versions = file.old_path, file.old_blob, file.path, file.blob
        footprints.append(Footprint(*versions, added, deleted))
        edits.append(Edit(*versions, hunks))
    return Diff(footprints, pack(Patch(edits, moves)), fingerprint.hexdigest())


def _count_unmoved(lines: list[bytes], edit: int, start: int, moved: set[tuple[int, int]]) -> int:
    if not moved:
        return len(lines) - lines.count(b"")
    return sum(1 for line, text in enumerate(lines, start) if text and (edit, line) not in moved)


def _same_but_for_layout(hunk: Lines) -> bool:
    # Formatters add and drop brackets only where they wrap. Elsewhere, brackets are precedence.
    layout = _QUOTES + _SEPARATORS + (_WRAPPING if _is_rewrapped(hunk) else b"")
    if b"".join(hunk.removed).translate(None, layout) != b"".join(hunk.added).translate(None, layout):
        return False
    old, new = (re.findall(rb"[ ,;]", b"".join(re.findall(STRING, side))) for side in hunk.spaced)
    return old == new


def _is_rewrapped(hunk: Lines) -> bool:
    return len(hunk.removed) - hunk.removed.count(b"") != len(hunk.added) - hunk.added.count(b"")


def _differs_in_place(hunk: Lines) -> bool:
    if _is_rewrapped(hunk):
        return not _same_but_for_layout(hunk)
    old, new = (b"".join(side).translate(None, _QUOTES) for side in (hunk.removed, hunk.added))
    return old != new


def _with_reindented(file: FileHunks, reworded: list[bool]) -> list[bool]:
    """Where indentation is logic, a statement that shifts has changed, unless all levels were rescaled."""
    if not file.path.lower().endswith(_INDENTED_LANGUAGES) or all(reworded):
        return reworded
    shifts = [
        set() if other else set(_shifts(hunk)) for hunk, other in zip(file.hunks, reworded, strict=True)
    ]
    levels = set().union(*shifts)
    scales = {len(new) / len(old) if old else 0 for old, new in levels}
    swaps_tabs = all((b"\t" in old) != (b"\t" in new) for old, new in levels)
    is_sweep = swaps_tabs or len(levels) > 1 or sum(map(bool, shifts)) >= _HUNKS_OF_A_SWEEP
    if is_sweep and len(scales) == 1 and 0 not in scales:
        return reworded
    return [other or bool(shifted) for other, shifted in zip(reworded, shifts, strict=True)]


def _shifts(hunk: Lines) -> Iterator[tuple[bytes, bytes]]:
    """The old and the new indentation of each statement that has another."""
    old, new = (re.findall(rb"\n([ \t]*)(\S.*)", side) for side in hunk.spaced)
    depth = 0
    for (before, _), (after, text) in zip(old, new, strict=False) if len(old) == len(new) else ():
        opened = sum(map(text.count, b"([{")) - sum(map(text.count, b")]}"))
        if before != after and not depth and opened >= 0 and re.fullmatch(_STATEMENT, text.rstrip()):
            yield before, after
        depth = max(depth + opened, 0)
