"""Under which path a file of the past counts: today's, or else where it would be today."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from posixpath import dirname

from defectguard.api.inputs.selection import folders_above
from defectguard.repo.changes.patches import Diff, Version


class FinalPaths:
    """A deleted file keeps its last path or, if its folder is gone, goes where its neighbours went."""

    def __init__(self, diffs: Iterable[Diff], today: Iterable[str]) -> None:
        """`diffs` go from the newest. `today` has the paths of today's product code."""
        self._last: dict[Version, str] = {}
        self._today = set(today)
        self._folders = {folder for path in self._today for folder in folders_above(path)}
        self._moves: dict[str, Counter[str]] = defaultdict(Counter)
        for diff in diffs:
            # All are looked up first, since one change can swap two names.
            lasts = [self._last.get((each.path, each.blob), each.path) for each in diff.footprints]
            for each, last in zip(diff.footprints, lasts, strict=True):
                if each.old_blob:
                    self._last[each.old_path, each.old_blob] = last
                if each.old_path != each.path and last in self._today:
                    self._moves[dirname(each.old_path)][dirname(last)] += 1

    def of(self, path: str, blob: str) -> str:
        last = self._last.get((path, blob), path)
        if last in self._today:
            return last
        for folder in folders_above(last):
            if folder in self._folders:
                break
            if folder in self._moves:
                [(target, _)] = self._moves[folder].most_common(1)
                return (target + last.removeprefix(folder)).removeprefix("/")
        return last
