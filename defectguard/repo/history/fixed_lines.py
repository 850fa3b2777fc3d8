"""Which lines of a past version of a file were changed by a later fix."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from functools import cache

from defectguard.repo.changes.patches import Commit
from defectguard.repo.git.dates import DAY
from defectguard.repo.history.lines import Version, follow, reverse

HORIZON_DAYS = 365


class Aftermath:
    """`commits` come oldest first, each after its parents."""

    def __init__(self, commits: Sequence[Commit], is_fix: Callable[[Commit], bool]) -> None:
        self._commits = commits
        self._position = {commit.id: position for position, commit in enumerate(commits)}
        self._is_fix = list(map(is_fix, commits))
        self._undone = cache(lambda position: reverse(commits[position].patch()))
        self._steps: dict[str, list[tuple[int, str]]] = {}  # by old path: a commit, and the path after it
        for position, commit in enumerate(commits):
            for edit in commit.patch().edits:
                self._steps.setdefault(edit.old_path, []).append((position, edit.path))

    def fixed_lines(self, commit: str, version: Version, scopes: Sequence[int]) -> set[int]:
        """From 0, within HORIZON_DAYS of the commit that wrote this version. `scopes` is as for `follow`."""
        start = self._position[commit]
        deadline = self._commits[start].time + HORIZON_DAYS * DAY
        names, later = [version[0]], set()
        for name in names:  # which grows with each rename
            steps = self._steps.get(name, [])
            for position, new_name in steps[bisect_right(steps, start, key=lambda step: step[0]) :]:
                if self._commits[position].time <= deadline:
                    later.add(position)
                    names += [new_name] * (new_name not in names)
        order = sorted(later)
        touches = follow(list(map(self._undone, order)), {version: range(len(scopes))}, scopes)
        return {
            line for touch in touches if self._is_fix[order[touch.patch]] for line in touch.lines if line >= 0
        }
