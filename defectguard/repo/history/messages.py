"""Whether a change is a bug fix, by its message and its shape, and whether its author is a bot.

A revert, a conventional type or an opening "Fix" settles it. Otherwise clues for and against add up, with
points guided by a logistic fit to model-labelled changes. Patterns stay text until their first use,
because a cached scan reads no message.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from defectguard.repo.history import lexicon
from defectguard.repo.history.subjects import (
    FIXES_TICKET,
    LONGEST_LINE,
    TICKET,
    TRACKER_KEY,
    Subject,
    is_upkeep,
    read_subject,
)

REVERT = "a revert"
_ENOUGH = 6  # points
_LONGEST_PROSE = 800  # characters; what follows is mostly logs and checklists
_SMALL, _LARGE = 30, 100  # lines of logic

_TRAILER = rf"(?i)[\w-]+: \S|.*\b(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?):? +{TICKET}"
_BUG_TRAILER = r"(?im)^(?:fixes: [0-9a-f]{7,12}|bug: \S+|reported-by\b)"
_TELLS_OF_A_FIX = r"(?im)(?:^|\. |this (?:\w+ )?)(fix(?:e[sd])? (?:an? |the )?\w+)"
_ERROR_NAME = r"\b[A-Z]\w+(?:Error|Exception)\b"

_CODING_AGENT = r"copilot|\b(?:claude|codex|cursor|devin|jules|gemini|openhands|sweep-ai|amazon-q)\b"
_BOT = (
    r"\[bot\]|^\S+[_-]bot <|^(?:dependabot|renovate|pre-commit-ci|github-actions|greenkeeper)\b"
    # Bot is a surname too, so it takes a word for the job, or a bot's address.
    r"|\b(?:release|build|ci|actions|project|merge|update|translation|deploy|automation) bot <"
    r"| bot <(?:[^@]*-bot@|no-?reply@|>)"
)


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


class _Clue(NamedTuple):
    points: int
    quote: str | None  # None where it was not found
    place: str = ""  # empty for a clue that is not worth showing


def fix_evidence(message: Message, shape: Shape | None = None) -> str | None:
    """Why this change counts as a bug fix, or None. Without a shape, the message alone decides."""
    if not any(message):  # as for a pending change, which should not wait for the patterns to compile
        return None
    message, backported = _unwrapped(message)
    # Commits after the first of substance may only repair what it began.
    opening = next((one for one in map(read_subject, message.subjects) if not is_upkeep(one)), None)
    subject = read_subject(message.subject)
    if not message.subject and message.subjects:
        subject, opening = opening or read_subject(message.subjects[0]), None
    if re.match(r"fixup!|squash!|amend!|Merge (?:branch '|remote-tracking |tag ')", subject.line):
        return None
    if undone := subject.undone():
        return None if undone.undone() or is_upkeep(undone) else REVERT
    if is_upkeep(subject):
        return None
    if subject.kind == "fix":
        return None if _is_mistyped(subject, shape) else f'commit type "{subject.type}"'
    if not subject.kind and (word := lexicon.fixing_word(subject.words)) and word == subject.words[0]:
        return f'"{_as_written(word, subject.text)}" in the subject'
    clues = [
        *_subject_clues(subject),
        *_body_clues(message.body),
        *_branch_clues(message.branch, subject, opening),
        *_shape_clues(shape),
        _ticket_clue(subject, message.body),
        _Clue(6, backported, "subject"),
    ]
    found = [clue for clue in clues if clue.quote]
    return _explained(found) if sum(clue.points for clue in found) >= _ENOUGH else None


def trailers(body: str) -> str:
    """The lines of a body that a user's fix-patterns search."""
    lines = (line.strip()[:LONGEST_LINE] for line in body.split("\n"))
    return "\n".join(filter(re.compile(_TRAILER).match, lines))


def is_bot(author: str) -> bool:
    """Whether `Name <address>` does housekeeping. Coding agents write logic, as people do."""
    author = author[:LONGEST_LINE].lower()
    return bool(re.search(_BOT, author) and not re.search(_CODING_AGENT, author.partition("<")[0]))


def _unwrapped(message: Message) -> tuple[Message, str | None]:
    """The message without what tools wrote around it, and the word "Backport" if one of them did."""
    subject, subjects = message.subject.strip(), message.subjects
    body = "\n".join(line.strip() for line in message.body.strip().split("\n"))
    wrapper = re.match(r"(?:(Backport)|Merge) pull request #", subject)
    if wrapper:
        subject, _, body = body.partition("\n")
    if re.match(r"(?i)[\w-]+-by: |squashed commit of the following", subject):
        subject = ""
    if body.startswith("* "):  # a squashed pull request, with an item for each commit
        items = [item.partition("\n") for item in f"\n{body}".split("\n* ")[1:]]
        subjects = subjects or [line for line, _, _ in items]
        body = "\n".join([items[0][2], *re.findall(FIXES_TICKET, body)])
    elif "\nAuthor: " in body and (logged := re.findall(r"\nAuthor: .*\nDate: .*\n\n(.*)", body)):
        subjects = subjects or logged[::-1]  # as `git merge --squash` lists them
        body = "\n".join(re.findall(FIXES_TICKET, body))
    return Message(subject, body, message.branch, subjects), wrapper[1] if wrapper else None


