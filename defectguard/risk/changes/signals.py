"""What the risk of a whole change is made of: its diff and its files' past, with no parsing."""

from collections.abc import Callable, Sequence
from math import log1p

from msgspec import Struct

from defectguard.repo.changes.footprints import Footprint
from defectguard.repo.history.pages import WINDOW_DAYS, Past
from defectguard.risk.wording import counted

_PRIOR_FIXES, _PRIOR_CHANGES = 1, 5  # a file with little history is taken to be typical


class ChangeFacts(Struct, frozen=True, array_like=True, gc=False):
    """Counts of product code, unless they say otherwise."""

    files: int = 0
    added: int = 0
    deleted: int = 0
    added_to_tests: int = 0
    past_changes: int = 0  # the commits that changed any of these files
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
            f"{counted(self.past_changes, 'commit')} within {WINDOW_DAYS // 365} years"
        )
        reasons = ((size, self.files), (past, self.past_fixes), (tests, self.added_to_tests))
        return [reason for reason, applies in reasons if applies]


def change_facts(
    footprints: Sequence[Footprint], kind_of: Callable[[str], str | None], past: Past
) -> ChangeFacts:
    product = [each for each in footprints if kind_of(each.path) is None]
    earlier = {
        visit.commit: visit.is_fix
        for each in product
        for visit in past.visits(each.old_path)
        if visit.is_work
    }
    return ChangeFacts(
        files=len(product),
        added=sum(each.added for each in product),
        deleted=sum(each.deleted for each in product),
        added_to_tests=sum(each.added for each in footprints if kind_of(each.path) == "test"),
        past_changes=len(earlier),
        past_fixes=sum(earlier.values()),
    )
