"""The tests that came with the changes to a function."""

from collections.abc import Iterable

from defectguard.api.trees.tree_facts import TreeFacts
from defectguard.repo.history.companions import files_by_change
from defectguard.risk.changes.likely_tests import Subject, TestedChange, likely_tests

MOST_TESTS = 2


def tests_by_change(facts: TreeFacts, positions: Iterable[int]) -> dict[int, list[str]]:
    """The test files that each change edited, of those that still exist."""
    history = facts.history
    if history is None:
        return {}
    tests = {each.path for each in facts.measured.skipped if each.kind == "test"}
    tested = [position for position in positions if history.change(position).with_tests]
    return files_by_change(history, tested, lambda path: path if path in tests else None)


def usual_tests(path: str, changes: Iterable[TestedChange]) -> list[str]:
    """Those that stand out among the tests of these changes to code in `path`, which come newest first."""
    subject = Subject(path, [each for each in changes if each.tests])
    return [each.path for each in likely_tests([subject], (), sure=True)[:MOST_TESTS]]
