"""What file signals are about, and how each topic is put into words."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from defectguard.metrics.records import FileMetrics
from defectguard.risk.activity import Array, Tally
from defectguard.risk.activity_words import ActivityWords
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
    def activity(self) -> ActivityWords:
        return ActivityWords(self.tally)

    @cached_property
    def authors(self) -> Array:
        return self.tally.authors()


class Topic(NamedTuple):
    name: str
    words: Callable[[FileFacts, int, bool], str | None]  # of a file, given whether the topic raises its risk


def _size(facts: FileFacts, file: int, raises: bool) -> str:
    counts = facts.files[file].counts
    return (
        f"{counted(counts.code_lines, 'line')} of code, {counted(counts.distinct_operands, 'distinct term')}"
    )


def _complexity(facts: FileFacts, file: int, raises: bool) -> str:
    measured = facts.files[file]
    branches = counted(measured.counts.cyclomatic - 1, "branch", "branches")
    return f"{branches} in {counted(measured.functions, 'function')}" if measured.functions else branches


def _authors(facts: FileFacts, file: int, raises: bool) -> str | None:
    return counted(facts.authors[file], "author") if facts.authors[file] else None


def _folder(facts: FileFacts, file: int, raises: bool) -> str:
    return f"files beside it are fixed {'more' if raises else 'less'} than most"


def _age(facts: FileFacts, file: int, raises: bool) -> str:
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
STATIC_SCORE = Topic("static score", lambda *of: f"{_size(*of)}, {_complexity(*of)}")
