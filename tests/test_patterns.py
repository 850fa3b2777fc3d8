"""No pattern in the settings can hang a run."""

import random
import re

import pytest
from pathspec import GitIgnoreSpec

from defectguard import patterns
from defectguard.api.check import check
from defectguard.api.scan import scan
from defectguard.api.settings import Settings
from defectguard.errors import DefectGuardError
from defectguard.patterns import TimedPattern, path_matcher

SUBJECT = "Update the handling of the very long option names in the parser module for users!"
ENDLESS = r"(\w|\w\w|\s)+$"


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(patterns, "_MOST_SECONDS", 0.05)


@pytest.fixture
def changed(repo, function):
    repo.commit(SUBJECT, {"app.py": function("solve")})
    repo.write({"app.py": function("solve", 3)})
    return repo


@pytest.mark.parametrize("key", ["fix-patterns", "not-fix-patterns"])
@pytest.mark.parametrize("command", [check, scan])
def test_an_endless_expression_is_refused_by_name(impatient, changed, key, command):
    settings = Settings(**{key.replace("-", "_"): ("^hotfix", ENDLESS)})
    with pytest.raises(DefectGuardError, match=re.escape(f"{key}: {ENDLESS!r} takes too long on 'Update")):
        command(changed.path, settings=settings)


def test_nested_repeats_that_need_no_backtracking_simply_work(changed):
    assert check(changed.path, settings=Settings(fix_patterns=(r"^(\w+\s?)+fixed$",))).files == 1


def test_many_slow_searches_add_up(impatient):
    pattern = TimedPattern("fix-patterns", ENDLESS)
    with pytest.raises(DefectGuardError, match="takes too long"):
        for _ in range(5000):
            pattern.search("a" * 20 + "!")


@pytest.mark.parametrize("pattern", ["a{999999999}", "((a{1000}){1000}){1000}"])
def test_a_huge_count_is_refused_before_it_is_compiled(pattern):
    with pytest.raises(DefectGuardError, match=re.escape(f"fix-patterns: {pattern!r} repeats")):
        Settings(fix_patterns=(pattern,))


@pytest.mark.parametrize("key", ["include", "exclude", "ignore"])
def test_a_path_pattern_with_many_stars_ends(changed, function, key):
    changed.write({"a" * 100 + ".py": function("fresh", 20)})
    result = check(changed.path, settings=Settings(**{key: ("*a" * 20 + "*b",)}))
    assert len(result.findings) == 1


def test_a_slow_path_pattern_is_refused_as_it_was_written(impatient):
    pattern = "**/a/" * 300 + "b"
    matches = path_matcher("exclude", [pattern])
    with pytest.raises(DefectGuardError, match=re.escape(f"exclude: {pattern!r} takes too long")):
        for _ in range(5000):
            matches("b/" + "a/" * 2000 + "c")


def test_timed_path_patterns_match_as_untimed_ones_do():
    rng = random.Random(0)
    parts = ["*", "**", "a", "*a*", "*.py", "[ab]*", "?*b*"]
    for _ in range(200):
        lines = [
            rng.choice(["", "!", "/"])
            + "/".join(rng.choices(parts, k=rng.randint(1, 3)))
            + rng.choice(["", "/"])
            for _ in range(3)
        ]
        ours, theirs = path_matcher("exclude", lines), GitIgnoreSpec.from_lines(lines).match_file
        for _ in range(10):
            path = "/".join(rng.choices(["a", "ab", "b.py", "c"], k=rng.randint(1, 4)))
            assert ours(path) == theirs(path), (lines, path)
