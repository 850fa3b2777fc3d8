"""The data of a backtest's page."""

import msgspec

from defectguard.report import phrases
from defectguard.report.html.document import document
from defectguard.study.backtest.results import BacktestResult, Estimate, MeasureName


def render(result: BacktestResult, subject: str) -> str:
    rival = result.rankings[1]
    data = {
        "result": msgspec.to_builtins(result),
        "title": phrases.backtest_title(result),
        "summary": phrases.backtest_summary(result),
        "measures": list(phrases.MEASURES.values()),
        "legend": phrases.MEASURES_LEGEND,
        "figures": [_figures(ranking.measures) for ranking in result.rankings],
        "lead": _figures(rival.lead, signed=True),
        "calibration": result.calibration and phrases.calibration(result.calibration),
    }
    return document("backtest", subject, [], {"backtest": data})


def _figures(estimates: dict[MeasureName, Estimate], *, signed: bool = False) -> list[tuple[str, str]]:
    return [phrases.figure(kind, estimates.get(kind), signed) for kind in phrases.MEASURES]
