"""Which edits of functions deserve a second look."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log, log1p
from typing import Literal, NamedTuple

from defectguard.repo.git.dates import DAY
from defectguard.repo.history.pages import Visit
from defectguard.risk.changes.function_edits import FunctionEdit
from defectguard.risk.changes.logic import adds_only_guards, changes_logic
from defectguard.risk.changes.signals import ChangeFacts
from defectguard.risk.levels import Level

FindingKind = Literal["added", "worsened", "fix-prone"]

RISKY, VERY_RISKY = 12, 20  # cyclomatic complexity
TANGLED = 10  # cognitive complexity; below it, the branches are one flat switch
WORSE, MUCH_WORSE = 3, 8  # two plain guards, as a bug fix adds, stay below both
WORSE_SHARE = 0.1  # of the old complexity: in a huge function, a few more branches change little
RECORD_DAYS = 365
FOCUSED_FILES = 3  # a wider fix often just passes through a function
_CALM_COMMITS, _CALM_SHARE, _CALM_FIXES = 100, 0.8, 5
_OWN_SHARE = 0.5  # of a new function's branches; with fewer written afresh, it is moved code
_REFACTORED_SHARE = 0.75  # of the growth; if the file's other functions lost as much, it was only shifted
FUNCTION_SIGNALS = ("complexity", "lines", "fixes", "changes")


class Verdict(NamedTuple):
    kind: FindingKind
    level: Level


@dataclass(frozen=True)
class Record:
    """The earlier changes to a function, newest first, as of `time`."""

    changes: Sequence[Visit] = ()
    time: int = 0

    @property
    def fixes(self) -> list[Visit]:
        """The recent ones."""
        return [
            visit for visit in self.changes if visit.is_fix and self.time - visit.time <= RECORD_DAYS * DAY
        ]


def fixes_for_a_record(recent: Sequence[ChangeFacts]) -> int:
    """One fix stands out in a calm repository, where most commits touch files that were seldom fixed."""
    calm = sum(each.past_fixes <= _CALM_FIXES * each.files for each in recent)
    return 1 if len(recent) >= _CALM_COMMITS and calm > _CALM_SHARE * len(recent) else 2


def verdict_on(edit: FunctionEdit, record: Record, fixes_needed: int) -> Verdict | None:
    now = edit.new.metrics.counts
    was = edit.old.metrics.counts.cyclomatic if edit.old else 1
    growth = now.cyclomatic - was
    gained = min(growth, edit.written_decisions)
    if now.cyclomatic >= RISKY and now.cognitive >= TANGLED and edit.shed < _REFACTORED_SHARE * growth:
        is_high = now.cyclomatic >= VERY_RISKY and gained >= MUCH_WORSE and not adds_only_guards(edit)
        worse = min(max(WORSE, int(WORSE_SHARE * was)), MUCH_WORSE)
        if gained >= (worse if edit.old else _OWN_SHARE * growth):
            return Verdict("worsened" if edit.old else "added", "high" if is_high else "medium")
    focused = sum(fix.product_files <= FOCUSED_FILES for fix in record.fixes)
    if edit.old and focused >= fixes_needed and changes_logic(edit.old, edit.new):
        return Verdict("fix-prone", "low")
    return None


def function_signals(edit: FunctionEdit, record: Record) -> dict[str, float]:
    counts = edit.new.metrics.counts
    values = (
        log(counts.cyclomatic),
        log1p(counts.code_lines),
        log1p(sum(visit.is_fix for visit in record.changes)),
        log1p(len(record.changes)),
    )
    return dict(zip(FUNCTION_SIGNALS, values, strict=True))
