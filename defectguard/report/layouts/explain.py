"""The evidence behind one file's score."""

from defectguard.api.results import Explanation, FunctionRisk
from defectguard.report import phrases
from defectguard.report.document import (
    Bar,
    Column,
    Document,
    Heading,
    Paragraph,
    Span,
    Table,
    Words,
    dim,
    place,
)
from defectguard.report.layouts import story
from defectguard.risk.wording import counted

MOST_LISTED = 5  # functions and companions
MOST_FIXES = 10


def lay_out(result: Explanation) -> Document:
    if result.story:
        yield from story.lay_out(result, result.story)
        return
    file = result.file
    yield Heading([Span(file.path, "file"), "  ", Bar(file.risk, file.level), Span(file.level, file.level)])
    yield Paragraph(phrases.standing(result))
    if file.coverage is not None:
        yield Paragraph(f"Coverage: {phrases.coverage(file.coverage)}.")
    if (index := result.maintainability_index) is not None:
        yield Paragraph(f"Maintainability index (radon): {index:.0f} of 100; higher is better.")
    yield Paragraph(phrases.history(result.history))

    parts = [(result.baseline_log_odds, "baseline", "where every file starts")]
    parts += [(part.log_odds, part.signal, part.evidence) for part in result.contributions]
    yield from _section(
        "How the score came about (log-odds)",
        [Column("Log-odds", ">"), Column("Signal"), Column("Evidence")],
        [[Span(f"{odds:+.2f}", "red" if odds > 0 else "green"), signal, why] for odds, signal, why in parts],
    )
    yield from _section(
        phrases.heading_of_part("Riskiest functions", MOST_LISTED, len(file.functions)),
        [Column("Level", width=6), Column("Function")],
        [_function_row(file.path, function) for function in file.functions[:MOST_LISTED]],
    )
    yield from _section(
        phrases.heading_of_part("Latest fixes", MOST_FIXES, len(result.fixes)),
        [Column("Commit"), Column("Date"), Column("Subject")],
        [
            [Span(fix.commit[:7], "yellow"), dim(fix.date[:10]), [fix.subject, dim(f" ({fix.evidence})")]]
            for fix in result.fixes[:MOST_FIXES]
        ],
    )
    yield from _section(
        "Usually changes with",
        [Column("Share", ">"), Column("Shared", ">"), Column("File")],
        [
            [phrases.percent(each.share), dim(f"{each.shared_commits:,} commits"), Span(each.path, "place")]
            for each in result.changes_with[:MOST_LISTED]
        ],
    )
    yield Heading("Next step")
    yield Paragraph(result.next_step, indented=True)


def _section(title: str, columns: list[Column], rows: list[list[Words]]) -> Document:
    if rows:
        yield Heading(title)
        yield Table(columns, rows, titled=False, indented=True)


def _function_row(path: str, function: FunctionRisk) -> list[Words]:
    lines = counted(function.end_line - function.start_line + 1, "line")
    facts = dim(f", {lines}, {phrases.function_facts(function)}")
    return [
        Span(function.level, function.level),
        [place(path, function.start_line), " ", Span(function.name, "code"), facts],
    ]
