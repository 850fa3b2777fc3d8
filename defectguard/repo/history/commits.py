"""The graph of commits, read as far as it is asked for, with the dates that cannot be right mended."""

import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import islice
from typing import NamedTuple

from defectguard.repo.git.command import Git, GitError

DAY = 86_400
YEAR = 365 * DAY
WINDOW_DAYS = 8 * 365  # how far a history goes back
PENDING = "uncommitted"  # stands for an id
LAST_DAY = 253_402_214_400  # dates end with the year 9999
_LONGEST_MESSAGE_BYTES = 2**16
_FIRST_WALK, _LONGEST_WALK = 256, 4096
_WITNESSES = 5  # the ancestors that a date is compared with
_LEEWAY = 30 * DAY  # patches are applied with their authors' dates


class Commit(NamedTuple):
    id: str
    parents: list[str]
    claimed_time: int
    author: str  # "name <email>"
    subject: str
    body: str

    @property
    def has_believable_time(self) -> bool:
        return YEAR <= self.claimed_time <= time.time() + DAY  # clocks differ a little


class Graph:
    def __init__(self, git: Git) -> None:
        self._git = git
        self._commits: dict[str, Commit] = {}
        self._times: dict[str, int] = {}
        self._walk = _FIRST_WALK

    def listed(self, *revisions: str) -> list[Commit]:
        """As `git log` lists them."""
        layout = "--format=%H%x00%P%x00%ct%x00%an <%ae>%x00%B"
        fields = iter(self._git.run("log", "-z", layout, *revisions, "--").split(b"\0"))
        commits = [_commit(*row) for row in zip(fields, fields, fields, fields, fields, strict=False)]
        self._commits |= {commit.id: commit for commit in commits}
        return commits

    def commit(self, name: str) -> Commit:
        if name not in self._commits:
            self.listed("--first-parent", f"-n{self._walk}", name)
            self._walk = min(2 * self._walk, _LONGEST_WALK)
        if name not in self._commits:
            raise GitError(f"git failed: {name} is not a commit")
        return self._commits[name]

    def main_line(self, name: str) -> Iterator[Commit]:
        """This commit and its first parents."""
        commit = self.commit(name)
        yield commit
        while commit.parents:
            commit = self.commit(commit.parents[0])
            yield commit

    def time(self, name: str) -> int:
        """A doubtful date stands only if it follows its parent's by at most a year; or else that one does.

        The exception keeps a wrong local clock from changing a healthy history.
        """
        doubtful = []
        for commit in self.main_line(name):
            if commit.id in self._times or not commit.parents or self._fits_in(commit):
                before = self._times.setdefault(commit.id, commit.claimed_time)
                break
            doubtful.append(commit)
        for commit in reversed(doubtful):
            if before <= commit.claimed_time <= before + YEAR:
                before = commit.claimed_time
            self._times[commit.id] = before
        return before

    def _fits_in(self, commit: Commit) -> bool:
        """By the median of some ancestors, so that one clock that ran ahead does not outvote the rest."""
        ancestors = islice(self.main_line(commit.parents[0]), _WITNESSES)
        earlier = sorted(each.claimed_time for each in ancestors if each.has_believable_time) or [0]
        return (
            commit.has_believable_time and commit.claimed_time >= earlier[(len(earlier) - 1) // 2] - _LEEWAY
        )


def _commit(name: bytes, parents: bytes, when: bytes, author: bytes, message: bytes) -> Commit:
    subject, _, body = message[:_LONGEST_MESSAGE_BYTES].decode(errors="replace").strip().partition("\n")
    claimed = int(when) if when.isdigit() and float(when) <= LAST_DAY else 0
    person = author.decode(errors="replace")
    return Commit(name.decode(), parents.decode().split(), claimed, person, subject.strip(), body.strip())


def iso_date(time: int) -> str:
    return (datetime.fromtimestamp(0, UTC) + timedelta(seconds=time)).date().isoformat()
