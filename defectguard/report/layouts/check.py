"""What in a change needs a second look."""

from collections import Counter

from defectguard.api.change_results import CheckResult, Finding
from defectguard.api.selection import LEFT_OUT_BY_DEFAULT
from defectguard.report import phrases
from defectguard.report.document import (
    Column,
    Detail,
    Document,
    Gap,
    Heading,
    Paragraph,
    Span,
    Table,
    Words,
    place,
)
from defectguard.risk.wording import counted, tallied

_USUAL_SKIPS = (*LEFT_OUT_BY_DEFAULT, "excluded")


def lay_out(result: CheckResult) -> Document:
    yield Heading(check_title(result))
    if result.findings:
        yield Gap()
        yield Table(
            [Column("Level", width=6), Column("Finding")],
            [_row(finding) for finding in result.findings],
            [Detail("Why", 1, "  why"), Detail("Next step", 1, "  next")],
            titled=False,
            spaced=True,
        )
    if result.reasons:
        yield Paragraph(_risk_of_change(result))
    if unusual := _unusual_skips(result):
        yield Paragraph(f"Not judged: {tallied(unusual)}; the JSON format lists them.")
    if result.files:
        yield Paragraph(phrases.history(result.history), only="markdown")


def finding_label(finding: Finding) -> str:
    return "advice" if finding.advice_only else finding.level


def check_title(result: CheckResult) -> str:
    if not result.files and _unusual_skips(result):
        return f"No file could be judged in the {result.compared}"
    if not result.files:
        return f"No product code to judge in the {result.compared}"
    found = counted(len(result.findings), "finding") if result.findings else "No findings"
    silenced = f", {result.silenced:,} silenced" if result.silenced else ""
    return f"{found} in the {result.compared} ({counted(result.files, 'file')}{silenced})"


def _row(finding: Finding) -> list[Words]:
    return [
        Span(finding_label(finding), "dim" if finding.advice_only else finding.level),
        [place(finding.path, finding.line), " ", Span(finding.function, "name"), f" {finding.headline}"],
        "; ".join(finding.evidence),
        finding.next_step,
    ]


def _risk_of_change(result: CheckResult) -> str:
    rank = ""
    if result.percentile is not None:
        rank = f", above {phrases.whole_percent(result.percentile)} of recent commits"
    return f"Risk of the change: {result.risk:.2f}{rank} ({'; '.join(result.reasons)})."


def _unusual_skips(result: CheckResult) -> Counter[str]:
    return Counter(each.kind for each in result.skipped if each.kind not in _USUAL_SKIPS)
