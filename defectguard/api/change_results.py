"""What judging changes returns. Field names are those of the JSON output."""

from msgspec import Struct

from defectguard.api.results import HistoryUsed, Level, Skipped
from defectguard.api.selection import is_left_out_by_path
from defectguard.risk.changes.kinds import FindingKind as FindingKind


class Finding(Struct, frozen=True):
    path: str
    line: int  # a changed line
    function: str
    start_line: int
    end_line: int
    kind: FindingKind
    level: Level  # how much risk the change added to the function; "low" for advice
    advice_only: bool  # never trips the gate
    edit_risk: float  # how often functions that are edited like this one get a fix within 12 months
    message: str  # one line that names the function, and holds the evidence and the next step
    evidence: list[str]
    next_step: str
    headline: str = "needs a second look"  # what follows the function's name in the message


class CheckResult(Struct, frozen=True):
    history: HistoryUsed
    compared: str  # one phrase for people, such as "staged changes"
    base: str | None  # the commit that the change was compared with
    files: int  # the source files judged
    tests_changed: bool
    risk: float
    percentile: float | None  # from 0 to 100, among the repository's recent commits
    findings: list[Finding]  # riskiest first
    skipped: list[Skipped]
    notices: list[str]
    reasons: list[str] = []  # for the risk of the change as a whole
    silenced: int = 0  # findings that a comment or the settings turned off

    @property
    def unjudged(self) -> list[Skipped]:
        """The skipped files that are product code by their path, so that a reader takes them for judged."""
        return [each for each in self.skipped if not is_left_out_by_path(each.reason)]


class CommitRisk(Struct, frozen=True):
    commit: str
    date: str
    subject: str
    risk: float
    percentile: float | None  # from 0 to 100, among the repository's recent commits
    reasons: list[str]


class CommitsResult(Struct, frozen=True):
    history: HistoryUsed
    range: str  # one phrase for people, such as "main..topic"
    total: int  # the commits ranked, however few `top` lists
    commits: list[CommitRisk]  # riskiest first
    notices: list[str]
