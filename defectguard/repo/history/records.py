"""The changes and fixes of each function of a file."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from defectguard.repo.changes.patches import Version
from defectguard.repo.history.commits import YEAR
from defectguard.repo.history.history import History, Visit
from defectguard.repo.history.lines import Touch

_SLIDE = 2  # git may draw a new function's hunk this many lines early, over a closing brace


@dataclass(frozen=True)
class Record:
    """The changes to a function, newest first, as of `time`."""

    changes: Sequence[Visit] = ()
    time: int = 0

    @property
    def fixes(self) -> list[Visit]:
        return [visit for visit in self.changes if visit.is_fix]

    @property
    def recent_changes(self) -> list[Visit]:
        """Of the last year."""
        return [visit for visit in self.changes if self.time - visit.change.time <= YEAR]

    @property
    def recent_fixes(self) -> list[Visit]:
        return [visit for visit in self.recent_changes if visit.is_fix]


def function_records(history: History, version: Version, scopes: Sequence[int]) -> dict[int, Record]:
    """By scope, which `scopes` gives for each line."""
    churn: dict[tuple[int, int], int] = {}
    edited = set()
    for position, lines, created in changed_lines(history, version, scopes):
        for scope in [scopes[line] for line in lines if line >= 0]:
            churn[scope, position] = churn.get((scope, position), 0) + 1
            if not created:
                edited.add((scope, position))
    visits: dict[int, list[Visit]] = {}
    for (scope, position), size in churn.items():
        visit = Visit(position, history.change(position), size, (scope, position) not in edited)
        visits.setdefault(scope, []).append(visit)
    return {scope: Record(some, history.time) for scope, some in visits.items()}


def changed_lines(
    history: History, version: Version, scopes: Sequence[int]
) -> Iterator[tuple[int, "array[int]", bool]]:
    """Newest first: a change's position, lines that it changed, and whether it created their functions."""
    last_line = {scope: line for line, scope in enumerate(scopes)}
    first_line = {scopes[line]: line for line in reversed(range(len(scopes)))}
    opened_by = {line: scope for scope, line in first_line.items()}
    for touch in history.touches(version, scopes):
        if not touch.edit.old_blob:
            yield touch.position, touch.lines, True
        elif created := _created(touch, scopes, opened_by, last_line):
            for is_created in (True, False):
                lines = [
                    line for line in touch.lines if line >= 0 and (scopes[line] in created) == is_created
                ]
                yield touch.position, array("i", lines), is_created
        else:
            yield touch.position, touch.lines, False


def _created(
    touch: Touch, scopes: Sequence[int], opened_by: dict[int, int], last_line: dict[int, int]
) -> set[int]:
    """The functions that a hunk holds from their first line to their last, and mostly adds."""
    growth = touch.hunk.new_count - touch.hunk.old_count
    if growth <= 0 or not (opening := opened_by.keys() & touch.lines):
        return set()
    touched, end = [scopes[line] for line in touch.lines if line >= 0], max(touch.lines) + _SLIDE
    opened = (opened_by[line] for line in opening)
    return {scope for scope in opened if last_line[scope] <= end and touched.count(scope) < 2 * growth}
