"""What a benchmark found. These records are its JSON."""

from msgspec import Struct

from defectguard.papers.protocol import Protocol

MEASURES = {"auc": "AUC", "f1": "F1", "balance": "Balance", "g_measure": "G-measure"}
RESULTS_JSON, RESULTS_CSV, SUMMARY_CSV = "results.json", "results.csv", "summary.csv"  # in an output folder


class Measures(Struct, frozen=True, kw_only=True):
    auc: float
    f1: float
    balance: float
    g_measure: float

    def of(self, measure: str) -> float:
        value: float = getattr(self, measure)
        return value


class PairResult(Measures, frozen=True):
    """The mean of the repeats."""

    dataset: str
    source: str  # several are joined by +
    target: str
    method: str
    seconds: float  # of processor time, for one repeat
    deviation: Measures | None  # between the repeats, if there were several


class Mean(Measures, frozen=True):
    dataset: str | None  # None for all data sets together
    method: str
    seconds: float  # summed over the pairs


class Record(Struct, frozen=True):
    wins: int
    ties: int
    losses: int


class Comparison(Struct, frozen=True):
    dataset: str | None
    measure: str
    pairs: int
    records: dict[str, Record]  # of the first method against each other one
    ranks: dict[str, float]  # the mean rank; 1 is best
    friedman: float
    p_value: float
    critical_difference: float
    differences: list[tuple[str, str]]  # the better and the worse, where both tests say that they differ


class Sweep(Measures, frozen=True):
    """DSL's means with one setting changed."""

    dataset: str
    setting: str  # alpha, beta or terms
    value: float | str


class Alignment(Struct, frozen=True):
    """Covariances in the plane where a pair's differ most."""

    dataset: str
    source: str
    target: str
    before: list[list[float]]
    after: list[list[float]]
    wanted: list[list[float]]
    gap_left: float  # the share of the distance between the whole covariances that CORAL leaves


class ProjectSummary(Struct, frozen=True):
    dataset: str
    name: str
    rows: int
    defective: int
    columns: int


class BenchmarkResult(Struct, frozen=True):
    protocol: Protocol  # with its methods and data sets spelled out
    projects: list[ProjectSummary]
    results: list[PairResult]
    means: list[Mean]
    comparisons: list[Comparison]  # none for a single method
    sweeps: list[Sweep]
    alignments: list[Alignment]
    notices: list[str]
