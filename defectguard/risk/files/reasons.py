"""The model's contributions, by topic and in plain words."""

import numpy as np

from defectguard.risk.activity import Array
from defectguard.risk.files.scores import ANCHOR, FileEvidence, FileScores
from defectguard.risk.files.signals import SIGNALS, STATIC
from defectguard.risk.files.topics import COMPLEXITY, SIZE, STATIC_SCORE, Topic
from defectguard.risk.wording import counted

MOST_REASONS = 3
_LEAST_LOG_ODDS = 0.1
_METRIC_TOPICS = {
    SIZE: ("lines", "comment_ratio", "halstead", "operands", "operators", "calls"),
    COMPLEXITY: ("cyclomatic", "cognitive", "nesting", "functions", "parameters"),
}


class FileReasons:
    def __init__(self, scores: FileScores) -> None:
        self._facts = scores.evidence.facts
        self._repository = Topic("repository", lambda *_: _rate(scores.evidence))
        by_topic: dict[Topic, Array] = {}
        for name, part in scores.contributions.items():
            topic = self._repository if name == ANCHOR else _topic(name)
            by_topic[topic] = by_topic.get(topic, 0.0) + part
        if STATIC_SCORE in by_topic:  # its words hold those of size and complexity
            by_topic[STATIC_SCORE] += by_topic.pop(SIZE, 0.0) + by_topic.pop(COMPLEXITY, 0.0)
        self._topics, self._log_odds = list(by_topic), np.column_stack(list(by_topic.values()))

    def contributions(self, file: int) -> list[tuple[str, str, float]]:
        """Topic, evidence and log-odds, largest first."""
        parts = sorted(self._parts(file), key=lambda part: -abs(part[0]))
        return [(topic.name, topic.words(self._facts, file, False) or "none", odds) for odds, topic in parts]

    def reasons(self, file: int) -> list[str]:
        """What raises the file above the repository's others, strongest first; or else just its size."""
        raising = (
            topic.words(self._facts, file, True)
            for odds, topic in sorted(self._parts(file), reverse=True)
            if odds >= _LEAST_LOG_ODDS and topic is not self._repository
        )
        found = list(filter(None, raising))[:MOST_REASONS]
        return found or list(filter(None, [SIZE.words(self._facts, file, False)]))

    def _parts(self, file: int) -> list[tuple[float, Topic]]:
        return list(zip(self._log_odds[file].tolist(), self._topics, strict=True))


def _rate(evidence: FileEvidence) -> str:
    files = counted(len(evidence.files), "file")
    if not evidence.rate:
        return f"a typical rate of fixes for {files}"
    return f"{evidence.rate.last_year:,.0f} of its {files} were fixed in the last year"


def _topic(name: str) -> Topic:
    if not name.startswith(f"{STATIC}."):
        return SIGNALS[name].topic
    matching = (topic for topic, words in _METRIC_TOPICS.items() if any(word in name for word in words))
    return next(matching, STATIC_SCORE)
