"""The model's contributions, by topic and in plain words."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from defectguard.risk.activity import YEAR_DAYS, Array, Tally
from defectguard.risk.files.scores import ANCHOR, FileScores
from defectguard.risk.files.signals import STATIC
from defectguard.risk.wording import ago, counted, times

MOST_REASONS = 3
_LEAST_LOG_ODDS = 0.1
_BUSY_BRANCHES = 4
_STATIC_SCORE = "static score"  # of a method that does not split it by metric
_TOPICS = {
    "branches": "complexity",
    "hardest_function": "complexity",
    "vocabulary": "size",
    "churn": "changes",
    "changes": "changes",
    "recent_changes": "changes",
    "tested_changes": "changes",
    "fixes": "fixes",
    "authors": "authors",
    "recent_authors": "authors",
    "folder_fixes": "folder",
    "newness": "age",
    ANCHOR: "repository",
}
_METRIC_TOPICS = {
    "size": ("lines", "comment_ratio", "halstead", "operands", "operators", "calls"),
    "complexity": ("cyclomatic", "cognitive", "nesting", "functions", "parameters"),
}


class Record:
    """What happened to each subject of a tally, in words. Times count back from the scanned commit."""

    def __init__(self, tally: Tally) -> None:
        self._history = tally.history
        self._changes = _counts(tally.total(), tally.within(YEAR_DAYS))
        self._fixes = _counts(tally.total(tally.is_fix), tally.within(YEAR_DAYS, fixes=True))
        self._last_change, self._last_fix = tally.latest().tolist(), tally.latest(tally.is_fix).tolist()

    def changes(self, subject: int) -> str | None:
        if self._last_change[subject] == 0 and self._changes[subject][0] == 1:
            return "has uncommitted changes"
        return self._happened("changed", self._changes[subject], self._last_change[subject])

    def fixes(self, subject: int) -> str | None:
        return self._happened("fixed", self._fixes[subject], self._last_fix[subject])

    def last_fix(self, subject: int) -> str | None:
        commit = self._last_fix[subject]
        return self._history.ids[commit][:7] if commit >= 0 else None

    def _happened(self, verb: str, counts: tuple[int, int], latest: int) -> str | None:
        total, last_year = counts
        if last_year:
            return f"{verb} {times(last_year)} in the last year"
        when = ago(self._history.age_days[latest])
        return f"{verb} {times(total)},{' last' * (total > 1)} {when}" if total else None


class FileReasons:
    def __init__(self, scores: FileScores) -> None:
        self._evidence = evidence = scores.evidence
        by_topic: dict[str, Array] = {}
        for name, part in scores.contributions.items():
            by_topic[_topic(name)] = by_topic.get(_topic(name), 0.0) + part
        if _STATIC_SCORE in by_topic:  # its words hold those of size and complexity
            by_topic[_STATIC_SCORE] += by_topic.pop("size", 0.0) + by_topic.pop("complexity", 0.0)
        self._topics, self._log_odds = list(by_topic), np.column_stack(list(by_topic.values()))
        self.record = Record(evidence.tally) if evidence.tally else None

    def contributions(self, file: int) -> list[tuple[str, str, float]]:
        """Topic, evidence and log-odds, largest first."""
        parts = sorted(
            zip(self._topics, self._log_odds[file].tolist(), strict=True), key=lambda part: -abs(part[1])
        )
        return [(topic, self._words(topic, file, odds) or "none", odds) for topic, odds in parts]

    def reasons(self, file: int) -> list[str]:
        """What raises the file above the repository's others, strongest first."""
        parts = sorted(zip(self._log_odds[file].tolist(), self._topics, strict=True), reverse=True)
        raising = (
            self._words(topic, file, odds)
            for odds, topic in parts
            if odds >= _LEAST_LOG_ODDS and topic != "repository"
        )
        return list(filter(None, raising))[:MOST_REASONS] or [f"nothing stands out: {self._size(file)}"]

    def _words(self, topic: str, file: int, log_odds: float) -> str | None:
        record = self.record
        sayings: dict[str, Callable[[], str | None]] = {
            "size": lambda: self._size(file),
            "complexity": lambda: self._complexity(file),
            "changes": lambda: record.changes(file) if record else None,
            "fixes": lambda: record.fixes(file) if record else None,
            "authors": lambda: counted(self._authors[file], "author") if self._authors[file] else None,
            "folder": lambda: f"files beside it are fixed {'more' if log_odds > 0 else 'less'} than most",
            "age": lambda: self._age(file),
            "repository": self._rate,
        }
        return sayings[topic]() if topic in sayings else f"{self._size(file)}, {self._complexity(file)}"

    @cached_property
    def _authors(self) -> list[float]:
        assert self._evidence.tally
        return list(self._evidence.tally.authors().tolist())

    def _size(self, file: int) -> str:
        counts = self._evidence.files[file].counts
        terms = counted(counts.distinct_operands, "distinct term")
        return f"{counted(counts.code_lines, 'line')} of code, {terms}"

    def _complexity(self, file: int) -> str:
        measured = self._evidence.files[file]
        spread = f" in {counted(measured.functions, 'function')}" * bool(measured.functions)
        return counted(measured.counts.cyclomatic - 1, "branch", "branches") + spread

    def _age(self, file: int) -> str:
        assert self._evidence.tally
        days = self._evidence.tally.history.file_age_days[file]
        return "older than the history read" if days == np.inf else f"added {ago(days)}"

    def _rate(self) -> str:
        files = counted(len(self._evidence.files), "file")
        if not self._evidence.rate:
            return f"a typical rate of fixes for {files}"
        return f"{self._evidence.rate.last_year:,.0f} of its {files} were fixed in the last year"


def passage_reasons(record: Record | None, passage: int, branches: int, file_reason: str) -> list[str]:
    """What is particular to the lines comes first; their file speaks where they have little to say."""
    fixes = record and record.fixes(passage)
    own = [
        record and fixes and f"{fixes} ({record.last_fix(passage)})",
        record and record.changes(passage),
        branches >= _BUSY_BRANCHES and f"{branches:,} branches",
    ]
    reasons = [reason for reason in own if isinstance(reason, str)]
    return reasons if len(reasons) > 1 else [*reasons, f"file: {file_reason}"]


def _counts(total: Array, last_year: Array) -> list[tuple[int, int]]:
    return list(zip(total.astype(int).tolist(), last_year.astype(int).tolist(), strict=True))


def _topic(name: str) -> str:
    if not name.startswith(f"{STATIC}."):
        return _TOPICS[name]
    matching = (topic for topic, words in _METRIC_TOPICS.items() if any(word in name for word in words))
    return next(matching, _STATIC_SCORE)
