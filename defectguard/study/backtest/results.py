"""What a backtest returns. Field names are those of the JSON output."""

from typing import Literal

from msgspec import Struct, field

from defectguard.api.results import HistoryUsed

MeasureName = Literal["auc", "top10", "recall5", "recall20"]
Outcome = Literal["better", "worse", "unclear", "too few fixes"]


class Estimate(Struct, frozen=True):
    """A figure with its 95% bootstrap interval."""

    value: float
    low: float
    high: float

    @property
    def outcome(self) -> Outcome:
        """Of a lead: it is within noise if its interval holds zero."""
        return "better" if self.low > 0 else "worse" if self.high < 0 else "unclear"


class Ranking(Struct, frozen=True):
    """How one way of ordering the code fared. With too few fixes to tell, it has only its name."""

    name: str
    measures: dict[MeasureName, Estimate]
    lead: dict[MeasureName, Estimate]  # defectguard's figure minus this one's; empty for defectguard
    # The share of the fixes caught after reading 0%, 1%, ... 100% of the lines.
    gain: list[float] = field(default_factory=list)


class CalibrationBin(Struct, frozen=True):
    low: float
    high: float
    files: int
    predicted: float
    observed: float


class Calibration(Struct, frozen=True):
    expected_error: Estimate
    bins: list[CalibrationBin]


class RankedFile(Struct, frozen=True):
    path: str
    risk: float
    later_fixes: int


class BacktestResult(Struct, frozen=True):
    commit: str
    date: str
    until: str
    days: int
    history: HistoryUsed
    files: int
    lines: int
    fix_commits: int
    fixed_files: int
    rankings: list[Ranking]  # defectguard, then the baselines
    calibration: Calibration | None
    top_files: list[RankedFile]
    outcome: Outcome  # by AUC, against size
    verdict: str  # starts with "Yes", "No" or "Cannot tell"
    notices: list[str]
