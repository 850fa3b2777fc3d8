"""What a commit's message and author say about it: a bug fix, housekeeping, or neither."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

_CHORE = (
    r"typos?|spelling|grammar|wording|docs?|documentation|docstrings?|javadocs?|rustdoc|readme|changelog"
    r"|comments?|lint(?:s|er|ing)?|clippy|flake8|pyflakes|pycodestyle|pep-?8|mypy|pylint|checkstyle|spotbugs"
    r"|typing|type (?:hints?|annotations?)"
    r"|formatting|whitespace|indentation|(?:code |coding )?style|ci|workflows?|builds?|compilation|deps"
    r"|tests?|testing|specs?|flaky|examples?|benchmarks?|warnings?|(?:merge )?conflicts?|copyright|licen[sc]e"
)
_NEVER_A_BUG = (
    r"\b(?:typos?|spelling|misspell\w*|readme|changelog|javadocs?|docstrings?|flaky|clippy|flake8|ci)\b"
)
_ABOUT_A_CHORE = (
    r"\bflaky\b|^(?:(?:build|ci|docs?|tests?), ?)+\w+:"
    r"|(?:\bdocumentation|\bin (?:the )?(?:\S+ )?(?:tests?|docs))(?: \(#\d+\))?\.?$"
)
_FIX_WORD = (
    r"\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?\b(?![- ](?:size|width|length|point)d?\b)|bugs?\b(?![- ]report))"
)
_FAILURE = (
    r"\b(?:crash(?:e[sd]|ing)?|segfaults?|regressions?|leak(?:s|ed|ing)?|deadlocks?|race conditions?"
    r"|data races?|npe|null ?(?:pointer|reference) ?(?:exception|dereference)?"
    r"|use[- ]after[- ]free|double[- ]free"
    r"|(?:buffer|integer|stack) over(?:flow|run)|off[- ]by[- ]one|infinite (?:loop|recursion)"
    r"|out[- ]of[- ]bounds|cve-\d+-\d+)\b"
)
_SYMPTOM = (
    r"\b(?:wrong(?:ly)?|incorrect(?:ly)?|correct(?:ly)?|broken|breaks|fail(?:s|ed|ing|ures?)?|errors?"
    r"|\w*exception|throws|panics?|hangs?|race|corrupt\w*|missing|invalid|unexpected|handle|prevent|avoid"
    r"|properly|don't|doesn't|do not|does not|should not|cannot|can't)\b"
)
_ISSUE = r"(?:(?:[\w.-]+/[\w.-]+)?#\d+|gh-\d+|https?://\S+/(?:issues|browse)/\S+|[a-z][a-z0-9]+-\d+)"
_TRACKER_KEY = r"(?-i:\b(?!UTF|SHA|ISO|RFC|PEP|CVE)[A-Z][A-Z0-9]+-\d+\b)"
_FEATURE = (
    r"(?:add(?:s|ed)?|implement(?:s|ed)?|introduced?|support|deprecated?|document(?:ed)?|refactor(?:ed)?)\b"
)
_PREFIX = r"^(?:\[[^\]]*\] *|[\w./-]+: +)?"
_BOT = r"\[bot\]|^(?:dependabot|renovate|pre-commit-ci|github-actions|greenkeeper)\b|^[^<]*[ _-]bot <|<bot@"
_TRAILER = rf"^[\w-]+: \S.*|^.*\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?):? +{_ISSUE}.*"
_LONGEST_LINE = 300  # keeps matching quick on messages that hold pasted data


class Message(NamedTuple):
    subject: str  # a pull request's title, "" if its merge has none
    body: str
    branch: str = ""
    subjects: Sequence[str] = ()  # the merged branch's commits, oldest first


class Shape(NamedTuple):
    """A change's product files and their lines of logic."""

    files: int
    created: int
    added: int
    deleted: int
    tests_changed: bool


