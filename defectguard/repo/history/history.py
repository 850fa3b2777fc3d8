"""The changes up to a commit, and those of each file and function. Positions count from the newest."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from heapq import heappop, heappush
from itertools import accumulate
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct

from defectguard.repo.changes.patches import Diff, Version
from defectguard.repo.history.commits import DAY, PENDING, WINDOW_DAYS
from defectguard.repo.history.lines import IndexedPatch, Touch, follow
from defectguard.repo.history.pages import SHORT_BLOB, Page, Step, decode_change, decode_steps, make_page
from defectguard.repo.history.rules import Change, as_counted

if TYPE_CHECKING:
    from defectguard.repo.changes.committed import Diffs


class Extent(NamedTuple):
    """How much history was read."""

    commits: int
    changes: int
    fixes: int
    incomplete: int
    since: int
    until: int
    shallow: bool
    redated: bool  # the newest commit's own date cannot be right


class Visit(Struct, frozen=True, gc=False):
    """One change to one file or function."""

    position: int
    change: Change
    churn: int
    created: bool

    @property
    def is_fix(self) -> bool:
        """A fix that wrote a new file or function did not fix it."""
        return bool(self.change.fix) and not self.created


class FileHistory(NamedTuple):
    visits: list[Visit]  # the changes to its logic, newest first
    created_at: int | None  # a position; None for a file older than the history read


class History:
    def __init__(
        self,
        commit: str | None = None,  # None for the time before the first
        time: int = 0,
        pages: Sequence[Page] = (),
        diffs: Diffs | None = None,
        *,
        key: str = "",  # names all that it depends on, for caches of what follows from it
        redated: bool = False,
        pending: Diff | None = None,
    ) -> None:
        self.commit, self.time, self.key = commit, time, key
        self._pages, self._diffs, self._redated, self._pending = pages, diffs, redated, pending
        *self._offsets, self.length = accumulate((len(page.times) for page in pages), initial=0)
        self._oldest = time - WINDOW_DAYS * DAY
        self._changes: dict[int, Change] = {}
        self._steps: dict[str, list[tuple[int, Step]]] = {}
        self._patches: dict[int, IndexedPatch] = {}

    def with_pending(self, diff: Diff) -> History:
        """Uncommitted work takes position 0, and the date of the last commit."""
        breadth = sum(bool(each.churn) for each in diff.footprints)
        change = Change(PENDING, self.commit, PENDING, self.time, "", "", True, None, breadth, False)
        pages = [make_page([change], [diff.footprints], [0], {}), *self._pages]
        key = " ".join([self.key, *map(repr, diff.footprints)])
        return History(
            self.commit, self.time, pages, self._diffs, key=key, redated=self._redated, pending=diff
        )

    def change(self, position: int) -> Change:
        if position not in self._changes:
            page = bisect_right(self._offsets, position) - 1
            self._changes[position] = decode_change(self._pages[page].changes[position - self._offsets[page]])
        return self._changes[position]

    def changes(self) -> list[Change]:
        """All that were read, of which the oldest may lie outside the window."""
        return [decode_change(packed) for page in self._pages for packed in page.changes]

    def diffs(self, positions: Iterable[int]) -> list[Diff]:
        changes = list(map(self.change, positions))
        landed = [each.comparison for each in changes if each.id != PENDING]
        diffs = dict(zip(landed, self._diffs.of(landed), strict=True)) if self._diffs else {}
        if self._pending:
            diffs[PENDING] = self._pending
        return [as_counted(each, diffs[each.comparison]) for each in changes]

    @cached_property
    def extent(self) -> Extent:
        oldest, placed = self._oldest, list(zip(self._offsets, self._pages, strict=True))
        sizes = [
            size
            for page in self._pages
            for time, size in zip(page.times, page.commits, strict=True)
            if size and time >= oldest
        ]
        fixes = [
            offset + index for offset, page in placed for index in page.fixes if page.times[index] >= oldest
        ]
        if any(page.has_side_fixes for page in self._pages):
            fixes = list(set(self.counted(fixes).values()))
        return Extent(
            commits=sum(sizes),
            changes=len(sizes),
            fixes=len(fixes),
            incomplete=sum(page.times[index] >= oldest for page in self._pages for index in page.missing),
            since=min(
                (time for page in self._pages for time in page.times if time >= oldest), default=self.time
            ),
            until=self.time,
            shallow=any(page.is_cut_short for page in self._pages),
            redated=self._redated,
        )

    def counted(self, positions: Iterable[int]) -> dict[int, int]:
        """Those that count, each with the position that stands for it: a cherry-pick's is its original's."""
        changes = {position: self.change(position) for position in positions}
        counted = {
            position: position
            for position, each in changes.items()
            if each.counts and each.time >= self._oldest
        }
        if any(each.side for each in changes.values()):
            originals: dict[int, int] = {}
            for position in sorted(
                counted, key=lambda each: (not changes[each].fix, changes[each].time, -each)
            ):
                change = changes[position]
                for mark in change.marks:
                    original = originals.setdefault(mark, position)
                    if changes[original].side != change.side:
                        counted[position] = counted[original]
        return counted

    def files(self, versions: Collection[Version]) -> list[FileHistory]:
        self._index({path for path, _ in versions})
        return list(map(self._file, versions))

    def touches(self, version: Version, scopes: Sequence[int]) -> list[Touch]:
        """The counted changes to a file's lines, newest first. `scopes` has each line's function."""
        touches = list(follow(version, scopes, self._patches_after))
        counted = self.counted({touch.position for touch in touches})
        kept = [
            touch
            if counted[touch.position] == touch.position
            else touch._replace(position=counted[touch.position])
            for touch in touches
            if touch.position in counted
        ]
        return sorted(kept, key=itemgetter(0))

    def prepare(self, paths: Collection[str]) -> None:
        """Saves `touches` a query to the cache for each of these files."""
        self._index(paths)
        self._read_patches({position for path in paths for position, _ in self._steps[path]})

    def _file(self, version: Version) -> FileHistory:
        steps = list(self._leading_to(version))
        counted, visits, created_at = self.counted(position for position, _ in steps), {}, None
        for position, step in steps:
            if not step.old_blob and self._changes[position].time >= self._oldest:
                created_at = position
            if step.churn and position in counted:
                original = counted[position]
                visits[original] = Visit(original, self._changes[original], step.churn, not step.old_blob)
        return FileHistory([visits[position] for position in sorted(visits)], created_at)

    def _leading_to(self, version: Version) -> Iterator[tuple[int, Step]]:
        """By versions: a reused path inherits nothing, and work that a merge dropped is gone."""
        known = {(version[0], version[1][:SHORT_BLOB])}
        paths: set[str] = set()
        waiting: list[tuple[int, int, str, Step]] = []

        def watch(path: str, after: int) -> None:
            paths.add(path)
            for order, (position, step) in enumerate(self._steps_after(path, after)):
                heappush(waiting, (position, order, path, step))

        watch(version[0], -1)
        while waiting:
            position, _, path, step = heappop(waiting)
            if step.blob and (path, step.blob) in known:
                yield position, step
                old_path = step.renamed_from or path
                known.add((old_path, step.old_blob))
                if old_path not in paths:
                    watch(old_path, position)

    def _index(self, paths: Iterable[str]) -> None:
        wanted: dict[str, list[tuple[int, Step]]] = {path: [] for path in paths if path not in self._steps}
        for offset, page in zip(self._offsets, self._pages, strict=True) if wanted else ():
            for path in page.steps.keys() & wanted.keys():
                wanted[path] += [(offset + step.change, step) for step in decode_steps(page.steps[path])]
        self._steps |= wanted

    def _steps_after(self, path: str, after: int) -> list[tuple[int, Step]]:
        self._index([path])
        steps = self._steps[path]
        return steps[bisect_right(steps, after, key=itemgetter(0)) :]

    def _patches_after(self, path: str, after: int) -> list[tuple[int, IndexedPatch]]:
        positions = dict.fromkeys(position for position, _ in self._steps_after(path, after))
        self._read_patches(positions)
        return [(position, self._patches[position]) for position in positions]

    def _read_patches(self, positions: Iterable[int]) -> None:
        if unread := [position for position in positions if position not in self._patches]:
            self._patches |= zip(
                unread, (IndexedPatch(diff.patch()) for diff in self.diffs(unread)), strict=True
            )
