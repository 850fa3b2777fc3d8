"""What happened to a few files before a commit, found without reading the whole log.

About one commit in PAGE_COMMITS is a landmark, chosen by its id alone. A page lists, by path, the
commits from one landmark back to the previous one along first parents, with the branches merged on
the way. A page depends only on its landmark, so a cached page is never stale: an amend, a rebase or
another branch just leads to other pages. Commits since the last landmark are read one by one.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from defectguard.cache.store import Store
from defectguard.cache.versions import space_for
from defectguard.repo.changes.committed import read_commits
from defectguard.repo.changes.patches import Commit, Extent
from defectguard.repo.git.command import GitError
from defectguard.repo.git.dates import DAY
from defectguard.repo.git.repository import Objects
from defectguard.repo.history.fix_rule import FixRule, counts_as_work

WINDOW_DAYS = 3 * 365
MOST_COMMITS = 10_000  # the page that reaches this number is the last
PAGE_COMMITS = 128
_WALK_STEP = 256


class Visit(Struct, frozen=True, array_like=True, gc=False):
    """One commit's change to one file."""

    position: int  # in its page, from the newest
    commit: str
    time: int
    complete: bool
    is_work: bool  # it changed more than layout, and is no merge, sweep or housekeeping
    is_fix: bool
    product_files: int
    renamed_from: str | None


class _Landmark(NamedTuple):
    id: str
    time: int


class _Page(Struct, frozen=True, array_like=True, gc=False):
    size: int  # with any commits at the edge of a shallow clone, which the lists leave out
    previous: _Landmark | None
    times: list[int]
    fix_times: list[int]
    incomplete_times: list[int]
    visits: dict[str, Raw]  # decoded only for the paths that are asked for


class _Node(NamedTuple):
    time: int
    parents: list[str]


class _Stretch(NamedTuple):
    """The commits of a page, or those since the last landmark, newest first."""

    previous: _Landmark | None
    ids: list[str]

    @property
    def size(self) -> int:
        return len(self.ids)


_PAGE_DECODER = msgspec.msgpack.Decoder(_Page)
_VISITS_DECODER = msgspec.msgpack.Decoder(list[Visit])


@dataclass(frozen=True)
class Past:
    """A commit and its ancestors of the last WINDOW_DAYS."""

    commit: str | None = None  # None for an empty past
    time: int = 0
    pages: Sequence[_Page] = field(default=(), compare=False)
    redated: bool = False

    def visits(self, path: str) -> list[Visit]:
        """Newest first, through renames."""
        names, visits, oldest = [path], [], self._oldest
        for page in self.pages:
            found: list[Visit] = []
            for name in names:  # which grows on the way
                if name in page.visits:
                    some = _VISITS_DECODER.decode(page.visits[name])
                    found += some
                    names += sorted({visit.renamed_from for visit in some if visit.renamed_from} - {*names})
            if found:
                by_position = {visit.position: visit for visit in reversed(found)}
                visits += sorted(by_position.values(), key=attrgetter("position"))
        return [visit for visit in visits if visit.time >= oldest]

    def extent(self) -> Extent:
        oldest = self._oldest
        times = [time for page in self.pages for time in page.times if time >= oldest]
        return Extent(
            commits=len(times),
            fixes=sum(time >= oldest for page in self.pages for time in page.fix_times),
            incomplete=sum(time >= oldest for page in self.pages for time in page.incomplete_times),
            since=min(times, default=self.time),
            until=self.time,
            shallow=any(len(page.times) < page.size for page in self.pages),
            redated=self.redated,
        )

    @property
    def _oldest(self) -> int:
        return self.time - WINDOW_DAYS * DAY


