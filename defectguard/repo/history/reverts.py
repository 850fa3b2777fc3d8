"""What a change says of itself: that it takes something back, mends a fix, or only reworks code."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from defectguard.repo.git.repository import Repository
from defectguard.repo.history.messages import Message, fix_evidence, trailers
from defectguard.repo.history.rules import Change
from defectguard.repo.history.subjects import is_upkeep, read_subject
from defectguard.text import decode

_IN_A_SUBJECT = (
    r"(?i)\b(?:revert(?:s|ed|ing)?|roll(?:s|ed|ing)? ?back|back(?:s|ed|ing)? ?out|reintroduc\w+)\b"
)
_IN_A_BODY = r"(?im)^\W*(?:this )?(?:\w+ ){0,2}reverts?\b|\bre-?land"
_REMOVAL = r"(?i)(?:remove|drop|delete)s? "
_CODE_NAME = r"(?<=`)[\w.-]+(?=[`(])|(?<!\w)--\w[\w-]+|\b\w+(?:[a-z][A-Z]|_)\w+"
_REWORK = r"(?i)\b(?:refactor\w*|renam(?:e[sd]?|ing)|simplif\w+|clean(?:ed)? ?up|moderni[sz]\w+|lint\w*)\b"
_EXPLAINING_WORDS = 15


@dataclass(frozen=True)
class Intent:
    """Of the change from `parents` to `tip`, which is None for uncommitted work."""

    repository: Repository
    parents: Sequence[str]
    tip: str | None
    with_tests: bool = False
    _known: dict[str, list[str]] = field(default_factory=dict, init=False, compare=False)  # messages, by path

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

    def removed_names(self, path: str) -> list[str]:
        """Those in the subjects that open with "Remove" or the like, of the commits that edit the file."""
        subjects = (read_subject(message.partition("\n")[0]).text for message in self._messages(path))
        said = " ".join(subject for subject in subjects if re.match(_REMOVAL, subject))
        return [name.rpartition(".")[2].strip("-") for name in re.findall(_CODE_NAME, said)]

    def is_considered(self, path: str) -> bool:
        """The change comes with tests, or a commit that edits the file is a fix, a feature or explained."""
        return self.with_tests or any(map(_is_considered, self._messages(path)))

    def is_rework(self, path: str) -> bool:
        """Each commit that edits the file calls itself a refactoring, a chore or the like."""
        messages = self._messages(path)
        return bool(messages) and all(map(_is_rework, messages))

    def _messages(self, path: str) -> list[str]:
        if path not in self._known:
            self._known[path] = self._read_messages(path)
        return self._known[path]

    def _read_messages(self, path: str) -> list[str]:
        if self.tip is None:
            return []
        commits = [self.tip, *(f"^{parent}" for parent in self.parents)]
        log = self.repository.git.run(
            "--literal-pathspecs", "rev-list", "--format=%B%x00", *commits, "--", path
        )
        return [entry.strip().partition("\n")[2] for entry in decode(log).split("\0")[:-1]]

    def _holds(self, commit: str, fix: Change) -> bool:
        return self.repository.git.answer("merge-base", "--is-ancestor", fix.id, commit) is not None


def _is_considered(message: str) -> bool:
    subject, _, body = message.partition("\n")
    if read_subject(subject).kind == "feature" or fix_evidence(Message(subject, "")):
        return True
    return len(body.split()) - len(trailers(body).split()) >= _EXPLAINING_WORDS


def _is_rework(message: str) -> bool:
    subject = read_subject(message.partition("\n")[0])
    return subject.kind == "rework" or is_upkeep(subject) or bool(re.search(_REWORK, subject.line))


def _declares(message: str, fix: Change) -> bool:
    subject, _, body = message.partition("\n")
    return bool(re.search(_IN_A_SUBJECT, subject) or re.search(_IN_A_BODY, body) or fix.id[:7] in message)
