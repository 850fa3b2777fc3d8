"""The test that came with a fix, and what a change does to it."""

import re
from collections import Counter
from itertools import dropwhile, takewhile
from typing import NamedTuple

from defectguard.repo.changes.patches import Edit
from defectguard.text import decode, split_lines

_LONGEST_LINE = 300
_TEST_NAME = re.compile(
    r"""
    \b(?:def|func|fn|fun|void|function|Task)[ ]+(?P<function>\w*[Tt]est\w*)
    | \b(?:it|test|t\.Run)(?:\.\w+)?[ (](?P<title>'[^']+'|"[^"]+"|`[^`]+`)
    """,
    re.VERBOSE,
)
_GONE_SHARE = 0.5  # of the lines that the fix added to the test file, and that are still there


class Guard(NamedTuple):
    path: str
    name: str | None  # of the first test that the fix added, if it is still there
    is_removed: bool  # by the change
    is_rewritten: bool  # the change keeps it, but alters its lines


def guard_in(edit: Edit, then: bytes, path: str, before: bytes, after: bytes | None) -> Guard | None:
    """`edit` is the fix's, and left the file as `then`. The change takes it from `before` to `after`.

    None if nothing is left of what the fix added.
    """
    lines = split_lines(then)
    added = [
        line.strip()
        for hunk in edit.hunks
        if hunk.substantive
        for line in lines[hunk.new_start : hunk.new_start + hunk.new_count]
    ]
    old, new = decode(before), decode(after or b"")
    had, has = _copies(before, added), _copies(after or b"", added)
    if not had:
        return None
    found = (_TEST_NAME.search(line[:_LONGEST_LINE]) for line in added)
    names = (each["function"] or each["title"] for each in found if each)
    name = next((each for each in names if each in old), None)
    if name and new.count(name) >= old.count(name):
        was, now = (_test_lines(content, name) for content in (before, after or b""))
        return Guard(path, name, is_removed=False, is_rewritten=not (was & set(added)) <= now)
    standing = (Counter(added) & Counter(line.strip() for line in split_lines(before))).elements()
    loses_most = had - has > _GONE_SHARE * sum(map(_says_something, standing))
    is_gone = bool(name) or new.count("\n") < old.count("\n")
    return Guard(path, name, is_removed=loses_most and is_gone, is_rewritten=False)


def _test_lines(content: bytes, name: str) -> set[str]:
    """From its name to the next test."""
    first, *rest = [*dropwhile(lambda line: name not in line, split_lines(content))] or [""]
    own = takewhile(lambda line: not _TEST_NAME.search(line[:_LONGEST_LINE]), rest)
    return {line.strip() for line in (first, *own) if _says_something(line)}


def _copies(content: bytes, lines: list[str]) -> int:
    wanted = set(filter(_says_something, lines))
    return sum(line.strip() in wanted for line in split_lines(content))


def _says_something(line: str) -> bool:
    return any(map(str.isalnum, line))
