"""The history of any commit, from the pages that the cache has and those that must be written."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from itertools import chain

import msgspec
from msgspec.structs import replace

from defectguard.cache.store import Store
from defectguard.cache.versions import space_for
from defectguard.repo.changes.committed import Diffs
from defectguard.repo.changes.patches import Diff
from defectguard.repo.git.repository import Objects, Repository
from defectguard.repo.history.commits import DAY, WINDOW_DAYS, YEAR, Commit, Graph
from defectguard.repo.history.history import History
from defectguard.repo.history.landings import Landing, landings_of
from defectguard.repo.history.pages import Page, decode_page, is_landmark, make_page
from defectguard.repo.history.rules import Rules, as_counted

MOST_CHANGES = 20_000  # the page that reaches this number is the last, unless a year is not yet full
_GAPS_ASKED_EACH_RUN = 200  # with more, only a new pack is a reason to ask git again
_LAST_USED = "last used"

_Draft = tuple[list[Landing], tuple[str, int] | None]  # of a page: its changes, and the landmark before it


class Archive:
    def __init__(
        self,
        repository: Repository,
        objects: Objects,
        rules: Rules,
        store: Store,
        advance: Callable[[int, int], None],
    ) -> None:
        self.graph, self.rules = Graph(objects.git), rules
        self.diffs = Diffs(repository, objects, store, advance)
        # Names what a history depends on, besides its commit and the contents that the clone lacks.
        self.key = space_for("repo", *objects.edition, *sorted(objects.shallow_commits), rules.key)
        self._repository, self._store = repository, store
        self._plan: dict[str, list[str]] = {}
        self._pages: dict[str, Page] = {}  # by commit
        self._unwritten: dict[str, _Draft] = {}

    def histories(self, commits: Sequence[str | None]) -> list[History]:
        """None stands for the time before the first commit. All that is new is read in one go."""
        names = self.plan(commits)
        self._write()
        return [self._history(commit, names[commit]) if commit else History() for commit in commits]

    def plan(self, commits: Sequence[str | None]) -> dict[str, list[str]]:
        """Names each commit's pages. It reads the log but no diff, so it takes only one core."""
        if self._plan.keys() == set(commits):
            return self._plan
        tails = {commit: self._tail(commit) for commit in dict.fromkeys(commits) if commit}
        last_used = self._store.load(self.key, [_LAST_USED], bytes.decode).get(_LAST_USED, "")
        # The landmarks of the last run are only a guess, which saves a query for each page.
        self._load([*last_used.split(), *(each.id for tail in tails.values() for each in tail)])
        self._plan = {commit: self._page_names(commit, tail) for commit, tail in tails.items()}
        used = " ".join(filter(is_landmark, next(iter(self._plan.values()), ())))
        if used != last_used:
            self._store.put(self.key, {_LAST_USED: used.encode()})
        return self._plan

    def _history(self, commit: str, names: Sequence[str]) -> History:
        time, pages = self.graph.time(commit), [self._pages[name] for name in names]
        key = " ".join([self.key, commit, *(blob for page in pages for blob in page.missing.values())])
        redated = time != self.graph.commit(commit).claimed_time
        return History(commit, time, pages, self.diffs, key=key, redated=redated)

    def _tail(self, commit: str) -> list[Commit]:
        """The main line down to a landmark, without it."""
        tail = []
        for each in self.graph.main_line(commit):
            if is_landmark(each.id):
                break
            tail.append(each)
        return tail

    def _page_names(self, commit: str, tail: list[Commit]) -> list[str]:
        unknown = [index for index, each in enumerate(tail) if not self._is_planned(each.id)]
        run = tail[: unknown[-1] + 1] if unknown else []
        for each, landings in zip(run, landings_of(self.graph, run, self.rules.ignored), strict=True):
            self._unwritten[each.id] = landings, None
        names, now = [each.id for each in tail], self.graph.time(commit)
        landmark, count = self._before(tail[-1]) if tail else (commit, now), 0
        while landmark and landmark[1] >= now - (WINDOW_DAYS * DAY if count < MOST_CHANGES else YEAR + DAY):
            name = landmark[0]
            names.append(name)
            self._load([name])
            if not self._is_planned(name):
                first = self.graph.commit(name)
                run = [first, *(self._tail(first.parents[0]) if first.parents else [])]
                landed = landings_of(self.graph, run, self.rules.ignored)
                self._unwritten[name] = [each for some in landed for each in some], self._before(run[-1])
            if page := self._pages.get(name):
                changes, landmark = len(page.times), page.previous
            else:
                changes, landmark = len(self._unwritten[name][0]), self._unwritten[name][1]
            count += changes
        return names

    def _before(self, commit: Commit) -> tuple[str, int] | None:
        return (commit.parents[0], self.graph.time(commit.parents[0])) if commit.parents else None

    def _is_planned(self, name: str) -> bool:
        return name in self._pages or name in self._unwritten

    def _load(self, names: Iterable[str]) -> None:
        stored = self._store.load(
            self.key, [name for name in names if not self._is_planned(name)], decode_page
        )
        arrived = self._arrived(sorted({blob for page in stored.values() for blob in page.missing.values()}))
        self._pages |= {
            name: page for name, page in stored.items() if arrived.isdisjoint(page.missing.values())
        }

    def _arrived(self, missing: list[str]) -> set[str]:
        if len(missing) <= _GAPS_ASKED_EACH_RUN:
            return self.diffs.arrived(missing)
        question = space_for("repo", *missing, *self._repository.fetched_packs())
        if self._store.get("still missing", [question]):
            return set()
        if not (arrived := self.diffs.arrived(missing)):
            self._store.put("still missing", {question: b"yes"}, keep=100)
        return arrived

    def _write(self) -> None:
        """Each page as soon as its diffs are there, while the workers make the rest."""
        unwritten, self._unwritten = self._unwritten, {}
        waiting = {
            name: [each.comparison for each in self._inside(landings)]
            for name, (landings, _) in unwritten.items()
        }
        with closing(self.diffs.read(list(chain.from_iterable(waiting.values())))) as reading:
            for known in reading:
                ready = [name for name, needed in waiting.items() if all(each in known for each in needed)]
                diffs = self.diffs.of([each for name in ready for each in waiting.pop(name)])
                self._write_pages({name: unwritten[name] for name in ready}, diffs)

    def _write_pages(self, unwritten: Mapping[str, _Draft], diffs: Sequence[Diff]) -> None:
        kinds = self.rules.kinds({each.path for diff in diffs for each in diff.footprints})
        written = {
            name: replace(self._page(landings, kinds), previous=previous)
            for name, (landings, previous) in unwritten.items()
        }
        self._store.put(self.key, {name: msgspec.msgpack.encode(page) for name, page in written.items()})
        self._pages |= written

    def _inside(self, landings: Sequence[Landing]) -> list[Landing]:
        """The commits at the edge of a shallow clone seem to add every file."""
        return [each for each in landings if each.commit.id not in self._repository.shallow_commits]

    def _page(self, landings: Sequence[Landing], kinds: Mapping[str, str | None]) -> Page:
        inside = self._inside(landings)
        diffs = self.diffs.of([each.comparison for each in inside])
        changes = [self.rules.judge(each, diff, kinds) for each, diff in zip(inside, diffs, strict=True)]
        return make_page(
            changes,
            (diff.footprints for diff in map(as_counted, changes, diffs)),
            commits=[1 + len(each.members) for each in inside],
            missing={position: diff.missing for position, diff in enumerate(diffs) if diff.missing},
            is_cut_short=len(inside) < len(landings),
        )