class Archive:
    """Gives the past of any commit. `fetched` is `Repository.fetched_packs()`."""

    def __init__(
        self,
        objects: Objects,
        fetched: Sequence[str],
        rule: FixRule,
        ignored: Set[str],
        store: Store,
        advance: Callable[[int, int], None],
    ) -> None:
        self._objects, self._rule, self._store, self._advance = objects, rule, store, advance
        self._ignored = ignored
        # What a past depends on, besides its commit and our code.
        self.edition = (
            *objects.edition,
            *sorted(objects.shallow_commits),
            *fetched,
            rule.key,
            *sorted(ignored),
        )
        self._space = space_for("repo", "pages", *self.edition)
        self._nodes: dict[str, _Node] = {}
        self._commits: dict[str, Commit] = {}
        self._merged: dict[str, list[str]] = {}
        self._pages: dict[str, _Page] = {}  # by landmark
        self._single_pages: dict[str, _Page] = {}  # by commit

    def is_fix(self, commit: Commit) -> bool:
        return self._counts(commit) and self._rule.evidence(commit) is not None

    def _counts(self, commit: Commit) -> bool:
        return counts_as_work(commit) and commit.id not in self._ignored

    def commits(self, ids: Sequence[str]) -> list[Commit]:
        if unread := [name for name in dict.fromkeys(ids) if name not in self._commits]:
            read = read_commits(self._objects, unread, self._store, self._advance)
            self._commits |= zip(unread, read, strict=True)
        return [self._commits[name] for name in ids]

    def listed(self, *revisions: str) -> dict[str, list[str]]:
        """The commits that `git rev-list` gives, with their parents."""
        listed = {}
        for row in self._objects.git.run("rev-list", "--timestamp", "--parents", *revisions).splitlines():
            time, name, *parents = row.decode().split()
            self._nodes[name] = _Node(self._objects.dates.of(name, int(time)), parents)
            listed[name] = parents
        return listed

    def pasts(self, commits: Sequence[str | None]) -> Iterator[Past]:
        """None stands for the time before the first commit. All that is new is read in one go."""
        unwritten: dict[str, _Stretch] = {}
        tails = {commit: self._tail(commit) for commit in dict.fromkeys(commits) if commit}
        spines = {
            commit: self._spine(self._node(commit).time, tail, unwritten) for commit, tail in tails.items()
        }
        stretches = [*tails.values(), *unwritten.values()]
        self.commits(self._inside({name: None for stretch in stretches for name in stretch.ids}))
        written = {landmark: self._page(stretch) for landmark, stretch in unwritten.items()}
        self._store.put(self._space, {key: msgspec.msgpack.encode(page) for key, page in written.items()})
        self._pages |= written
        for commit in commits:
            if commit is None:
                yield Past()
            else:
                pages = [
                    *map(self._single_page, tails[commit].ids),
                    *map(self._pages.__getitem__, spines[commit]),
                ]
                yield Past(commit, self._node(commit).time, pages, commit in self._objects.dates.replaced)

    def _spine(self, now: int, tail: _Stretch, unwritten: dict[str, _Stretch]) -> list[str]:
        """The landmarks behind a tail. Those that the cache lacks join `unwritten`."""
        landmarks: list[str] = []
        landmark, count = tail.previous, len(tail.ids)
        while landmark and landmark.time >= now - WINDOW_DAYS * DAY and count < MOST_COMMITS:
            page = unwritten.get(landmark.id) or self._stored_page(landmark.id)
            if page is None:
                page = unwritten[landmark.id] = self._stretch(landmark.id)
            landmarks.append(landmark.id)
            landmark, count = page.previous, count + page.size
        return landmarks

    def _stored_page(self, landmark: str) -> _Page | None:
        if landmark not in self._pages:
            self._pages |= self._store.load(self._space, [landmark], _PAGE_DECODER.decode)
        return self._pages.get(landmark)

    def _tail(self, commit: str) -> _Stretch:
        return _Stretch(self._landmark(commit), []) if _is_landmark(commit) else self._stretch(commit)

    def _landmark(self, commit: str) -> _Landmark:
        return _Landmark(commit, self._node(commit).time)

    def _stretch(self, newest: str) -> _Stretch:
        mainline = [newest]
        while (parents := self._node(mainline[-1]).parents) and not _is_landmark(parents[0]):
            mainline.append(parents[0])
        previous = parents[0] if parents else None
        for index, name in enumerate(mainline):
            if len(self._nodes[name].parents) > 1:
                if name not in self._merged:
                    known = [f"^{previous}"] if previous else []
                    self._merged[name] = list(self.listed("--date-order", f"-n{MOST_COMMITS}", name, *known))
                mainline[index:] = self._merged[name]
                break
        return _Stretch(self._landmark(previous) if previous else None, mainline)

    def _node(self, commit: str) -> _Node:
        if commit not in self._nodes and commit not in self.listed(
            "--first-parent", f"-n{_WALK_STEP}", commit
        ):
            raise GitError(f"git failed: {commit} is not a commit")
        return self._nodes[commit]

    def _inside(self, ids: Iterable[str]) -> list[str]:
        """The commits at the edge of a shallow clone seem to add every file."""
        return [name for name in ids if name not in self._objects.shallow_commits]

    def _single_page(self, commit: str) -> _Page:
        if commit not in self._single_pages:
            self._single_pages[commit] = self._page(_Stretch(None, [commit]))
        return self._single_pages[commit]

    def _page(self, stretch: _Stretch) -> _Page:
        commits = self.commits(self._inside(stretch.ids))
        visits: dict[str, list[Visit]] = {}
        fix_times = []
        for position, commit in enumerate(commits):
            counts, is_fix = self._counts(commit), self.is_fix(commit)
            fix_times += [commit.time] * is_fix
            plain = Visit(
                position, commit.id, commit.time, commit.complete, False, is_fix, commit.product_files, None
            )
            # A merge changes no file of its own accord, but lines are followed through it.
            changed = {edit.path: plain for edit in commit.patch().edits} if commit.is_merge else {}
            for change in commit.changes:
                is_work = counts and change.added + change.deleted > 0
                changed[change.path] = replace(plain, is_work=is_work, renamed_from=change.renamed_from)
            for path, visit in changed.items():
                visits.setdefault(path, []).append(visit)
        return _Page(
            size=len(stretch.ids),
            previous=stretch.previous,
            times=[commit.time for commit in commits],
            fix_times=fix_times,
            incomplete_times=[commit.time for commit in commits if not commit.complete],
            visits={path: Raw(msgspec.msgpack.encode(some)) for path, some in visits.items()},
        )


def _is_landmark(commit: str) -> bool:
    return int(commit[-4:], 16) % PAGE_COMMITS == 0
