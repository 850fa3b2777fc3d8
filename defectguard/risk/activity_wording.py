"""What happened to each subject of a tally, in words. Times count back from the scanned commit."""

from defectguard.risk.activity import YEAR_DAYS, Array, Tally
from defectguard.risk.wording import ago, latest_period, times


class ActivityWording:
    def __init__(self, tally: Tally) -> None:
        self._history = tally.history
        self.period = latest_period(tally.history.span_days)
        self._changes = _counts(tally.total(), tally.within(YEAR_DAYS))
        self._fixes = _counts(tally.total(tally.is_fix), tally.within(YEAR_DAYS, fixes=True))
        self._last_change, self._last_fix = tally.latest().tolist(), tally.latest(tally.is_fix).tolist()

    def changes(self, subject: int) -> str | None:
        if self._last_change[subject] == 0 and self._changes[subject][0] == 1:
            return "has uncommitted changes"
        return self._happened("changed", self._changes[subject], self._last_change[subject])

    def fixes(self, subject: int) -> str | None:
        return self._happened("fixed", self._fixes[subject], self._last_fix[subject])

    def fixes_with_latest(self, subject: int) -> str | None:
        if fixes := self.fixes(subject):
            return f"{fixes} ({self._history.ids[self._last_fix[subject]][:7]})"
        return None

    def _happened(self, verb: str, counts: tuple[int, int], latest: int) -> str | None:
        total, last_year = counts
        if not total:
            return None
        if last_year:
            return f"{verb} {times(last_year)} in {self.period}"
        when = ago(self._history.age_days[latest])
        return f"{verb} once, {when}" if total == 1 else f"{verb} {times(total)}, last {when}"


def _counts(total: Array, last_year: Array) -> list[tuple[int, int]]:
    return list(zip(total.astype(int).tolist(), last_year.astype(int).tolist(), strict=True))
