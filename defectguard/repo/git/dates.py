"""Commit dates, with those that cannot be right replaced by the date of the commit before."""

import time

from defectguard.repo.git.command import Git

LAST_DAY = 253_402_214_400  # dates end with the year 9999
DAY = 86_400
_YEAR = 365 * DAY


class Dates:
    """A date before 1971 or in the future stands only if it follows its parent's by at most a year.

    The second condition keeps a wrong clock on this machine from changing a healthy history.
    """

    def __init__(self, git: Git) -> None:
        self._git = git
        self._settled: dict[str, int] = {}
        self.replaced: set[str] = set()  # among the commits asked about so far

    def of(self, commit: str, claimed: int) -> int:
        if _is_believable(claimed):
            return claimed
        if commit not in self._settled:
            self._settle(commit)
        return self._settled[commit]

    def listed(self, *revisions: str) -> list[tuple[int, str]]:
        """The times and ids of the commits that `git rev-list` gives."""
        return [(self.of(commit, claimed), commit) for claimed, commit in self._claims(*revisions)]

    def _claims(self, *revisions: str) -> list[tuple[int, str]]:
        words = self._git.run("rev-list", "--timestamp", *revisions).decode().split()
        return list(zip(map(int, words[::2]), words[1::2], strict=True))

    def _settle(self, commit: str) -> None:
        doubtful, before = self._doubtful_run(commit)
        for claimed, name in reversed(doubtful):
            if before is None:
                before = claimed if 0 <= claimed <= LAST_DAY else 0
            elif before <= claimed <= before + _YEAR:
                before = claimed
            if before != claimed:
                self.replaced.add(name)
            self._settled[name] = before

    def _doubtful_run(self, commit: str) -> tuple[list[tuple[int, str]], int | None]:
        """This commit and its first parents down to one whose time is known, and that time."""
        count = 16
        while True:
            claims = self._claims("--first-parent", f"-n{count}", commit)
            for index, (claimed, name) in enumerate(claims[1:], 1):
                if name in self._settled or _is_believable(claimed):
                    return claims[:index], self.of(name, claimed)
            if len(claims) < count:
                return claims, None
            count *= 16


def _is_believable(claimed: int) -> bool:
    return _YEAR <= claimed <= time.time() + DAY  # clocks differ a little
