"""Whether a function's fixes stopped after a change, itself no fix, that rewrote much of it."""

from defectguard.repo.history.commits import YEAR
from defectguard.repo.history.history import Visit
from defectguard.repo.history.records import Record

FEWEST_FIXES = 3
YEARS_BEFORE = 2
_LEAST_LINES, _LEAST_SHARE = 10, 0.5


def rework_of(record: Record, code_lines: int) -> tuple[Visit, int] | None:
    """That change, and the fixes before it. At their old rate, as many as FEWEST_FIXES were due since."""
    fixed_at = [fix.change.time for fix in record.fixes]
    for visit in sorted(record.changes, key=lambda each: -each.churn):
        if visit.created or visit.is_fix or visit.churn < max(_LEAST_LINES, _LEAST_SHARE * code_lines):
            continue
        time = visit.change.time
        before = sum(time - each <= YEARS_BEFORE * YEAR for each in fixed_at)
        due = before * (record.time - time) / (YEARS_BEFORE * YEAR)
        if min(before, due) >= FEWEST_FIXES and max(fixed_at) <= time:
            return visit, before
    return None
