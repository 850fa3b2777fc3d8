"""How much logic a change wrote, from its words alone: parsing 200 commits would be too slow for a hook."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from defectguard.repo.changes.comments import without_comments
from defectguard.repo.changes.patches import Edit
from defectguard.repo.changes.pending import Versions
from defectguard.text import split_lines

_WORD = re.compile(rb"[A-Za-z_]\w*|\d+|&&|\|\||[<>=!]=?")
_CONDITIONS = b"if elif unless for while case match when catch except rescue and or && ||".split()
_WORDS_FOR_A_NEW_ONE = 3


class Words(NamedTuple):
    """A sweep repeats a few new words through many lines, so those bound both counts."""

    distinct: int
    conditions: int


def count_words(edits: Iterable[tuple[Edit, Versions]], written: Mapping[str, set[int]]) -> Words:
    used: Counter[bytes] = Counter()
    new: set[bytes] = set()
    for edit, contents in edits:
        old_lines, new_lines = (split_lines(content or b"") for content in contents)
        added: Counter[bytes] = Counter()
        removed: Counter[bytes] = Counter()
        for hunk in edit.hunks:
            if hunk.substantive:
                lines = enumerate(new_lines[hunk.new_start : hunk.new_start + hunk.new_count], hunk.new_start)
                added.update(_words(edit.path, (text for line, text in lines if line in written[edit.path])))
                removed.update(_words(edit.path, old_lines[hunk.old_start : hunk.old_start + hunk.old_count]))
        used.update(added)
        new.update(added - removed)
    conditions = sum(used[word] for word in _CONDITIONS)
    return Words(min(len(used), _WORDS_FOR_A_NEW_ONE * len(new)), min(conditions, len(new)))


def _words(path: str, lines: Iterable[str]) -> list[bytes]:
    return _WORD.findall(without_comments(path, "".join(f"\n{line}" for line in lines).encode()))
