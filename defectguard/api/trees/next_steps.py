"""The next step for a function, from what results hold."""

from datetime import date

from defectguard.api.results import FixCommit, FunctionRisk, HistoryUsed
from defectguard.repo.history.messages import REVERT
from defectguard.risk.next_step import LastFix, Step, step_for

_RECENT_DAYS = 730  # the code of an older fix has often been reworked, or tested since


def last_fix_of(fix: FixCommit | None, history: HistoryUsed) -> LastFix | None:
    if not (fix and history.until):
        return None
    age = date.fromisoformat(history.until) - date.fromisoformat(fix.date)
    untested = not fix.with_tests and fix.evidence != REVERT
    return LastFix(fix.commit, needs_test=untested and age.days <= _RECENT_DAYS)


def function_step(function: FunctionRisk, fixes: list[FixCommit], history: HistoryUsed) -> Step:
    """`fixes` hold those of the function, such as its file's."""
    last = function.history.last_fix if function.history else None
    fix = next((each for each in fixes if each.commit == last), None)
    return step_for(function.cyclomatic, int(function.metrics["cognitive"]), last_fix_of(fix, history))
