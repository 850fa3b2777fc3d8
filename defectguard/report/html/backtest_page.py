"""The data of a backtest's page."""

import msgspec

from defectguard.api.browsable.permalinks import Permalinks
from defectguard.report import phrases
from defectguard.report.html.document import document
from defectguard.study.backtest.results import BacktestResult, Estimate, MeasureName

_MEANINGS: dict[MeasureName, str] = {
    "auc": "How often a file that was fixed later outranked one that was not. Guessing gives 0.50.",
    "top10": "The share of the ten riskiest files that were fixed later.",
    "recall5": "The share of the later fixes that lay in the first 5% of the lines to read.",
    "recall20": "The share of the later fixes that lay in the first 20% of the lines to read.",
}
_BASELINES = {
    "size": "the longest files first",
    "churn": "those with the most lines added and deleted first",
    "past fixes": "those fixed most often first",
}


def render(result: BacktestResult, subject: str, links: Permalinks | None) -> str:
    rival = result.rankings[1]
    data = {
        "result": msgspec.to_builtins(result),
        "title": phrases.backtest_title(result),
        "summary": phrases.backtest_summary(result),
        "measures": [
            {"key": key, "title": title, "meaning": _MEANINGS[key]} for key, title in phrases.MEASURES.items()
        ],
        "baselines": list(_BASELINES.items()),
        "figures": [_figures(ranking.measures) for ranking in result.rankings],
        "lead": _figures(rival.lead, signed=True),
        "standings": {kind: lead.outcome for kind, lead in rival.lead.items()},
        "calibration": result.calibration and phrases.calibration(result.calibration),
        "topRisks": [phrases.score(file.risk) for file in result.top_files],
    }
    return document("backtest", subject, links, [], {"backtest": data})


def _figures(estimates: dict[MeasureName, Estimate], *, signed: bool = False) -> list[tuple[str, str]]:
    return [phrases.figure(kind, estimates.get(kind), signed) for kind in phrases.MEASURES]
