"""A list of work: one entry for each function."""

from defectguard.api.results import Entry, ReviewResult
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
    place,
)
from defectguard.report.layouts import Sheet
from defectguard.risk.wording import counted, line_ranges, not_run, times

_DETAILS = {"Read": "hot", "Why": "why", "Fixed": "fixed", "Tests": "tests", "Next step": "next"}
_SHEET_HEADER = """
    rank action path function start_line end_line hot_lines cyclomatic fix_share fixes
    last_fix last_fix_date last_fix_subject tests reasons next_step
"""


def lay_out(result: ReviewResult) -> Document:
    entries = result.entries
    lines = sum(end - start + 1 for entry in entries for start, end in entry.hot_lines)
    yield Heading(
        f"Read {lines:,} of {counted(result.total_lines, 'line')} "
        f"({phrases.fine_percent(lines / max(result.total_lines, 1))}) to cover about "
        f"{phrases.fine_percent(min(sum(entry.fix_share for entry in entries), 1))} of the expected fixes"
    )
    yield Gap()
    if entries:
        yield Table(
            [Column("#", ">"), Column("Do", width=5), Column("Where")],
            [_row(rank, entry) for rank, entry in enumerate(entries, 1)],
            [Detail(title, 2, label) for title, label in _DETAILS.items()],
            spaced=True,
            checklist=True,
        )
    if (more := result.total_entries - len(entries)) > 0:
        yield Paragraph(
            f"A budget of {counted(result.budget_lines, 'line')} holds {more:,} more: "
            f"--top {result.total_entries} lists all.",
            only="terminal",
        )
    yield Paragraph(phrases.history(result.history))


def _row(rank: int, entry: Entry) -> list[Words]:
    name = Span(entry.function, "name") if entry.function else "outside functions"
    complexity = [f"complexity {entry.cyclomatic}"] if entry.cyclomatic else []
    return [
        dim(str(rank)),
        Span(entry.action, "bold"),
        [place(entry.path, entry.start_line), " ", name],
        line_ranges(entry.hot_lines),
        "; ".join([*complexity, *_reasons(entry)]),
        _fixes(entry),
        phrases.paths(entry.tests),
        entry.next_step,
    ]


def _reasons(entry: Entry) -> list[str]:
    return [*entry.reasons, not_run(entry.uncovered_lines)] if entry.uncovered_lines else entry.reasons


def _fixes(entry: Entry) -> Words:
    if not (fix := entry.last_fix):
        return ""
    when = "on" if entry.fixes == 1 else "last on"
    return [f"{times(entry.fixes)}, {when} {fix.date}: ", Span(fix.commit[:7], "yellow"), f" {fix.subject}"]


def sheet(result: ReviewResult) -> Sheet:
    header = _SHEET_HEADER.split()
    return header, (_sheet_row(rank, entry) for rank, entry in enumerate(result.entries, 1))


def _sheet_row(rank: int, entry: Entry) -> list[object]:
    fix = entry.last_fix
    return [
        *(rank, entry.action, entry.path, entry.function, entry.start_line, entry.end_line),
        line_ranges(entry.hot_lines),  # with its word, since a spreadsheet takes "3-12" for a date
        *(entry.cyclomatic, entry.fix_share, entry.fixes),
        *((fix.commit, fix.date, fix.subject) if fix else (None, None, None)),
        *("; ".join(entry.tests), "; ".join(_reasons(entry)), entry.next_step),
    ]
