"""What is kept of a change's diff. Line numbers here count from 0."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

Version = tuple[str, str]  # a path and a blob


class Hunk(NamedTuple):
    old_start: int
    old_count: int
    new_start: int
    new_count: int
    substantive: bool  # more than comments, layout and moved lines


class Edit(Struct, frozen=True, array_like=True, gc=False):
    """From one version of a source file to the next. An absent version has the blob ""."""

    old_path: str
    old_blob: str
    path: str
    blob: str
    hunks: list[Hunk]


class Move(NamedTuple):
    """Lines that left one edit and arrived in another, or elsewhere in the same."""

    old_edit: int
    old_start: int
    new_edit: int
    new_start: int
    length: int


class Patch(Struct, frozen=True, array_like=True, gc=False):
    edits: list[Edit]
    moves: list[Move]


class Footprint(Struct, frozen=True, array_like=True, gc=False):
    """The size of an edit, counting lines of logic only."""

    old_path: str
    old_blob: str
    path: str
    blob: str
    added: int
    deleted: int

    @property
    def churn(self) -> int:
        return self.added + self.deleted


class Diff(Struct, frozen=True, array_like=True, gc=False):
    """A merge's has an edit for each parent, and only of the files that differ from all of them."""

    footprints: list[Footprint]
    packed_patch: Raw  # decoded only when lines are followed; empty where only names are known
    fingerprint: str = ""  # the same for a cherry-pick
    is_merge: bool = False
    missing: str = ""  # a blob that this clone lacks, without which only names are known
    # Where order or punctuation is all that changed: the diff as it counts if that was the bug.
    literal: "Diff | None" = None

    def patch(self) -> Patch:
        return _PATCH_DECODER.decode(self.packed_patch)


def pack(patch: Patch) -> Raw:
    return Raw(msgspec.msgpack.encode(patch))


def written_lines(patches: Sequence[Patch]) -> dict[str, set[int]]:
    """By path: not what the change moved or reformatted, nor what a merge took from a parent."""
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


def own_footprints(sides: Sequence[Diff]) -> list[Footprint]:
    """Of the files in which one change wrote or deleted logic. A pending merge has a side for each parent."""
    footprints = sides[0].footprints
    if len(sides) > 1 or sides[0].is_merge:
        written = written_lines([side.patch() for side in sides])
        first = {each.path: each for each in reversed(footprints) if each.path in written}
        footprints = [replace(first[path], added=len(written[path]), deleted=0) for path in sorted(first)]
    return [each for each in footprints if each.churn]


_PATCH_DECODER = msgspec.msgpack.Decoder(Patch)
