"""The data of a change's page."""

import msgspec
from msgspec.structs import replace

from defectguard.api.browsable.check import BrowsableCheck
from defectguard.report import phrases
from defectguard.report.html.document import document
from defectguard.report.layouts import check
from defectguard.report.layouts.review_change import reasons_of


def render(browsable: BrowsableCheck, subject: str) -> str:
    result = browsable.check
    data = {
        "result": replace(result, regions=[], skipped=result.unjudged),
        "title": check.check_title(result),
        "verdict": check.how_risky(result) if result.reasons and result.files else "",
        "summary": [phrases.history(result.history)],
        "labels": list(map(check.finding_label, result.findings)),
        "reasons": list(map(reasons_of, result.read_first)),
        "testsTitle": check.tests_title(result) if result.tests else "Tests",
        "noTests": check.no_tests(result),
        "findingExcerpts": browsable.finding_excerpts,
        "readingExcerpts": browsable.reading_excerpts,
    }
    scripts = ["view", "editor", "source"]
    return document(
        "check", subject, browsable.links, scripts, {"check": msgspec.to_builtins(data)}, plots=False
    )
