"""What the risk of a whole change is made of: its diff and its files' past, with no parsing."""

from collections.abc import Sequence
from math import log1p

from msgspec import Struct

from defectguard.repo.changes.patches import Footprint
from defectguard.repo.history.commits import YEAR
from defectguard.repo.history.history import History
from defectguard.risk.wording import counted

_PAST_YEARS = 3
_PRIOR_FIXES, _PRIOR_CHANGES = 1, 5  # a file with little history is taken to be typical


class ChangeFacts(Struct, frozen=True, array_like=True, gc=False):
    """Counts of product code, unless they say otherwise."""

    files: int = 0
    added: int = 0
    deleted: int = 0
    added_to_tests: int = 0
    past_changes: int = 0  # to any of these files
    past_fixes: int = 0

    @property
    def is_empty(self) -> bool:
        return not (self.files or self.added_to_tests)

    def signals(self) -> dict[str, float]:
        return {
            # New tests do no harm, but they show how much new behaviour there is.
            "added": log1p(self.added + self.added_to_tests),
            "deleted": log1p(self.deleted),
            "past_fixes": log1p(self.past_fixes),
            "fix_share": (self.past_fixes + _PRIOR_FIXES) / (self.past_changes + _PRIOR_CHANGES),
        }

    def reasons(self) -> list[str]:
        size = f"+{self.added:,} -{self.deleted:,} lines in {counted(self.files, 'file')}"
        tests = (
            f"+{self.added_to_tests:,} in tests" if self.files else f"+{self.added_to_tests:,} lines in tests"
        )
        past = (
            f"{'it' if self.files == 1 else 'they'} had {counted(self.past_fixes, 'fix', 'fixes')} in "
            f"{counted(self.past_changes, 'change')} within {_PAST_YEARS} years"
        )
        reasons = ((size, self.files), (past, self.past_fixes), (tests, self.added_to_tests))
        return [reason for reason, applies in reasons if applies]


def change_facts(product: Sequence[Footprint], tests: Sequence[Footprint], before: History) -> ChangeFacts:
    earlier: dict[int, bool] = {}
    for file in before.files([(each.old_path, each.old_blob) for each in product]):
        for visit in file.visits:
            if visit.change.time >= before.time - _PAST_YEARS * YEAR:
                earlier[visit.position] = visit.is_fix or earlier.get(visit.position, False)
    return ChangeFacts(
        files=len(product),
        added=sum(each.added for each in product),
        deleted=sum(each.deleted for each in product),
        added_to_tests=sum(each.added for each in tests),
        past_changes=len(earlier),
        past_fixes=sum(earlier.values()),
    )
