"""What the fixes that came later changed: the labels of training and of backtests."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from operator import itemgetter
from typing import NamedTuple

from defectguard.repo.changes.patches import Edit, Version
from defectguard.repo.history.commits import YEAR
from defectguard.repo.history.history import History
from defectguard.repo.history.lines import IndexedPatch, Touch, follow, reverse


class LaterFix(NamedTuple):
    """One fix of one file, with a line of the snapshot (from 1) for each hunk."""

    commit: str
    file: int
    lines: tuple[int, ...]


class Labels:
    """From the changes at these positions of a history. Lines are followed forward through their patches."""

    def __init__(self, history: History, positions: Iterable[int]) -> None:
        self._history, self._positions = history, sorted(positions, reverse=True)
        self._diffs = history.diffs(self._positions)
        self._undone: dict[str, list[tuple[int, IndexedPatch]]] = {}  # by old path; time runs as -position
        for position, diff in zip(self._positions, self._diffs, strict=True):
            patch = IndexedPatch(reverse(diff.patch()))
            for path in patch.at:
                self._undone.setdefault(path, []).append((-position, patch))
        counted = history.counted(self._positions)
        self._fixes = {position: counted[position] for position in counted if history.change(position).fix}

    def fixed_lines(self, position: int, version: Version, scopes: Sequence[int]) -> dict[int, set[int]]:
        """By fix, the lines (from 0) that it changed within a year of the change that wrote this version.

        `scopes` is as for `follow`. Changes and fixes are given by their positions.
        """
        fixed: dict[int, set[int]] = {}
        for touch in self._touches(version, scopes, position, self._history.change(position).time + YEAR):
            if -touch.position in self._fixes:
                fixed.setdefault(self._fixes[-touch.position], set()).update(
                    line for line in touch.lines if line >= 0
                )
        return fixed

    def later_fixes(self, lengths: Mapping[Version, int]) -> list[LaterFix]:
        """Oldest first. `lengths` gives the lines of a snapshot's files, and its order numbers them."""
        versions = list(lengths)
        file_named = {path: file for file, (path, _) in enumerate(versions)}
        middles: dict[int, dict[int, list[int]]] = {}
        fixes: dict[tuple[int, int], LaterFix] = {}
        for position, diff in zip(self._positions, self._diffs, strict=True):
            for index, each in enumerate(diff.footprints):
                if not (each.old_blob or diff.is_merge):
                    file_named.pop(each.path, None)  # another file has taken the path
                if (file := file_named.get(each.old_path)) is None:
                    continue
                file_named[each.path] = file
                if position in self._fixes and each.churn and each.blob:
                    length = lengths[versions[file]]
                    if file not in middles:
                        middles[file] = self._middles_of_hunks(versions[file], length)
                    lines = middles[file].get(position) or _near(diff.patch().edits[index : index + 1])
                    places = sorted({min(line, length - 1) + 1 for line in lines or [length // 2]})
                    fix = LaterFix(self._history.change(self._fixes[position]).id, file, tuple(places))
                    fixes.setdefault((self._fixes[position], file), fix)
        return list(fixes.values())

    def _middles_of_hunks(self, version: Version, length: int) -> dict[int, list[int]]:
        middles: dict[int, list[int]] = {}
        # One scope for the file: new code between two functions still has a place in the snapshot.
        for touch in self._touches(version, bytes(length), self._history.length, self._history.time + YEAR):
            followed = [line for line in touch.lines if line >= 0]
            middles.setdefault(-touch.position, []).append(followed[len(followed) // 2])
        return middles

    def _touches(self, version: Version, scopes: Sequence[int], after: int, deadline: int) -> Iterator[Touch]:
        def patches_after(path: str, moment: int) -> list[tuple[int, IndexedPatch]]:
            patches = self._undone.get(path, [])
            later = patches[bisect_right(patches, moment, key=itemgetter(0)) :]
            return [each for each in later if self._history.change(-each[0]).time <= deadline]

        return follow(version, scopes, patches_after, -after)


def _near(edits: Sequence[Edit]) -> list[int]:
    """A branch that forked before the snapshot cannot be followed; its own line numbers are near."""
    return [hunk.old_start for edit in edits for hunk in edit.hunks if hunk.substantive]
