"""Whether a change takes something back on purpose, and says so."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from defectguard.repo.git.repository import Repository
from defectguard.repo.history.rules import Change
from defectguard.text import decode

_IN_A_SUBJECT = r"(?i)\b(?:revert(?:s|ed|ing)?|roll(?:s|ed|ing)? ?back|back(?:s|ed|ing)? ?out)\b"
_IN_A_BODY = r"(?im)^\W*(?:this )?(?:\w+ ){0,2}reverts?\b"


@dataclass(frozen=True)
class Intent:
    """Of the change from `parents` to `tip`, which is None for uncommitted work."""

    repository: Repository
    parents: Sequence[str]
    tip: str | None

    def is_declared(self, fix: Change, path: str) -> bool:
        """A commit that edits the file calls itself a revert, or names the fix."""
        if any(self._holds(parent, fix) for parent in self.parents[1:]):
            return True  # the other side of a merge had the fix, so it was that side that dropped it
        if self.tip is None:
            return self.repository.commit_named("REVERT_HEAD") is not None
        commits = [self.tip, *(f"^{parent}" for parent in self.parents)]
        log = self.repository.git.run(
            "--literal-pathspecs", "rev-list", "--format=%B%x00", *commits, "--", path
        )
        messages = (entry.strip().partition("\n")[2] for entry in decode(log).split("\0"))
        return any(_declares(message, fix) for message in messages)

    def _holds(self, commit: str, fix: Change) -> bool:
        return self.repository.git.answer("merge-base", "--is-ancestor", fix.id, commit) is not None


def _declares(message: str, fix: Change) -> bool:
    subject, _, body = message.partition("\n")
    return bool(re.search(_IN_A_SUBJECT, subject) or re.search(_IN_A_BODY, body) or fix.id[:7] in message)
