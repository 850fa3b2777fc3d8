"""The sentences that open a trend."""

from collections.abc import Sequence

from defectguard.api.trend_results import Comparison, Outcome, Period, Stretch
from defectguard.risk.trends.noise import QUARTERS_A_YEAR
from defectguard.risk.wording import counted

_OPENINGS = {"better": "Getting better", "worse": "Getting worse", "unclear": "No clear change"}


def verdict_of(outcome: Outcome, comparison: Comparison | None, periods: Sequence[Period]) -> str:
    if comparison is None:
        return "No clear change: there are not yet two finished quarters to compare."
    before, recent, margin = comparison.before, comparison.recent, comparison.margin
    compared = [each for each in periods if recent.start <= each.start <= recent.end]
    if len(compared) == 1:
        now, then = compared[0].name, "the quarter before"
    else:
        length = "year" if len(compared) == QUARTERS_A_YEAR else f"{len(compared)} quarters"
        now, then = f"the {length} to {compared[-1].name}", f"the {length} before"
    if margin is None:
        return (
            f"No clear change: the counts are too few to tell, with {counted(recent.fixes, 'fix', 'fixes')} "
            f"among {counted(recent.changes, 'change')} in {now} and {before.fixes:,} among "
            f"{before.changes:,} in {then}."
        )
    facts = f"{_OPENINGS[outcome]}: fixes were {_share(recent)} in {now}, and {_share(before)} in {then}."
    if outcome != "unclear":
        return f"{facts} That is more than chance would explain."
    if abs(recent.fixes / recent.changes - before.fixes / before.changes) > margin:
        return f"{facts} Their share and their number moved in opposite directions."
    return f"{facts} Here a gap of up to {counted(round(100 * margin), 'point')} can be chance."


def _share(stretch: Stretch) -> str:
    return f"{stretch.fixes:,} of {stretch.changes:,} changes ({stretch.fixes / stretch.changes:.0%})"
