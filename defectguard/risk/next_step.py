"""Next steps: the one thing most worth doing about a function, as it stands or as a change left it."""

from typing import Literal, NamedTuple

from defectguard.risk.changes.thresholds import TANGLED, VERY_RISKY
from defectguard.risk.wording import counted, line_ranges

Action = Literal["test", "split", "read"]
Lines = tuple[int, int]  # the first and the last, from 1


class Step(NamedTuple):
    action: Action
    words: str


class LastFix(NamedTuple):
    commit: str
    needs_test: bool  # it is recent, and changed no test file


def step_for(cyclomatic: int, cognitive: int, fix: LastFix | None, branchiest: Lines | None = None) -> Step:
    """For a function as it stands. `branchiest` are the lines at which a split could start."""
    tangled = cyclomatic >= VERY_RISKY and cognitive >= TANGLED
    if fix and fix.needs_test:
        words = f"Add a test for the fix {fix.commit[:7]}, unless one exists: it changed no test file."
        return Step("test", f"{words} Then split the function." if tangled else words)
    if tangled:
        return Step("split", split(branchiest))
    if fix:
        return Step("read", f"Read it for cases like the one last fixed: git show {fix.commit[:7]}")
    return Step("read", "Read it, and check that its edge cases have tests.")


def extract_block(lines: Lines, branches: int) -> str:
    return f"Move {line_ranges([lines])} ({counted(branches, 'branch', 'branches')}) into a new function."


def fold_copies(lines: Lines, branches: int) -> str:
    where = line_ranges([lines])
    return f"The {branches} branches in {where} repeat a pattern: fold them into a loop or a table."


def split(branchiest: Lines | None) -> str:
    start = f", starting with the branches in {line_ranges([branchiest])}" if branchiest else ""
    return f"Split it into named steps{start}."


def recheck_fix(commit: str, test: str | None) -> str:
    """For a change to the lines of a fix. `test` is the one that came with it, if it is still there."""
    if test:
        return f"Run the fix's test: {test}."
    return f"Check by hand that its bug stays fixed, or add a test: git show {commit[:7]}"


def keep_fix(commit: str, test: str | None) -> str:
    if test:
        return f"Keep the fix, unless its test still passes without it: {test}."
    return f"Keep the fix, or show with a test that its bug cannot return: git show {commit[:7]}"


def learn_from_revert(commit: str) -> str:
    return f"Check that this change avoids what went wrong then: git show {commit[:7]}"
