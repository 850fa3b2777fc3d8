"""The one thing most worth doing about a function."""

from typing import Literal, NamedTuple

from defectguard.risk.changes.thresholds import TANGLED, VERY_RISKY
from defectguard.risk.wording import line_ranges

Action = Literal["test", "split", "read"]


class Step(NamedTuple):
    action: Action
    words: str


class LastFix(NamedTuple):
    commit: str
    needs_test: bool  # it is recent, and changed no test file


def next_step(
    cyclomatic: int, cognitive: int, fix: LastFix | None, branchiest: tuple[int, int] | None = None
) -> Step:
    """`branchiest` are the lines at which a split could start."""
    tangled = cyclomatic >= VERY_RISKY and cognitive >= TANGLED
    if fix and fix.needs_test:
        words = f"Add a test for the fix {fix.commit[:7]}, unless one exists: it changed no test file."
        return Step("test", f"{words} Then split the function." if tangled else words)
    if tangled:
        start = f", starting with the branches in {line_ranges([branchiest])}" if branchiest else ""
        return Step("split", f"Split it into named steps{start}.")
    if fix:
        return Step("read", f"Read it for cases like the one last fixed: git show {fix.commit[:7]}")
    return Step("read", "Read it, and check that its edge cases have tests.")
