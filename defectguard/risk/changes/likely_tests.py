"""The test files that go with some product files: by the changes that they shared, and by their names."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

_DECAY = 0.9  # from each tested change to the one before it
_PRIOR_CHANGES = 1.0  # so that one shared change proves less than five
_NAME_WEIGHT = 0.6
_FOLDER_SHARE = 0.4  # of the likeness of two paths
_RIVAL_SHARE = 0.8  # of the best likeness, for a test that has only its name to show
_TELLING_WORD = 3  # letters
_MOST_USES = 5_000  # of a word in all paths; looking at more would slow the hook
_LEAST_SCORE, _LEAST_OF_BEST = 0.05, 0.05
_SURE_SCORE, _SURE_OF_BEST = 0.3, 0.5
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_TEST_WORDS = frozenset({"test", "spec", "unittest", "unit", "src", "lib", "main", "pkg"})
_NAMELESS = frozenset({"index", "mod", "__init__", "lib"})  # known by their folder
_SUPPORT = re.compile(
    r"(?:^|/)(?:conftest|__init__|setup|(?:test_?)?(?:helper|util)s?)\.\w+$"
    r"|(?:^|/)_*(?:fixtures?|testdata|test_data|mocks|snapshots|helpers|support|entity)_*/"
)
_NAMED_AS_TEST = re.compile(r"(?:^|/)test_[^/]+$|(?:[._-](?:test|spec)|Tests?)\.\w+$")
_PYTHON_TEST = re.compile(rb"\bdef test|\bclass \w*Test|\bTestCase\b|>>> ")


class TestedChange(NamedTuple):
    tests: Sequence[str]
    breadth: int  # the product files that it changed


class Subject(NamedTuple):
    """Product code to find tests for."""

    path: str
    changes: Sequence[TestedChange]  # newest first
    weight: float = 1.0
    function: str | None = None  # if the past is that of one function of the file


class LikelyTest(NamedTuple):
    path: str
    score: float  # for each unit of the files' weight
    subject: Subject  # the one that it goes with most
    shared: int  # of the subject's past changes
    is_namesake: bool
    mentioned: str | None = None  # an edited function that it names


def likely_tests(
    subjects: Sequence[Subject], tests: Collection[str], *, sure: bool = False
) -> list[LikelyTest]:
    """Likeliest first. `tests` may be found by their name; those of past changes need not be among them.

    `sure` leaves out those that are only worth a try.
    """
    by_word: dict[str, list[str]] = {}
    for test in tests:
        for word in path_words(test)[0]:
            by_word.setdefault(word, []).append(test)
    parts: dict[str, list[tuple[float, int]]] = {}
    for index, subject in enumerate(subjects):
        named = {test for word in path_words(subject.path)[0] for test in by_word.get(word, ())}
        for test, score in _scores(subject, named):
            parts.setdefault(test, []).append((score * subject.weight, index))
    totals = {test: sum(score for score, _ in some) for test, some in parts.items()}
    best = max(totals.values(), default=0)
    least = max(_SURE_SCORE, _SURE_OF_BEST * best) if sure else _LEAST_OF_BEST * best
    likely = [test for test in totals if totals[test] >= least]
    likely.sort(key=lambda test: (-totals[test], test))
    weight = sum(subject.weight for subject in subjects if not subject.function)
    return [_likely(test, totals[test] / weight, subjects[max(parts[test])[1]]) for test in likely]


def holds_tests(test_path: str) -> bool:
    """Unlike the fixtures and helpers around it, which nobody can run."""
    return bool(_NAMED_AS_TEST.search(test_path)) or not _SUPPORT.search(test_path)


def is_data(test_path: str, content: bytes) -> bool:
    """A Python module among the tests that neither its name nor its content shows to be one."""
    if not test_path.endswith(".py") or _NAMED_AS_TEST.search(test_path):
        return False
    return not _PYTHON_TEST.search(content)


def search_words(path: str, uses_of: Callable[[str], int]) -> Collection[str]:
    """Those to look for its tests by. One that is in a great many paths serves only if no other does."""
    name, whole = path_words(path)
    words = [word for word in name if len(word) >= _TELLING_WORD] or name
    rare = [word for word in words if uses_of(word) <= _MOST_USES]
    return rare or sorted(sorted(whole if words else ()), key=uses_of)[:1]


def short_name(path: str) -> str:
    """With its folder, if its own name says nothing."""
    parts = path.split("/")
    return "/".join(parts[-2:]) if parts[-1].partition(".")[0] in _NAMELESS else parts[-1]


def _scores(subject: Subject, named: set[str]) -> Iterator[tuple[str, float]]:
    votes: dict[str, float] = dict.fromkeys(named, 0.0)
    total = _PRIOR_CHANGES
    for age, (tests, breadth) in enumerate(subject.changes):
        # A wide change says little about any one of its files.
        weight = _DECAY**age / max(breadth, 1) ** 0.5
        total += weight
        runnable = list(filter(holds_tests, tests))
        for test in runnable:
            votes[test] = votes.get(test, 0) + weight / len(runnable) ** 0.5
    likeness = {test: _likeness(subject.path, test) for test in filter(holds_tests, votes)}
    for test in [each for each in likeness if each.endswith(".py") and not votes[each]]:
        if not _NAMED_AS_TEST.search(test):
            del likeness[test]  # Python's runners would not collect it
    best = max(likeness.values(), default=0)
    for test, like in likeness.items():
        if not votes[test] and like < _RIVAL_SHARE * best:
            continue  # such as the client_test of another package
        score = votes[test] / total + _NAME_WEIGHT * like
        if score >= _LEAST_SCORE:
            yield test, score


def _likely(test: str, score: float, subject: Subject) -> LikelyTest:
    shared = sum(test in change.tests for change in subject.changes)
    return LikelyTest(test, score, subject, shared, path_words(subject.path)[0] <= path_words(test)[0])


def _likeness(path: str, test: str) -> float:
    (name, whole), (test_name, test_whole) = path_words(path), path_words(test)
    by_name, by_folder = _overlap(name, test_name), _overlap(whole, test_whole)
    return ((1 - _FOLDER_SHARE) * by_name + _FOLDER_SHARE * by_folder) ** 2


def _overlap(first: frozenset[str], second: frozenset[str]) -> float:
    return len(first & second) / len(first | second) if first else 0.0


@lru_cache(16_384)
def path_words(path: str) -> tuple[frozenset[str], frozenset[str]]:
    """Those of a file's name, and those of its whole path."""
    *folders, file = path.split("/")
    stem = file.rpartition(".")[0]
    name = split_words(folders[-1] if folders and stem.partition(".")[0] in _NAMELESS else stem)
    return name, name | split_words(" ".join(folders))


def split_words(text: str) -> frozenset[str]:
    return frozenset(word.lower().removesuffix("s") or "s" for word in _WORD.findall(text)) - _TEST_WORDS
