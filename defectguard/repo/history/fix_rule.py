"""Which commits count as work on the code, and which of those are fixes. Light: it needs no numpy."""

import re
from collections.abc import Sequence

from defectguard.patterns import TimedPattern
from defectguard.repo.changes.patches import Commit
from defectguard.repo.changes.uncommitted import UNCOMMITTED
from defectguard.repo.trees import Tree
from defectguard.text import decode

BULK_FILES = 100
WIDEST_FIX = 10  # a "fix" of more product files is a sweep


class FixRule:
    """The built-in rule, with the user's patterns on top."""

    def __init__(self, fix_patterns: Sequence[str] = (), not_fix_patterns: Sequence[str] = ()) -> None:
        self.key = repr((tuple(fix_patterns), tuple(not_fix_patterns)))  # for caches of its verdicts
        flags = re.IGNORECASE | re.MULTILINE
        self._fix = [TimedPattern("fix-patterns", pattern, flags) for pattern in fix_patterns]
        self._not_fix = [TimedPattern("not-fix-patterns", pattern, flags) for pattern in not_fix_patterns]

    def evidence(self, commit: Commit) -> str | None:
        if commit.is_merge or commit.housekeeping or not commit.changes or commit.product_files > WIDEST_FIX:
            return None
        if not (self._fix or self._not_fix) or commit.id == UNCOMMITTED:
            return commit.fix_evidence
        message = f"{commit.subject}\n{commit.trailers}"
        if any(pattern.search(message) for pattern in self._not_fix):
            return None
        found = next(filter(None, (pattern.search(message) for pattern in self._fix)), None)
        return f'"{found[0]}" matches fix-patterns' if found else commit.fix_evidence


def counts_as_work(commit: Commit) -> bool:
    return not (commit.is_merge or commit.housekeeping or commit.product_files > BULK_FILES)


def ignored_revisions(tree: Tree) -> set[str]:
    [content] = tree.read([".git-blame-ignore-revs"])
    return {line.partition("#")[0].strip().lower() for line in decode(content or b"").splitlines()}
