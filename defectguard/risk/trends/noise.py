"""Whether the share of fixes differs between two stretches of quarters by more than chance."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist
from typing import Literal, NamedTuple

Outcome = Literal["better", "worse", "unclear", "too few"]

QUARTERS_A_YEAR = 4
FEWEST_CHANGES = 15  # in each stretch
FEWEST_FIXES = 10  # in both together
_FALSE_ALARMS = 0.05


class Count(NamedTuple):
    changes: int
    fixes: int

    @property
    def share(self) -> float:
        return self.fixes / self.changes


def total(counts: Sequence[Count]) -> Count:
    return Count(sum(each.changes for each in counts), sum(each.fixes for each in counts))


def _are_enough(before: Count, recent: Count) -> bool:
    return (
        min(before.changes, recent.changes) >= FEWEST_CHANGES and before.fixes + recent.fixes >= FEWEST_FIXES
    )


def margin_of(quarters: Sequence[Count], length: int, tests: int = 1) -> float | None:
    """How far the shares of the last two stretches of `length` quarters can differ by chance.

    `tests` such comparisons share the chance of a false alarm. None where the counts are too few.
    """
    stretches = [quarters[max(end - length, 0) : end] for end in range(len(quarters), 0, -length)]
    recent, before = map(total, stretches[:2])
    if not _are_enough(before, recent):
        return None
    share = total([before, recent]).share
    deviation = sqrt(share * (1 - share) * (1 / before.changes + 1 / recent.changes))
    normal = NormalDist().inv_cdf(1 - _FALSE_ALARMS / tests / 2)
    dispersion, freedom = _dispersion(stretches)
    student = normal + (normal**3 + normal) / (4 * max(freedom, 1))  # Fisher's expansion, to first order
    return deviation * max(normal, student * sqrt(dispersion))


def outcome_of(before: Count, recent: Count, margin: float | None) -> Outcome:
    """The number of fixes must not contradict their share, which also moves when other work does."""
    if margin is None:
        return "too few"
    if recent.share - before.share > margin and recent.fixes >= before.fixes:
        return "worse"
    if before.share - recent.share > margin and recent.fixes <= before.fixes:
        return "better"
    return "unclear"


def _dispersion(stretches: Sequence[Sequence[Count]]) -> tuple[float, int]:
    """Pearson's, and its degrees of freedom. Fixes come in bursts, so quarters vary more than coin tosses."""
    squares, freedom = 0.0, 0
    for stretch in stretches:
        whole, active = total(stretch), [each for each in stretch if each.changes]
        if 0 < whole.fixes < whole.changes:
            variance = whole.share * (1 - whole.share)
            squares += sum(each.changes * (each.share - whole.share) ** 2 for each in active) / variance
            freedom += len(active) - 1
    return squares / max(freedom, 1), freedom
