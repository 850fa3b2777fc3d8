"""Which edits of functions deserve a second look."""

from collections.abc import Sequence
from math import log, log1p
from typing import NamedTuple

from defectguard.repo.history.records import Record
from defectguard.risk.changes.function_edits import FunctionEdit
from defectguard.risk.changes.logic import adds_only_guards, changes_logic
from defectguard.risk.changes.signals import ChangeFacts
from defectguard.risk.changes.thresholds import MUCH_WORSE, RISKY, TANGLED, VERY_RISKY, WORSE, WORSE_SHARE
from defectguard.risk.levels import Level

FOCUSED_FILES = 3  # a wider fix often just passes through a function
_CALM_COMMITS, _CALM_SHARE, _CALM_FIXES = 100, 0.8, 5
_OWN_SHARE = 0.5  # of a new function's branches; with fewer written afresh, it is moved code
FUNCTION_SIGNALS = ("complexity", "lines", "fixes", "changes")


class Case(NamedTuple):
    """What an edited function is judged on."""

    edit: FunctionEdit
    record: Record
    fixes_needed: int  # for a record, in this repository


def fixes_for_a_record(recent: Sequence[ChangeFacts]) -> int:
    """One fix stands out in a calm repository, where most commits touch files that were seldom fixed."""
    calm = sum(each.past_fixes <= _CALM_FIXES * each.files for each in recent)
    return 1 if len(recent) >= _CALM_COMMITS and calm > _CALM_SHARE * len(recent) else 2


def added_level(case: Case) -> Level | None:
    edit = case.edit
    if edit.old:
        return None
    return _level_of_growth(edit, least=min(_OWN_SHARE * edit.growth, MUCH_WORSE))


def worsened_level(case: Case) -> Level | None:
    edit = case.edit
    if not edit.old:
        return None
    was = edit.old.metrics.counts.cyclomatic
    return _level_of_growth(edit, least=min(max(WORSE, int(WORSE_SHARE * was)), MUCH_WORSE))


def fix_prone_level(case: Case) -> Level | None:
    edit = case.edit
    focused = sum(fix.change.breadth <= FOCUSED_FILES for fix in case.record.recent_fixes)
    if edit.old and focused >= case.fixes_needed and changes_logic(edit.old, edit.new):
        return "low"
    return None


def _level_of_growth(edit: FunctionEdit, least: float) -> Level | None:
    now = edit.new.metrics.counts
    if now.cyclomatic < RISKY or now.cognitive < TANGLED or edit.gained < least:
        return None
    if now.cyclomatic < VERY_RISKY or edit.gained < MUCH_WORSE or adds_only_guards(edit):
        return "medium"
    if edit.old and now.cognitive - edit.old.metrics.counts.cognitive < WORSE:
        return "medium"  # more cases of a flat switch, or defaults with `??`, are no harder to follow
    return "high"


def function_signals(edit: FunctionEdit, record: Record) -> dict[str, float]:
    counts = edit.new.metrics.counts
    values = (
        log(counts.cyclomatic),
        log1p(counts.code_lines),
        log1p(len(record.fixes)),
        log1p(len(record.changes)),
    )
    return dict(zip(FUNCTION_SIGNALS, values, strict=True))
