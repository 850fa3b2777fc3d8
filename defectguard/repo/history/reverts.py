"""What a change says of itself: that it takes something back, follows up a fix, or only reworks code."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from defectguard.repo.git.repository import Repository
from defectguard.repo.history.rules import Change
from defectguard.repo.history.subjects import is_upkeep, read_subject
from defectguard.text import decode

_IN_A_SUBJECT = r"(?i)\b(?:revert(?:s|ed|ing)?|roll(?:s|ed|ing)? ?back|back(?:s|ed|ing)? ?out)\b"
_IN_A_BODY = r"(?im)^\W*(?:this )?(?:\w+ ){0,2}reverts?\b"
_REWORK = r"(?i)\b(?:refactor\w*|renam(?:e[sd]?|ing)|simplif\w+|clean(?:ed)? ?up|moderni[sz]\w+|lint\w*)\b"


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
        return any(_declares(message, fix) for message in self._messages(path))

    def follows_up(self, fix: Change, path: str) -> bool:
        """A commit that edits the file names a pull request or an issue of the fix's subject."""
        tickets = set(re.findall(r"#\d+", fix.subject))
        return any(tickets.intersection(re.findall(r"#\d+", message)) for message in self._messages(path))

    def is_rework(self, path: str) -> bool:
        """Each commit that edits the file calls itself a refactoring, a chore or the like."""
        messages = self._messages(path)
        return bool(messages) and all(map(_is_rework, messages))

    def _messages(self, path: str) -> list[str]:
        if self.tip is None:
            return []
        commits = [self.tip, *(f"^{parent}" for parent in self.parents)]
        log = self.repository.git.run(
            "--literal-pathspecs", "rev-list", "--format=%B%x00", *commits, "--", path
        )
        return [entry.strip().partition("\n")[2] for entry in decode(log).split("\0")[:-1]]

    def _holds(self, commit: str, fix: Change) -> bool:
        return self.repository.git.answer("merge-base", "--is-ancestor", fix.id, commit) is not None


def _is_rework(message: str) -> bool:
    subject = read_subject(message.partition("\n")[0])
    return subject.kind == "rework" or is_upkeep(subject) or bool(re.search(_REWORK, subject.line))


def _declares(message: str, fix: Change) -> bool:
    subject, _, body = message.partition("\n")
    return bool(re.search(_IN_A_SUBJECT, subject) or re.search(_IN_A_BODY, body) or fix.id[:7] in message)
