"""What the risk of a whole change is made of: its diff and its files' past, with no parsing."""

from collections.abc import Sequence
from math import log1p

from msgspec import Struct

from defectguard.repo.changes.patches import Footprint
from defectguard.repo.history.commits import YEAR
from defectguard.repo.history.history import History
from defectguard.risk.changes.word_counts import Words
from defectguard.risk.wording import counted

_PAST_YEARS = 3
_TYPICAL_FIX_RATE = log1p(3)
_PRIOR_FIXES, _PRIOR_CHANGES = 1, 5  # a file with little history is taken to be typical


class ChangeFacts(Struct, frozen=True, array_like=True, gc=False):
    """Of product code alone: adding tests never raises a risk."""

    files: int = 0
    added: int = 0
    deleted: int = 0
    words: int = 0
    conditions: int = 0
    past_changes: int = 0  # to any of these files
    past_fixes: int = 0

    @property
    def is_empty(self) -> bool:
        return not self.files

    def signals(self) -> dict[str, float]:
        return {
            "words": log1p(self.words),
            "conditions": log1p(self.conditions),
            "past_fixes": log1p(self.past_fixes),
            "fix_share": (self.past_fixes + _PRIOR_FIXES) / (self.past_changes + _PRIOR_CHANGES),
        }

    def stored_signals(self) -> dict[str, float]:
        """With those that the models of 0.1.0 weigh. They put sweeps first, so no new model does."""
        return self.signals() | {"added": log1p(self.added), "deleted": log1p(self.deleted)}

    def reasons(self) -> list[str]:
        if self.is_empty:
            return []
        reasons = [f"+{self.added:,} -{self.deleted:,} lines in {counted(self.files, 'file')}"]
        if self.past_fixes:
            whose = "that file" if self.files == 1 else "those files"
            past = f"{counted(self.past_fixes, 'fix', 'fixes')} in {counted(self.past_changes, 'change')}"
            reasons.append(f"{whose} had {past} over the last {_PAST_YEARS} years")
        return reasons


def usual_fix_rate(recent: Sequence[ChangeFacts]) -> float:
    """How often the files that a repository usually changes have been fixed, on a log scale."""
    rates = [log1p(each.past_fixes / each.files) for each in recent if not each.is_empty]
    return (sum(rates) + _PRIOR_CHANGES * _TYPICAL_FIX_RATE) / (len(rates) + _PRIOR_CHANGES)


def change_facts(product: Sequence[Footprint], words: Words, before: History) -> ChangeFacts:
    earlier: dict[int, bool] = {}
    for file in before.files([(each.old_path, each.old_blob) for each in product]):
        for visit in file.visits:
            if visit.change.time >= before.time - _PAST_YEARS * YEAR:
                earlier[visit.position] = visit.is_fix or earlier.get(visit.position, False)
    return ChangeFacts(
        files=len(product),
        added=sum(each.added for each in product),
        deleted=sum(each.deleted for each in product),
        words=words.distinct,
        conditions=words.conditions,
        past_changes=len(earlier),
        past_fixes=sum(earlier.values()),
    )
