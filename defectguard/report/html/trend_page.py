"""The data of a trend's page."""

import msgspec

from defectguard.api.browsable.permalinks import Permalinks
from defectguard.api.trend_results import TrendResult
from defectguard.api.trends.verdict import verdict_of
from defectguard.report import phrases
from defectguard.report.html.document import document
from defectguard.report.layouts import trend


def render(result: TrendResult, subject: str, links: Permalinks | None) -> str:
    data = {
        "result": msgspec.to_builtins(result),
        "title": trend.trend_title(result),
        "summary": [phrases.history(result.history)],
        "complex": trend.COMPLEX,
        "verdicts": [verdict_of(each.outcome, each.comparison, each.periods) for each in result.folders],
        "telling": [trend.tells_more(each, result) for each in result.folders],
    }
    return document("trend", subject, links, ["view", "editor", "quarters"], {"trend": data})
