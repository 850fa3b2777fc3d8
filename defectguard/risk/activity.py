"""Adding up the changes to each file, function or region."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from defectguard.risk.events import Events, Flags, HistoryColumns, Integers

Array = NDArray[np.float64]

HALF_LIFE_DAYS = 730
YEAR_DAYS = 365


@dataclass(frozen=True)
class Tally:
    """Every array has one entry for each of `size` subjects."""

    history: HistoryColumns
    events: Events
    size: int

    @cached_property
    def age_days(self) -> Array:
        return self.history.age_days[self.events.commit]

    @cached_property
    def is_fix(self) -> Flags:
        """A fix that wrote a new file or function did not fix it."""
        fixes: Flags = self.history.is_fix[self.events.commit] & (self.events.created < self.events.churn)
        return fixes

    @cached_property
    def _focus(self) -> Array:
        """A commit to many files says less about each."""
        return 1 / np.sqrt(self.history.breadth[self.events.commit])

    def grouped(self, groups: Integers, size: int) -> "Tally":
        return Tally(self.history, self.events.grouped(groups), size)

    def total(self, per_event: NDArray[np.generic] | None = None) -> Array:
        return np.bincount(self.events.subject, per_event, self.size).astype(float)

    def weighted(self, per_event: Array | Flags | float = 1.0, half_life: float = HALF_LIFE_DAYS) -> Array:
        return self.total(per_event * self._focus * np.exp2(-self.age_days / half_life))

    def weighted_churn(self) -> Array:
        return self.weighted(np.log1p(self.events.churn))

    def within(self, days: float, *, fixes: bool = False) -> Array:
        recent = self.age_days <= days
        return self.total(recent & self.is_fix if fixes else recent)

    def authors(self) -> Array:
        return self.weighted_authors(np.inf)

    def weighted_authors(self, half_life: float = HALF_LIFE_DAYS) -> Array:
        """Each person counts once, by their latest change. Uncommitted work has at least one."""
        author = self.history.author[self.events.commit]
        named = np.flatnonzero(author >= 0)
        pairs = self.events.subject[named] * (author.max(initial=0) + 1) + author[named]
        latest = named[np.unique(pairs, return_index=True)[1]]  # events run from the newest commit
        counted = np.bincount(
            self.events.subject[latest], np.exp2(-self.age_days[latest] / half_life), self.size
        )
        return np.maximum(counted, self.total(author < 0) > 0, dtype=float)

    def latest(self, among: Flags | None = None) -> Integers:
        """The position of each subject's newest commit, or -1."""
        chosen = slice(None) if among is None else among
        subjects, first = np.unique(self.events.subject[chosen], return_index=True)
        commits = np.full(self.size, -1)
        commits[subjects] = self.events.commit[chosen][first]
        return commits

    def days_since(self) -> Array:
        """Infinite where there was no change."""
        commits = self.latest()
        return np.where(commits < 0, np.inf, self.history.age_days[commits])
