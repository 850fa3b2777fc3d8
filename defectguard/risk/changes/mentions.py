"""Of the tests that go with a change's files, those that speak of what it edits in them."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from string import ascii_letters, digits
from typing import NamedTuple

from defectguard.repo.changes.patches import Edit
from defectguard.repo.changes.pending import Versions
from defectguard.risk.changes.function_edits import FunctionEdit
from defectguard.risk.changes.likely_tests import LikelyTest, path_words, split_words
from defectguard.text import decode, split_lines

_SHORTEST = 4  # letters
_OWN_NAME = re.compile(rf"\b(?!__)(\w{{{_SHORTEST},}})[?!]?$")  # without its class; no callback or dunder
_COMPOUND = re.compile(rb"[a-z][A-Z]|[A-Za-z]_[A-Za-z]")  # a plain word is in any test by chance
_ONLY_WORDS = bytes(byte if chr(byte) in f"{ascii_letters}{digits}_" else ord(" ") for byte in range(256))
_PRIOR_NAMES = 0.5  # so that one name which all the tests share proves little
_TOPIC_FACTOR, _MENTION_FACTOR, _MENTION_SCORE = 2.2, 1.1, 0.2
_MANY_WORDS = 100  # a change with so many holds a test's name by chance half of the time


class EditedNames(NamedTuple):
    functions: list[bytes]  # the most edited first
    telling: set[bytes]  # of functions, of files, and the compound ones on the edited lines
    words: frozenset[str]  # that the names of the functions and those on the lines are made of
    path_words: frozenset[str]


def edited_names(
    functions: Iterable[FunctionEdit], edits: Sequence[Edit], contents: Mapping[str, Versions]
) -> EditedNames:
    by_size = sorted(functions, key=lambda edit: -len(edit.written))
    own = [name.encode() for edit in by_size for name in _OWN_NAME.findall(edit.new.metrics.name)]
    files = (edit.path.rpartition("/")[2].partition(".")[0].encode() for edit in edits)
    on_lines = set(_words(" ".join(line for edit in edits for line in _edited_lines(edit, contents))))
    return EditedNames(
        functions=own,
        telling={
            *own,
            *(name for name in files if len(name) >= _SHORTEST),
            *filter(_COMPOUND.search, on_lines),
        },
        words=split_words(b" ".join([*own, *on_lines]).decode()),
        path_words=frozenset().union(*(path_words(edit.path)[1] for edit in edits)),
    )


def by_topic(tests: Iterable[LikelyTest], names: EditedNames) -> list[LikelyTest]:
    """Likeliest first. A test rises if what its name adds to the edited files' is on the edited lines."""

    def rescored(test: LikelyTest) -> LikelyTest:
        topic = path_words(test.path)[0] - names.path_words
        match = (len(topic & names.words) / max(len(topic), 1)) ** 2 / (1 + len(names.words) / _MANY_WORDS)
        return test._replace(score=test.score * (1 + _TOPIC_FACTOR * match))

    return sorted(map(rescored, tests), key=lambda test: -test.score)


def by_mentions(
    tests: Sequence[LikelyTest], contents: Mapping[str, bytes], names: EditedNames
) -> list[LikelyTest]:
    """Likeliest first. An edited name counts for more, the fewer of these tests have it."""
    found = [names.telling.intersection(_words(decode(contents[test.path]))) for test in tests]
    holders = Counter(name for some in found for name in some)
    counts = [sum(1 / holders[name] for name in sorted(some)) for some in found]
    most = max(counts, default=0) + _PRIOR_NAMES
    # A plain word that several tests hold, such as `wait`, may not mean the function.
    worth_naming = [name for name in names.functions if holders[name] == 1 or _COMPOUND.search(name)]
    rescored = (
        test._replace(
            score=test.score + count / most * (_MENTION_FACTOR * test.score + _MENTION_SCORE),
            mentioned=next((name.decode() for name in worth_naming if name in some), None),
        )
        for test, some, count in zip(tests, found, counts, strict=True)
    )
    return sorted(rescored, key=lambda test: -test.score)


def _edited_lines(edit: Edit, contents: Mapping[str, Versions]) -> Iterator[str]:
    old = split_lines(contents[edit.old_path].old or b"")
    new = split_lines(contents[edit.path].new or b"")
    for hunk in edit.hunks:
        if hunk.substantive:
            yield from old[hunk.old_start : hunk.old_start + hunk.old_count]
            yield from new[hunk.new_start : hunk.new_start + hunk.new_count]


def _words(text: str) -> list[bytes]:
    return text.encode().translate(_ONLY_WORDS).split()
