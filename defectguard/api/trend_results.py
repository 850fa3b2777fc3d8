"""What `trend` returns. Field names are those of the JSON output, and dates are ISO dates in UTC."""

from msgspec import Struct

from defectguard.api.results import HistoryUsed
from defectguard.risk.trends.noise import Outcome as Outcome


class Period(Struct, frozen=True):
    """A calendar quarter. Its sizes are those at its end."""

    name: str  # such as "2024 Q1"
    start: str
    end: str  # its last day
    unfinished: bool  # the history ends inside it
    changes: int  # to the logic of product code, fixes included
    fixes: int
    fix_share: float | None  # None without changes
    lines: int
    complex_lines: int  # in functions that are complex


class Stretch(Struct, frozen=True):
    """Some finished quarters, added up."""

    start: str
    end: str
    changes: int
    fixes: int


class Comparison(Struct, frozen=True):
    """The share of fixes in the last finished quarters, at most four, against as many before them."""

    before: Stretch
    recent: Stretch
    margin: float | None  # the shares can differ this much by chance; None with too few to tell


class FolderTrend(Struct, frozen=True):
    """A folder with all that is below it."""

    path: str
    outcome: Outcome
    comparison: Comparison | None  # None with under two finished quarters
    periods: list[Period]


class FunctionShift(Struct, frozen=True):
    path: str
    function: str
    line: int
    cyclomatic_before: int
    cyclomatic: int


class Rework(Struct, frozen=True):
    """A change that rewrote much of a function, which has had no fix since."""

    path: str
    function: str
    line: int
    commit: str
    date: str
    subject: str
    fixes_before: int  # in the two years before it


class TrendResult(Struct, frozen=True):
    verdict: str
    outcome: Outcome
    comparison: Comparison | None
    periods: list[Period]  # oldest first
    folders: list[FolderTrend]  # the clear changes first, then the busiest
    functions_since: str | None  # the day with which the next two compare today's functions
    worse_functions: list[FunctionShift]
    better_functions: list[FunctionShift]
    reworks: list[Rework]
    history: HistoryUsed
    notices: list[str]
