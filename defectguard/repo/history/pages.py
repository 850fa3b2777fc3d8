"""History in pages that list changes by path, so that a few files need not read the whole log.

About one commit in PAGE_COMMITS is a landmark, chosen by its id alone. A landmark's page holds what
landed from it back to the previous one. Each commit since the last landmark has a page of its own.
A page depends only on its commit, so a cached one is never stale: an amend, a rebase or another branch
just leads to other pages.
"""

from collections.abc import Iterable, Mapping, Sequence

import msgspec
from msgspec import Raw, Struct

from defectguard.repo.changes.patches import Footprint
from defectguard.repo.history.rules import Change

PAGE_COMMITS = 128
SHORT_BLOB = 10  # digits: enough to tell one path's versions apart


class Step(Struct, frozen=True, array_like=True, gc=False):
    """One change's edit of one file."""

    change: int  # its position in the page
    blob: str
    old_blob: str
    churn: int
    renamed_from: str | None


class Page(Struct, frozen=True, array_like=True, gc=False):
    """Newest first. What is Raw is decoded only when it is asked for."""

    changes: list[Raw]
    times: list[int]
    commits: list[int]  # how many each change holds
    fixes: list[int]  # positions
    has_side_fixes: bool
    missing: dict[int, str]  # by position, a blob that the clone lacks
    is_cut_short: bool  # by the edge of a shallow clone
    steps: dict[str, Raw]  # by path
    previous: tuple[str, int] | None = None  # the landmark before it, and its time


decode_page = msgspec.msgpack.Decoder(Page).decode
decode_change = msgspec.msgpack.Decoder(Change).decode
decode_steps = msgspec.msgpack.Decoder(list[Step]).decode


def is_landmark(commit: str) -> bool:
    return int(commit[-4:], 16) % PAGE_COMMITS == 0


def make_page(
    changes: Sequence[Change],
    footprints: Iterable[Sequence[Footprint]],
    commits: list[int],
    missing: Mapping[int, str],
    *,
    is_cut_short: bool = False,
) -> Page:
    steps: dict[str, list[Step]] = {}
    for position, some in enumerate(footprints):
        for each in some:
            renamed_from = each.old_path if each.old_path != each.path else None
            step = Step(
                position, each.blob[:SHORT_BLOB], each.old_blob[:SHORT_BLOB], each.churn, renamed_from
            )
            steps.setdefault(each.path, []).append(step)
    return Page(
        changes=[Raw(msgspec.msgpack.encode(change)) for change in changes],
        times=[change.time for change in changes],
        commits=commits,
        fixes=[position for position, change in enumerate(changes) if change.fix],
        has_side_fixes=any(change.fix and change.side for change in changes),
        missing=dict(missing),
        is_cut_short=is_cut_short,
        steps={path: Raw(msgspec.msgpack.encode(some)) for path, some in steps.items()},
    )
