"""What a change itself wrote: not what it moved or reformatted, nor what a merge took from a parent."""

from collections.abc import Sequence
from typing import NamedTuple

from defectguard.repo.changes.patches import Commit, Patch


class Footprint(NamedTuple):
    """The size of the change to one file."""

    path: str
    old_path: str
    added: int
    deleted: int


def written_lines(patches: Sequence[Patch]) -> dict[str, set[int]]:
    """By path, from 0. A merge has several patches, or several edits of a path in one."""
    written: dict[str, set[int]] = {}
    for patch in patches:
        lines = [
            {
                line
                for h in edit.hunks
                if h.substantive
                for line in range(h.new_start, h.new_start + h.new_count)
            }
            for edit in patch.edits
        ]
        for move in patch.moves:
            lines[move.new_edit].difference_update(range(move.new_start, move.new_start + move.length))
        for edit, some in zip(patch.edits, lines, strict=True):
            written[edit.path] = written.get(edit.path, some) & some
    everywhere = [{edit.path for edit in patch.edits} for patch in patches]
    return {path: some for path, some in written.items() if all(path in paths for paths in everywhere)}


def footprints(sides: Sequence[Commit]) -> list[Footprint]:
    """Of one commit, or of a pending merge that has a draft for each parent."""
    if len(sides) > 1 or sides[0].is_merge:
        return [
            Footprint(path, path, len(lines), 0)
            for path, lines in written_lines([side.patch() for side in sides]).items()
            if lines
        ]
    return [
        Footprint(change.path, change.renamed_from or change.path, change.added, change.deleted)
        for change in sides[0].changes
        if change.added or change.deleted
    ]
