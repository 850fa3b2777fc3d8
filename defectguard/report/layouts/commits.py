"""Commits, riskiest first."""

from defectguard.api.change_results import CommitRisk, CommitsResult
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
    dim,
)
from defectguard.risk.wording import counted


def lay_out(result: CommitsResult) -> Document:
    yield Heading(_title(result))
    if not result.commits:
        return
    yield Gap()
    yield Table(
        [Column("Risk", ">"), Column("Above*", ">"), Column("Commit"), Column("Date"), Column("Subject")],
        [_row(commit) for commit in result.commits],
        [Detail("Why", 2)],
    )
    yield Gap()
    yield Paragraph(dim("* The share of recent commits with a lower risk."))
    yield Paragraph(phrases.history(result.history))


def _title(result: CommitsResult) -> str:
    shown = len(result.commits)
    if shown < result.total:
        return f"{phrases.the_riskiest(shown)} of {result.total:,} commits ({result.range})"
    title = f"{counted(shown, 'commit')} ({result.range})"
    return f"{title}, riskiest first" if shown > 1 else title


def _row(commit: CommitRisk) -> list[Words]:
    return [
        f"{commit.risk:.2f}",
        phrases.whole_percent(commit.percentile),
        Span(commit.commit[:7], "yellow"),
        dim(commit.date),
        commit.subject,
        dim("; ".join(commit.reasons)),
    ]
