"""Which edits of functions deserve a second look."""

from collections.abc import Callable
from math import log, log1p
from typing import NamedTuple

from defectguard.metrics.records import Counts
from defectguard.repo.history.commits import DAY, YEAR
from defectguard.repo.history.history import Visit
from defectguard.repo.history.messages import REVERT
from defectguard.repo.history.records import Record
from defectguard.repo.history.rules import Change
from defectguard.risk.changes.blocks import block_to_extract, copies
from defectguard.risk.changes.function_edits import Function, FunctionEdit
from defectguard.risk.changes.logic import (
    adds_only_guards,
    branches_in_new_cases,
    changes_logic,
    error_checks,
)
from defectguard.risk.changes.thresholds import (
    MUCH_WORSE,
    NOTABLY_WORSE,
    RISKY,
    TANGLED,
    VERY_RISKY,
    WORSE,
    WORSE_SHARE,
)
from defectguard.risk.levels import Level

FOCUSED_FILES = 3  # a wider fix often just passes through a function
SMALL_FIX = 12  # lines added to one file; in a larger one, few lines are the cure itself
BROAD_CHANGE = 5  # product files; a wider change passes over fixes' lines on its way
SMALL_EDIT = 6  # lines written in one function
# For an old function, and for a new one, where a split is less often worth asking for.
_LONG = 100, 200  # lines of code
_KNOTTED = 25, 60  # the cognitive complexity that the edit adds
_KNOTS_PER_LINE = 0.9
_FIX_YEARS = 2
_FRESH_DAYS = 60
_OWN_SHARE = 0.5  # of a new function's branches; with fewer written afresh, it is moved code
FIX_RATE = "fix_rate"
# What `edit_risk` weighs besides. Model files hold their weights under these names.
FUNCTION_SIGNALS: dict[str, Callable[[Counts, Record], float]] = {
    "complexity": lambda counts, _: log(counts.cyclomatic),
    "lines": lambda counts, _: log1p(counts.code_lines),
    "fixes": lambda _, record: log1p(len(record.fixes)),
    "changes": lambda _, record: log1p(len(record.changes)),
    "recent_fixes": lambda _, record: log1p(len(record.recent_fixes)),
    "recent_changes": lambda _, record: log1p(len(record.recent_changes)),
}


class EarlierFix(NamedTuple):
    """A fix whose lines an edit rewrites or, with no lines, a revert in its function's past."""

    position: int
    fix: Change
    lines: list[int]  # of the old version, from 0
    place: range | None  # the new lines that stand there
    is_plain: bool = False  # only operators and values differ there, so it is no mere rewording
    lands_again: bool = False  # the edit brings back what the revert took out


class Case(NamedTuple):
    """What an edited function is judged on."""

    edit: FunctionEdit
    earlier: EarlierFix | None = None


def is_telling(fix: Visit, record: Record) -> bool:
    """Recent and narrow enough to be about this function."""
    return fix.change.breadth <= FOCUSED_FILES and record.time - fix.change.time <= _FIX_YEARS * YEAR


def fresh_revert(record: Record) -> Visit | None:
    """The function's last change, if that was a revert and not long ago."""
    last = next(iter(record.changes), None)
    if last and last.is_fix and last.change.fix == REVERT and is_telling(last, record):
        return last if record.time - last.change.time <= _FRESH_DAYS * DAY else None
    return None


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
    least = min(max(NOTABLY_WORSE, int(WORSE_SHARE * was)), MUCH_WORSE)
    level = _level_of_growth(edit, least)
    if level is None:
        return None
    # A guard or one more option of a parser is nothing that a reviewer would move out.
    notable = edit.gained - max(branches_in_new_cases(edit), error_checks(edit))
    return None if edit.gained < MUCH_WORSE and (notable < least or adds_only_guards(edit)) else level


def is_worth_advice(case: Case) -> bool:
    """A count of branches alone gives a reviewer nothing to ask for: guards, defaults and cases read well."""
    edit, now = case.edit, case.edit.new.metrics.counts
    if edit.new.path.endswith(".c") and edit.new.metrics.name.endswith("Test"):
        return False  # C keeps a test driver beside the code
    is_new = edit.old is None
    was = edit.old.metrics.counts.cognitive if edit.old else 0
    knots = (now.cognitive - was) * edit.gained / edit.growth
    if knots >= NOTABLY_WORSE and copies(edit):
        return True
    if now.code_lines >= _LONG[is_new]:
        block = block_to_extract(edit)
        return bool(block and block.is_sizeable)
    return edit.gained >= MUCH_WORSE and knots >= max(_KNOTTED[is_new], _KNOTS_PER_LINE * len(edit.written))


def fix_prone_level(case: Case) -> Level | None:
    edit = case.edit
    if edit.old and case.earlier and changes_logic(edit.old, edit.new):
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


def function_signals(function: Function, record: Record, fix_rate: float) -> dict[str, float]:
    """`fix_rate` is the repository's, as `usual_fix_rate` gives it."""
    own = {name: signal(function.metrics.counts, record) for name, signal in FUNCTION_SIGNALS.items()}
    return own | {FIX_RATE: fix_rate}
