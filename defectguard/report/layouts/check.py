"""What in a change needs a second look."""

from collections import defaultdict

from defectguard.api.change_results import CheckResult, Finding
from defectguard.report import phrases
from defectguard.report.document import (
    Column,
    Detail,
    Document,
    Gap,
    Heading,
    Paragraph,
    Piece,
    Span,
    Table,
    Words,
    place,
)
from defectguard.report.layouts.review_change import reading_table
from defectguard.risk.wording import counted

_MOST_NAMED = 20  # unjudged files, for each reason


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
    if len(result.read_first) > 1 or any(each.uncovered_lines for each in result.read_first):
        yield Heading("Read first")
        yield reading_table(result.read_first)
        yield Gap()
    if result.reasons:
        yield Paragraph(_risk_of_change(result))
    yield from _unjudged(result)
    if result.files:
        yield Paragraph(phrases.history(result.history), only="markdown")


def finding_label(finding: Finding) -> str:
    return "advice" if finding.advice_only else finding.level


def check_title(result: CheckResult) -> str:
    if not result.files and result.unjudged:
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


def _unjudged(result: CheckResult) -> Document:
    by_reason: dict[str, list[str]] = defaultdict(list)
    for each in result.unjudged:
        by_reason[each.reason].append(each.path)
    for reason, paths in by_reason.items():
        words: list[Piece] = ["Not judged: ", Span(paths[0], "file")]
        for path in paths[1:_MOST_NAMED]:
            words += [", ", Span(path, "file")]
        if len(paths) > _MOST_NAMED:
            words.append(f" and {len(paths) - _MOST_NAMED:,} more, which the JSON format lists")
        yield Paragraph([*words, f" ({reason})."])
