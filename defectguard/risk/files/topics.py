"""What file signals are about, and how each topic is put into words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from defectguard.metrics.records import FileMetrics
from defectguard.risk.activity import YEAR_DAYS, Array, Tally
from defectguard.risk.activity_wording import ActivityWording
from defectguard.risk.events import Integers
from defectguard.risk.wording import ago, counted


@dataclass(frozen=True)
class FileFacts:
    """What signals and their words are made from. Without history, only the metrics may be asked for."""

    paths: Sequence[str]
    files: Sequence[FileMetrics]
    optional_tally: Tally | None

    @property
    def tally(self) -> Tally:
        assert self.optional_tally
        return self.optional_tally

    @cached_property
    def activity(self) -> ActivityWording:
        return ActivityWording(self.tally)

    @cached_property
    def authors(self) -> Array:
        return self.tally.authors()

    @cached_property
    def folders(self) -> Integers:
        numbers: dict[str, int] = {}
        return np.array([numbers.setdefault(path.rpartition("/")[0], len(numbers)) for path in self.paths])

    def sum_of_neighbours(self, values: Array) -> Array:
        """Over the other files in each file's folder."""
        sums: Array = np.bincount(self.folders, values)[self.folders] - values
        return sums

    @cached_property
    def neighbours(self) -> Array:
        return self.sum_of_neighbours(np.ones(len(self.paths)))

    @cached_property
    def fixed_neighbours(self) -> Array:
        return self.sum_of_neighbours(np.sign(self.tally.within(YEAR_DAYS, fixes=True)))


class Topic(NamedTuple):
    name: str
    # Of a file. As a reason for its risk, evidence too weak to be one gives None.
    words: Callable[[FileFacts, int, bool], str | None]


def _size(facts: FileFacts, file: int, as_reason: bool) -> str:
    return f"{counted(facts.files[file].counts.code_lines, 'line')} of code"


def _complexity(facts: FileFacts, file: int, as_reason: bool) -> str | None:
    measured = facts.files[file]
    if measured.counts.cyclomatic == 1:
        return None
    branches = counted(measured.counts.cyclomatic - 1, "branch", "branches")
    return f"{branches} in {counted(measured.functions, 'function')}" if measured.functions else branches


def _size_and_complexity(facts: FileFacts, file: int, as_reason: bool) -> str:
    return ", ".join(filter(None, [_size(facts, file, as_reason), _complexity(facts, file, as_reason)]))


def _authors(facts: FileFacts, file: int, as_reason: bool) -> str | None:
    authors = facts.authors[file]
    return counted(authors, "author") if authors >= (2 if as_reason else 1) else None


def _folder(facts: FileFacts, file: int, as_reason: bool) -> str | None:
    fixed, others = facts.fixed_neighbours[file], counted(facts.neighbours[file], "file")
    if not facts.neighbours[file] or (as_reason and not fixed):
        return None
    return f"{fixed:,.0f} of {others} beside it fixed in {facts.activity.period}"


def _age(facts: FileFacts, file: int, as_reason: bool) -> str:
    days = facts.tally.history.file_age_days[file]
    return "older than the history read" if days == np.inf else f"added {ago(days)}"


SIZE = Topic("size", _size)
COMPLEXITY = Topic("complexity", _complexity)
CHANGES = Topic("changes", lambda facts, file, _: facts.activity.changes(file))
FIXES = Topic("fixes", lambda facts, file, _: facts.activity.fixes(file))
AUTHORS = Topic("authors", _authors)
FOLDER = Topic("folder", _folder)
AGE = Topic("age", _age)
# Of a method that does not split its score by metric.
STATIC_SCORE = Topic("static score", _size_and_complexity)
