"""The patterns that users write in their settings, searched under a time limit."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from math import prod
from time import thread_time
from typing import TYPE_CHECKING

from defectguard.errors import DefectGuardError

if TYPE_CHECKING:
    from regex import Match

# A pattern starts with a second of CPU time and earns some back with each search, so that neither one
# endless search nor thousands of slow ones can hold up a run.
_MOST_SECONDS, _SECONDS_A_SEARCH = 1.0, 0.001
_MOST_REPEATS = 100_000
_REPEAT = re.compile(r"(?P<group>\)\s*)?\{(?P<least>\d+)")
_MOST_UNTIMED_STARS = 2  # at worst quadratic in the length of a path


class TimedPattern:
    """A regular expression of the setting `key`. `written` is what the user wrote, if that differs."""

    def __init__(self, key: str, expression: str, flags: int = 0, *, written: str | None = None) -> None:
        import regex  # unlike `re`, it can give up; most projects set no pattern

        self._name = f"{key}: {written or expression!r}"
        self._seconds_left = _MOST_SECONDS
        if _unrolled_length(expression) > _MOST_REPEATS:
            raise DefectGuardError(f"{self._name} repeats something over {_MOST_REPEATS:,} times")
        try:
            self._compiled = regex.compile(expression, flags)
        except (regex.error, RecursionError) as error:
            raise DefectGuardError(f"{self._name} is not a regular expression: {error}") from error

    def search(self, text: str) -> Match[str] | None:
        allowed = min(max(self._seconds_left, 0) + _SECONDS_A_SEARCH, _MOST_SECONDS)
        started = thread_time()
        try:
            found = self._compiled.search(text, timeout=allowed)
        except TimeoutError:
            raise self._too_slow(text) from None
        self._seconds_left = allowed - (thread_time() - started)
        if self._seconds_left < 0:
            raise self._too_slow(text)
        return found

    def _too_slow(self, text: str) -> DefectGuardError:
        return DefectGuardError(
            f"{self._name} takes too long on {text.strip()[:60]!r}; "
            "rewrite it with fewer repeats that can match the same text"
        )


def path_matcher(key: str, patterns: Sequence[str]) -> Callable[[str], bool]:
    """For patterns with the syntax of .gitignore."""
    if not patterns:
        return lambda _: False
    from pathspec import GitIgnoreSpec  # slow to import, and most projects set no pattern

    # git would match nothing with "./src", which is how shells complete a path.
    rooted = (pattern[1:] if pattern.startswith("./") else pattern for pattern in patterns)
    spec = GitIgnoreSpec.from_lines(rooted, backend="simple")
    for each in spec.patterns:
        written = str(each.pattern)
        if each.regex and written.replace("**/", "*/").count("*") > _MOST_UNTIMED_STARS:
            each.regex = TimedPattern(key, each.regex.pattern, written=written)  # type: ignore[assignment]
    return spec.match_file


def _unrolled_length(expression: str) -> int:
    """An upper bound. `regex` unrolls counted repeats as it compiles, where no time limit holds."""
    of_groups, of_characters = [], [1]
    for repeat in _REPEAT.finditer(expression):
        least = max(int(repeat["least"][:9]), 1)
        if repeat["group"]:
            of_groups.append(least)
        else:
            of_characters.append(least)
    return prod(of_groups) * sum(of_characters)
