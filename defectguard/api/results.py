"""What the use cases return. Field names are those of the JSON output."""

from typing import Literal

from msgspec import Struct

from defectguard.risk.levels import FILE_BOUNDS, Bounds
from defectguard.risk.levels import Level as Level
from defectguard.risk.next_step import Action


class HistoryUsed(Struct, frozen=True):
    """Which history stands behind a result."""

    state: Literal["complete", "shallow", "partial", "none", "off"]
    summary: str  # one line for people
    head: str | None = None
    commits: int = 0
    fixes: int = 0
    since: str | None = None  # ISO dates of the oldest and the newest commit read
    until: str | None = None
    changes: int = 0  # the commits of a merged pull request are one


class Activity(Struct, frozen=True):
    """The history of a file or function. Weighted counts fade with age and with a commit's breadth."""

    changes: int
    churn: int
    fixes: int
    authors: int
    weighted_changes: float
    weighted_churn: float
    weighted_fixes: float
    weighted_authors: float
    last_fix: str | None


class FunctionRisk(Struct, frozen=True):
    name: str
    start_line: int
    end_line: int
    cyclomatic: int
    risk: float
    level: Level
    metrics: dict[str, int | float]
    history: Activity | None
    coverage: float | None = None  # the share of its lines that tests run, if a coverage report has it
    uncovered_lines: list[int] = []


class FileRisk(Struct, frozen=True):
    path: str
    language: str
    risk: float
    level: Level
    fix_probability: float | None
    metrics: dict[str, int | float]
    history: Activity | None
    reasons: list[str]  # short phrases, strongest first
    functions: list[FunctionRisk]  # riskiest first
    coverage: float | None = None


class Skipped(Struct, frozen=True):
    path: str
    reason: str  # a short kind ("test", "vendored"), optionally followed by ": " and a detail

    @property
    def kind(self) -> str:
        return self.reason.partition(": ")[0]


class Totals(Struct, frozen=True):
    """Over all files asked for, however few `top` lists."""

    files: int
    lines: int
    high: int
    medium: int
    low: int


class ScanResult(Struct, frozen=True):
    method: str
    sources: list[str]
    history: HistoryUsed
    totals: Totals
    files: list[FileRisk]
    skipped: list[Skipped]
    notices: list[str]  # what the reader should know about the inputs; front ends print them
    level_bounds: Bounds = FILE_BOUNDS  # of files, as raised for this repository


class Region(Struct, frozen=True):
    path: str
    start_line: int
    end_line: int
    function: str | None  # None for code between functions
    whole_function: bool
    fix_share: float  # of all the fixes expected in the files asked for, or in the change
    reasons: list[str]
    added_lines: list[int] = []  # in a change: the lines to read, which may have old ones between them
    uncovered_lines: list[int] = []  # empty without a coverage report


class FixCommit(Struct, frozen=True):
    commit: str
    date: str
    subject: str
    evidence: str  # why it counts as a fix
    with_tests: bool = False  # whether it changed a test file


class Entry(Struct, frozen=True):
    """A function to work on, or a file's code outside functions."""

    path: str
    function: str | None
    start_line: int
    end_line: int
    cyclomatic: int | None
    hot_lines: list[tuple[int, int]]  # the first and last line of each stretch to read
    fix_share: float  # that of the hot lines, as for a region
    reasons: list[str]
    fixes: int
    last_fix: FixCommit | None
    tests: list[str]  # the test files that usually change with it
    action: Action
    next_step: str
    uncovered_lines: list[int] = []


class ReviewResult(Struct, frozen=True):
    history: HistoryUsed
    total_lines: int
    budget_lines: int
    lines: int
    expected_fix_share: float
    regions: list[Region]  # most expected fixes per line first, but boilerplate waits
    notices: list[str]
    entries: list[Entry] = []  # the same lines by function, most expected fixes first
    total_entries: int = 0  # however few `top` lists


class Contribution(Struct, frozen=True):
    signal: str
    evidence: str
    log_odds: float


class Companion(Struct, frozen=True):
    """A file that usually changes with the explained one."""

    path: str
    shared_commits: int
    share: float  # of the explained file's commits


class TestedFix(FixCommit, frozen=True):
    tests: list[str] = []  # the test files that it changed, of those that still exist


class PastVersion(Struct, frozen=True):
    """A function as a change left it."""

    commit: str
    date: str
    name: str  # another than today's if it was renamed, or its lines were part of another function
    cyclomatic: int
    lines: int


class Story(Struct, frozen=True):
    function: FunctionRisk
    hot_lines: list[tuple[int, int]]
    fixes: list[TestedFix]  # newest first
    tests: list[str]  # the test files that usually change with it
    complexity: list[PastVersion]  # a sample, oldest first
    next_step: str


class Explanation(Struct, frozen=True):
    history: HistoryUsed
    file: FileRisk
    rank: int
    ranked_files: int
    baseline_log_odds: float  # with the contributions, this adds up to logit(file.risk)
    contributions: list[Contribution]  # largest first
    fixes: list[FixCommit]  # newest first
    changes_with: list[Companion]
    maintainability_index: float | None
    next_step: str
    notices: list[str]
    story: Story | None = None  # of the function asked about; the other fields are of its file