def _is_mistyped(subject: Subject, shape: Shape | None) -> bool:
    """Whether a change typed as a fix tells only of tidying, or adds a whole feature."""
    words = subject.words
    if lexicon.trouble(words) or lexicon.HINT.within(words):
        return False
    tidies = lexicon.REWORK.at(words, 1 if words[:1] in (["remove"], ["drop"]) else 0)
    return bool(tidies or (lexicon.FEATURE_VERB.at(words) and shape and _is_large(shape)))


def _subject_clues(subject: Subject) -> Iterator[_Clue]:
    words, text = subject.words, subject.text
    yield _Clue(6, _as_written(lexicon.fixing_word(words), text), "subject")
    yield _Clue(6, _as_written(lexicon.FAILURE.within(words), text), "subject")
    yield _Clue(5, _as_written(lexicon.SYMPTOM.within(words), text), "subject")
    remedy = lexicon.REMEDY.within(words)
    yield _Clue(4, _as_written(remedy, text), "subject")
    yield _Clue(5, _found(_ERROR_NAME, text), "subject")
    others = [word for word in words if word not in (remedy or "").split()]
    yield _Clue(2, _as_written(lexicon.HINT.within(others), text), "subject")
    yield _Clue(1, _found(TRACKER_KEY, subject.line), "subject")
    yield _Clue(-1, lexicon.PLAIN_VERB.at(words))
    yield _Clue(-3, lexicon.FEATURE_VERB.at(words))
    yield _Clue(-3, lexicon.IMPROVEMENT.within(words))
    yield _Clue(-4, lexicon.FEATURE.within(words))
    yield _Clue(-5, lexicon.REWORK.within(words))
    yield _Clue(-8, subject.kind)


def _body_clues(body: str) -> Iterator[_Clue]:
    if not body:
        return
    yield _Clue(6, _found(_BUG_TRAILER, body), "message")
    # A template's hints and checklist, like a list of drafts, are no account of this change.
    prose = re.sub(r"(?s)<!--.*?(?:-->|$)", "", body)
    prose = re.sub(r"(?m)^(?:\* |- \[[ xX]\]).*", "", prose)[:_LONGEST_PROSE]
    prose = re.sub(FIXES_TICKET, "", prose)
    words = lexicon.words_of(prose)
    told = re.search(_TELLS_OF_A_FIX, prose)
    yield _Clue(4, told[1] if told else None, "message")
    yield _Clue(3, _as_written(lexicon.FAILURE.within(words), prose) or _found(_ERROR_NAME, prose), "message")
    yield _Clue(3, _as_written(lexicon.SYMPTOM.within(words), prose), "message")
    yield _Clue(1, _as_written(lexicon.REMEDY.within(words), prose), "message")
    yield _Clue(-2, lexicon.FEATURE_VERB.at(words) or lexicon.FEATURE.within(words))
    yield _Clue(-2, lexicon.REWORK.within(words) or lexicon.IMPROVEMENT.within(words))
    yield _Clue(-3, lexicon.UPKEEP.within(words))


def _ticket_clue(subject: Subject, body: str) -> _Clue:
    """Many projects close every ticket with a trailer, so that is not enough alone."""
    if ticket := _found(FIXES_TICKET, subject.line):
        return _Clue(6, ticket, "subject")
    return _Clue(4, _found(FIXES_TICKET, body), "message")


def _branch_clues(branch: str, subject: Subject, opening: Subject | None) -> Iterator[_Clue]:
    # Before a slash stands a type, as in "fix/totals", or the owner of a fork, whose name says nothing.
    named = read_subject(re.sub(r"[\W_]+", " ", re.sub(r"^[^/:]*[_-][^/:]*[/:]", "", branch)))
    if is_upkeep(named):
        yield _Clue(-3, branch)
    elif lexicon.fixing_word(named.words):
        yield _Clue(6, branch[:LONGEST_LINE], "branch name")
    if opening is None or opening.line == subject.line or lexicon.FEATURE_VERB.at(subject.words):
        return
    if opening.kind == "fix" or (not opening.kind and lexicon.fixing_word(opening.words)):
        yield _Clue(4, opening.line, "first commit")


def _shape_clues(shape: Shape | None) -> Iterator[_Clue]:
    if shape is None:
        return
    if _is_large(shape):
        yield _Clue(-2, "large")
    elif shape.tests_changed and shape.added + shape.deleted <= _SMALL:
        yield _Clue(1, "small, with a test")
    if shape.deleted > 2 * shape.added:
        yield _Clue(-1, "mostly removes")


def _is_large(shape: Shape) -> bool:
    return shape.created > 0 or shape.added > _LARGE


def _explained(clues: list[_Clue]) -> str:
    """The strongest clue, and the next too where it is not enough alone."""
    first, *others = sorted((clue for clue in clues if clue.place), key=lambda clue: -clue.points)
    others = [clue for clue in others if clue.quote != first.quote]
    if first.points >= _ENOUGH or not others:
        return f'"{first.quote}" in the {first.place}'
    second = others[0]
    if second.place == first.place:
        return f'"{first.quote}" and "{second.quote}" in the {first.place}'
    return f'"{first.quote}" in the {first.place} and "{second.quote}" in the {second.place}'


def _found(pattern: str, text: str) -> str | None:
    match = re.search(pattern, text)
    return match[0][:LONGEST_LINE] if match else None


def _as_written(phrase: str | None, text: str) -> str | None:
    """With the writer's capitals and hyphens, so that a reader finds it."""
    if phrase is None:
        return None
    start = f" {text.lower()}".replace("-", " ").find(f" {phrase}")
    return text[start : start + len(phrase)] if start >= 0 and text.isascii() else phrase