def trailers(body: str) -> str:
    """The lines of a body that a user's fix-patterns search."""
    lines = (line.strip()[:_LONGEST_LINE] for line in body.split("\n"))
    return "\n".join(line for line in lines if _search(_TRAILER, line))


def is_bot(author: str) -> bool:
    return bool(_search(_BOT, author))


def fix_evidence(message: Message, shape: Shape | None = None) -> str | None:
    """Why this change counts as a bug fix, or None."""
    subject = message.subject or next(iter(message.subjects), "")
    return _evidence(subject.strip()[:_LONGEST_LINE], trailers(message.body))


def _evidence(subject: str, trailers: str) -> str | None:
    if not subject:  # as for a pending change, which should not wait for the patterns to compile
        return None
    if _search(r"^(?:fixup!|squash!|amend!|merge )", subject):
        return None
    if _search(_NEVER_A_BUG, subject) and not _search(_FAILURE, subject):
        return None
    if revert := _search(r'^revert(?:s|ed)?\b:? *"?(.*)', subject):
        undone = revert[1]
        return None if _search(r"^revert\b", undone) or _is_chore(undone) else "a revert"
    if _is_chore(subject):
        return None
    if typed := _search(r"^(fix|bugfix|hotfix|bug)(?:\([^)]*\))?!?:", subject):
        return f'commit type "{typed[1]}"'
    if _search(r"^(?:feat|feature|enh|perf|refactor|chore|release)(?:\([^)]*\))?!?:", subject):
        return None
    if _search(rf"^fix(?:e[sd])? +{_ISSUE}[ ,:-]+{_FEATURE}", subject):
        return None  # some projects close every ticket, features too, with "Fixed #123"
    if word := _search(rf"\bfix(?:e[sd])?:? +{_ISSUE}|{_FIX_WORD}", subject):
        return f'"{word[0]}" in the subject'
    if _search(_PREFIX + _FEATURE, subject):
        return None
    if word := _search(_FAILURE, subject):
        return f'"{word[0]}" in the subject'
    if trailer := _search(rf"\bfix(?:e[sd])?:? +(?:{_ISSUE}|[0-9a-f]{{7,}}\b)|^bug: \S+", trailers):
        return f'"{trailer[0]}" in the message'
    # Features close tickets too, so a ticket counts only beside a symptom.
    closing = rf"\b(?:close[sd]?|resolve[sd]?):? +{_ISSUE}"
    ticket = _search(f"{_TRACKER_KEY}|{closing}", subject) or _search(closing, trailers)
    if ticket and (symptom := _search(_SYMPTOM, subject)):
        return f'"{ticket[0]}" with "{symptom[0]}"'
    return None


def _is_chore(subject: str) -> bool:
    if _search(rf"^(?:\w+\((?:{_CHORE})\)!?:|(?:{_CHORE}|tst)(?:\([^)]*\))?:|\[(?:{_CHORE})\])", subject):
        return True
    if _search(_ABOUT_A_CHORE, subject):
        return True
    if _search(_FAILURE, subject):
        return False
    # The chore must be what is fixed: "fix failing tests" is one, "fix comment parsing" is not.
    ends = r"(?= *$| *[.,:;(#\[]| (?:in|on|for|of|with|when|after|and|from|errors?|fail\w*|issues?|links?)\b)"
    fixed = rf"\bfix(?:e[sd]|ing)?:?(?: +{_ISSUE}[ ,:-]*)? +(?:(?!(?:in|on|for|of|with|when)\b)\S+ ){{0,2}}"
    return bool(_search(rf"{fixed}(?:{_CHORE}){ends}|\b(?:{_CHORE}) fix(?:es)?\b", subject))


def _search(pattern: str, text: str) -> re.Match[str] | None:
    return _compiled(pattern).search(text)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """On first use, because a cached scan reads no message."""
    return re.compile(pattern, re.IGNORECASE | re.MULTILINE)
