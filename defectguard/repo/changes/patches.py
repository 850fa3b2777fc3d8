"""What is kept of a commit. Line numbers here count from 0."""

from typing import NamedTuple

import msgspec
from msgspec import Raw, Struct


class Hunk(NamedTuple):
    old_start: int
    old_count: int
    new_start: int
    new_count: int
    substantive: bool  # neither layout alone nor moved lines alone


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


class Change(Struct, frozen=True, array_like=True, gc=False):
    """The size of an edit, counting substantive lines only."""

    path: str
    renamed_from: str | None
    created: bool
    added: int
    deleted: int


class Commit(Struct, frozen=True, array_like=True, gc=False):
    id: str
    time: int
    author: str  # "name <email>"
    subject: str
    trailers: str
    is_merge: bool
    complete: bool  # False where the clone lacks the contents, so that only names are known
    fix_evidence: str | None
    housekeeping: str | None
    tests_changed: bool
    product_files: int
    changes: list[Change]
    packed_patch: Raw  # decoded only when lines are traced

    def patch(self) -> Patch:
        return _PATCH_DECODER.decode(self.packed_patch)


class Extent(NamedTuple):
    """How much history was read."""

    commits: int
    fixes: int
    incomplete: int
    since: int
    until: int
    shallow: bool
    redated: bool  # the newest commit's own date cannot be right


def pack(patch: Patch) -> Raw:
    return Raw(msgspec.msgpack.encode(patch))


_PATCH_DECODER = msgspec.msgpack.Decoder(Patch)
