"""What to read in a change, within a budget."""

from collections.abc import Callable, Sequence

from defectguard.api.change_results import ChangeReview, FunctionToRead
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
from defectguard.risk.wording import counted, line_ranges, not_run


def lay_out(result: ChangeReview) -> Document:
    if not result.total_lines:
        yield Heading(f"No source line was added in the {result.compared}")
        return
    title = (
        f"Read {result.lines:,} of the {counted(result.total_lines, 'line')} added in the {result.compared}"
    )
    if 0 < result.expected_fix_share < 0.995:
        title += f" to cover about {phrases.percent(result.expected_fix_share)} of the expected fixes"
    yield Heading(title)
    if result.entries:
        yield Gap()
        yield reading_table(result.entries)
    if (more := result.total_entries - len(result.entries)) > 0:
        yield Paragraph(f"The budget holds {more:,} more: --top {result.total_entries} lists all.")


def reading_table(
    entries: Sequence[FunctionToRead], link: Callable[[str, int, int], str | None] = lambda *_: None
) -> Table:
    """`link` gives the web address of a file's lines, from the first to the last."""
    rows: list[list[Words]] = []
    for rank, entry in enumerate(entries, 1):
        first, last = entry.hot_lines[0][0], entry.hot_lines[-1][1]
        where: Words = [place(entry.path, first, link(entry.path, first, last))]
        if entry.function:
            where = [*where, " ", Span(entry.function, "name")]
        rows.append([dim(str(rank)), where, line_ranges(entry.hot_lines), "; ".join(reasons_of(entry))])
    details = [Detail("Read", 1), Detail("Why", 1)]
    return Table([Column("#", ">"), Column("Where")], rows, details, titled=False)


def reasons_of(entry: FunctionToRead) -> list[str]:
    return [not_run(entry.uncovered_lines), *entry.reasons] if entry.uncovered_lines else entry.reasons


def sheet(result: ChangeReview) -> Sheet:
    header = ["rank", "path", "function", "hot_lines", "reasons"]
    return header, (
        [rank, entry.path, entry.function, line_ranges(entry.hot_lines), "; ".join(reasons_of(entry))]
        for rank, entry in enumerate(result.entries, 1)
    )
