"""Where earlier fixes lie in one version of a file. Lines count from 0."""

from dataclasses import dataclass, field

from defectguard.repo.changes.patches import Edit, Version
from defectguard.repo.history.history import History
from defectguard.repo.history.rules import Change


@dataclass
class Trace:
    position: int
    fix: Change
    edit: Edit  # the fix's own, of this file
    touched: set[int] = field(default_factory=set)  # what became of its lines, or the one before a deletion
    wrote: set[int] = field(default_factory=set)  # those that no later change rewrote


def fix_traces(history: History, version: Version, length: int) -> list[Trace]:
    """Newest first. `length` is the number of lines."""
    [file_history] = history.files([version])
    if not any(visit.is_fix for visit in file_history.visits):
        return []
    traces: dict[int, Trace] = {}
    rewritten: set[int] = set()
    for touch in history.touches(version, bytes(length)):
        lines = {line for line in touch.lines if line >= 0}
        written = lines - rewritten if touch.hunk.new_count else set()
        rewritten |= written
        change = history.change(touch.position)
        if change.fix and touch.edit.old_blob:
            trace = traces.setdefault(touch.position, Trace(touch.position, change, touch.edit))
            trace.touched |= lines
            trace.wrote |= written
    return list(traces.values())
