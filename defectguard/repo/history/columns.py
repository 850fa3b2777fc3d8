"""A commit's history as columns. It depends on nothing in the work tree, so it is cached whole."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray

from defectguard.cache.store import Store
from defectguard.cache.versions import space_for
from defectguard.repo.changes.committed import read_commits
from defectguard.repo.changes.patches import Commit, Extent
from defectguard.repo.git.command import lines_of
from defectguard.repo.git.dates import DAY
from defectguard.repo.git.repository import Objects
from defectguard.repo.history.fix_rule import FixRule, counts_as_work

WINDOW_DAYS = 8 * 365
MOST_COMMITS = 20_000
_CACHED_CHRONICLES = 12

Integers = NDArray[np.int64]


class CommitColumns(NamedTuple):
    time: Integers
    counted: Integers
    is_fix: Integers
    with_tests: Integers
    breadth: Integers
    author: Integers


class Chronicle(msgspec.Struct, frozen=True):
    """Commits run from the newest. A file goes by the last name that they gave it."""

    ids: list[str]
    extent: Extent
    names: list[str]
    packed_commits: bytes
    packed_changes: bytes

    def commits(self) -> CommitColumns:
        return CommitColumns(*unpack_rows(self.packed_commits, len(CommitColumns._fields)))

    def changes(self) -> Integers:
        """Four rows: the commit, the position in `names`, the churn, and whether it created the file."""
        return unpack_rows(self.packed_changes, 4)


def chronicle_key(objects: Objects, head: str, rule: FixRule) -> str:
    return space_for("repo", head, rule.key, *objects.edition, *sorted(objects.shallow_commits))


def read_chronicle(
    objects: Objects,
    head: str,
    mailmap: str | None,
    rule: FixRule,
    store: Store,
    advance: Callable[[int, int], None],
) -> tuple[Chronicle, list[Commit] | None]:
    """With the commits themselves, if they had to be read. `mailmap` is the blob of the head's .mailmap."""
    key = chronicle_key(objects, head, rule)
    if stored := store.load("chronicles", [key], msgspec.msgpack.Decoder(Chronicle).decode):
        return stored[key], None
    time = objects.time_of(head)
    # Not with --max-age: git would stop at one commit from a wrong clock, and hide all behind it.
    dated = objects.dates.listed(f"--max-count={MOST_COMMITS}", head)
    listed = [name for when, name in dated if when >= time - WINDOW_DAYS * DAY]
    # The commits at the edge of a shallow clone seem to add every file.
    ids = [name for name in listed if name not in objects.shallow_commits]
    commits = read_commits(objects, ids, store, advance)
    rows = list(map(commit_row, commits, [rule] * len(ids), _author_numbers(objects, mailmap, commits)))
    extent = Extent(
        commits=len(commits),
        fixes=0,
        incomplete=sum(not commit.complete for commit in commits),
        since=min((commit.time for commit in commits), default=time),
        until=time,
        shallow=len(ids) < len(listed),
        redated=head in objects.dates.replaced,
    )
    names, changes = _changes(commits)
    chronicle = Chronicle(ids, extent, names, pack_rows(rows), pack_rows(changes))
    if not extent.incomplete:  # what a clone lacks today it may have tomorrow
        store.put("chronicles", {key: msgspec.msgpack.encode(chronicle)}, keep=_CACHED_CHRONICLES)
    return chronicle, commits


def commit_row(commit: Commit, rule: FixRule, author: int) -> tuple[int, ...]:
    """In the order of CommitColumns."""
    counted = counts_as_work(commit)
    is_fix = counted and rule.evidence(commit) is not None
    return commit.time, counted, is_fix, commit.tests_changed, max(commit.product_files, 1), author


def pack_rows(rows: Sequence[Sequence[int]] | Integers) -> bytes:
    return np.array(rows, np.int64).tobytes()


def unpack_rows(packed: bytes, width: int) -> Integers:
    """One row for each column that was packed."""
    return np.frombuffer(packed, np.int64).reshape(-1, width).T


def _changes(commits: Sequence[Commit]) -> tuple[list[str], list[tuple[int, ...]]]:
    last_names: dict[str, int] = {}
    known_as: dict[str, int] = {}
    rows: list[tuple[int, ...]] = []
    for index, commit in enumerate(commits):
        counts = counts_as_work(commit)
        for change in commit.changes:
            name = known_as.get(change.path)
            if name is None:
                name = known_as[change.path] = last_names[change.path] = len(last_names)
            if change.renamed_from:
                known_as[change.renamed_from] = name
            churn = (change.added + change.deleted) * counts
            if churn or change.created:
                rows.append((index, name, churn, change.created))
    return list(last_names), rows


def _author_numbers(objects: Objects, mailmap: str | None, commits: Sequence[Commit]) -> list[int]:
    """One number a person: the same name after .mailmap, in any letter case."""
    signatures = list(dict.fromkeys(commit.author for commit in commits))
    mapped = signatures
    if mailmap:
        answer = objects.git.run(
            "-c", f"mailmap.blob={mailmap}", "check-mailmap", "--stdin", stdin=lines_of(signatures)
        )
        mapped = answer.decode(errors="replace").split("\n")[:-1]
    people: dict[str, int] = {}
    numbers = {
        signature: people.setdefault((person.partition("<")[0].strip() or person).casefold(), len(people))
        for signature, person in zip(signatures, mapped, strict=True)
    }
    return [numbers[commit.author] for commit in commits]
