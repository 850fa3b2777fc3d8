"""What judging changes returns. Field names are those of the JSON output."""

from msgspec import Struct

from defectguard.api.inputs.selection import is_left_out_by_path
from defectguard.api.results import HistoryUsed, Level, Region, Skipped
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
    fix: str | None = None  # the commit of the earlier fix that it is about
    test: str | None = None  # the test file that came with that fix


class FunctionToRead(Struct, frozen=True):
    path: str
    function: str | None  # None for code between functions
    hot_lines: list[tuple[int, int]]  # the first and last line of each stretch to read
    reasons: list[str]
    uncovered_lines: list[int]  # its new lines that no test runs


class RelatedFile(Struct, frozen=True):
    path: str
    reason: str
    changed: bool = False  # by the change that is judged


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
    read_first: list[FunctionToRead] = []  # the few functions likeliest to need a fix
    regions: list[Region] = []  # every added line, most expected fixes per line first
    tests: list[RelatedFile] = []  # to run or extend, likeliest first
    partners: list[RelatedFile] = []  # that nearly always change with these files, but did not
    head: str | None = None  # the commit that holds the change; None for uncommitted work
    risky: bool = False  # as a whole, with or without a finding
    plain: bool = False  # small, and with nothing that a reviewer must be told
    over_limit: list[Finding] = []  # complex by the numbers alone; findings only where they trip a gate

    @property
    def adds_much_complexity(self) -> bool:
        """Though it may have no finding. Its reading order then says where."""
        return any(each.level == "high" for each in self.over_limit)

    @property
    def unjudged(self) -> list[Skipped]:
        """The skipped files that are product code by their path, so that a reader takes them for judged."""
        return [each for each in self.skipped if not is_left_out_by_path(each.reason)]


class ChangeReview(Struct, frozen=True):
    """Its fields are those of a tree's review, but only added lines count."""

    history: HistoryUsed
    compared: str
    total_lines: int
    budget_lines: int
    lines: int
    expected_fix_share: float
    regions: list[Region]  # the start of the reading order
    entries: list[FunctionToRead]  # the same lines by function, most expected fixes first
    total_entries: int  # however few `top` lists
    notices: list[str]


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
